// Gathers parallel copies between registers.
#pragma once

#include "compiler/backend/ir.h"

namespace scoria::backend {

inline Operand at(Temp temp, unsigned position) {
  Operand operand = temp;
  operand.reg = static_cast<uint16_t>(position);
  return operand;
}

class CopyList {
 public:
  explicit CopyList(Program& program)
      : program_(program), definitions_(program.arena()), operands_(program.arena()) {}

  bool empty() const { return operands_.empty(); }
  void add(Definition to, Operand from) {
    definitions_.push_back(to);
    operands_.push_back(from);
  }
  void move(Temp temp, unsigned to, unsigned from) {
    if (to != from) add(at(temp, to), at(temp, from));
  }
  Instr* take() {
    Instr* copy = program_.create(kParallelCopy, definitions_, operands_);
    definitions_.clear();
    operands_.clear();
    return copy;
  }

 private:
  Program& program_;
  Vec<Definition> definitions_;
  Vec<Operand> operands_;
};

}  // namespace scoria::backend
