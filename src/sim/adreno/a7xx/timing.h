#pragma once

#include "sim/adreno/shader/timing.h"

namespace scoria::sim::adreno {

constexpr Timing kA7xxTiming = {
    .forwarded = 2, .full = 5, .third_source_lateness = 1, .all_third_sources_are_late = true};

}  // namespace scoria::sim::adreno
