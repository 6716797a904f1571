// What an instruction reads and writes, and when. The schedulers and legalization share this.
#pragma once

#include "adreno/ir3/ir.h"

namespace scoria::ir3 {

// All that can be read or written, numbered in one range: the halves of both files, p0.x to p0.w,
// a0.x, a1.x, and the constant file as a whole.
constexpr unsigned kFirstSharedUnit = position_of(isa::kRegisterCount);
constexpr unsigned kFirstSpecialUnit = kFirstSharedUnit + position_of(isa::kSharedCount);
constexpr unsigned kFirstAddressUnit = kFirstSpecialUnit + isa::kPredicateCount;
constexpr unsigned kConstantsUnit = kFirstAddressUnit + 2;
constexpr unsigned kUnitCount = kConstantsUnit + 1;

struct Units {
  unsigned first;
  unsigned count;

  unsigned end() const { return first + count; }
  bool overlaps(Units other) const { return first < other.end() && other.first < end(); }
  bool operator==(const Units&) const = default;
};

// Of a special register, or of a temp after allocation.
inline Units units_of(Operand operand) {
  if (operand.is_temp()) {
    return {operand.reg + (is_shared(operand) ? kFirstSharedUnit : 0), operand.size()};
  }
  if (is_constant_file(operand)) return {kConstantsUnit, 1};
  if (is_predicate(operand)) return {kFirstSpecialUnit + operand.data - isa::kFirstPredicate, 1};
  return {kFirstAddressUnit + operand.data - isa::kA0, 1};
}

// Calls function(operand, slot) for each temp and special register, with the address registers
// that no operand names.
template <typename Function>
void for_each_read(const Instr& instr, Function&& function) {
  uint8_t modifiers = instr.definition_count != 0 ? instr.definition().modifiers : 0;
  for (unsigned slot = 0; slot < instr.operand_count; ++slot) {
    const Operand operand = instr.operand(slot);
    modifiers |= operand.modifiers;
    if (operand.is_temp() || operand.is_special()) function(operand, slot);
  }
  if (modifiers & kRelative) function(a0(), 0);
  const isa::Format format = info(instr).format;
  if (format >= isa::Format::texture && format != isa::Format::barrier &&
      (format == isa::Format::copy_uniform || instr.fields<MemoryFields>().uses_a1)) {
    function(a1(), 0);
  }
}

inline bool reads_first_fiber(const Instr& instr) {
  return opcode_of(instr) == Opcode::mov && is_shared(instr.definition()) &&
         instr.operand(0).is_temp() && !is_shared(instr.operand(0));
}

inline bool is_plain_stc(const Instr& instr) {
  return opcode_of(instr) == Opcode::stc && !instr.fields<MemoryFields>().uses_a1;
}

// How the results of an instruction become safe to use.
enum class Timing : uint8_t {
  none,    // Flow control, barriers and pseudo-instructions.
  slots,   // The vector ALU: after delay slots, which only it and nops fill.
  scalar,  // The scalar ALU: at once for itself at the same width, otherwise with (ss).
  ss,      // With that flag. These two read their sources late, and stores count as `ss`.
  sy,
};

inline Timing timing_of(const adreno::Gpu& gpu, const Instr& instr) {
  const isa::OpcodeInfo& opcode = info(instr);
  if (opcode.sync != isa::Sync::none) return opcode.sync == isa::Sync::ss ? Timing::ss : Timing::sy;
  if (opcode.is_alu()) {
    if (is_shared(instr.definition())) {
      return reads_first_fiber(instr) || !gpu.can.has_scalar_alu ? Timing::ss : Timing::scalar;
    }
    return instr.fields<AluFields>().early ? Timing::ss : Timing::slots;
  }
  return opcode.memory != isa::Memory::none ? Timing::ss : Timing::none;
}

// The slots between the vector ALU's write of an operand and `reader`. A write of the other width
// takes longer.
inline unsigned delay_slots(const adreno::Gpu& gpu, const Instr& reader, Operand operand,
                            unsigned slot, bool same_width) {
  const adreno::Delays delays = gpu.delays;
  const isa::OpcodeInfo& opcode = info(reader);
  if (opcode_of(reader) == Opcode::end) return 0;
  if (!opcode.is_alu() || operand.is_special()) return delays.other;
  const bool late =
      slot == 2 && (gpu.can.cat3_reads_third_late ? opcode.category() == isa::Category::ternary
                                                  : opcode.has(isa::Property::late_third_source));
  return (same_width ? delays.alu : delays.other) - (late ? delays.third_source_discount : 0);
}

// A guess at the cycles that a wait for (ss) or (sy) takes, with everything in the caches.
constexpr unsigned kSsLatency = 10;
constexpr unsigned kSyLatency = 40;

}  // namespace scoria::ir3
