// For the spiller: makes spills and reloads, and in the end gives them their slots.
#pragma once

#include "compiler/backend/uses.h"

namespace scoria::backend {

class Slots {
 public:
  Slots(Program& program, const Uses& uses, Arena& arena);

  // A reload, or the repeated definition of a constant.
  Instr* restore(Temp temp);
  // Writes `source` to the slot of `temp`.
  Instr* store(Operand source, Temp temp);
  // A new temp that is only ever in a slot, for one moment.
  Temp new_transient(RegClass reg_class, uint32_t time);

  // Stores each temp that is reloaded after its definition, if it has one.
  void store_definitions(Block& block);
  // Values whose lives do not overlap share slots. Returns where they end.
  uint32_t assign(uint32_t first_slot);

 private:
  struct Value {
    Temp temp;
    Uses::Span life;
    uint32_t slot = 0;
    bool reloaded = false;
  };

  Value& value_of(Temp temp);
  void store_if_reloaded(const Definition& definition, Vec<Instr*>& code);

  Program& program_;
  const Uses& uses_;
  Vec<uint32_t> index_;  // By temp: its place in values_, plus one.
  Vec<Value> values_;
  Vec<Instr*> accesses_;
};

}  // namespace scoria::backend
