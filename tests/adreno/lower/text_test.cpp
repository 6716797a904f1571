#include "support/text_test.h"

#include "adreno/ir3/isel/select.h"
#include "adreno/ir3/text.h"
#include "adreno/lower/compile_nir.h"
#include "adreno/lower/target.h"
#include "compiler/compile.h"
#include "compiler/isel/settings.h"
#include "compiler/nir/text/text.h"
#include "util/text.h"

namespace scoria::test {
namespace {

using namespace adreno;

std::string describe(const ShaderConfig& config, const ir3::Selection& selection) {
  std::string text = fmt::format(
      "bases {:#b}, push {}, count {}, base {}, immediates at c{}:", selection.bindless_bases,
      config.push_constants.vec4s, config.workgroup_count.vec4s, config.base_workgroup.vec4s,
      selection.first_immediate_vec4);
  for (const uint32_t word : selection.immediates) append(text, " {:#x}", word);
  return text + "\n";
}

constexpr std::array<BindingLayout, 4> kImageBindings = {{
    {0, DescriptorKind::combined_image_sampler, 200, 0, 2 * kDescriptorBytes},
    {1, DescriptorKind::storage_image, 1, 400 * kDescriptorBytes, kDescriptorBytes},
    {2, DescriptorKind::inline_uniform_block, 16, 402 * kDescriptorBytes, kDescriptorBytes},
    {3, DescriptorKind::storage_image, 1, 0, kDescriptorBytes},
}};

// The `run` line may begin with a GPU.
TEST_CASE("lowering and selection") {
  check_text_tests(
      "adreno/lower/select", [](std::vector<std::string> run, const std::string& input) {
        Arena arena;
        PipelineKey key = test_key<kDescriptorBytes>();
        key.sets[1] = key.sets[3] = {kImageBindings, 0};
        key.sets[kMaxBoundSets] = key.sets[0];
        key.dispatch_base = std::erase(run, "dispatch_base") != 0;
        const Gpu* gpu = run.empty() ? nullptr : find_gpu(run.front());
        if (gpu) run.erase(run.begin());
        if (!gpu) gpu = find_gpu("a660");
        const DebugFlags debug = flags_of(run);
        nir::RewriteGate gate = make_gate(debug);
        ShaderConfig config;
        Target target(*gpu, key, config);
        const nir::Shader lowered = optimize(nir::parse(input, arena), target, {gate, debug});
        ir3::Program program(arena, *gpu);
        const ir3::Selection selection =
            ir3::select_instructions(lowered, target.arguments(), gate, program);
        return describe(config, selection) + ir3::print(program);
      });
}

uint32_t wave_size_of(unsigned invocations, std::string_view source, const std::string& flag) {
  Arena arena;
  const DebugFlags debug = flags_of({flag});
  nir::RewriteGate gate = make_gate(debug);
  const std::string text = fmt::format(
      "nir 1 cs\nworkgroup_size {} 1 1\nshared_bytes 4\n%id = {}\nstore_shared 0, %id\n",
      invocations, source);
  return compile_nir(gpus()[0], nir::parse(text, arena), {}, {gate, debug}).config.wave_size;
}

ShaderConfig config_on(const char* gpu, const std::string& body) {
  Arena arena;
  const DebugFlags debug = flags_of({});
  nir::RewriteGate gate = make_gate(debug);
  const std::string text = "nir 1 cs\nworkgroup_size 64 1 1\nresource uniform_buffer 0 1\n" + body;
  return compile_nir(*find_gpu(gpu), nir::parse(text, arena), test_key<kDescriptorBytes>(),
                     {gate, debug})
      .config;
}

TEST_CASE("a750's constants leave room for the local memory") {
  const auto constants_beside = [](unsigned local_bytes) {
    std::string body = fmt::format(
        "shared_bytes {}\n%id = local_id [0]\n%buffer = descriptor 0 [0]\n", local_bytes);
    for (unsigned row = 0; row < 400; row += 2) {
      append(
          body,
          "%a{0} = load_uniform %buffer, {1}\n%b{0} = iadd %a{0}, %id\nstore_shared %b{0}, %id\n",
          row, row * 16);
    }
    return config_on("a750", body).constant_vec4s;
  };
  CHECK(constants_beside(24 << 10) > 256);
  CHECK(constants_beside(25 << 10) <= 256);
}

TEST_CASE("a vertex shader declares constants that it does not read") {
  Arena arena;
  const DebugFlags debug = flags_of({});
  nir::RewriteGate gate = make_gate(debug);
  const nir::Shader empty = nir::parse("nir 1 vs\n", arena);
  CHECK(compile_nir(gpus()[0], empty, {}, {gate, debug}).config.constant_vec4s == 8);
  CHECK(config_on("a660", "").constant_vec4s == 0);
}

TEST_CASE("waves have 128 fibers where that pays and cannot be observed") {
  CHECK(wave_size_of(256, "local_id [0]", "") == 128);
  CHECK(wave_size_of(64, "local_id [0]", "") == 64);
  CHECK(wave_size_of(256, "lane_id", "") == 64);
  CHECK(wave_size_of(256, "local_id [0]", "wave64") == 64);
}

}  // namespace
}  // namespace scoria::test
