#include <cmath>
#include <cstdlib>
#include <numeric>

#include "compiler/compile.h"
#include "compiler/isel/check.h"
#include "compiler/isel/expressions.h"
#include "compiler/isel/machine.h"
#include "compiler/nir/interpreter.h"
#include "compiler/nir/random_shader.h"
#include "compiler/nir/text/text.h"
#include "support/catch.h"
#include "util/text.h"

namespace scoria::test {
namespace {

using nir::Op;

constexpr size_t kPushConstantWords = kMaxPushConstantBytes / 4;

uint64_t seed_count(uint64_t usual) {
  const char* text = std::getenv("SCORIA_TEST_SEEDS");
  return text ? parse_unsigned(text).value_or(usual) : usual;
}

bool are_close(uint32_t a, uint32_t b, double tolerance) {
  const auto x = std::bit_cast<float>(a);
  const auto y = std::bit_cast<float>(b);
  return x == y || (std::isnan(x) && std::isnan(y)) ||
         std::abs(x - y) <= tolerance * (1 + std::abs(x));
}

}  // namespace

void check_against_interpreter(const nir::Shader& shader, const std::vector<uint32_t>& input,
                               double tolerance, std::string_view more_flags) {
  const std::span push_constants(input.data(), kPushConstantWords);
  for (const char* mode : machine_modes()) {
    std::string messages;
    const DebugFlags debug =
        parse_debug_flags(fmt::format("validate,{},{}", mode, more_flags), messages);
    INFO(mode);
    nir::RewriteGate gate = make_gate(debug);
    std::vector<uint32_t> expected = input;
    const nir::BoundBuffer buffer = {.memory = std::as_writable_bytes(std::span(expected))};
    nir::interpret(shader, {.subgroup_size = debug.has(DebugFlag::wave32) ? 32U : 64U,
                            .buffers = {&buffer, 1},
                            .push_constants = std::as_bytes(push_constants)});
    const std::vector<uint32_t> actual =
        compile_and_run(shader, {gate, debug}, input, push_constants);
    for (size_t word = 0; word < input.size(); ++word) {
      if (actual[word] == expected[word] ||
          (tolerance != 0 && are_close(expected[word], actual[word], tolerance)))
        continue;
      FAIL(fmt::format("word {} is {:#x}, not {:#x}", word, actual[word], expected[word]));
    }
  }
  SUCCEED();
}

namespace {

void check_expressions(uint64_t seed, std::span<const Op> ops, unsigned depth, bool float_sources,
                       bool float_results) {
  INFO("seed " << seed);
  Arena arena;
  check_against_interpreter(expression_shader(seed, ops, depth, float_sources, arena),
                            expression_buffer(seed, float_sources), float_results ? 1e-5 : 0);
}

TEST_CASE("each op computes its value wherever its sources are") {
  // Random sources would divide by zero; the random shaders below have divisions.
  constexpr nir::OpSet kDivisions = {Op::udiv, Op::umod, Op::idiv, Op::irem, Op::imod};
  // sizes_test.cpp has these.
  constexpr nir::OpSet kOptional = {Op::join_words, Op::upper_word, Op::udot4x8, Op::idot4x8};
  constexpr nir::OpSet kFromIntegers = {Op::u2f, Op::i2f, Op::unpack_low_half};
  constexpr nir::OpSet kToIntegers = {Op::f2u, Op::f2i, Op::frexp_exponent, Op::pack_halves};
  for (unsigned number = 0; number < nir::kOpCount; ++number) {
    const auto op = static_cast<Op>(number);
    const bool is_comparison = info(op).result == nir::Size::bit;
    if (!info(op).is(nir::kTraitAlu) || is_comparison || kDivisions.contains(op)) continue;
    if (info(op).is(nir::kTraitOnRequest)) continue;
    if (kOptional.contains(op)) continue;
    INFO(info(op).name);
    const bool floats = info(op).is(nir::kTraitFloating);
    check_expressions(number, {&op, 1}, 1, floats && !kFromIntegers.contains(op),
                      floats && !kToIntegers.contains(op));
  }
}

TEST_CASE("fused integer ops keep their values") {
  const std::vector<std::vector<Op>> families = {
      {Op::iadd, Op::iadd, Op::isub, Op::imul, Op::ishl, Op::iand, Op::ixor, Op::bit_count},
      {Op::iand, Op::ior, Op::ixor, Op::inot, Op::ishl, Op::ushr},
      {Op::imin, Op::imax, Op::umin, Op::umax},
      {Op::u2f, Op::iand, Op::ushr, Op::ubfe},
      {Op::select, Op::iand, Op::iadd}};
  for (uint64_t seed = 0; seed < seed_count(40); ++seed) {
    check_expressions(seed, families[seed % families.size()], 3, false, false);
  }
}

TEST_CASE("fused float ops and modifiers keep their values") {
  const std::vector<std::vector<Op>> families = {
      {Op::fadd, Op::fmul, Op::ffma, Op::fneg, Op::fabs, Op::fsat},
      {Op::fmin, Op::fmax, Op::fneg, Op::fsat},
      {Op::select, Op::fneg, Op::fabs, Op::fmul, Op::ffloor}};
  for (uint64_t seed = 0; seed < seed_count(30); ++seed) {
    check_expressions(seed, families[seed % families.size()], 3, true, true);
  }
}

// Word 0 of the buffer and of the push constants is 0, and the others count up.
void check_text(std::string_view body) {
  const std::string text = fmt::format(R"(nir 1 cs
    workgroup_size 64 1 1
    resource storage_buffer 0 0
    constant_data 11 22 33 44
    %id = local_id [0]
    %row = ishl %id, 4
    %buffer = descriptor 0 [0]
    {})",
                                       body);
  std::vector<uint32_t> input(256);
  std::iota(input.begin(), input.end(), 0);
  Arena arena;
  check_against_interpreter(nir::parse(text, arena), input);
}

TEST_CASE("tables can be read at divergent offsets") {
  check_text(R"(
    %few = iand %row, 0x70
    %at = iadd %few, 8
    %words:32x3 = load_push_constant %at
    %first = load_buffer %buffer, %row
    %zero = ushr %first, 20
    %same = descriptor %zero [0]
    store_buffer %same, %row, %words)");
}

TEST_CASE("an offset that wraps into bounds is read, and one out of bounds gives zero") {
  check_text(R"(
    %zero = load_push_constant 0
    %negative = isub %zero, 8
    %back = iadd %negative, 12
    %scalar = load_constant_data %back
    %below = isub %row, %scalar
    %again = iadd %below, 22
    %vector = load_constant_data %again
    %outside = load_buffer %buffer, %negative
    %all:32x3 = vec %scalar, %vector, %outside
    store_buffer %buffer, %row, %all)");
}

TEST_CASE("a uniform value reaches the lanes that skipped its arm") {
  check_text(R"(
    %late:1 = uge %id, 40
    if %late {
      %word = load_buffer %buffer, 12
      %real = u2f %word
      %large:1 = flt 1.0, %real
    }
    %number = phi %word, undef
    %flag:1 = phi %large, undef:1
    %next = iadd %number, 1
    %chosen = select %flag, %next, 99
    %result = select %late, %chosen, 0
    store_buffer %buffer, %row, %result)");
}

TEST_CASE("work that is the same for all keeps its values in and out of ifs") {
  check_text(R"(
    %three = load_push_constant 12
    %seven = load_push_constant 28
    %less:1 = ult %three, %seven
    if %less dont_flatten {
      %quotient = udiv 1000, %seven
      %word = load_constant_data %quotient
      %sum = iadd %word, %quotient
    }
    %same = phi %sum, %three
    %odd = iand %id, 1
    %some:1 = ine %odd, 0
    %both:1 = iand %some, %less
    if %both dont_flatten {
      %part = umod %row, %seven
    }
    %rest = phi %part, %same
    %chosen = select %less, %id, %row
    %all:32x3 = vec %same, %rest, %chosen
    store_buffer %buffer, %row, %all)");
}

TEST_CASE("a shader may have more constants than any file holds") {
  std::string body = "%v0 = load_buffer %buffer, %row\n";
  constexpr unsigned kCount = 600;
  for (unsigned i = 0; i < kCount; ++i) {
    append(body, "%p{0} = load_push_constant {1}\n%q{0} = ixor %p{0}, {2}\n", i, i % 64 * 4,
           0x10000 + i);
    append(body, "%a{0} = ixor %v{0}, {1}\n%b{0} = isub %a{0}, %q{0}\n", i, 0x20000 + i * 77);
    append(body, "%v{} = iadd %b{}, {}\n", i + 1, i, 0x4000000 + i * 5);
  }
  check_text(body + fmt::format("store_buffer %buffer, %row, %v{}", kCount));
}

TEST_CASE("random control flow and memory accesses keep their values") {
  for (uint64_t seed = 0; seed < seed_count(100); ++seed) {
    INFO("seed " << seed);
    Arena arena;
    check_against_interpreter(random_shader(seed, arena), random_buffer(seed), 0,
                              seed % 4 == 3 ? "spill" : "");
  }
}

}  // namespace
}  // namespace scoria::test
