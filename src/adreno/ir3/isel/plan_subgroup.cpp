// Operations among lanes. emit_subgroup.cpp has their instructions.
#include "adreno/ir3/isel/planner.h"

namespace scoria::ir3::isel {

void Planner::plan_subgroup(Value value) {
  Step step;
  if (op(value) == Op::shuffle) {
    step = match_shuffle(value);
  } else if (op(value) == Op::ballot && is_constant(input(value, 0), 1)) {
    step.test = Test::all_fibers;
  } else if (op(value) == Op::ballot || op(value) == Op::any_lane) {
    const Condition condition = strip_not(input(value, 0));
    plan_predicate(condition.value, 0);
    step.predicate = condition.inverted;
  } else {
    for (unsigned index = 0; index < info(op(value)).source_count; ++index) {
      step.sources[index] = source(value, index);
    }
  }
  define(value, step);
}

// shfl moves all fibers by one distance.
Step Planner::match_shuffle(Value value) {
  const Value lane = input(value, 1);
  const auto with = [&](Exchange exchange, Value second) {
    return Step{.sources = {source(value, 0), source(second)}, .exchange = exchange};
  };
  if (!facts_.is_divergent(lane)) return with(Exchange::broadcast, lane);
  const Op relation = op(lane);
  if (relation != Op::ixor && relation != Op::iadd && relation != Op::isub) {
    return with(Exchange::any, lane);
  }
  for (unsigned index = 0; index < (relation == Op::isub ? 1 : 2); ++index) {
    const Value distance = input(lane, 1 - index);
    if (op(input(lane, index)) != Op::lane_id || facts_.is_divergent(distance)) continue;
    if (!gate_.allow()) break;
    if (relation == Op::ixor) return with(Exchange::butterfly, distance);
    return with(relation == Op::iadd ? Exchange::down : Exchange::up, distance);
  }
  return with(Exchange::any, lane);
}

// Whether no lane comes or goes between the two. It does not look far.
bool Planner::sees_lanes_of(Value value, Value user) const {
  constexpr uint32_t kReach = 8;
  if (user - value > kReach) return false;
  for (const Value between : nir::values_between(value, user)) {
    if (shader_.writes(between) & nir::kStateLanes) return false;
  }
  return true;
}

}  // namespace scoria::ir3::isel
