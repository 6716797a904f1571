// What a vertex or pixel wave exchanges with the fixed-function hardware around it.
#pragma once

#include <optional>

#include "sim/amd/shader/lanes.h"

namespace scoria::sim::amd {

constexpr unsigned kQuadLanes = 4;
constexpr unsigned kMaxAttributes = 32;

// By channel and isa::Parameter. In 16-bit mode each word holds two attributes.
using Attribute = std::array<std::array<uint32_t, 3>, 4>;

struct GraphicsPort {
  enum class Stage : uint8_t { vertex, ngg, pixel };

  struct Export {
    std::array<Lanes, 4> values;  // By operand. Those that were not exported hold poison.
    LaneMask lanes;
    bool compressed;
  };

  struct Allocation {
    uint32_t vertices;
    uint32_t primitives;
  };

  void reset(Stage new_stage) {
    stage = new_stage;
    exported = 0;
    done = false;
    alive = ~LaneMask{0};
    allocation.reset();
  }

  bool has(unsigned target) const { return exported >> target & 1; }

  Stage stage;
  std::array<Export, isa::kExportParameter + kMaxAttributes> exports;
  uint64_t exported;  // A bit for each target.
  bool done;          // With the positions, or with the pixels.
  LaneMask alive;     // As the last export with the valid mask had it.
  std::optional<Allocation> allocation;

  uint32_t primitive_mask;  // What m0 must hold for interpolation.
  uint32_t attribute_count;
  std::array<const Attribute*, kMaxLanes / kQuadLanes> attributes;  // Of each quad's primitive.
};

}  // namespace scoria::sim::amd
