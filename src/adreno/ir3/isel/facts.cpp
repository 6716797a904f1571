#include "adreno/ir3/isel/facts.h"

#include "compiler/nir/analysis/divergence.h"

namespace scoria::ir3::isel {

using nir::Op;
using nir::Value;

Facts::Facts(const nir::Shader& shader, const Slots& slots)
    : shader_(shader),
      slots_(slots),
      divergent_(nir::analyze_divergence(shader, nir::UndefPhis::divergent)),
      bounds_(nir::analyze_bounds(shader)),
      values_(shader.arena()) {
  values_.reserve(size_t{shader.size()} * 2);
  values_.resize(shader.size());
  for (const Value value : values(shader)) {
    const nir::Instr& instr = shader[value];
    values_[value].half = instr.type.bits() <= 16;
    values_[value].uses += stored_word(value).has_value();
    const bool sums =
        instr.op == Op::iadd || instr.op == Op::fneg || (instr.op == Op::fadd && !instr.exact);
    for (const Value source : shader.sources(value)) {
      ++values_[source].uses;
      values_[source].sum_uses += sums;
    }
    // Planning goes backwards, and would meet the next value before the phi.
    if (instr.op == Op::loop_phi) {
      values_[value].needed = true;
      values_[instr.words[1]].needed = true;
    }
  }
}

Value Facts::add(bool half) {
  values_.push_back({.half = half});
  return Value{values_.size() - 1};
}

}  // namespace scoria::ir3::isel
