// nir's view of an Adreno GPU.
#pragma once

#include "adreno/ir3/isel/select.h"
#include "adreno/lower/compile.h"
#include "compiler/nir/lower/offsets.h"
#include "compiler/nir/optimize.h"

namespace scoria::adreno {

class StageInputs;

// Storage buffers count in words, and uniform buffers in vec4s.
constexpr uint8_t kStorageUnitLog2 = 2;
constexpr uint8_t kUniformUnitLog2 = 4;

// Lowers to what ir3 selects from:
//  - An `argument` is that word of the constant file.
//  - A descriptor is a vec of its bindless base, which is constant, and its slot.
//  - Offsets into storage buffers and push constants count components, and others those units.
//  - The offset of a global access is a constant that fits the instruction.
//  - sizes.h and subgroups.h say what is left of other sizes and of the ops among lanes.
//  - A load_uniform reads one whole vec4. Constant data is a uniform buffer too.
//  - buffer_size counts the texels of the descriptor, which is the buffer's second. An access of a
//    byte names that one too.
//  - Image ops are as images.h says.
//  - The angle of fsin and fcos is between -pi and pi.
//  - workgroup_id counts from 0, whatever the base.
class Target final : public nir::Target, nir::Lowering, nir::RowLoader {
 public:
  // Lowering sets the ranges of the arguments in `config`. A graphics stage needs `inputs`.
  Target(const Gpu& gpu, const PipelineKey& key, ShaderConfig& config,
         StageInputs* inputs = nullptr);

  bool can_access(nir::Op op, nir::Type type, unsigned alignment, bool divergent) const override;
  nir::Lowering& lowering(const nir::Shader& shader) override;

  ir3::Arguments arguments() const;
  uint32_t subgroup_size() const { return key_.subgroup_size; }
  bool observes_subgroups() const { return observes_subgroups_; }

 private:
  nir::Value lower(nir::Builder& builder, const nir::Operation& operation) override;
  nir::Value lower_system_value(nir::Builder& builder, const nir::Operation& operation);
  nir::Value read_driver_word(nir::Builder& builder, PlainBuffer buffer, ConstantRange range,
                              uint32_t word);
  nir::Value lower_alu(nir::Builder& builder, const nir::Operation& operation);
  nir::Value lower_descriptor(nir::Builder& builder, const nir::Operation& operation) const;
  nir::Value lower_buffer_size(nir::Builder& builder, const nir::Operation& operation);
  nir::Value lower_push_constant(nir::Builder& builder, const nir::Operation& operation);
  nir::Value count_in_elements(nir::Builder& builder, const nir::Operation& operation,
                               unsigned offset_index);
  nir::Value add_offset_to_address(nir::Builder& builder, const nir::Operation& operation);
  nir::Value load_row(nir::Builder& builder, nir::Value descriptor, nir::Value row) override;
  nir::Value emit_lowered(nir::Builder& builder, const nir::Operation& operation);

  const Gpu& gpu_;
  const PipelineKey& key_;
  ShaderConfig& config_;
  StageInputs* inputs_;
  uint32_t argument_vec4s_ = 0;
  bool observes_subgroups_ = false;
  bool is_lowered_ = false;  // The operation that is being emitted must stay as it is.
};

}  // namespace scoria::adreno
