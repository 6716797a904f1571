#pragma once

#include "amd/hw/gpu.h"

namespace scoria::amd::gfx11 {

constexpr Capabilities kCapabilities = {
    .has_wave32 = true,
    .has_workgroup_processors = true,
    .has_store_counter = true,
    .has_ngg = true,
    .has_attribute_ring = true,
    .packs_local_ids = true,
    .sets_up_scratch = true,
    .addressable_sgprs = 106,
    .scratch_granule_bytes = 256,
    .prefetch_bytes = 192,
};

}  // namespace scoria::amd::gfx11
