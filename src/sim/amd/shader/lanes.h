// One register across the lanes of a wave.
#pragma once

#include <array>
#include <cstdint>

#include "amd/hw/isa/instruction.h"

namespace scoria::sim::amd {

namespace isa = scoria::amd::isa;

constexpr unsigned kMaxLanes = 64;
// Loops take half of a wave64 at a time: a fixed trip count vectorises well.
constexpr unsigned kBlockLanes = 32;

using LaneMask = uint64_t;

struct alignas(64) Lanes : std::array<uint32_t, kMaxLanes> {};

constexpr LaneMask lane_bit(unsigned lane) { return LaneMask{1} << lane; }

// Looking a lane's bit up vectorises on processors that cannot shift each lane differently.
constexpr std::array<uint32_t, kBlockLanes> kBlockBits = [] {
  std::array<uint32_t, kBlockLanes> bits = {};
  for (unsigned lane = 0; lane < kBlockLanes; ++lane) bits[lane] = 1U << lane;
  return bits;
}();

}  // namespace scoria::sim::amd
