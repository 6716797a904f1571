// Values of other sizes than a word, and operations among lanes.
#include "compiler/isel/check.h"
#include "compiler/isel/expressions.h"
#include "compiler/isel/machine.h"
#include "compiler/nir/text/text.h"
#include "support/catch.h"
#include "util/random.h"
#include "util/text.h"

namespace scoria::test {
namespace {

using nir::Op;

constexpr std::array kSizes = {8U, 16U, 32U, 64U};
constexpr uint32_t kInputBytes = 1024;
constexpr uint32_t kRowBytes = 512;  // Eight for each lane.

// Collects results of many cases in one shader, each in a row after the random input.
class Cases {
 public:
  explicit Cases(unsigned invocations = 64) {
    append(text_, R"(nir 1 cs
      workgroup_size {} 1 1
      shared_bytes 4096
      private_array 64
      resource storage_buffer 0 0
      %id = local_id [0]
      %at = ishl %id, 3
      %buffer = descriptor 0 [0]
      %random:64 = load_buffer %buffer, %at [align=8]
      %other = load_buffer %buffer, %at
      %uniform:64 = load_push_constant 8 [align=8]
      )",
           invocations);
  }

  // "$" makes a name of the case's own.
  void add(std::string_view lines) {
    for (const char letter : lines)
      text_ += letter == '$' ? fmt::format("%c{}_", rows_) : std::string(1, letter);
    text_ += '\n';
  }

  // Ends a case.
  void store(std::string_view value, std::string_view after = "") {
    add(fmt::format("$row = iadd %at, {}\nstore_buffer %buffer, $row, {} [align=8]\n{}",
                    kInputBytes + rows_ * kRowBytes, value, after));
    ++rows_;
  }

  void check(std::string_view flags = "") const {
    Random random(rows_);
    std::vector<uint32_t> input(kInputBytes / 4);
    for (uint32_t& word : input) word = random.below(1 << 16) << 16 | random.below(1 << 16);
    input.resize((kInputBytes + rows_ * kRowBytes) / 4);
    Arena arena;
    check_against_interpreter(nir::parse(text_, arena), input, 0, flags);
  }

 private:
  std::string text_;
  uint32_t rows_ = 0;
};

bool is_float_size(unsigned bits) { return bits != 8 && (bits != 64 || has_doubles()); }

void check_expressions(uint64_t seed, std::span<const Op> ops, unsigned depth, bool floats,
                       unsigned bits) {
  if (floats && bits == 64 && !has_doubles()) return;
  INFO("seed " << seed << ", " << bits << " bits");
  Arena arena;
  const double tolerance = !floats ? 0 : bits == 16 ? 4e-3 : 1e-5;
  check_against_interpreter(expression_shader(seed, ops, depth, floats, arena, bits),
                            expression_buffer(seed, floats), tolerance);
}

TEST_CASE("each op computes its value at each size") {
  constexpr nir::OpSet kNotForDoubles = {Op::fexp2, Op::flog2, Op::fsin, Op::fcos};
  // Lowering makes these, at 32 bits.
  constexpr nir::OpSet kSkipped = {Op::fsin_turns, Op::fcos_turns};
  for (unsigned number = 0; number < nir::kOpCount; ++number) {
    const auto op = static_cast<Op>(number);
    const nir::OpInfo& facts = info(op);
    if (!facts.is(nir::kTraitAlu) || facts.sources[op == Op::select] != nir::Size::same ||
        facts.result == nir::Size::bit || facts.result == nir::Size::chosen ||
        kSkipped.contains(op))
      continue;
    if (facts.is(nir::kTraitOnRequest)) continue;
    INFO(facts.name);
    const bool floats = facts.is(nir::kTraitFloating);
    if (!floats) check_expressions(number, {&op, 1}, 1, false, 8);
    check_expressions(number, {&op, 1}, 1, floats, 16);
    if (!kNotForDoubles.contains(op)) check_expressions(number, {&op, 1}, 1, floats, 64);
  }
}

TEST_CASE("dot products of bytes keep their values") {
  check_expressions(0, std::array{Op::udot4x8, Op::idot4x8}, 2, false, 32);
}

TEST_CASE("the other bits of a narrow value's register change no result") {
  constexpr std::array kIntegerOps = {Op::iadd, Op::isub,   Op::imul,     Op::ishl, Op::ushr,
                                      Op::ishr, Op::inot,   Op::iand,     Op::ior,  Op::umin,
                                      Op::imax, Op::select, Op::bit_count};
  constexpr std::array kFloatOps = {Op::fadd, Op::fmul, Op::fneg,  Op::fabs,
                                    Op::fsat, Op::fmin, Op::select};
  for (uint64_t seed = 0; seed < 3; ++seed) {
    for (const unsigned bits : {8, 16, 64}) check_expressions(seed, kIntegerOps, 3, false, bits);
    for (const unsigned bits : {16, 64}) check_expressions(seed, kFloatOps, 2, true, bits);
  }
}

TEST_CASE("conversions between any two sizes keep their values") {
  for (const char* source : {"%random", "%uniform"}) {
    for (const unsigned from : kSizes) {
      INFO(source << " of " << from << " bits");
      Cases cases;
      // Of all magnitudes.
      cases.add(fmt::format("%count = u2u {0}\n%scaled:64 = ishr {0}, %count\n%x:{1} = u2u %scaled",
                            source, from));
      for (const unsigned to : kSizes) {
        for (const std::string_view op : {"u2u", "i2i", "u2f", "i2f"}) {
          if (!is_float_size(to) && op.ends_with('f')) continue;
          cases.add(fmt::format("$y:{} = {} %x", to, op));
          cases.store("$y");
        }
        if (!is_float_size(from)) continue;
        // A fraction that is in the range of both types.
        const std::string real = fmt::format(
            "$n:64 = ishr {1}, {2}\n$whole:{0} = i2f $n\n$three:{0} = u2f 3\n$less:{0} = exact "
            "fmul $whole, $three\n$real:{0} = exact ldexp $less, -2\n",
            from, source, 64 - std::min(to, from == 16 ? 14U : 64U));
        cases.add(real + fmt::format("$y:{} = f2i $real", to));
        cases.store("$y");
        cases.add(real + fmt::format("$size:{} = fabs $real\n$y:{} = f2u $size", from, to));
        cases.store("$y");
        if (!is_float_size(to)) continue;
        cases.add(real + fmt::format("$y:{} = f2f $real", to));
        cases.store("$y");
      }
      cases.check();
    }
  }
}

TEST_CASE("a stored half keeps its value as a float, even if it is a denormal") {
  Cases cases;
  // The first leaves denormals, the second also the least normal numbers, the last no NaN.
  for (const uint32_t mask : {0x83ff, 0x87ff, 0xfbff, 0xfc00}) {
    cases.add(fmt::format("$bits = iand %other, {}\n$half:16 = u2u $bits\n$y = f2f $half", mask));
    cases.store("$y");
  }
  cases.check();
}

TEST_CASE("any chain of shifts, masks and resizings picks the right bits, whoever reads them") {
  constexpr std::array kLinks = {"${0} = ushr ${1}, 8",
                                 "${0} = ushr ${1}, 16",
                                 "${0} = ushr ${1}, 3",
                                 "${0} = ishr ${1}, 16",
                                 "${0} = ishr ${1}, 24",
                                 "${0} = iand ${1}, 0xff",
                                 "${0} = iand ${1}, 0xffff",
                                 "${0} = iand ${1}, 31",
                                 "${0} = ubfe ${1}, 8, 8",
                                 "${0} = ibfe ${1}, 8, 8",
                                 "${0} = ibfe ${1}, 4, 16",
                                 "$n{0}:8 = u2u ${1}\n${0} = i2i $n{0}",
                                 "$n{0}:16 = u2u ${1}\n${0} = i2i $n{0}",
                                 "$n{0}:16 = u2u ${1}\n${0} = u2u $n{0}"};
  constexpr std::array kReaders = {
      "$y = isub $a3, $b3",
      "$y = ixor $a3, 0x12345",
      "$y = ishr $a3, $b3",
      "$less:1 = ilt $a3, $b3\n$y = select $less, 5, 6",
      "$y = u2f $a3",
      "$y = i2f $a3",
      "$y:16 = i2f $a3",
      "$y:16 = u2f $a3",
      "$up = ishl $b3, 8\n$y = ior $a3, $up",
      "$up = ishl $b3, 16\n$y = ior $up, $a3",
      "$p:8 = u2u $a3\n$q:8 = u2u $b3\n$y:8 = iadd $p, $q",
      "$p:16 = u2u $a3\n$q:16 = u2u $b3\n$r:16 = isub $p, $q\n$y = i2i $r"};
  Random random(1);
  for (const char* reader : kReaders) {
    INFO(reader);
    Cases cases;
    for (unsigned round = 0; round < 24; ++round) {
      for (const std::string chain : {"a", "b"}) {
        // Words that differ from case to case, so that no link is shared.
        cases.add(fmt::format("${0}w = u2u {1}\n${0}0 = imul ${0}w, {2}", chain,
                              random.below(4) ? "%random" : "%uniform", random.below(~0U) | 1));
        for (unsigned link = 1; link <= 3; ++link) {
          const char* text =
              random.below(2) ? kLinks[random.below(kLinks.size())] : "${0} = u2u ${1}";
          cases.add(fmt::format(fmt::runtime(text), chain + std::to_string(link),
                                chain + std::to_string(link - 1)));
        }
      }
      cases.add(reader);
      cases.store("$y");
    }
    cases.check();
  }
}

TEST_CASE("halves keep their values as they are widened, rounded and packed on the way") {
  constexpr std::array kSigns = {"u2u", "fneg", "fabs"};
  constexpr std::array kOperations = {"fadd $a, $b", "fadd $b, %real", "fadd $a, 3.0",
                                      "fmul $a, $b", "fmul %real, $a", "ffma $a, $b, $a",
                                      "fmin $a, $b"};
  Random random(2);
  for (const char* source : {"%random", "%uniform"}) {
    Cases cases;
    // Of few bits and no zero, so that fusing changes no sum.
    cases.add("%few = iand %other, 7\n%odd = ior %few, 1\n%real = u2f %odd");
    for (unsigned round = 0; round < 42; ++round) {
      cases.add(
          fmt::format("$w = u2u {}\n$mixed = imul $w, {}\n$bits = iand $mixed, 0x87008700\n"
                      "$lo = ior $bits, 0x40004000\n$hi = ushr $lo, 16",
                      source, random.below(~0U) | 1));
      for (const char name : {'a', 'b'}) {
        cases.add(fmt::format(
            "${0}0:16 = u2u ${1}\n${0}1:16 = {2} ${0}0\n${0}2 = f2f ${0}1\n"
            "${0} = {3} ${0}2",
            name, random.below(2) ? "lo" : "hi", kSigns[random.below(3)], kSigns[random.below(3)]));
      }
      cases.add(fmt::format("$c = {}", kOperations[round % kOperations.size()]));
      constexpr std::array kEndings = {"$y = u2u $c",
                                       "$y:16 = f2f $c",
                                       "$y = pack_halves %real, $c",
                                       "$d:16 = f2f $c\n$y:16x2 = vec $a1, $d",
                                       "$d:16 = fmul $a1, $b1\n$y:16x2 = vec $d, $b0",
                                       "$y:16 = ffma $a1, $b1, $b0"};
      cases.add(kEndings[round / kOperations.size()]);
      cases.store("$y");
    }
    cases.check();
  }
}

TEST_CASE("a condition can be added as a carry") {
  Cases cases;
  for (const char* source : {"%random", "%uniform"}) {
    for (const char* test : {"ilt $w, 0", "ige $w, 0", "ieq $bit, 0", "ine $bit, 0"}) {
      cases.add(
          fmt::format("$w = u2u {}\n$bit = iand $w, 4\n$c:1 = {}\n$one = select $c, 1, 0\n"
                      "$y = iadd $w, $one",
                      source, test));
      cases.store("$y");
    }
  }
  cases.check();
}

TEST_CASE("vectors of any size are loaded and stored at any alignment") {
  for (const unsigned bits : {8, 16, 64}) {
    for (unsigned align = bits / 8; align <= 8; align *= 2) {
      INFO(bits << " bits aligned to " << align);
      Cases cases;
      cases.add(
          fmt::format("%wide = ishl %id, 5\n%own = iadd %wide, {0}\n%from = iadd %at, {0}\n%near = "
                      "iand %from, 63",
                      align % 8));
      for (unsigned count = 1; count <= 3; ++count) {
        for (const char* load :
             {"load_buffer %buffer, %from", "load_push_constant %near", "load_push_constant 40"}) {
          for (unsigned i = 0; i < count; ++i) {
            cases.add(
                fmt::format("$a:{0}x{1} = {2} [align={3}]\n"
                            "store_shared %own, $a [align={3}]\n"
                            "$b:{0}x{1} = load_shared %own [align={3} volatile]\n"
                            "$within = iand %from, 15\n"
                            "store_private $within, $b [align={3}]\n"
                            "$c:{0}x{1} = load_private $within [align={3} volatile]",
                            bits, count, load, align));
            if (count > 1) cases.add(fmt::format("$d:{} = extract $c [{}]", bits, i));
            cases.store(count > 1 && (i != 0 || bits == 64) ? "$d" : "$c");
          }
        }
      }
      cases.check();
    }
  }
}

// Each invocation copies one element of a packed array, so its words are shared with others, in its
// own wave and in the next. Every fifth leaves its element alone.
TEST_CASE("narrow stores of any size and alignment leave their neighbours' bytes alone") {
  constexpr uint32_t kInvocations = 130;
  constexpr uint32_t kRegionBytes = 1200;
  for (const unsigned bits : {8, 16}) {
    for (unsigned count = 1; count <= 4; ++count) {
      const unsigned size = bits / 8;
      std::string text = fmt::format(R"(nir 1 cs
        workgroup_size {} 1 1
        resource storage_buffer 0 0
        %id = local_id [0]
        %buffer = descriptor 0 [0]
        %fifth = umod %id, 5
        %takes_part:1 = ine %fifth, 2
        if %takes_part {{
        )",
                                     kInvocations);
      uint32_t regions = 1;
      // With the second stride the place in the word is known to the compiler.
      for (const unsigned stride : {size * count, 8U}) {
        for (unsigned skew = 0; skew < 4; skew += size, ++regions) {
          append(text,
                 "%at{0} = imul %id, {1}\n%from{0} = iadd %at{0}, {2}\n%to{0} = iadd %at{0}, {3}\n"
                 "%data{0}:{4}x{5} = load_buffer %buffer, %from{0} [align={6}]\n"
                 "store_buffer %buffer, %to{0}, %data{0} [align={6}]\n",
                 regions, stride, (skew + size) % 4, regions * kRegionBytes + skew, bits, count,
                 size);
        }
      }
      INFO(count << " of " << bits << " bits");
      Random random(count);
      std::vector<uint32_t> input(regions * kRegionBytes / 4);
      for (uint32_t& word : input) word = low_word(random.next());
      Arena arena;
      check_against_interpreter(nir::parse(text + "}", arena), input);
    }
  }
}

TEST_CASE("64-bit atomics return and leave the right values") {
  if (!has_doubles()) return;
  Cases cases;
  for (const char* op :
       {"add", "imin", "imax", "umin", "umax", "iand", "ior", "ixor", "exchange"}) {
    cases.add(
        fmt::format("store_shared %at, %random [align=8]\n"
                    "$a:64 = atomic_shared %at, %uniform [op={0} align=8]\n"
                    "$b:64 = load_shared %at [align=8]\n"
                    "$c:64 = compare_swap_shared %at, $a, %uniform [align=8]\n"
                    "$d:64 = load_shared %at [align=8]\n"
                    "$e:64 = iadd $c, $d",
                    op));
    cases.store("$e",
                fmt::format("$f:64 = atomic_buffer %buffer, $row, $b [op={} align=8]\n"
                            "$g:64 = compare_swap_buffer %buffer, $row, %random, $f [align=8]",
                            op));
  }
  cases.check();
}

// The else arm runs second, while the lanes of the then arm hold their results.
void add_in_both_arms(Cases& cases, unsigned bits, std::string_view operation) {
  cases.add(
      fmt::format("if %some {{\n$a:{0} = {1}\n}} else {{\n$b:{0} = {1}\n}}\n$y:{0} = phi $a, $b",
                  bits, operation));
  cases.store("$y");
}

TEST_CASE("reductions and scans take in the active lanes alone") {
  for (const unsigned bits : {32, 64}) {
    for (const unsigned invocations : {7, 50}) {
      INFO(bits << " bits, " << invocations << " invocations");
      Cases cases(invocations);
      // Sums and products of these floats are the same in any order.
      cases.add(fmt::format(
          "%some:1 = ilt %other, 0x40000000\n%odd:64 = ior %random, 1:64\n%integer:{0} = u2u %odd\n"
          "%two = iand %other, 3\n%power = ishl 1, %two\n%flip = iand %id, 1\n%signed = isub 0, "
          "%flip\n%mixed = ixor %power, %signed\n%small = imin %mixed, 2\n%bounded = imax %small, "
          "-2\n%real:{0} = i2f %bounded",
          bits));
      for (const Op op : nir::kReductionOps) {
        if (info(op).is(nir::kTraitFloating) && !is_float_size(bits)) continue;
        const auto add = [&](std::string_view kind, std::string_view more) {
          add_in_both_arms(cases, bits,
                           fmt::format("{} {} [op={}{}]", kind,
                                       info(op).is(nir::kTraitFloating) ? "%real" : "%integer",
                                       info(op).name, more));
        };
        for (const char* kind : {"reduce", "inclusive_scan", "exclusive_scan"}) add(kind, "");
        add("clustered_reduce", fmt::format(" cluster={}", 1 << (&info(op) - nir::kOpInfo) % 8));
      }
      cases.check(invocations == 7 ? "spill" : "");
    }
  }
}

TEST_CASE("shuffles reach every lane") {
  Cases cases;
  cases.add(
      "%lane = lane_id\n%size = subgroup_size\n%last = isub %size, 1\n%any = iand %other, "
      "%last\n%word = u2u %uniform\n%same = iand %word, %last\n%some:1 = ilt %other, 0");
  for (const char* operation :
       {"shuffle %other, %any", "shuffle %other, %same", "shuffle %word, %any",
        "read_lane %other, %same", "read_lane %other, 31", "quad_swizzle %other [0x1b]"}) {
    cases.add(fmt::format("$y = {}", operation));
    cases.store("$y");
  }
  for (const unsigned flipped : {1, 6, 15, 16, 21, 32, 47}) {
    cases.add(fmt::format(
        "$bits = iand %last, {}\n$from = ixor %lane, $bits\n$y = shuffle %other, $from", flipped));
    cases.store("$y");
  }
  add_in_both_arms(cases, 32, "read_first %other");
  add_in_both_arms(cases, 64, "ballot %some");
  add_in_both_arms(cases, 64, "ballot true");
  for (const unsigned lane : {5, 70}) {
    cases.add(
        fmt::format("$one:1 = ieq %id, {}\n$any:1 = any_lane $one\n$y = select $any, 3, 4", lane));
    cases.store("$y");
  }
  // Each lane reads the highest that is active with it.
  cases.add(
      "if %some {\n$mask:64 = ballot true\n$top = ufind_msb $mask\n$from = umax $top, %lane\n$a = "
      "shuffle %other, $from\n}\n$y = phi $a, %other");
  cases.store("$y");
  cases.check();
  cases.check("spill");
}

TEST_CASE("selection control changes no result") {
  for (const char* control : {"", "flatten", "dont_flatten"}) {
    INFO(control);
    Cases cases;
    // With no lane, this loop would never end, and the load would be far out of its table.
    for (const unsigned lanes : {0, 1, 40, 64}) {
      cases.add(fmt::format(R"($zero = ushr %other, 31
        $key = ior %id, $zero
        $taken:1 = ult $key, {1}
        if $taken {0} {{
          $first = read_first %id
          $index = ishl $first, 2
          $word = load_push_constant $index
          $place = iadd %at, 512
          store_buffer %buffer, $place, $word
        }} else {{
          $start = read_first %id
          loop {{
            $i = loop_phi $start, $next
            $next = iadd $i, 1
            $active:64 = ballot true
            $done:1 = ine $active, 0:64
            break_if $done
          }}
          $count = exit_phi $next
        }}
        $y = phi $word, $count)",
                            control, lanes));
      cases.store("$y");
    }
    cases.check();
  }
}

}  // namespace
}  // namespace scoria::test
