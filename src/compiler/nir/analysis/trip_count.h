#pragma once

#include <optional>

#include "compiler/nir/shader.h"

namespace scoria::nir {

// Tells which values from before a loop are constants, as they may be in one copy of it only.
class KnownConstants {
 public:
  virtual std::optional<uint64_t> constant_bits(Value value) = 0;

 protected:
  ~KnownConstants() = default;
};

struct TripCount {
  unsigned break_index;  // This break is taken, unless another one was before it,
  uint32_t trips;        // after this many whole trips.
};

// Runs the few instructions that each break's condition depends on, so any induction will do.
// Nothing if no break is sure to be taken within `max_trips`.
std::optional<TripCount> count_trips(const Shader& shader, const Construct& loop,
                                     KnownConstants& known, uint32_t max_trips);

}  // namespace scoria::nir
