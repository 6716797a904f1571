

#include "compiler/nir/optimize.h"
#include "compiler/vtn/random_program.h"
#include "support/catch.h"

namespace scoria::test {
namespace {

const std::vector<std::string> kIntoOneFunction = {
    "--eliminate-dead-branches",  "--merge-return",     "--inline-entry-points-exhaustive",
    "--eliminate-dead-functions", "--private-to-local", "--ssa-rewrite"};

}  // namespace

TEST_CASE("random control flow computes what its source says, with the same lanes together") {
  for (uint64_t seed = 0; seed < seed_count(150); ++seed) {
    const RandomProgram program = make_random_program(seed, true);
    INFO("seed " << seed);
    const Words module = assemble(program.text);
    REQUIRE(objection_to(module) == "");
    REQUIRE(run(module, program.input) == program.expected);
    REQUIRE(run(module, program.input, nir::RewriteGate(0)) == program.expected);
  }
}

TEST_CASE("a killed lane runs nothing further at any depth, and the others stay together") {
  DebugFlags debug;
  debug.set(DebugFlag::validate);
  for (uint64_t seed = 0; seed < seed_count(100); ++seed) {
    const RandomProgram program = make_random_program(seed, true, true);
    const Words module = assemble(program.text);
    REQUIRE(objection_to(module) == "");
    for (const bool demotes : {false, true}) {
      INFO("seed " << seed << (demotes ? ", by demoting" : ""));
      Arena arena;
      nir::RewriteGate gate;
      const nir::Shader shader = translate(module, arena, gate, {}, vtn::kAllFeatures, demotes);
      CHECK(!(demotes && shader.ops().contains(nir::Op::terminate_if)));
      REQUIRE(run(shader, program.input) == program.expected);
      REQUIRE(run(optimize_neutrally(shader, {gate, debug}), program.input) == program.expected);
    }
  }
}

TEST_CASE("random control flow computes the same after spirv-opt") {
  for (uint64_t seed = 0; seed < seed_count(40); ++seed) {
    const RandomProgram program = make_random_program(seed, false);
    INFO("seed " << seed);
    const Words plain = assemble(program.text);
    for (const Words& module : {optimized(plain, kIntoOneFunction), optimized(plain, {"-O"})}) {
      REQUIRE(run(module, program.input) == program.expected);
      REQUIRE(run(module, program.input, nir::RewriteGate(0)) == program.expected);
    }
  }
}

}  // namespace scoria::test
