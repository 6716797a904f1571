// A variable gets its loop_phis when a loop first touches it. An arm logs the old value at its
// first write, so that the else arm can start from there and the end of the if knows what to merge.
#include "compiler/nir/variables.h"

namespace scoria::nir {

Variables::Variables(Builder& builder)
    : builder_(builder),
      states_(builder.shader().arena()),
      changes_(builder.shader().arena()),
      merging_(builder.shader().arena()),
      frames_(builder.shader().arena()),
      loops_(builder.shader().arena()),
      exit_sources_(builder.shader().arena()) {}

Variable Variables::declare(Type type, Value initial) {
  states_.push_back({initial ? initial : builder_.undef(type), loops_.size(), arm_});
  return Variable{states_.size() - 1};
}

Value Variables::read(Variable variable) {
  enter_loops(variable);
  return states_[variable].value;
}

void Variables::write(Variable variable, Value value) {
  if (read(variable) == value) return;
  State& state = states_[variable];
  if (arm_ != 0 && state.logged_in != arm_) {
    changes_.push_back({variable, state.value, state.logged_in, state.value});
    state.logged_in = arm_;
  }
  state.value = value;
}

void Variables::enter_loops(Variable variable) {
  State& state = states_[variable];
  while (state.loops < loops_.size()) {
    Loop& loop = loops_[state.loops++];
    state.value = builder_.loop_phi(loop.construct, state.value);
    loop.carried.push_back({variable, state.value});
  }
}

ConstructId Variables::begin_if(Value condition, Control control) {
  frames_.push_back({arm_, changes_.size()});
  arm_ = ++arm_count_;
  return builder_.begin_if(condition, control);
}

void Variables::begin_else() {
  for (uint32_t i = frames_.back().first_change; i < changes_.size(); ++i) {
    Change& change = changes_[i];
    State& state = states_[change.variable];
    change.from_then = std::exchange(state.value, change.before);
    state.logged_in = change.logged_before;
  }
  frames_.back().in_else = true;
  arm_ = ++arm_count_;
  builder_.begin_else();
}

ConstructId Variables::end_if() {
  if (!frames_.back().in_else) begin_else();
  const ConstructId construct = builder_.end_if();
  const Frame frame = frames_.pop_back();
  const uint32_t else_arm = std::exchange(arm_, frame.outer_arm);
  merging_.clear();
  merging_.append({changes_.begin() + frame.first_change, changes_.end()});
  changes_.truncate(frame.first_change);

  // A variable that both arms wrote is listed twice, the then arm's change first.
  for (const Change& change : merging_) {
    State& state = states_[change.variable];
    if (std::exchange(state.merged_in, else_arm) == else_arm) continue;
    const Value from_else = std::exchange(state.value, change.before);
    state.logged_in = change.logged_before;
    if (!state.released) {
      write(change.variable, builder_.phi(construct, change.from_then, from_else));
    }
  }
  return construct;
}

ConstructId Variables::begin_loop(Control control) {
  Arena& arena = builder_.shader().arena();
  frames_.push_back({std::exchange(arm_, 0), changes_.size()});
  const ConstructId construct = builder_.begin_loop(control);
  loops_.push_back({construct, Vec<Carried>(arena), Vec<std::span<const Value>>(arena)});
  return construct;
}

void Variables::break_if(Value condition) {
  Loop& loop = loops_.back();
  const std::span<Value> values = builder_.shader().arena().array<Value>(loop.carried.size());
  for (uint32_t i = 0; i < values.size(); ++i) values[i] = states_[loop.carried[i].variable].value;
  loop.at_breaks.push_back(values);
  builder_.break_if(condition);
}

ConstructId Variables::end_loop() {
  const Loop loop = loops_.pop_back();
  builder_.end_loop();
  arm_ = frames_.pop_back().outer_arm;
  for (uint32_t i = 0; i < loop.carried.size(); ++i) {
    const auto [variable, phi] = loop.carried[i];
    State& state = states_[variable];
    builder_.set_next(phi, state.value);
    state.value = builder_.shader().source(phi, 0);
    --state.loops;
    if (!state.released) write(variable, exit_value(loop, i));
  }
  return loop.construct;
}

Value Variables::exit_value(const Loop& loop, uint32_t index) {
  const Value phi = loop.carried[index].phi;
  const Value first = builder_.shader().source(phi, 0);
  const bool phi_is_invariant = builder_.shader().source(phi, 1) == phi;
  bool changed = false;
  exit_sources_.clear();
  for (const std::span<const Value> values : loop.at_breaks) {
    const Value value = index < values.size() ? values[index] : phi;
    changed |= exit_sources_.push_back(value == phi && phi_is_invariant ? first : value) != first;
  }
  return changed ? builder_.exit_phi(loop.construct, exit_sources_) : first;
}

}  // namespace scoria::nir
