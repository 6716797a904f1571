#include "support/text_test.h"

#include "amd/aco/isel/select.h"
#include "amd/aco/text.h"
#include "amd/lower/target.h"
#include "compiler/compile.h"
#include "compiler/isel/settings.h"
#include "compiler/nir/text/text.h"
#include "util/text.h"

namespace scoria::test {
namespace {

std::string describe(const amd::ShaderConfig& config) {
  constexpr std::array kKinds = {"scratch",    "set",  "dynamic_buffers",
                                 "push_table", "push", "count"};
  std::string text =
      fmt::format("wave{}, {} local ids, SGPRs:", config.wave_size, config.local_id_dimensions);
  for (uint32_t sgpr = 0; sgpr < config.user_sgpr_count; ++sgpr) {
    const auto [kind, index] = config.user_sgprs[sgpr];
    append(text, " {}{}", kKinds[static_cast<size_t>(kind)], index);
  }
  for (unsigned dimension = 0; dimension < 3; ++dimension) {
    if (config.needs_workgroup_id[dimension]) append(text, " id{}", dimension);
  }
  return text + (config.needs_workgroup_info ? " info\n" : "\n");
}

TEST_CASE("lowering") {
  check_text_tests("amd/lower/lower", [](const auto& run, const std::string& input) {
    Arena arena;
    const DebugFlags debug = flags_of(run);
    nir::RewriteGate gate = make_gate(debug);
    const PipelineKey key = test_key<amd::kBufferDescriptorBytes>();
    amd::ShaderConfig config;
    amd::Target target(key, debug, config);
    const nir::Shader lowered = optimize(nir::parse(input, arena), target, {gate, debug});
    return describe(config) + print(lowered);
  });
}

TEST_CASE("selection") {
  check_text_tests("amd/lower/select", [](const auto& run, const std::string& input) {
    Arena arena;
    const DebugFlags debug = flags_of(run);
    nir::RewriteGate gate = make_gate(debug);
    aco::Program program(arena, amd::gpus()[0], debug.has(DebugFlag::wave32) ? 32 : 64);
    aco::select_instructions(nir::parse(input, arena), gate, program);
    return aco::print(program);
  });
}

}  // namespace
}  // namespace scoria::test
