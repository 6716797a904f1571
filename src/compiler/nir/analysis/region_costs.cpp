#include "compiler/nir/analysis/region_costs.h"

#include <algorithm>

namespace scoria::nir {
namespace {

RegionCost difference(const RegionCost& later, const RegionCost& earlier) {
  return {later.instructions - earlier.instructions, later.cost - earlier.cost,
          later.loops - earlier.loops, later.unspeculatable - earlier.unspeculatable,
          later.counted_accesses - earlier.counted_accesses};
}

bool is_speculatable(const Shader& shader, Value value) {
  const Op op = shader.op(value);
  if (op == Op::load_push_constant) return shader.is_constant(shader.source(value, 0));
  if (op == Op::begin_if) return shader.construct_of(value).control != Control::keep;
  // A discard takes the condition of its if.
  return info(op).is(kTraitSpeculatable | kTraitDiscard) || op == Op::begin_else ||
         op == Op::end_if;
}

// Follows which values are made of nothing but constants and loop counters.
class CountedValues {
 public:
  explicit CountedValues(const Shader& shader)
      : shader_(shader),
        is_counted_(shader.arena().array<bool>(
            shader.interface.private_arrays.empty() ? 0 : shader.size())) {}

  // Takes the values in their order, and tells whether one is a private access at such an offset.
  bool visit(Value value) {
    if (is_counted_.empty()) return false;
    const Op op = shader_.op(value);
    const std::span<const Value> sources = shader_.sources(value);
    if (op == Op::load_private || op == Op::store_private) return is_counted_[sources[0]];
    is_counted_[value] = info(op).is(kTraitAlu) && std::ranges::all_of(sources, [&](Value source) {
                           return shader_.is_constant(source) || is_counted_[source];
                         });
    if (op != Op::begin_loop) return false;
    for (const Value phi : shader_.construct_of(value).loop_phis) {
      const Value first = shader_.source(phi, 0);
      is_counted_[phi] = shader_.is_constant(first) || is_counted_[first];
    }
    return false;
  }

 private:
  const Shader& shader_;
  std::span<bool> is_counted_;
};

}  // namespace

RegionCosts::RegionCosts(const Shader& shader, const Uses& uses)
    : totals_(shader.arena().array<Totals>(shader.construct_count())) {
  if (totals_.empty()) return;
  RegionCost total;
  CountedValues counted(shader);
  for (const Value value : values(shader)) {
    const Op op = shader.op(value);
    if (!uses.live[value] || info(op).is(kTraitPlaceless)) continue;
    if (op == Op::begin_else) totals_[shader.construct_id(value)].middle = total;
    if (op == Op::end_if || op == Op::end_loop) {
      for (const Value phi : shader.construct_of(value).end_phis) total.cost += uses.live[phi];
      totals_[shader.construct_id(value)].end = total;
    }
    ++total.instructions;
    total.cost += info(op).is(kTraitMarker) ? 0 : info(op).cost;
    total.counted_accesses += counted.visit(value);
    total.loops += op == Op::begin_loop;
    total.unspeculatable += !is_speculatable(shader, value);
    if (op == Op::begin_if || op == Op::begin_loop)
      totals_[shader.construct_id(value)].begin = total;
  }
}

RegionCost RegionCosts::then_arm(ConstructId id) const {
  return difference(totals_[id].middle, totals_[id].begin);
}

RegionCost RegionCosts::whole(ConstructId id) const {
  return difference(totals_[id].end, totals_[id].begin);
}

}  // namespace scoria::nir
