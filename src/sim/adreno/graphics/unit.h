// The shader core as the draws of one queue see it.
#pragma once

#include "sim/adreno/shader/program.h"
#include "sim/adreno/shader/wave.h"

namespace scoria::sim::adreno {

// Waves of the two stages run one at a time. Decoded shaders are kept between draws.
struct GraphicsUnit {
  Programs vertex_programs;
  Programs fragment_programs;
  Wave wave;
};

}  // namespace scoria::sim::adreno
