// What Adreno's formats mean.
#pragma once

#include "adreno/hw/pm4/pm4.h"
#include "sim/core/format.h"

namespace scoria::sim::adreno {

namespace pm4 = scoria::adreno::pm4;

// Not valid if the simulator does not know it.
Format texel_format(pm4::Format code, pm4::Swap swap = pm4::Swap::rgba, bool is_srgb = false);

// The same for what is written through the colour cache, which swaps tiled texels only if
// they may be seen in any format.
inline Format target_format(pm4::Format format, pm4::Swap swap, bool srgb, pm4::TileMode mode,
                            bool any_format) {
  return texel_format(format, mode == pm4::TileMode::linear || any_format ? swap : pm4::Swap::rgba,
                      srgb);
}

// A component between 32 bits and a half register. The format says whether it is a float.
uint32_t narrowed(uint32_t value, bool is_integer);
uint32_t widened(uint32_t value, Numeric numeric);

}  // namespace scoria::sim::adreno
