#include "support/text_test.h"

#include "amd/aco/isel/select.h"
#include "amd/aco/text.h"
#include "amd/hw/isa/assembly.h"
#include "amd/lower/compile_nir.h"
#include "amd/lower/target.h"
#include "compiler/compile.h"
#include "compiler/isel/settings.h"
#include "compiler/nir/text/text.h"
#include "util/text.h"

namespace scoria::test {
namespace {

std::string describe(const amd::ShaderConfig& config) {
  constexpr std::array kKinds = {"scratch",       "set",        "dynamic_buffers", "push_table",
                                 "push",          "count",      "vertex_buffers",  "base_vertex",
                                 "base_instance", "draw_index", "view_index",      "ring"};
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

// After "run:" may come a GPU, then `dual_source`, and then SCORIA_DEBUG flags.
struct Settings {
  explicit Settings(std::vector<std::string> run) {
    if (!run.empty() && amd::find_gpu(run.front())) {
      gpu = amd::find_gpu(run.front());
      run.erase(run.begin());
    }
    dual_source = std::erase(run, "dual_source") != 0;
    debug = flags_of(run);
  }

  const amd::Gpu* gpu = amd::find_gpu("gfx1030");
  bool dual_source = false;  // With alpha-to-coverage.
  DebugFlags debug;
};

TEST_CASE("lowering") {
  check_text_tests("amd/lower/lower", [](const auto& run, const std::string& input) {
    Arena arena;
    const auto [gpu, dual_source, debug] = Settings(run);
    nir::RewriteGate gate = make_gate(debug);
    const PipelineKey key = test_key<amd::kBufferDescriptorBytes>();
    amd::ShaderConfig config;
    amd::Target target(*gpu, key, debug, config);
    const nir::Shader lowered = optimize(nir::parse(input, arena), target, {gate, debug});
    return describe(config) + print(lowered);
  });
}

// Each binding has one kind of descriptor. Attributes and colour targets have a mix of formats.
PipelineKey image_and_graphics_key() {
  using enum ElementFormat::Number;
  static constexpr std::array<BindingLayout, 6> kBindings = {{
      {0, DescriptorKind::storage_buffer, 1, 0, 16},
      {1, DescriptorKind::combined_image_sampler, 4, 16, 48},
      {2, DescriptorKind::storage_image, 1, 256, 32},
      {3, DescriptorKind::storage_texel_buffer, 1, 288, 16},
      {4, DescriptorKind::inline_uniform_block, 64, 320, 16},
      {5, DescriptorKind::uniform_texel_buffer, 1, 384, 16},
  }};
  constexpr ElementFormat kBgra8 = {unorm, {8, 8, 8, 8}, {16, 8, 0, 24}};
  PipelineKey key;
  key.sets[0] = {kBindings, 0};
  key.graphics.attributes = {{{.format = {real, {32, 32, 32}, {0, 32, 64}}},
                              {.format = kBgra8, .per_instance = true, .offset = 4},
                              {.format = kBgra8, .offset = 1},
                              {.format = {sint, {16, 16, 16}, {0, 16, 32}}}}};
  key.graphics.color_targets = {{{kBgra8}, {}, {{uint, {16, 16}, {0, 16}}}, {{real, {32}}}}};
  return key;
}

TEST_CASE("from nir to machine code") {
  check_text_tests("amd/lower/compile", [](const auto& run, const std::string& input) {
    Arena arena;
    const auto [gpu, dual_source, debug] = Settings(run);
    nir::RewriteGate gate = make_gate(debug);
    PipelineKey key = image_and_graphics_key();
    key.graphics.dual_source = key.graphics.alpha_to_coverage = dual_source;
    const amd::CompiledShader shader =
        amd::compile_nir(*gpu, nir::parse(input, arena), key, {gate, debug});
    const std::string code =
        amd::isa::disassemble(shader.code, gpu->generation, shader.config.wave_size);
    return describe(shader.config) + code.substr(0, code.rfind("s_endpgm\n")) + "s_endpgm\n";
  });
}

TEST_CASE("selection") {
  check_text_tests("amd/lower/select", [](const auto& run, const std::string& input) {
    Arena arena;
    const auto [gpu, dual_source, debug] = Settings(run);
    nir::RewriteGate gate = make_gate(debug);
    aco::Program program(arena, *gpu, debug.has(DebugFlag::wave32) ? 32 : 64);
    aco::select_instructions(nir::parse(input, arena), gate, program);
    return aco::print(program);
  });
}

}  // namespace
}  // namespace scoria::test
