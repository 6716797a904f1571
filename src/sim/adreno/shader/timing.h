// How long a generation's shader core takes to pass a result on. The compiler has its own figures.
#pragma once

#include "adreno/hw/gpu.h"

namespace scoria::sim::adreno {

// In delay slots.
struct Timing {
  uint8_t forwarded;  // Between vector ALU instructions that agree on the width.
  uint8_t full;       // For everything else.
  uint8_t third_source_lateness;
  bool all_third_sources_are_late;  // Otherwise only those of mad and madsh.
};

const Timing& timing_of(const scoria::adreno::Gpu& gpu);

}  // namespace scoria::sim::adreno
