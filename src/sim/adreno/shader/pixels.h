// What only a fragment wave has.
#pragma once

#include <span>

#include "sim/adreno/shader/fibers.h"

namespace scoria::sim::adreno {

struct Wave;

// One location of one primitive.
struct Varying {
  uint32_t base = 0;
  float per_i = 0;
  float per_j = 0;

  float at(float i, float j) const {
    const auto origin = std::bit_cast<float>(base);
    return per_i == 0 && per_j == 0 ? origin : origin + (i * per_i + j * per_j);
  }
};

struct Pixels {
  Fibers alive = 0;    // Launched, and not yet ended by kill or (eq).
  Fibers helpers = 0;  // Without coverage, or killed. They write no memory.
  Fibers killed = 0;
  bool lost_helpers = false;                                 // To (eq).
  bool varyings_released = false;                            // By (ei).
  std::array<const Varying*, kMaxFibers / 4> varyings = {};  // By quad.
};

// A descriptor of a bindless base, or of the stage's own table.
struct Slot {
  bool bindless = true;
  uint32_t base = 0;
  uint32_t index = 0;

  bool operator==(const Slot&) const = default;
};

// A sample of a 2D texture at two neighbouring varyings, made before the wave starts.
struct Prefetch {
  uint32_t location = 0;
  Slot texture;
  Slot sampler;
  Register first;
  uint32_t mask = 0;
};

// `weights` holds I and J for all four fibers of each quad.
void prefetch_texture(Wave& wave, const Prefetch& prefetch,
                      std::span<const std::array<float, 2>> weights);

// Before an instruction that reads the `needed` fibers of each quad.
void check_quads(const Wave& wave, Fibers needed);

// False, after a report, if the shader may not read it.
bool check_varying(const Wave& wave, uint32_t location);

}  // namespace scoria::sim::adreno
