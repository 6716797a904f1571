#include "adreno/ir3/ordering.h"

#include "adreno/ir3/access.h"

namespace scoria::ir3 {
namespace {

using backend::Ordering;
using backend::reads_of;
using backend::writes_of;
using isa::Property;

enum Resource : uint8_t {
  kLocal,  // Shared memory.
  kImages,
  kBuffers,
  kArrays,  // Registers that are indexed by a0.x.
  kPrivate,
  kConstants,
  kActiveFibers,
  kAlive,         // Read by all that takes an address, which a terminated fiber need not have.
  kSequence,      // Written by all that must happen in program order, even if it only reads memory.
  kFirstSpecial,  // Then p0.x to p0.w, a0.x and a1.x, in the order of their units.
};

constexpr Ordering stays_with_writes_of(Resource resource) {
  return {.conflicts = writes_of(resource).classes};
}

// Arithmetic may pass it, even with an operand from the constant file.
constexpr Ordering kEverything = writes_of(kLocal) | writes_of(kImages) | writes_of(kBuffers) |
                                 writes_of(kArrays) | writes_of(kPrivate) |
                                 stays_with_writes_of(kConstants) | writes_of(kActiveFibers) |
                                 writes_of(kSequence);

constexpr Ordering kChangesFibers =
    writes_of(kActiveFibers) | stays_with_writes_of(kImages) | stays_with_writes_of(kBuffers);

Ordering memory_ordering(const isa::OpcodeInfo& opcode, MemoryFields fields) {
  Resource memory = fields.image ? kImages : kBuffers;
  if (opcode.memory == isa::Memory::local) memory = kLocal;
  if (opcode.memory == isa::Memory::private_memory) memory = kPrivate;
  const Ordering sequence = fields.is_volatile ? writes_of(kSequence) : Ordering{};
  if (opcode.has(Property::writes_memory)) return sequence | writes_of(memory);
  return fields.read_only ? sequence : sequence | reads_of(memory);
}

// Readers pass a plain stc, since its block may not read what it stores.
Ordering constant_write_ordering(const Instr& instr) {
  const Ordering write = writes_of(kConstants);
  return is_plain_stc(instr) ? Ordering{write.classes, write.classes} : write;
}

bool reads_active_fibers(const Instr& instr) {
  // A kill must not come before the varyings are released.
  if (is_macro(opcode_of(instr)) || info(instr).format == isa::Format::varying) return true;
  return info(instr).has(Property::reads_fibers) || reads_first_fiber(instr);
}

bool takes_address(const Instr& instr) {
  return info(instr).format >= isa::Format::texture ||
         (instr.operand_count != 0 && (instr.operand(0).modifiers & kRelative));
}

Ordering operand_ordering(Operand operand, Ordering (*access)(unsigned)) {
  if (operand.is_temp()) return operand.modifiers & kRelative ? access(kArrays) : Ordering{};
  if (!operand.is_special()) return {};
  if (is_constant_file(operand)) return access(kConstants);
  return access(kFirstSpecial + units_of(operand).first - kFirstSpecialUnit);
}

}  // namespace

Ordering ordering_of(const Instr& instr) {
  const isa::OpcodeInfo& opcode = info(instr);
  if (opcode.format == isa::Format::barrier) return kEverything;
  Ordering ordering;
  if (opcode.memory != isa::Memory::none) {
    ordering = memory_ordering(opcode, instr.fields<MemoryFields>());
  }
  if (opcode.has(Property::writes_constants)) ordering |= constant_write_ordering(instr);
  if (opcode.has(Property::writes_fibers)) ordering |= kChangesFibers;
  if (opcode_of(instr) == kTerminate) ordering |= kChangesFibers | writes_of(kAlive);
  if (takes_address(instr)) ordering |= reads_of(kAlive);
  if (reads_active_fibers(instr)) ordering |= reads_of(kActiveFibers);
  for_each_read(
      instr, [&](Operand operand, unsigned) { ordering |= operand_ordering(operand, reads_of); });
  for (const Definition& result : instr.definitions()) {
    ordering |= operand_ordering(result, writes_of);
  }
  return ordering;
}

}  // namespace scoria::ir3
