// Lowers the inputs of vertex and fragment shaders to arguments, fetches and interpolation.
#pragma once

#include "amd/lower/abi.h"
#include "compiler/nir/builder.h"

namespace scoria::amd {

constexpr nir::OpSet kStageInputOps = {
    nir::Op::view_index,    nir::Op::vertex_index, nir::Op::instance_index, nir::Op::base_vertex,
    nir::Op::base_instance, nir::Op::draw_index,   nir::Op::load_attribute, nir::Op::frag_coord,
    nir::Op::point_coord,   nir::Op::front_facing, nir::Op::sample_id,      nir::Op::sample_mask,
    nir::Op::barycentrics,  nir::Op::ddx_fine,     nir::Op::ddy_fine,       nir::Op::ddx_coarse,
    nir::Op::ddy_coarse};

struct StageInputs {
  const Gpu& gpu;
  const GraphicsKey& key;
  const Abi& abi;
  const ShaderConfig& config;
};

nir::Value lower_stage_input(nir::Builder& builder, const nir::Operation& operation,
                             const StageInputs& inputs);

}  // namespace scoria::amd
