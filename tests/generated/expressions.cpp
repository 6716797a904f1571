// An operation is a pattern, whose placeholders are filled from left to right:
//
//     $$  an expression of the pattern's type      $T  the type's name
//     $u  a uint expression                        $V  the prefix of its vector types
//     $b  a bool expression                        $k  a constant of the type
//     $x  an integer expression of any type        $m  its size in bits, less one
//     $f  a float expression of any type           $s  a constant below its size
//     $c  a comparison                             $h  its highest bit, as a constant
#include "generated/expressions.h"

#include "util/text.h"

namespace scoria::test {

using Kind = ScalarType::Kind;

const ScalarType kBoolType = {"bool", "b", Kind::boolean, 1};
const ScalarType kUintType = {"uint", "u", Kind::unsigned_integer, 32};

namespace {

const ScalarType kIntType = {"int", "i", Kind::signed_integer, 32};
const ScalarType kFloatType = {"float", "", Kind::floating, 32};
const ScalarType kOptionalTypes[] = {
    {"uint8_t", "u8", Kind::unsigned_integer, 8},    {"int8_t", "i8", Kind::signed_integer, 8},
    {"uint16_t", "u16", Kind::unsigned_integer, 16}, {"int16_t", "i16", Kind::signed_integer, 16},
    {"uint64_t", "u64", Kind::unsigned_integer, 64}, {"int64_t", "i64", Kind::signed_integer, 64},
    {"float16_t", "f16", Kind::floating, 16}};

constexpr unsigned kMaxDepth = 3;

constexpr std::string_view kIntegerPatterns[] = {"($$ + $$)",
                                                 "($$ + $k)",
                                                 "($$ - $$)",
                                                 "($$ * $$)",
                                                 "($$ * $k)",
                                                 "($$ * $$ + $$)",
                                                 "(-$$)",
                                                 "(~$$)",
                                                 "($$ & $$)",
                                                 "($$ & $k)",
                                                 "($$ | $$)",
                                                 "($$ ^ $$)",
                                                 "($$ << $s)",
                                                 "($$ >> $s)",
                                                 "($$ << ($u & $m))",
                                                 "($$ >> ($u & $m))",
                                                 "(($$ >> $s) & $k)",
                                                 "(($$ << $s) | $$)",
                                                 "(($$ << $s) >> $s)",
                                                 "min($$, $$)",
                                                 "max($$, $$)",
                                                 "clamp($$, $T(3), $T(100))",
                                                 "($$ / (($$ & $T(63)) + $T(1)))",
                                                 "($$ / $T($s + 1u))",
                                                 "(($$ & ~$h) % $T($s + 1u))",
                                                 "($b ? $$ : $$)",
                                                 "mix($$, $$, $b)",
                                                 "$T($b)",
                                                 "$T($x)",
                                                 "$T($x)",
                                                 "$T(int($f))",
                                                 "($Vvec2($$, $$) * $Vvec2($$)).y",
                                                 "($Vvec3($$, $k, $$) + $Vvec3($k))[$u % 3u]"};
constexpr std::string_view kUnsignedPatterns[] = {"($$ / ($$ | $T(1)))", "($$ % ($$ | $T(1)))",
                                                  "($$ / ($k | $T(2)))"};
constexpr std::string_view kSignedPatterns[] = {"abs($$)", "sign($$)", "($$ / $T(-3))"};
constexpr std::string_view kWordPatterns[] = {
    "bitfieldExtract($$, int($u & 15u), int($u & 15u))",
    "bitfieldExtract($$, int($s / 2u), int($s / 2u + 1u))",
    "bitfieldInsert($$, $$, int($u & 15u), int($u & 15u))",
    "bitfieldReverse($$)",
    "$T(bitCount($$))",
    "$T(findLSB($$))",
    "$T(findMSB($$))",
    "high_product($$, $$)",
    "$T(carry_and_borrow($u, $u))",
    "$T(packHalf2x16(vec2(int($u & 1023u), int($u & 7u) - 4)))"};
// Each gives the same whatever the size of a subgroup, and whichever lanes are active.
constexpr std::string_view kSubgroupPatterns[] = {
    "is_last_of_scan($u)", "is_within_extremes(int($u))", "is_counted_by_ballot($b)",
    "agrees_with_votes($b)", "survives_shuffle($u)"};
constexpr std::string_view kBoolPatterns[] = {
    "$c",         "$c",         "$c",         "$c",         "(!$b)",
    "($b && $b)", "($b || $b)", "($b ^^ $b)", "($b == $b)", "($b ? $b : $b)"};
constexpr std::string_view kComparisons[] = {
    "($$ == $$)", "($$ != $k)", "($$ < $$)", "($$ <= $k)",
    "($$ > $$)",  "($$ >= $$)", "($$ < $k)", "any(lessThan($Vvec2($$, $$), $Vvec2($$)))"};
constexpr std::string_view kBitTests[] = {"(($$ & $h) == $T(0))", "(($$ & $k) != $T(0))",
                                          "(($$ & $T(3)) == $T(1))",
                                          "(($$ & $T(0x80000000u)) == $T(0))"};
// With operands of at most 8, no result is above 128.
constexpr std::string_view kFloatPatterns[] = {"($$ + $$)",
                                               "($$ - $$)",
                                               "($$ * $$)",
                                               "($$ * $$ - $$)",
                                               "fma($$, $$, $$)",
                                               "(-$$)",
                                               "(-abs($$) + $$)",
                                               "min($$, $$)",
                                               "max($$, -$$)",
                                               "clamp($$, $T(0), $T(1))",
                                               "sign($$)",
                                               "step($$, $$)",
                                               "floor($$ * $T(0.25))",
                                               "ceil($$ * $T(0.25))",
                                               "trunc($$ * $T(0.25))",
                                               "roundEven($$ * $T(0.5))",
                                               "(fract($$ * $T(0.25)) * $T(4))",
                                               "dot($Vvec2($$, $$), $Vvec2($$, $$))",
                                               "mix($$, $$, $b)",
                                               "$T($x & uint8_t(7))"};

// Two levels stay below 2^24, and one below 2^11.
unsigned exact_depth(const ScalarType& type) { return type.bits == 16 ? 1 : 2; }

}  // namespace

Expressions::Expressions(Random& random)
    : random_(random),
      types_{&kUintType, &kUintType, &kIntType, &kBoolType},
      with_subgroups_(random.one_in(4)) {
  if (random.one_in(2)) types_.push_back(&kFloatType);
  const uint32_t rarity = 2 + random.below(6);
  for (const ScalarType& type : kOptionalTypes) {
    if (random.one_in(rarity)) types_.push_back(&type);
  }
}

const ScalarType& Expressions::any_type() { return *random_.among(types_); }

const ScalarType& Expressions::integer_type() {
  const ScalarType& type = any_type();
  return type.is_integer() ? type : kUintType;
}

std::string Expressions::value(const ScalarType& type) {
  if (type.kind != Kind::floating) return expression(type, 1 + random_.below(kMaxDepth));
  return fmt::format("wrap({})", expression(type, exact_depth(type)));
}

std::string Expressions::fill(std::string_view pattern, const ScalarType& type) {
  return expand(pattern, type, random_.below(kMaxDepth));
}

std::string Expressions::digest(const std::string& text, const ScalarType& type) {
  if (type.kind == Kind::floating) return fmt::format("uint(int({}))", text);
  if (type.bits == 64) return fmt::format("(uint({0}) + uint({0} >> 32) * 7u)", text);
  return fmt::format("uint({})", text);
}

std::string Expressions::expression(const ScalarType& type, unsigned depth) {
  if (depth == 0 || random_.one_in(6)) return leaf(type);
  if (type.kind == Kind::floating) depth = std::min(depth, exact_depth(type));
  return expand(pattern_for(type), type, depth - 1);
}

std::string_view Expressions::pattern_for(const ScalarType& type) {
  if (type.kind == Kind::floating) return random_.among(kFloatPatterns);
  if (type.kind == Kind::boolean) {
    const bool among_lanes = with_subgroups_ && !uniform && random_.one_in(4);
    return among_lanes ? random_.among(kSubgroupPatterns) : random_.among(kBoolPatterns);
  }
  if (type.bits == 32 && random_.one_in(6)) return random_.among(kWordPatterns);
  if (!random_.one_in(12)) return random_.among(kIntegerPatterns);
  return type.kind == Kind::signed_integer ? random_.among(kSignedPatterns)
                                           : random_.among(kUnsignedPatterns);
}

std::string Expressions::expand(std::string_view pattern, const ScalarType& type, unsigned depth) {
  std::string text;
  for (size_t at = 0; at < pattern.size(); ++at) {
    if (pattern[at] == '$') {
      text += placeholder(pattern[++at], type, depth);
    } else {
      text += pattern[at];
    }
  }
  return text;
}

std::string Expressions::placeholder(char letter, const ScalarType& type, unsigned depth) {
  switch (letter) {
    case 'u':
      return expression(kUintType, depth);
    case 'b':
      return expression(kBoolType, depth);
    case 'x':
      return expression(integer_type(), depth);
    case 'f': {
      const ScalarType& other = any_type();
      return expression(other.kind == Kind::floating ? other : kFloatType, depth);
    }
    case 'c':
      return comparison(depth);
    case 'T':
      return std::string(type.name);
    case 'V':
      return std::string(type.vector_prefix);
    case 'k':
      return constant(type);
    case 'm':
      return fmt::format("{}u", type.bits - 1);
    case 's':
      return fmt::format("{}u", random_.below(type.bits));
    case 'h':
      return fmt::format("{}({:#x}ul)", type.name, uint64_t{1} << (type.bits - 1));
    default:
      return expression(type, depth);
  }
}

std::string Expressions::comparison(unsigned depth) {
  if (random_.one_in(3)) {
    const ScalarType& type = integer_type();
    return expand(random_.among(kBitTests), type, depth);
  }
  const ScalarType& type = any_type();
  return expand(random_.among(kComparisons), type.kind == Kind::boolean ? kIntType : type, depth);
}

std::string Expressions::leaf(const ScalarType& type) {
  std::vector<const Variable*> usable;
  for (const Variable& variable : in_scope) {
    if (variable.type == &type && (variable.is_uniform || !uniform)) usable.push_back(&variable);
  }
  if (usable.empty() || random_.one_in(3)) return random_.one_in(4) ? constant(type) : input(type);
  const Variable& variable = *random_.among(usable);
  if (!variable.is_array) return variable.name;
  return fmt::format("{}[{} % {}u]", variable.name, leaf(kUintType), kArrayLength);
}

std::string Expressions::constant(const ScalarType& type) {
  if (type.kind == Kind::boolean) return random_.one_in(2) ? "true" : "false";
  if (type.is_integer()) return fmt::format("{}({:#x}ul)", type.name, random_.integer(type.bits));
  return fmt::format("{}({})", type.name, static_cast<int>(random_.below(16)) - 8);
}

// The names are those of frame.glsl.
std::string Expressions::input(const ScalarType& type) {
  static constexpr std::string_view kUniformInputs[] = {"pushed[$s & 3u]",
                                                        "table[$s & 15u].y",
                                                        "table[$u & 15u].z",
                                                        "gl_WorkGroupID.x",
                                                        "words[$s]",
                                                        "words[$u & 255u]",
                                                        "quads[$u & 63u].w",
                                                        "quads[$s].x",
                                                        "halves[$u & 511u]",
                                                        "bytes[$u & 1023u]",
                                                        "pairs[$u & 127u]",
                                                        "kTable[$u & 7u]",
                                                        "byte_triples[$u & 255u].z",
                                                        "word_triples[$u & 63u].y"};
  static constexpr std::string_view kDivergentInputs[] = {"id",
                                                          "gl_LocalInvocationID.x",
                                                          "gl_GlobalInvocationID.y",
                                                          "words[id]",
                                                          "pairs[id / 2u]",
                                                          "halves[id + $s]",
                                                          "bytes[id * 3u + $s]",
                                                          "own_word($u)",
                                                          "own_byte($u)",
                                                          "own_half($u)",
                                                          "own_shared($u)",
                                                          "own_shared_byte($u)"};
  const std::string_view pattern = uniform || random_.one_in(3) ? random_.among(kUniformInputs)
                                                                : random_.among(kDivergentInputs);
  const std::string word = expand(pattern, kUintType, 0);
  if (type.kind == Kind::boolean) return fmt::format("((uint({}) & 2u) != 0u)", word);
  if (type.is_integer()) return fmt::format("{}({})", type.name, word);
  return fmt::format("{}(int({} & 15u) - 8)", type.name, word);
}

}  // namespace scoria::test
