#pragma once

#include "amd/hw/gpu.h"

namespace scoria::amd::gfx9 {

constexpr Capabilities kCapabilities = {
    .has_legacy_vertex_stage = true,
    .allocates_sgprs = true,
    .addressable_sgprs = 102,
    .scratch_granule_bytes = 1024,
    .prefetch_bytes = 0,
};

}  // namespace scoria::amd::gfx9
