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
  // It will not be used again, so merges may skip it.
  void release(Variable variable) { states_[variable].released = true; }
  Value read(Variable variable);
  void write(Variable variable, Value value);

  void begin_if(Value condition, Control control = Control::none);
  void begin_else();
  void end_if();
  void begin_loop(Control control = Control::none);
  void break_if(Value condition);
  void end_loop();

 private:
  struct State {
    Value value;
    uint32_t depth;       // How many constructs were open when it was declared.
    uint32_t loops;       // It has a loop_phi in, or was declared in, this many open loops.
    uint32_t logged_in;   // The arm that has logged its first write.
    uint32_t change = 0;  // Its place in changes_ while an if ends.
    bool released = false;
  };

  // The first write to a variable in an arm of an if.
  struct Change {
    Variable variable;
    Value before;
    Value from_then;
    uint32_t logged_before;
  };

  struct Carried {
    Variable variable;
    Value phi;
    uint32_t logged_before;
  };

  struct Loop {
    ConstructId construct;
    Vec<Carried> carried;
    Vec<std::span<const Value>> at_breaks;  // The values of a prefix of `carried`.
  };

  struct Frame {
    uint32_t outer_arm;
    uint32_t first_change;
    uint32_t first_else_change = 0;
    bool in_else = false;
  };

  void enter_loops(Variable variable);
  void open_frame(bool logs_changes);
  Frame close_frame();
  bool outlives_construct(Variable variable) const;

  Builder& builder_;
  Vec<State> states_;
  Vec<Change> changes_;
  Vec<Change> merging_;
  Vec<Frame> frames_;
  Vec<Loop> loops_;
  uint32_t arm_ = 0;  // Names the innermost region if it is an arm of an if; otherwise 0.
  uint32_t arm_count_ = 0;
};

}  // namespace scoria::nir
