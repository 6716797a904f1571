// What the hardware gives a wave of an NGG shader in passthrough mode.
#pragma once

#include <cstdint>

namespace scoria::aco::ngg {

// It has a byte each for the wave's vertices and primitives, which lie in its first lanes.
constexpr uint32_t kWaveInfoSgpr = 3;
constexpr uint32_t kVertexCountShift = 0;
constexpr uint32_t kPrimitiveCountShift = 8;
constexpr uint32_t kCountBits = 8;
constexpr uint32_t kWaveIndexShift = 24;  // In its group.
constexpr uint32_t kWaveIndexBits = 4;

// Where the group's vertices go in the attribute ring, in units of 512 bytes.
constexpr uint32_t kRingOffsetSgpr = 5;
constexpr uint32_t kRingOffsetBits = 15;
constexpr uint32_t kRingOffsetUnitLog2 = 9;

constexpr uint32_t kFirstUserSgpr = 8;  // Any descriptor of the ring starts there.

constexpr uint32_t kPrimitiveVgpr = 0;  // As its export takes it.

}  // namespace scoria::aco::ngg
