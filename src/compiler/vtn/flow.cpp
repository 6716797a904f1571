#include "compiler/vtn/flow.h"

#include <algorithm>

namespace scoria::vtn {
namespace {

// From here on, a row of early exits becomes a row of ifs and no longer a nest, in which each level
// would hold a mask of lanes and merge every variable again.
constexpr uint32_t kDeepNesting = 8;
constexpr uint32_t kStepsForAnArrival = 16;

// The arm must have one.
Arrival& newest_in(Arm& arm) {
  while (!arm.newest->arm) arm.newest = arm.newest->older;
  return *arm.newest;
}

// For the current arm, its then arm and the arm around it, which hold the newest two at most.
Arrival* find_in(const Arm& arm, const Target& target) {
  Arrival* newest = target.arrival;
  if (!newest || newest->arm == &arm) return newest;
  return newest->outer && newest->outer->arm == &arm ? newest->outer : nullptr;
}

Arrival& remove(Arrival& arrival) {
  Arrival** link = &arrival.target->arrival;
  while (*link != &arrival) link = &(*link)->outer;
  *link = arrival.outer;
  Arm& arm = *std::exchange(arrival.arm, nullptr);
  arm.leaving -= arrival.leaves_loop;
  if (--arm.count == 0) arm.newest = nullptr;
  return arrival;
}

}  // namespace

Flow::Flow(Context& context)
    : context_(context),
      builder_(context.builder),
      true_(builder_.boolean(true)),
      false_(builder_.boolean(false)),
      regions_(context.arena),
      loops_(context.arena),
      breaks_(context.arena) {
  open_region(false);
}

bool Flow::is_deep() const { return depth() > kDeepNesting; }

Value Flow::build(Condition condition) {
  return condition.inverted ? builder_.inot(condition.value) : condition.value;
}

void Flow::open_region(bool is_if) {
  kNesting.check(depth());
  regions_.push_back({context_.arena.create<Arm>(), is_if});
}

void Flow::add(Arrival arrival) {
  context_.budget.charge(kStepsForAnArrival + arrival.values.size());
  Arm& here = arm();
  Target& target = *arrival.target;
  arrival.leaves_loop = !loops_.empty() && target.rank >= loops_.back().end_rank;
  arrival.arm = &here;
  arrival.older = here.newest;
  arrival.outer = target.arrival;
  target.arrival = here.newest = context_.arena.create<Arrival>(arrival);
  ++here.count;
  here.leaving += arrival.leaves_loop;
}

void Flow::jump(Target& target, Condition condition, std::span<Value> values,
                nir::Control control) {
  for (Value& value : values) value = context_.visible(value);
  if (Arrival* earlier = find_in(arm(), target)) {
    remove(*earlier);
    for (size_t i = 0; i < values.size(); ++i) {
      if (values[i] == earlier->values[i]) continue;
      values[i] =
          builder_.select(condition.value, condition.inverted ? earlier->values[i] : values[i],
                          condition.inverted ? values[i] : earlier->values[i]);
    }
    const Value before = build(earlier->condition);
    condition = {builder_.ior(before, build(condition))};
  }
  add({&target, condition, values, control});
}

Arrival Flow::gather(Target& target) {
  while (target.arrival->arm != &arm() || target.arrival->outer) {
    if (!regions_.back().is_if) malformed("a branch enters a loop elsewhere than at its header");
    if (fits_else_arm(*target.arrival)) {
      begin_else(*target.arrival);
    } else {
      end_if();
    }
  }
  if (is_deep()) flatten();
  if (!regions_.back().is_if) emit_breaks();
  return remove(*target.arrival);
}

void Flow::admit(const Arrival& arrival) {
  if (arm().count == 0) return;
  context_.variables.begin_if(build(arrival.condition), arrival.control);
  open_region(true);
}

bool Flow::fits_else_arm(const Arrival& arrival) const {
  if (arrival.outer || arrival.arm != &outer_arm() || outer_arm().count != 1) return false;
  if (arm().count == 0) return true;
  // Where all lanes of the then arm can break at once, the others need no if.
  if (!regions_[depth() - 2].is_if && arm().leaving == arm().count) return false;
  return !(is_deep() && newest_in(arm()).outer);
}

void Flow::begin_else(Arrival& arrival) {
  settle_conditions(arm());
  context_.variables.begin_else();
  Region& region = regions_.back();
  region.then_arm = std::exchange(region.arm, context_.arena.create<Arm>());
  remove(arrival).condition = always();
  add(arrival);
}

// Readies them for phis, while the arm is still open.
void Flow::settle_conditions(Arm& arm) {
  for (Arrival* arrival = arm.newest; arrival; arrival = arrival->older) {
    if (arrival->arm) arrival->condition = {arm.count == 1 ? true_ : build(arrival->condition)};
  }
}

void Flow::end_if() {
  settle_conditions(arm());
  const nir::ConstructId construct = context_.variables.end_if();
  context_.check_size();
  const Region region = regions_.pop_back();
  Arm& then_arm = region.then_arm ? *region.then_arm : *region.arm;
  // Without an else arm, the lanes that stayed out are still in the arm around the if. Many
  // arrivals there, as after a switch, are left in place, since their conditions hold as they are.
  Arm* else_arm = region.then_arm ? region.arm : &arm();
  if (!region.then_arm && arm().count == 1) {
    settle_conditions(arm());
    regions_.back().arm = context_.arena.create<Arm>();
  }
  while (then_arm.count != 0) {
    Arrival& from_then = remove(newest_in(then_arm));
    Arrival* from_else = find_in(*else_arm, *from_then.target);
    join(construct, &from_then, from_else ? &remove(*from_else) : nullptr);
  }
  while (else_arm != &arm() && else_arm->count != 0) {
    join(construct, nullptr, &remove(newest_in(*else_arm)));
  }
}

void Flow::join(nir::ConstructId construct, Arrival* from_then, Arrival* from_else) {
  const Arrival& either = from_then ? *from_then : *from_else;
  for (size_t i = 0; i < either.values.size(); ++i) {
    Value& value = either.values[i];
    value = from_then && from_else ? builder_.phi(construct, value, from_else->values[i])
                                   : context_.visible(value);
  }
  const Value in_then = from_then ? from_then->condition.value : false_;
  const Value in_else = from_else ? from_else->condition.value : false_;
  const bool is_all = in_then == true_ && in_else == true_;
  add({either.target, {is_all ? true_ : builder_.phi(construct, in_then, in_else)}, either.values});
}

// Ends the ifs whose other lanes all wait for what some lanes here wait for too.
void Flow::flatten() {
  while (is_deep() && regions_.back().is_if && arm().count > 1) {
    Arm& other = regions_.back().then_arm ? *regions_.back().then_arm : outer_arm();
    if (other.count != 1 || !find_in(arm(), *newest_in(other).target)) return;
    end_if();
  }
}

void Flow::begin_loop(Target& repeat, uint32_t end_rank, std::span<Value> values,
                      nir::Control control) {
  const nir::ConstructId construct = context_.variables.begin_loop(control);
  open_region(false);
  for (Value& value : values) value = builder_.loop_phi(construct, value);
  loops_.push_back({&repeat, end_rank, context_.arena.copy(values), breaks_.size()});
}

void Flow::emit_breaks() {
  Arm& body = arm();
  for (Arrival* arrival = body.newest; body.leaving != 0; arrival = arrival->older) {
    context_.budget.charge(1);
    if (!arrival->arm || !arrival->leaves_loop) continue;
    context_.budget.charge(context_.live_variables);
    context_.variables.break_if(body.count == 1 ? true_ : build(arrival->condition));
    breaks_.push_back(remove(*arrival));
  }
}

void Flow::end_loop() {
  while (regions_.back().is_if) end_if();
  emit_breaks();
  const Loop loop = loops_.pop_back();
  if (loop.repeat->arrival) {
    const std::span<const Value> next = remove(*loop.repeat->arrival).values;
    for (size_t i = 0; i < next.size(); ++i) builder_.set_next(loop.phis[i], next[i]);
  }
  SCORIA_ASSERT(arm().count == 0);
  const nir::ConstructId construct = context_.variables.end_loop();
  context_.check_size();
  regions_.pop_back();

  const std::span<const Arrival> breaks(breaks_.begin() + loop.first_break, breaks_.end());
  context_.most_breaks = std::max(context_.most_breaks, static_cast<uint32_t>(breaks.size()));
  for (const Arrival& exit : breaks) {
    if (!find_in(arm(), *exit.target)) leave_loop(construct, breaks, exit);
  }
  breaks_.truncate(loop.first_break);
}

// Joins the breaks that have the same target as `first`.
void Flow::leave_loop(nir::ConstructId loop, std::span<const Arrival> breaks,
                      const Arrival& first) {
  context_.budget.charge(breaks.size() * (first.values.size() + 1));
  const std::span<Value> sources = context_.arena.array<Value>(breaks.size());
  const auto exit_phi = [&](Value otherwise, auto value_at) {
    for (size_t i = 0; i < breaks.size(); ++i) {
      sources[i] = breaks[i].target == first.target ? value_at(breaks[i]) : otherwise;
    }
    return builder_.exit_phi(loop, sources);
  };
  for (size_t i = 0; i < first.values.size(); ++i) {
    const Value undef = builder_.undef(builder_.type_of(first.values[i]));
    first.values[i] = exit_phi(undef, [i](const Arrival& exit) { return exit.values[i]; });
  }
  add({first.target, {exit_phi(false_, [&](const Arrival&) { return true_; })}, first.values});
}

void Flow::end_ifs_down_to(uint32_t depth) {
  while (regions_.size() > depth) end_if();
}

}  // namespace scoria::vtn
