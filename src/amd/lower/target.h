// nir's view of an AMD GPU.
#pragma once

#include "amd/lower/abi.h"
#include "amd/lower/compile.h"
#include "amd/lower/exports.h"
#include "amd/lower/rules.h"
#include "compiler/nir/optimize.h"

namespace scoria::amd {

// Lowers to what aco selects from. An `argument` is the SGPR of that number, a descriptor is its
// words, and the pointer of a load_table is its two. local_id stays where it has a VGPR to itself,
// as it has bounds that an argument would lose.
class Target final : public nir::Target, private nir::Lowering {
 public:
  // Lowering sets the wave size and the arguments in `config`.
  Target(const Gpu& gpu, const PipelineKey& key, DebugFlags debug, ShaderConfig& config);

  bool can_access(nir::Op op, nir::Type type, unsigned alignment, bool divergent) const override;
  nir::Lowering& lowering(const nir::Shader& shader) override;

  const Abi& abi() const { return abi_; }

 private:
  uint32_t choose_wave_size(const nir::Shader& shader) const;
  nir::Value lower(nir::Builder& builder, const nir::Operation& operation) override;
  void load_early(nir::Builder& builder);
  nir::Value lower_descriptor(nir::Builder& builder, const nir::Operation& operation) const;
  nir::Value lower_push_constant(nir::Builder& builder, const nir::Operation& operation) const;
  nir::Value push_constant_word(nir::Builder& builder, uint64_t word) const;
  nir::Value load_push_table(nir::Builder& builder, nir::Type type, nir::Value offset) const;
  nir::Value lower_local_id(nir::Builder& builder, unsigned dimension) const;
  nir::Value lower_subgroup_id(nir::Builder& builder) const;

  const Gpu& gpu_;
  const LoweringRules& rules_;
  const PipelineKey& key_;
  DebugFlags debug_;
  ShaderConfig& config_;
  Abi abi_;
  Exporter exporter_;
  std::array<nir::Value, kMaxPushConstantBytes / 4> early_push_constants_ = {};
  bool has_begun_ = false;
  bool is_refining_ = false;
};

}  // namespace scoria::amd
