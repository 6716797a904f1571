#include "spirv_index.h"

#include "result.h"

namespace scoria::pipestat {
namespace {

bool defines_type(spv::Op op) {
  return (op >= spv::OpTypeVoid && op <= spv::OpTypeFunction) ||
         op == spv::OpTypeAccelerationStructureKHR;
}

bool defines_constant(spv::Op op) {
  return op >= spv::OpConstantTrue && op <= spv::OpSpecConstantOp;
}

uint32_t operand_or_zero(const Instruction& inst, std::size_t index) {
  return index < inst.operands.size() ? inst[index] : 0;
}

}  // namespace

SpirvIndex::SpirvIndex(const SpirvModule& module) {
  bool in_code = false;
  for (const Instruction& inst : module.instructions()) {
    in_code |= inst.opcode == spv::OpFunction;
    if (in_code) {
      code_words_.insert(inst.operands.begin(), inst.operands.end());
    } else if (defines_type(inst.opcode)) {
      definitions_.emplace(inst[0], inst);
    } else if (defines_constant(inst.opcode)) {
      definitions_.emplace(inst[1], inst);
    } else if (inst.opcode == spv::OpDecorate) {
      decorations_[{inst[0], kWholeObject, inst[1]}] = operand_or_zero(inst, 2);
    } else if (inst.opcode == spv::OpMemberDecorate) {
      decorations_[{inst[0], inst[1], inst[2]}] = operand_or_zero(inst, 3);
    }
  }
}

const Instruction& SpirvIndex::definition(uint32_t id) const {
  const auto found = definitions_.find(id);
  if (found == definitions_.end()) throw Rejection("invalid", "undefined type or constant");
  return found->second;
}

uint32_t SpirvIndex::constant(uint32_t id) const {
  const Instruction& inst = definition(id);
  if (inst.opcode != spv::OpConstant && inst.opcode != spv::OpSpecConstant) {
    throw Rejection("skipped", "interface size is a computed constant");
  }
  return inst[2];
}

std::optional<uint32_t> SpirvIndex::decoration(uint32_t id, spv::Decoration kind,
                                               uint32_t member) const {
  const auto found = decorations_.find({id, member, kind});
  if (found == decorations_.end()) return std::nullopt;
  return found->second;
}

}  // namespace scoria::pipestat
