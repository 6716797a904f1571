// Appends instructions to a program, with the constraints and hints that their opcodes call for.
#pragma once

#include <initializer_list>

#include "amd/aco/ir.h"
#include "compiler/backend/cfg_builder.h"

namespace scoria::aco {

// Emit `entry` first, and s_endpgm before finish().
class Builder : public backend::CfgBuilder {
 public:
  explicit Builder(Program& program) : CfgBuilder(program), program_(program) {}

  Program& program() const { return program_; }

  // Adds ties, early clobbers and register hints, and sets `removable`. `payload` is what pack()
  // made of the fields.
  Instr* emit(Opcode opcode, std::span<const Definition> definitions,
              std::span<const Operand> operands, uint64_t payload = 0);
  Instr* emit(Opcode opcode, std::initializer_list<Definition> definitions,
              std::initializer_list<Operand> operands, uint64_t payload = 0) {
    return emit(opcode, std::span(definitions), std::span(operands), payload);
  }

  using CfgBuilder::emit;

  // Terminators for begin_if and break_if, and for the begin_else of a divergent if.
  Instr* branch(Operand condition, BranchFields fields = {});
  Instr* else_branch(BranchFields fields = {});

  template <typename Fields>
  static uint64_t pack(const Fields& fields) {
    Instr holder;
    holder.set_fields(fields);
    return holder.payload;
  }

 private:
  void constrain(Instr& instr) const;
  void track_scc(Instr& instr);

  Program& program_;
  Instr* scc_writer_ = nullptr;
};

}  // namespace scoria::aco
