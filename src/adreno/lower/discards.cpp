#include "adreno/lower/discards.h"

#include "compiler/nir/rewriter.h"

namespace scoria::adreno {
namespace {

using nir::Op;
using nir::Value;

// The first instruction outside all constructs that is a discard or begins one that holds it.
Value find_first_discard(const nir::Shader& shader, const nir::Uses& uses) {
  Value outermost = nir::kNoValue;
  uint32_t depth = 0;
  for (const Value value : values(shader)) {
    const Op op = shader.op(value);
    if (!uses.live[value]) continue;
    if (depth == 0) outermost = value;
    if (info(op).is(nir::kTraitDiscard)) return outermost;
    depth += op == Op::begin_if || op == Op::begin_loop;
    depth -= op == Op::end_if || op == Op::end_loop;
  }
  return nir::kNoValue;
}

class DiscardRewriter final : public nir::Rewriter {
 public:
  DiscardRewriter(const nir::Shader& shader, const nir::Uses& uses, nir::RewriteGate& gate)
      : Rewriter(shader, uses, gate),
        first_discard_(find_first_discard(shader, uses)),
        early_(shader.arena().array<Plane>(shader.size())),
        is_helper_(variables_.declare(nir::kBool, builder_.is_helper())) {}

 private:
  // A varying at weights of zero, and what each weight adds. One that is final has no slopes.
  struct Plane {
    Value origin;
    std::array<Value, 2> slopes;
  };

  Value visit_marker(Value marker) override {
    if (marker == first_discard_) load_later_varyings();
    return Rewriter::visit_marker(marker);
  }

  Value visit(Value value) override {
    if (value == first_discard_) load_later_varyings();
    if (early_[value].origin) return evaluate(early_[value], value);
    if (old_.op(value) == Op::is_helper) return variables_.read(is_helper_);
    if (old_.op(value) == Op::demote_if) {
      const Value before = variables_.read(is_helper_);
      variables_.write(is_helper_, builder_.ior(before, mapped_source(value, 0)));
    }
    return copy(value);
  }

  void load_later_varyings() {
    for (const Value value : nir::values_between(first_discard_, Value{old_.size()})) {
      const Op op = old_.op(value);
      if (!uses_.live[value]) continue;
      if (op == Op::load_flat || op == Op::point_coord) early_[value].origin = copy(value);
      if (op == Op::load_varying) early_[value] = load_plane(value);
    }
  }

  Plane load_plane(Value load) {
    const nir::IoSlot slot = old_[load].slot();
    const nir::Instr& weights = old_[old_.source(load, 0)];
    if (weights.op == Op::barycentrics) {
      return {builder_.load_varying(builder_.barycentrics(weights.type, weights.weights()), slot)};
    }
    const auto at = [&](float first, float second) {
      const std::array corner = {builder_.f32(first), builder_.f32(second)};
      return builder_.load_varying(builder_.vec(corner), slot);
    };
    const Value origin = at(0, 0);
    const Value negated = builder_.fneg(origin);
    return {origin, {builder_.fadd(at(1, 0), negated), builder_.fadd(at(0, 1), negated)}};
  }

  Value evaluate(const Plane& plane, Value load) {
    Value result = plane.origin;
    for (unsigned index = 0; plane.slopes[0] && index < plane.slopes.size(); ++index) {
      const Value weight = builder_.extract(mapped_source(load, 0), index);
      result = builder_.ffma(weight, plane.slopes[index], result);
    }
    return result;
  }

  Value first_discard_;
  std::span<Plane> early_;  // By old value.
  nir::Variable is_helper_;
};

}  // namespace

nir::Shader prepare_discards(const nir::Shader& shader, const nir::PassContext& context) {
  const nir::OpSet& ops = shader.ops();
  if (!ops.contains(Op::demote_if) && !ops.contains(Op::terminate_if)) return shader;
  const nir::Uses uses = analyze_uses(shader);
  const nir::Shader result = DiscardRewriter(shader, uses, context.gate).run();
  finish_pass(result, "discards", context);
  return result;
}

}  // namespace scoria::adreno
