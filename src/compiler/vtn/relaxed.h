// RelaxedPrecision, for a target that computes faster in halves.
#pragma once

#include "compiler/nir/builder.h"

namespace scoria::vtn {

// While it is on, float arithmetic of 32 bits is done in 16, between conversions. The rules then
// drop the conversions between two such ops.
class Relaxation final : public nir::Lowering {
 public:
  using Op = nir::Op;
  using Value = nir::Value;

  Relaxation()
      : Lowering({Op::fadd, Op::fmul, Op::ffma, Op::fdiv, Op::fmin, Op::fmax, Op::fsat, Op::ffloor,
                  Op::fceil, Op::ftrunc, Op::fround_even, Op::ffract, Op::fsqrt, Op::frsq,
                  Op::fexp2, Op::flog2}) {}

  bool is_on = false;

  Value lower(nir::Builder& builder, const nir::Operation& operation) override {
    constexpr nir::Type kHalf(16);
    if (!is_on || operation.type != nir::kWord || builder.exact() ||
        builder.shader().interface.float_mode.flushes_any() || !builder.gate().allow()) {
      return nir::kNoValue;
    }
    std::array<Value, 3> halves = {};
    const size_t count = operation.sources.size();
    for (size_t i = 0; i < count; ++i) halves[i] = builder.f2f(kHalf, operation.sources[i]);
    return builder.f2f(nir::kWord, builder.emit({operation.op, kHalf, {halves.data(), count}}));
  }
};

}  // namespace scoria::vtn
