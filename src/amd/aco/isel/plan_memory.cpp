// Moves the constant part of an offset into the instruction.
//
// nir's offsets wrap at 32 bits, and shaders rely on it: in a[i + 1], i may be -1. Where the
// hardware adds with more bits, the constant moves only if the bounds show that nothing wraps.
#include "amd/aco/isel/planner.h"
#include "amd/aco/isel/shared_access.h"
#include "util/bits.h"

namespace scoria::aco::isel {
namespace {

constexpr uint32_t kLargestScalarOffset = 0xfffff;
constexpr uint32_t kLargestBufferOffset = 0xfff;
constexpr uint32_t kLargestSharedOffset = 0xffff;

}  // namespace

Planner::OffsetField Planner::offset_field(const MemoryAccess& memory) const {
  // An access may take several instructions, of which the last starts no later than this.
  const uint32_t last_word = (memory.words - 1) * 4;
  if (memory.is_shared()) {
    const SharedForm form = shared_form(memory.words, memory.alignment());
    if (!form.is_pair) return {kLargestSharedOffset - last_word, 1, true, true};
    return {kLargestPairOffset * form.alignment - last_word, form.alignment, true, true};
  }
  if (memory.data.empty() && !in_vgpr(memory.value)) return {kLargestScalarOffset - last_word, 4};
  if (memory.is_private() || memory.has_pointer()) {
    return {low_word(low_mask(traits_.global_offset_bits - 1)) - last_word};
  }
  return {.largest = kLargestBufferOffset - last_word, .wraps_with_vgpr = true};
}

Step Planner::match_offset(Value offset, const OffsetField& field) {
  const auto fits = [&](std::optional<uint32_t> bytes) {
    return bytes && *bytes <= field.largest && *bytes % field.unit == 0;
  };
  if (const std::optional<uint32_t> bytes = constant(offset); bytes && fits(bytes)) {
    return {.sources = {Source(), Source::constant(*bytes)}};
  }
  const Op op = shader_.op(offset);
  if (op == Op::iadd || op == Op::ior) {
    const Value base = source(offset, 0);
    const std::optional<uint32_t> bytes = constant(source(offset, 1));
    if (bytes && fits(bytes)) {
      const bool is_disjoint = (*bytes & ~facts_.zeros(base)) == 0;
      const bool wraps = in_vgpr(base) ? field.wraps_with_vgpr : field.wraps_with_sgpr;
      const bool is_equal = op == Op::iadd && (wraps || facts_.max(base) <= UINT32_MAX - *bytes);
      if ((is_disjoint || is_equal) && gate_.allow()) {
        return {.sources = {base, Source::constant(*bytes)}};
      }
    }
  }
  return {.sources = {offset, kZero}};
}

void Planner::plan_memory(Value value) {
  const MemoryAccess memory(shader_, value);
  if (memory.base) facts_[memory.base].needed = true;
  for (const Value data : memory.data) {
    // Emission puts a vector together itself, in the VGPRs and the pieces that the store takes.
    const bool is_built = shader_.op(data) == Op::vec;
    for (const Value part : is_built ? shader_.sources(data) : std::span(&data, 1)) {
      facts_[part].needed = true;
    }
  }
  Step step = match_offset(memory.offset, offset_field(memory));
  step.result = value;
  push(step);
  if (memory.is_shared()) pairer_.add_last_step(memory);
}

}  // namespace scoria::aco::isel
