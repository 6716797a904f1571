#pragma once

#include "amd/hw/gpu.h"

namespace scoria::amd::gfx10_3 {

constexpr Capabilities kCapabilities = {
    .has_wave32 = true,
    .has_workgroup_processors = true,
    .has_shared_vgprs = true,
    .has_store_counter = true,
    .has_legacy_vertex_stage = true,
    .has_ngg = true,
    .addressable_sgprs = 106,
    .scratch_granule_bytes = 1024,
    .prefetch_bytes = 192,
};

}  // namespace scoria::amd::gfx10_3
