#pragma once

#include <cstdint>
#include <span>

#include "compiler/nir/shader.h"

namespace scoria::nir {

// Which values an effect depends on. Cycles through loop_phis that nothing else needs are dead, and
// so is a construct with no live instruction and no live phi.
struct Uses {
  std::span<const uint32_t> counts;  // By live users.
  std::span<const bool> live;        // Also true for effects, and for the markers around them.
  uint32_t live_count;

  template <typename Function>
  void for_each_live(std::span<const Value> phis, const Function& function) const {
    for (const Value phi : phis) {
      if (live[phi]) function(phi);
    }
  }
};

// A second call costs nothing.
Uses analyze_uses(const Shader& shader);

}  // namespace scoria::nir
