// Where the levels and slices of an image lie in memory, as GFX10 and later compute it from a
// descriptor. An element is a texel, or a block of a compressed format.
//
// Each slice holds a whole chain of levels, the smallest first. In a tiled mode a level is a
// rectangle of tiles, except that all the small ones share one tile, the tail. The order of the
// elements within a tile is the hardware's affair: the driver reaches them through it alone.
#pragma once

#include <array>
#include <cstdint>

#include "amd/hw/pm4/pm4.h"

namespace scoria::amd {

constexpr uint32_t kMaxSurfaceLevels = 15;
constexpr uint32_t kSurfaceAddressUnit = 256;  // In descriptors and registers.

struct Extent {
  uint32_t width = 1;
  uint32_t height = 1;

  bool operator==(const Extent&) const = default;
};

struct SurfaceShape {
  Extent extent;        // Of level 0, in elements.
  uint32_t slices = 1;  // Layers, or the depth of level 0.
  uint32_t levels = 1;
  uint32_t samples = 1;
  uint32_t element_bytes = 4;  // A power of two up to 16.
  pm4::SwizzleMode mode = pm4::SwizzleMode::linear;
};

struct SurfaceLevel {
  uint64_t offset = 0;  // In a slice. That of the tail is 0.
  uint64_t bytes = 0;
  uint32_t pitch = 0;  // In elements.
};

struct Surface {
  uint64_t bytes = 0;
  uint64_t slice_bytes = 0;
  uint32_t alignment = 0;
  uint32_t first_level_in_tail = 0;  // The number of levels if there is no tail.
  std::array<SurfaceLevel, kMaxSurfaceLevels> levels = {};
};

// The mode is one whose tiles are one slice thick.
Surface lay_out_surface(const SurfaceShape& shape);

enum class SurfaceKind : uint8_t { line, plane, volume, depth_stencil };

// Prefers large tiles, unless they would mostly hold padding. Ignores `shape.mode`.
pm4::SwizzleMode choose_swizzle_mode(SurfaceShape shape, SurfaceKind kind, bool is_compressed);

// A surface of its own that has one level of another as its last.
struct LevelAlias {
  uint64_t offset;  // In a slice of the other.
  Extent extent;    // Of its level 0.
  uint32_t level;
  uint32_t levels;
};

// The hardware halves extents rounding up to place a level, and down to bound it. So in a view of
// compressed blocks a level may lack a row or a column. This makes it `wanted` elements large.
// The surface has several levels.
LevelAlias alias_level(const SurfaceShape& shape, uint32_t level, Extent wanted);

}  // namespace scoria::amd
