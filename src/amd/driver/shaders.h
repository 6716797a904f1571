// The registers that start a shader and connect it to the fixed-function stages, apart from scratch
// and user SGPRs.
#pragma once

#include <algorithm>

#include "amd/driver/generation.h"

namespace scoria::amd {

Packets bind_compute_shader(const DeviceInfo& info, uint64_t address, const ShaderConfig& config);
Packets load_workgroup_count(uint32_t first_register, uint64_t address);
// It needs no code for primitives or waves, so it is used wherever there is one.
Packets bind_legacy_vertex_shader(const Gpu& gpu, uint64_t address, const ShaderConfig& config);
// For that stage and for NGG.
Packets vertex_output_registers(const Gpu& gpu, const VertexConfig& config);
Packets bind_pixel_shader(const Gpu& gpu, uint64_t address, const ShaderConfig& config);

// The field of that name in a shader's RSRC1.
inline uint32_t encoded_vgprs(const ShaderConfig& config) {
  return (std::max(config.vgprs, 1U) - 1) / pm4::vgpr_granule(config.wave_size);
}

}  // namespace scoria::amd
