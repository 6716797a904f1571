// The slots of the inputs and outputs of graphics stages.
#pragma once

#include <array>
#include <cstdint>

#include "compiler/nir/op.h"

namespace scoria::nir {

// Attributes, varyings and colour targets have the first locations. With dual-source blending, the
// second colour is location 1.
constexpr unsigned kUserLocations = 32;
// Outputs of a vertex shader.
constexpr unsigned kPositionLocation = 32;
constexpr unsigned kPointSizeLocation = 33;
constexpr unsigned kDistanceLocation = 34;  // And the next: eight clip and cull distances in all.
// Outputs of a fragment shader.
constexpr unsigned kDepthLocation = 36;
constexpr unsigned kSampleMaskLocation = 37;
constexpr unsigned kLocationCount = 38;

constexpr unsigned kLocationComponents = 4;
constexpr unsigned kIoSlotCount = kLocationCount * kLocationComponents;
constexpr unsigned kMaxDistances = 8;

constexpr IoSlot io_slot(unsigned location, unsigned component = 0) {
  return IoSlot{location * kLocationComponents + component};
}
constexpr unsigned location_of(IoSlot slot) { return slot / kLocationComponents; }
constexpr unsigned component_of(IoSlot slot) { return slot % kLocationComponents; }

struct IoSlots {
  std::array<uint8_t, kLocationCount> masks = {};  // Of the components of each location.

  void insert(IoSlot slot) { masks[location_of(slot)] |= 1 << component_of(slot); }
  bool contains(IoSlot slot) const { return masks[location_of(slot)] >> component_of(slot) & 1; }
};

}  // namespace scoria::nir
