// Moves the constant part of an offset into the instruction, whose sum wraps as an iadd does.
#include "adreno/ir3/isel/memory.h"
#include "adreno/ir3/isel/planner.h"

namespace scoria::ir3::isel {
namespace {

// The first offset that the instruction cannot hold, a power of two.
uint32_t field_limit(const adreno::Capabilities& can, Op op, bool sampled) {
  constexpr uint32_t kSampledLimit = 1 << 8;
  constexpr uint32_t kElementLimit = 1 << 7;
  constexpr uint32_t kRelativeLimit = 1 << 6;
  switch (op) {
    case Op::load_shared:
    case Op::store_shared:
    case Op::load_private:
    case Op::store_private:
    case Op::load_global:
    case Op::store_global:
      return kByteOffsetLimit;
    case Op::load_buffer:
    case Op::store_buffer:
      if (!can.has_buffer_immediate_offsets) return 1;
      return sampled ? kSampledLimit : kElementLimit;
    case Op::load_push_constant:
      return kRelativeLimit;
    default:
      return 1;
  }
}

}  // namespace

Step Planner::match_address(Value offset, uint32_t limit) {
  const Source whole = source(offset);
  // Neighbouring constant addresses share the register.
  if (whole.is_constant()) {
    return {.sources = {constant(whole.bits & -limit), constant(whole.bits % limit)}};
  }
  if (op(offset) == Op::iadd) {
    const Source added = source(offset, 1);
    if (added.is_constant() && added.bits < limit && gate_.allow()) {
      return {.sources = {source(offset, 0), added}};
    }
  }
  return {.sources = {whole}};
}

void Planner::plan_memory(Value value) {
  const MemoryAccess memory(shader_, value);
  const Source slot = has_descriptor(memory) ? source(memory.base, 1) : Source();
  if (memory.is_global()) facts_[memory.base].needed = true;
  for (const Value data : memory.data) facts_[data].needed = true;
  const bool sampled = is_sampled(can_, shader_, memory, slot);
  Step step = match_address(memory.offset, field_limit(can_, memory.op, sampled));
  step.sources[2] = slot;
  define(value, step);
}

}  // namespace scoria::ir3::isel
