#pragma once

#include "sim/adreno/shader/timing.h"

namespace scoria::sim::adreno {

constexpr Timing kA6xxTiming = {.forwarded = 3, .full = 6, .third_source_lateness = 2};

}  // namespace scoria::sim::adreno
