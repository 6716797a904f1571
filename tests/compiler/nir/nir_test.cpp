#include <cstdlib>

#include "compiler/nir/analysis/divergence.h"
#include "compiler/nir/evaluate.h"
#include "compiler/nir/interpreter.h"
#include "compiler/nir/lower/alu.h"
#include "compiler/nir/lower/private_arrays.h"
#include "compiler/nir/opt/combine_accesses.h"
#include "compiler/nir/opt/simplify.h"
#include "compiler/nir/opt/sink.h"
#include "compiler/nir/optimize.h"
#include "compiler/nir/random_shader.h"
#include "compiler/nir/rewriter.h"
#include "compiler/nir/seeded_run.h"
#include "compiler/nir/text/text.h"
#include "support/catch.h"
#include "support/text_test.h"
#include "util/text.h"

namespace scoria::nir {
namespace {

// Has no division, and accesses of up to four components; in shared memory, aligned ones only.
class TestTarget final : public Target, public Lowering {
 public:
  TestTarget() : Lowering({Op::udiv, Op::umod, Op::idiv, Op::irem, Op::imod}) {}

  bool can_access(Op op, Type type, unsigned alignment, bool /*divergent*/) const override {
    const bool is_shared = op == Op::load_shared || op == Op::store_shared;
    return type.components() <= 4 && (!is_shared || alignment >= type.bytes());
  }
  Lowering& lowering(const Shader& /*shader*/) override { return *this; }
  Value lower(Builder& builder, const Operation& operation) override {
    return lower_integer_division(builder, operation);
  }
};

Shader optimized(const Shader& shader, RewriteGate& gate) {
  TestTarget target;
  DebugFlags debug;
  debug.set(DebugFlag::validate);
  return optimize(shader, target, {gate, debug});
}

// One letter for each line that the printer writes: D for divergent, u for uniform.
std::string divergence_letters(const Shader& shader) {
  const std::span<const bool> divergent = analyze_divergence(shader);
  std::string text;
  for (const Value value : values(shader)) {
    const OpInfo& op_info = info(shader.op(value));
    if (op_info.is(kTraitPlaceless) && !op_info.is(kTraitPhi)) continue;
    append(text, "{} {}\n", divergent[value] ? 'D' : 'u', op_info.name);
  }
  return text;
}

std::string run_passes(const std::vector<std::string>& passes, const std::string& input) {
  Arena arena;
  RewriteGate gate;
  Shader shader = parse(input, arena);
  for (const std::string& pass : passes) {
    if (pass == "divergence") return divergence_letters(shader);
    if (pass == "values") return test::compare_values(parse(input, arena), shader);
    if (pass == "simplify") {
      shader = simplify(shader, gate).shader;
    } else if (pass == "private_arrays") {
      shader = lower_private_arrays(shader, gate);
    } else if (pass == "combine") {
      shader = combine_accesses(shader, TestTarget(), gate, nullptr);
    } else if (pass == "sink") {
      shader = sink_values(shader, gate);
    } else if (pass == "dead_code") {
      shader = remove_dead_code(shader);
    } else {
      REQUIRE(pass == "optimize");
      shader = optimized(shader, gate);
    }
  }
  return print(shader);
}

std::vector<uint32_t> result_of(const Shader& shader, uint64_t seed) {
  std::vector<uint32_t> words = test::random_buffer(seed);
  const std::vector<uint32_t> constants = test::random_buffer(~seed);
  const BoundBuffer buffer{.memory = std::as_writable_bytes(std::span(words))};
  interpret(shader,
            {.buffers = {&buffer, 1}, .push_constants = std::as_bytes(std::span(constants))});
  return words;
}

uint64_t seed_count() {
  const char* count = std::getenv("SCORIA_TEST_SEEDS");
  return count ? parse_unsigned(count).value() : 300;
}

TEST_CASE("nir text tests") { test::check_text_tests("compiler/nir/text", run_passes); }

TEST_CASE("optimising keeps the results of random shaders, wherever the gate closes") {
  for (uint64_t seed = 0; seed < seed_count(); ++seed) {
    INFO("seed " << seed);
    Arena arena;
    const Shader shader = test::random_shader(seed, arena);
    const std::vector<uint32_t> expected = result_of(shader, seed);
    RewriteGate open;
    REQUIRE(result_of(optimized(shader, open), seed) == expected);
    RewriteGate limited(seed * 7919 % open.count());
    REQUIRE(result_of(optimized(shader, limited), seed) == expected);
  }
}

TEST_CASE("a printed shader parses back, and compiles on to the same result") {
  for (uint64_t seed = 0; seed < 50; ++seed) {
    INFO("seed " << seed);
    Arena arena;
    const Shader shader = test::random_shader(seed, arena);
    const Shader parsed = parse(print(shader), arena);
    REQUIRE(print(parsed) == print(shader));
    RewriteGate gate;
    REQUIRE(print(optimized(parsed, gate)) == print(optimized(shader, gate)));
  }
}

TEST_CASE("the interpreter computes what a reader would") {
  Arena arena;
  const Shader shader = parse(R"(nir 1 cs
    workgroup_size 4 1 1
    resource storage_buffer 0 0
    %id = local_id [0]
    loop {
      %i = loop_phi 0, %next
      %sum = loop_phi 0, %more
      %done:1 = ult %id, %i
      break_if %done
      %more = iadd %sum, %i
      %next = iadd %i, 1
    }
    %total = exit_phi %sum
    %buffer = descriptor 0
    %offset = ishl %id, 2
    store_buffer %buffer, %offset, %total
    %old = atomic_buffer %buffer, 16, %total [op=add])",
                              arena);
  std::vector<uint32_t> words(5);
  const BoundBuffer buffer{.memory = std::as_writable_bytes(std::span(words))};
  interpret(shader, {.buffers = {&buffer, 1}});
  CHECK(words == std::vector<uint32_t>{0, 1, 3, 6, 10});
}

TEST_CASE("halves convert exactly, and round to nearest even") {
  for (uint64_t half = 0; half < 0x7c00; ++half) {
    const double value = to_float(half, 16);
    const double midpoint = (value + (half == 0x7bff ? 65536 : to_float(half + 1, 16))) / 2;
    if (from_float(value, 16) != half || from_float(midpoint, 16) != half + (half & 1)) FAIL(half);
  }
  CHECK(to_float(0x3c00, 16) == 1.0);
  CHECK(to_float(0x8001, 16) == -0x1p-24);
  CHECK(from_float(1e30, 16) == 0x7c00);
}

}  // namespace
}  // namespace scoria::nir
