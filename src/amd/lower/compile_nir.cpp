#include "amd/lower/compile_nir.h"

#include "amd/aco/isel/select.h"
#include "amd/aco/pipeline.h"
#include "amd/lower/target.h"

namespace scoria::amd {
namespace {

// Rounds to nearest even. Unless the shader asks otherwise, denormals are flushed at 32 bits, which
// output modifiers need, and kept at 16 and 64 bits, which share a field.
uint8_t float_mode(nir::FloatMode mode) {
  constexpr uint8_t kKeepWords = 0x30;
  constexpr uint8_t kKeepOthers = 0xc0;
  const bool flushes_others =
      mode.denormals(16) == nir::Denormals::flush || mode.denormals(64) == nir::Denormals::flush;
  return (mode.denormals(32) == nir::Denormals::preserve ? kKeepWords : 0) |
         (flushes_others ? 0 : kKeepOthers);
}

}  // namespace

CompiledShader compile_nir(const Gpu& gpu, const nir::Shader& input, const PipelineKey& key,
                           const nir::PassContext& context) {
  ShaderConfig config = {.float_mode = float_mode(input.interface.float_mode)};
  Target target(key, context.debug, config);
  const nir::Shader shader = nir::lower_for_target(input, target, context);

  aco::Program program(shader.arena(), gpu, config.wave_size);
  program.scratch_offset_sgpr = target.abi().scratch_offset;
  program.primitive_sgpr = target.abi().primitives;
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
