// Scalar variables that are read and written while a shader is built, and become SSA on the way.
#pragma once

#include "compiler/nir/builder.h"

namespace scoria::nir {

enum Variable : uint32_t {};

// Build all control flow through this class and not through the builder, so that it sees every
// merge. The cost is in the writes: an if visits only the variables written in it, and a loop those
// used in it. A variable that a loop only reads gets a loop_phi too, which the next pass removes.
class Variables {
 public:
  explicit Variables(Builder& builder);

  // It holds `initial`, or undef. It must not be used after the region around this call ends.
  Variable declare(Type type, Value initial = kNoValue);
  // Nothing will read it again, not even in a later trip of a loop, so merges may skip it.
  void release(Variable variable) { states_[variable].released = true; }
  Value read(Variable variable);
  void write(Variable variable, Value value);

  ConstructId begin_if(Value condition, Control control = Control::none);
  void begin_else();
  ConstructId end_if();
  ConstructId begin_loop(Control control = Control::none);
  void break_if(Value condition);
  ConstructId end_loop();

 private:
  // Arms of ifs are numbered from 1. Directly in a loop, or outside everything, the arm is 0.
  struct State {
    Value value;
    uint32_t loops;      // It has a loop_phi in, or was declared in, this many open loops.
    uint32_t logged_in;  // The arm that has logged its first write.
    uint32_t merged_in = 0;
    bool released = false;
  };

  // The first write to a variable in an arm.
  struct Change {
    Variable variable;
    Value before;
    uint32_t logged_before;
    Value from_then;
  };

  struct Carried {
    Variable variable;
    Value phi;
  };

  struct Loop {
    ConstructId construct;
    Vec<Carried> carried;
    Vec<std::span<const Value>> at_breaks;  // The values of a prefix of `carried`.
  };

  struct Frame {
    uint32_t outer_arm;
    uint32_t first_change;
    bool in_else = false;
  };

  void enter_loops(Variable variable);
  Value exit_value(const Loop& loop, uint32_t index);

  Builder& builder_;
  Vec<State> states_;
  Vec<Change> changes_;
  Vec<Change> merging_;
  Vec<Frame> frames_;
  Vec<Loop> loops_;
  Vec<Value> exit_sources_;
  uint32_t arm_ = 0;
  uint32_t arm_count_ = 0;
};

}  // namespace scoria::nir
