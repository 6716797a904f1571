#include "amd/lower/compile_nir.h"

#include "amd/aco/isel/select.h"
#include "amd/aco/pipeline.h"
#include "amd/lower/target.h"

namespace scoria::amd {
namespace {

// Round to nearest even. Denormals are flushed at 32 bits, which output modifiers need, and kept at
// 16 and 64 bits.
constexpr uint8_t kFloatMode = 0xc0;

}  // namespace

CompiledShader compile_nir(const Gpu& gpu, const nir::Shader& input, const PipelineKey& key,
                           const nir::PassContext& context) {
  ShaderConfig config = {.float_mode = kFloatMode};
  Target target(key, context.debug, config);
  const nir::Shader shader = nir::optimize(input, target, context);

  aco::Program program(shader.arena(), gpu, config.wave_size);
  program.scratch_offset_sgpr = target.abi().scratch_offset;
  aco::select_instructions(shader, context.gate, program);
  const aco::Binary binary = aco::generate_code(program, context.debug, context.dumps);

  config.vgprs = binary.vgprs;
  config.shared_vgprs = program.shared_vgprs();
  config.sgprs = binary.sgprs;
  config.lds_bytes = program.lds_bytes;
  config.scratch_bytes_per_lane = binary.scratch_bytes_per_lane;
  return {config, binary.code, binary.statistics};
}

}  // namespace scoria::amd
