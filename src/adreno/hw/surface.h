// Where the levels and layers of an uncompressed (no UBWC) surface lie. The texture unit finds the
// smaller levels by itself, from the pitches of the first, so little here is a choice.
#pragma once

#include <array>
#include <cstdint>

namespace scoria::adreno {

constexpr uint32_t kMaxSurfaceLevels = 15;
constexpr uint32_t kSurfacePageBytes =
    4096;  // Layers, and the slices of a volume, are whole pages.
constexpr uint32_t kHighestSliceFloor = 15 * kSurfacePageBytes;  // See surface.cpp.
constexpr uint32_t kLeastPitchBytes = 64;

enum class Tiling : uint8_t {
  linear,
  wide_levels,  // A level of fewer than kNarrowestTiledLevel texels across is linear.
  all_levels,   // The depth unit can address nothing else.
};

constexpr uint32_t kNarrowestTiledLevel = 16;

// Two channels of 8 bits have a tiled form of their own, which is not described here.
struct SurfaceShape {
  uint32_t width = 1;  // In texels.
  uint32_t height = 1;
  uint32_t depth = 1;
  uint32_t levels = 1;
  uint32_t layers = 1;
  uint32_t block_bytes = 4;  // A power of two. The samples of a texel lie together, and all count.
  uint32_t block_width = 1;
  uint32_t block_height = 1;
  bool is_volume = false;
  Tiling tiling = Tiling::linear;
};

struct SurfaceLevel {
  uint64_t offset = 0;
  uint64_t slice_pitch = 0;  // The bytes of one slice of a volume, or else of the level.
  uint32_t row_pitch = 0;
};

// A layer holds all its levels, and a level of a volume all its slices.
struct Surface {
  Tiling tiling = Tiling::linear;  // Linear if no level is tiled.
  uint32_t pitch_alignment = 0;    // Of every level, in bytes.
  uint64_t layer_pitch = 0;
  uint64_t size = 0;
  std::array<SurfaceLevel, kMaxSurfaceLevels> levels = {};
};

constexpr bool is_tiled(Tiling tiling, uint32_t level_width) {
  return tiling == Tiling::all_levels ||
         (tiling == Tiling::wide_levels && level_width >= kNarrowestTiledLevel);
}

// It must start on a page.
Surface lay_out_surface(const SurfaceShape& shape);

}  // namespace scoria::adreno
