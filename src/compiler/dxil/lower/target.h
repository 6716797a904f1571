// nir's view of DXIL.
#pragma once

#include "compiler/dxil/lower/accesses.h"
#include "compiler/nir/optimize.h"

namespace scoria::dxil {

constexpr uint32_t kLargestWave = 128;

// Lowers to what selection takes, and refuses what the model cannot express:
//  - Each ALU op is one that DXIL has at that size. Of a size that it lacks there remain only
//    select and the conversions to and from 32 bits. Shift counts keep their 32 bits.
//  - A float that is converted to a half has no bits to round away.
//  - accesses.h says what is left of memory ops.
//  - A ballot gives four words. Scans are exclusive sums and products, and there are no clusters.
//  - subgroup_id remains only in a workgroup of more than one dimension.
class Target final : public nir::Target, nir::Lowering {
 public:
  explicit Target(ShaderModel model);

  bool can_access(nir::Op op, nir::Type type, unsigned alignment, bool divergent) const override;
  nir::Lowering& lowering(const nir::Shader& shader) override;

 private:
  nir::Value lower(nir::Builder& builder, const nir::Operation& operation) override;
  nir::Value lower_alu(nir::Builder& builder, const nir::Operation& operation);
  nir::Value lower_double(nir::Builder& builder, const nir::Operation& operation);
  nir::Value round_before(nir::Builder& builder, const nir::Operation& operation);
  bool must_widen(nir::Op op, unsigned sizes) const;

  ShaderModel model_;
  Accesses accesses_;
  bool is_rounded_ = false;     // The conversion that is being emitted must stay as it is.
  bool is_estimating_ = false;  // A root of a double need only be as good as a float.
};

}  // namespace scoria::dxil
