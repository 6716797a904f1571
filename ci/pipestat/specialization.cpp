#include "specialization.h"

#include <algorithm>

namespace scoria::pipestat {
namespace {

constexpr uint32_t kFallbackWidth = 64;

std::optional<uint32_t> workgroup_width_id(const SpirvModule& module, const SpirvIndex& index) {
  std::optional<uint32_t> id;
  for (const Instruction& inst : module.instructions()) {
    if (inst.opcode == spv::OpExecutionModeId && inst[1] == spv::ExecutionModeLocalSizeId) {
      id = inst[2];
    } else if (inst.opcode == spv::OpSpecConstantComposite &&
               index.decoration(inst[1], spv::DecorationBuiltIn) == spv::BuiltInWorkgroupSize) {
      id = inst[2];
    }
  }
  return id;
}

}  // namespace

Specialization choose_specialization(const SpirvModule& module, const SpirvIndex& index) {
  const auto width_id = workgroup_width_id(module, index);
  if (!width_id) return {};
  const auto spec_id = index.decoration(*width_id, spv::DecorationSpecId);
  if (!spec_id || index.constant(*width_id) != 1) return {};

  uint32_t width = 1;
  for (const Instruction& inst : module.instructions()) {
    if (inst.opcode == spv::OpSpecConstant &&
        index.decoration(inst[1], spv::DecorationSpecId) == spec_id) {
      width = std::max(width, inst[2]);
    }
  }
  return {{*spec_id, width > 1 ? width : kFallbackWidth}};
}

}  // namespace scoria::pipestat
