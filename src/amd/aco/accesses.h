// What an instruction touches, for the passes that follow lower_pseudos.
#pragma once

#include <algorithm>

#include "amd/aco/ir.h"

namespace scoria::aco {

// Calls `function` with the isa::Code of each register.
template <typename Function>
void for_each_register(Operand operand, Function&& function) {
  if (operand.is_constant() || is_special(operand, isa::kOff)) return;
  const unsigned first = code_of(operand);
  for (unsigned word = 0; word < operand.reg_class().word_count(); ++word) function(first + word);
}

template <typename Function>
void for_each_register(std::span<const Operand> operands, Function&& function) {
  for (const Operand& operand : operands) for_each_register(operand, function);
}

// Each is a register, a constant or off().
inline bool overlap(Operand a, Operand b) {
  if (a.is_constant() || b.is_constant() || is_special(a, isa::kOff)) return false;
  return code_of(a) < code_of(b) + b.reg_class().word_count() &&
         code_of(b) < code_of(a) + a.reg_class().word_count();
}

inline bool overlap(std::span<const Operand> operands, Operand other) {
  return std::any_of(operands.begin(), operands.end(),
                     [&](Operand operand) { return overlap(operand, other); });
}

// The registers that it names and writes. v_swap_b32 has both of its own among its operands.
inline std::span<const Operand> results_of(const Instr& instr) {
  return opcode_of(instr) == Opcode::v_swap_b32 ? instr.operands() : instr.definitions();
}

inline bool writes(const Instr& instr, Operand registers) {
  return overlap(results_of(instr), registers);
}

// Either half, named or not.
inline bool writes_exec(const Instr& instr) {
  return info(instr).has(isa::Property::writes_exec) ||
         overlap(instr.definitions(), physical(isa::kExec, 2));
}

// A dual-issued pair is one such instruction.
inline bool runs_on_vector_alu(const Instr& instr) {
  const isa::Format format = info(instr).format;
  return isa::is_valu(format) || isa::is_interpolation(format) || opcode_of(instr) == kDual;
}

// The hardware does not issue it before all VALU results are written.
inline bool waits_for_vector_alu(const Instr& instr) {
  const isa::Format format = info(instr).format;
  return format == isa::Format::exp || format == isa::Format::ds ||
         (isa::is_vmem(format) && instr.operand_count != 0);
}

}  // namespace scoria::aco
