// The placeholders of a pattern are filled from left to right:
//
//     $$  an expression of the pattern's type      $T  the type's name
//     $1  the first of those again                 $V  the prefix of its vector types
//     $l  a leaf of that type                      $N  its size in bits
//     $u  a uint expression                        $m  that size less one
//     $b  a bool expression                        $k  a constant of the type
//     $x  an integer expression of any type        $s  a constant below its size
//     $f  a whole float expression of any type     $h  its highest bit, as a constant
//     $r  a real float expression of any type      $c  a comparison
//     $R  a leaf of such a type                    $v  what is converted or digested
#include "generated/expressions.h"

#include "generated/draft.h"
#include "util/text.h"

namespace scoria::test {

using Kind = ScalarType::Kind;

const ScalarType kBoolType = {"bool", "b", Kind::boolean, 1};
const ScalarType kUintType = {"uint", "u", Kind::unsigned_integer, 32};

namespace {

const ScalarType kOtherTypes[] = {{"float", "", Kind::whole, 32, "floats"},
                                  {"float", "", Kind::real, 32, "exact"},
                                  {"int", "i", Kind::signed_integer, 32},
                                  {"uint8_t", "u8", Kind::unsigned_integer, 8, "int8"},
                                  {"int8_t", "i8", Kind::signed_integer, 8, "int8"},
                                  {"uint16_t", "u16", Kind::unsigned_integer, 16, "int16"},
                                  {"int16_t", "i16", Kind::signed_integer, 16, "int16"},
                                  {"uint64_t", "u64", Kind::unsigned_integer, 64, "int64"},
                                  {"int64_t", "i64", Kind::signed_integer, 64, "int64"},
                                  {"float", "", Kind::whole, 32, "relaxed", "mediump "},
                                  {"float16_t", "f16", Kind::whole, 16, "float16"},
                                  {"float16_t", "f16", Kind::real, 16, "float16 exact"},
                                  {"double", "d", Kind::whole, 64, "float64"},
                                  {"double", "d", Kind::real, 64, "float64 exact"}};
const ScalarType& kWholeFloatType = kOtherTypes[0];
const ScalarType& kRealFloatType = kOtherTypes[1];

constexpr std::string_view kKindTraits[] = {"boolean", "integer unsigned", "integer signed",
                                            "whole", "real"};
constexpr unsigned kMaxDepth = 3;
constexpr size_t kLongestEcho = 160;
constexpr size_t kRecentEchoes = 32;

// Whole floats stay below 2^24 for two levels, and below 2^11 for one. Real ones stay as far from
// the denormals.
unsigned depth_limit(const ScalarType& type) {
  if (type.kind < Kind::whole) return kMaxDepth;
  return type.bits == 16 || !type.precision.empty() ? 1 : 2;
}

// No two kinds of value have the same.
std::string simplest(const ScalarType& type) {
  if (type.kind == Kind::boolean) return "true";
  const char* other = type.precision.empty() ? "1" : "2";
  return fmt::format("{}({})", type.name, type.kind == Kind::real ? "1.5" : other);
}

}  // namespace

Expressions::Expressions(const Grammar& grammar, Random& random, TraitSet shader_traits)
    : traits(shader_traits),
      grammar_(grammar),
      random_(random),
      types_{&kUintType, &kUintType, &kBoolType},
      divergent_(grammar.traits("divergent")) {
  for (const ScalarType& type : kOtherTypes) {
    if ((grammar.traits(type.features) & ~traits) == 0) types_.push_back(&type);
  }
}

std::string_view Expressions::pick(std::string_view pool, const ScalarType& type) {
  TraitSet& own = type_traits_[&type];
  if (own == 0) {
    own = grammar_.traits(kKindTraits[static_cast<size_t>(type.kind)]) |
          grammar_.traits(std::to_string(type.bits));
  }
  return grammar_.pick(pool, traits | own | (uniform ? 0 : divergent_), random_);
}

const ScalarType& Expressions::any_type() { return *random_.among(types_); }

const ScalarType& Expressions::integer_type() {
  const ScalarType& type = any_type();
  return type.is_integer() ? type : kUintType;
}

const ScalarType& Expressions::type_of_kind(Kind kind) {
  std::vector<const ScalarType*> types = {kind == Kind::real ? &kRealFloatType : &kWholeFloatType};
  for (const ScalarType* type : types_) {
    if (type->kind == kind && type != types[0]) types.push_back(type);
  }
  return *random_.among(types);
}

std::string Expressions::value(const ScalarType& type) {
  const std::string_view pattern = pick("stored", type);
  return expand(pattern, type, 1 + random_.below(kMaxDepth));
}

std::string Expressions::from_word(const std::string& word, const ScalarType& type) {
  return expand(pick("from_word", type), type, 0, word);
}

std::string Expressions::digest(const std::string& text, const ScalarType& type) {
  return expand(pick("digest", type), type, 0, text);
}

std::string Expressions::fill(std::string_view pattern, const ScalarType& type) {
  return expand(pattern, type, random_.below(kMaxDepth));
}

std::string Expressions::from_pool(std::string_view pool) { return fill(pick(pool, kUintType)); }

std::string Expressions::expression(const ScalarType& type, unsigned depth) {
  if (depth == 0 || random_.one_in(6)) return leaf(type);
  return remember(type, expand(pick("value", type), type, std::min(depth, depth_limit(type)) - 1));
}

std::string Expressions::expand(std::string_view pattern, const ScalarType& type, unsigned depth,
                                std::string first) {
  std::string text;
  for (size_t at = 0; (at = pattern.find('$')) != std::string_view::npos;
       pattern.remove_prefix(at + 2)) {
    text += pattern.substr(0, at);
    const char letter = pattern[at + 1];
    const std::string part =
        letter == '1' || letter == 'v' ? first : placeholder(letter, type, depth);
    if (letter == '$' && first.empty()) first = part;
    text += part;
  }
  return text.append(pattern);
}

std::string Expressions::placeholder(char letter, const ScalarType& type, unsigned depth) {
  switch (letter) {
    case 'l':
      return leaf(type);
    case 'u':
      return expression(kUintType, depth);
    case 'b':
      return expression(kBoolType, depth);
    case 'x':
      return expression(integer_type(), depth);
    case 'f':
      return expression(type_of_kind(Kind::whole), depth);
    case 'r':
      return expression(type_of_kind(Kind::real), depth);
    case 'R':
      return leaf(type_of_kind(Kind::real));
    case 'c': {
      const ScalarType& compared = any_type();
      return expand(pick("comparison", compared), compared, depth);
    }
    case 'T':
      return std::string(type.name);
    case 'V':
      return std::string(type.vector_prefix);
    case 'N':
      return std::to_string(type.bits);
    case 'k':
      return constant(type);
    case 'm':
      return fmt::format("{}u", type.bits - 1);
    case 's':
      return fmt::format("{}u", random_.below(type.kind == Kind::boolean ? 32 : type.bits));
    case 'h':
      return fmt::format("{}({:#x}ul)", type.name, uint64_t{1} << (type.bits - 1));
    default:
      return expression(type, depth);
  }
}

// Not floats, whose range depends on their depth.
std::string Expressions::remember(const ScalarType& type, const std::string& text) {
  std::string part = marked(simplest(type), text);
  if (type.kind < Kind::whole && text.size() < kLongestEcho) {
    echoes_.push_back({&type, part, in_scope.size()});
  }
  return part;
}

void Expressions::forget_after(size_t kept) {
  in_scope.resize(kept);
  std::erase_if(echoes_, [&](const Echo& echo) { return echo.variables > kept; });
}

std::string Expressions::leaf(const ScalarType& type) {
  if (!echoes_.empty() && !uniform && random_.one_in(3)) {
    const Echo& echo =
        echoes_[echoes_.size() - 1 - random_.below(std::min(echoes_.size(), kRecentEchoes))];
    if (echo.type == &type) return echo.text;
  }
  std::vector<const Variable*> usable;
  for (const Variable& variable : in_scope) {
    if (variable.type == &type && (variable.is_uniform || !uniform)) usable.push_back(&variable);
  }
  std::string text;
  if (!usable.empty() && !random_.one_in(3)) {
    const Variable& variable = *random_.among(usable);
    text = variable.name;
    if (variable.length != 0) {
      const std::string index = random_.one_in(2) ? leaf(kUintType) : constant(kUintType);
      append(text, "[{} % {}u]", index, variable.length);
    }
  } else if (random_.one_in(4)) {
    text = constant(type);
  } else {
    text = from_word(expand(pick("input", kUintType), kUintType, 0), type);
  }
  return remember(type, text);
}

std::string Expressions::constant(const ScalarType& type) {
  if (!type.is_integer()) return expand(pick("constant", type), type, 0);
  return fmt::format("{}({:#x}ul)", type.name, random_.integer(type.bits));
}

}  // namespace scoria::test
