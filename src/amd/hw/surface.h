// Where the levels and slices of an image lie in memory, as the hardware computes it from a
// descriptor. An element is a texel, or a block of a compressed format.
//
// Each slice holds a whole chain of levels. In a tiled mode a level is a rectangle of tiles, except
// that all the small ones share one tile, the tail. The order of the elements within a tile is the
// hardware's affair: the driver reaches them through it alone.
#pragma once

#include <array>
#include <cstdint>

#include "amd/hw/gpu.h"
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
  bool is_volume = false;
};

struct SurfaceLevel {
  uint64_t offset = 0;  // In a slice. In the tail, that of its tile.
  uint64_t bytes = 0;
  uint32_t pitch = 0;  // In elements.
};

struct Surface {
  uint64_t bytes = 0;
  uint64_t slice_bytes = 0;
  uint32_t alignment = 0;
  uint32_t first_level_in_tail = 0;  // The number of levels if there is no tail.
  uint32_t chain_pitch = 0;  // What descriptors must say of the chain, if they have such a field.
  std::array<SurfaceLevel, kMaxSurfaceLevels> levels = {};
};

// A surface of its own that has one level of another.
struct LevelAlias {
  uint64_t offset = 0;  // In a slice of the other.
  Extent extent;        // Of its level 0, as is the depth.
  uint32_t depth = 1;
  uint32_t level = 0;
  uint32_t levels = 1;
  uint32_t chain_pitch = 0;
};

struct ModeChoice {
  pm4::SwizzleMode large;
  pm4::SwizzleMode small;  // For a surface whose large tiles would mostly hold padding.
};

// What a generation does with surfaces.
struct SurfaceRules {
  // For the modes below.
  Surface (*lay_out)(const SurfaceShape& shape);
  // The hardware halves extents rounding up to place a level, and down to bound it. So in a view of
  // compressed blocks a level may lack a row or a column. This makes it `wanted` elements large.
  // The surface has several levels.
  LevelAlias (*alias_level)(const SurfaceShape& shape, uint32_t level, Extent wanted);

  ModeChoice plane;  // Multisampled ones take the large mode.
  ModeChoice volume;
  // The modes that end in _x mix the slice's number into its addresses, so that a slice cannot be
  // reached by moving the base. Compressed surfaces need that, for alias_level.
  ModeChoice compressed_plane;
  ModeChoice compressed_volume;
  // The tiles of an uncompressed volume are one slice thick, and its slices lie as a plane's do.
  // Otherwise only a linear one can be read as planes, or have levels while its depth is its
  // largest size, and the tiles of a compressed one are thick.
  bool has_flat_volumes;
};

const SurfaceRules& surface_rules(Generation generation);

enum class SurfaceKind : uint8_t {
  line,
  plane,
  volume,
  sliced_volume,  // Shaders may see its slices as planes.
  depth_stencil,
};

// Prefers large tiles, unless they would mostly hold padding. Ignores `shape.mode`.
pm4::SwizzleMode choose_swizzle_mode(const SurfaceRules& rules, const SurfaceShape& shape,
                                     SurfaceKind kind, bool is_compressed);

// For the generations' rules. A linear surface has tiles of one row.
uint32_t tile_bytes(pm4::SwizzleMode mode);
Extent thin_tile_extent(const SurfaceShape& shape);
// GFX10's and GFX11's.
Surface lay_out_in_sequence(const SurfaceShape& shape);
LevelAlias alias_in_sequence(const SurfaceShape& shape, uint32_t level, Extent wanted);
// A chain that lies wholly in the tail, which holds levels up to `tail`, and has one of the extent
// `wanted` at `index`.
LevelAlias alias_in_tail(uint32_t index, Extent wanted, Extent tail);

}  // namespace scoria::amd
