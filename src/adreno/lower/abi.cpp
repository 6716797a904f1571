#include "adreno/lower/abi.h"

#include <algorithm>

#include "util/bits.h"

namespace scoria::adreno {
namespace {

using nir::Op;

uint32_t push_constant_bytes(const nir::Shader& shader) {
  if (!shader.ops().contains(Op::load_push_constant)) return 0;
  uint64_t end = 0;
  for (const nir::Value value : values(shader)) {
    if (shader.op(value) != Op::load_push_constant) continue;
    const nir::Instr& offset = shader[shader.source(value, 0)];
    if (offset.op != Op::constant) return kMaxPushConstantBytes;
    end = std::max(end, offset.bits() + shader.type(value).bytes());
  }
  return low_word(std::min<uint64_t>(end, kMaxPushConstantBytes));
}

}  // namespace

uint32_t lay_out_arguments(const Gpu& gpu, const nir::Shader& shader, const PipelineKey& key,
                           ShaderConfig& config) {
  uint16_t next = 0;
  const auto take = [&](uint32_t vec4s) {
    const ConstantRange range = {next, static_cast<uint16_t>(vec4s)};
    next += range.vec4s;
    return range;
  };
  const bool adds_base = key.dispatch_base && shader.ops().contains(Op::workgroup_id);
  config.push_constants = take(div_round_up(push_constant_bytes(shader), kVec4Bytes));
  if (gpu.can.loads_constants_in_preamble) return next;
  config.workgroup_count = take(shader.ops().contains(Op::workgroup_count) ? 1 : 0);
  config.base_workgroup = take(adds_base ? 1 : 0);
  return next;
}

}  // namespace scoria::adreno
