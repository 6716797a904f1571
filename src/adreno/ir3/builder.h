// Appends instructions to a program, with the constraints that their opcodes call for.
#pragma once

#include <initializer_list>

#include "adreno/ir3/ir.h"
#include "compiler/backend/cfg_builder.h"

namespace scoria::ir3 {

// Emit `entry` first, and `end` before finish().
class Builder : public backend::CfgBuilder {
 public:
  explicit Builder(Program& program) : CfgBuilder(program), program_(program) {}

  Program& program() const { return program_; }

  // Adds ties and early clobbers, and sets `removable`. `payload` is what pack() made of the
  // fields, which moves and categories 5 and 6 must have.
  Instr* emit(Opcode opcode, std::span<const Definition> definitions,
              std::span<const Operand> operands, uint64_t payload = 0);
  Instr* emit(Opcode opcode, std::initializer_list<Definition> definitions,
              std::initializer_list<Operand> operands, uint64_t payload = 0) {
    return emit(opcode, std::span(definitions), std::span(operands), payload);
  }

  using CfgBuilder::emit;

  // A mov of one component that does not convert. To a shared register from one that is not, it
  // reads the first active fiber.
  Instr* move(Definition to, Operand from) {
    return emit(Opcode::mov, {to}, {from}, move_payload(is_half(to)));
  }

  // Terminators for begin_if and break_if, and for the begin_else of a divergent if.
  Instr* branch(std::initializer_list<Operand> predicates, BranchFields fields = {});
  Instr* else_branch() { return branch({}, {.test = Test::otherwise}); }

 private:
  Program& program_;
};

}  // namespace scoria::ir3
