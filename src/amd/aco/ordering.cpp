#include "amd/aco/ordering.h"

namespace scoria::aco {
namespace {

using backend::Ordering;
using backend::reads_of;
using backend::writes_of;
using isa::Property;

enum Resource : uint8_t {
  kActiveLanes,
  kM0,
  kBuffers,
  kShared,
  kPrivate,
  kSequence,  // Written by all that must happen in program order, even if it only reads memory.
};

// A barrier holds back both kinds of memory that others can see, whichever its fields name.
constexpr Ordering kBarrierOrdering =
    writes_of(kBuffers) | writes_of(kShared) | writes_of(kSequence) | reads_of(kActiveLanes);
constexpr Ordering kEverything =
    kBarrierOrdering | writes_of(kActiveLanes) | writes_of(kM0) | writes_of(kPrivate);

Resource memory_of(isa::Format format) {
  if (format == isa::Format::ds) return kShared;
  return format == isa::Format::scratch ? kPrivate : kBuffers;
}

Ordering memory_ordering(const Instr& instr) {
  const isa::OpcodeInfo& opcode = info(instr);
  const auto fields = instr.fields<MemoryFields>();
  const Resource memory = memory_of(opcode.format);
  // Two coherent loads of one address must not see its values in the wrong order.
  Ordering sequence = fields.is_volatile || fields.glc ? writes_of(kSequence) : Ordering{};
  if (opcode.has(Property::writes_memory)) return sequence | writes_of(memory);
  // It must not pass the kill that guards it.
  if (opcode.format == isa::Format::smem && !fields.speculatable)
    sequence |= reads_of(kActiveLanes);
  return fields.read_only ? sequence : sequence | reads_of(memory);
}

Ordering special_ordering(Operand operand, Ordering (*access)(unsigned)) {
  if (!operand.is_special()) return {};
  // Before allocation, only the masks of a pixel shader name an SGPR.
  if (operand.data == isa::kExec || operand.data == isa::kExecHi ||
      operand.data < isa::kSgprCount) {
    return access(kActiveLanes);
  }
  return operand.data == isa::kM0 ? access(kM0) : Ordering{};
}

}  // namespace

Ordering ordering_of(const Instr& instr) {
  if (opcode_of(instr) == kBarrier) return kBarrierOrdering;
  if (opcode_of(instr) == kInterpolate) return reads_of(kActiveLanes) | reads_of(kM0);
  if (instr.is_pseudo() || runs_in_whole_wave(instr)) return reads_of(kActiveLanes);
  const isa::OpcodeInfo& opcode = info(instr);
  Ordering ordering;
  if (opcode.has(Property::reads_memory) || opcode.has(Property::writes_memory)) {
    ordering = memory_ordering(instr);
  } else if (instr.definition_count == 0 && has_side_effects(instr)) {
    return kEverything;
  }
  if (opcode.has(Property::reads_exec)) ordering |= reads_of(kActiveLanes);
  if (opcode.has(Property::writes_exec)) ordering |= writes_of(kActiveLanes);
  if (opcode.has(Property::reads_m0)) ordering |= reads_of(kM0);
  for (const Operand& operand : instr.operands()) ordering |= special_ordering(operand, reads_of);
  for (const Definition& result : instr.definitions()) {
    ordering |= special_ordering(result, writes_of);
  }
  return ordering;
}

}  // namespace scoria::aco
