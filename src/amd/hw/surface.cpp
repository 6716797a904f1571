#include "amd/hw/surface.h"

#include <algorithm>
#include <bit>

#include "util/bits.h"

namespace scoria::amd {
namespace {

using pm4::SwizzleMode;

constexpr uint32_t kLinearAlignment = 256;
constexpr uint32_t kSmallTileBytes = 4 << 10;
constexpr uint32_t kLargeTileBytes = 64 << 10;
// Large tiles may make a surface this many times as large as the next best mode does.
constexpr uint32_t kTolerablePadding = 2;

uint32_t tile_bytes(SwizzleMode mode) {
  if (mode == SwizzleMode::linear) return kLinearAlignment;
  const bool is_small = mode == SwizzleMode::s_4kb || mode == SwizzleMode::d_4kb_x;
  return is_small ? kSmallTileBytes : kLargeTileBytes;
}

// As square as it can be. It is wider than high with 1 or 4 samples, and higher with 2 or 8.
Extent tile_extent(const SurfaceShape& shape) {
  const uint32_t elements = tile_bytes(shape.mode) / (shape.element_bytes * shape.samples);
  if (shape.mode == SwizzleMode::linear) return {elements, 1};
  const bool is_wide = std::countr_zero(shape.samples) % 2 == 0;
  const uint32_t width = 1U << (std::countr_zero(elements) + is_wide) / 2;
  return {width, elements / width};
}

// The largest level that goes into the tail. Depth and stencil have that of 32-bit elements
// whatever their size, so that the two agree.
Extent tail_extent(SurfaceShape shape) {
  if (shape.mode == SwizzleMode::z_64kb_x) {
    shape.element_bytes = std::max(shape.element_bytes, 4U);
  }
  const Extent tile = tile_extent(shape);
  return {tile.width / 2, tile.height};
}

Extent stored_extent(const SurfaceShape& shape, uint32_t level) {
  return {div_round_up(shape.extent.width, 1U << level),
          div_round_up(shape.extent.height, 1U << level)};
}

uint32_t find_tail(const SurfaceShape& shape) {
  if (shape.mode == SwizzleMode::linear || shape.levels == 1) return shape.levels;
  const Extent tail = tail_extent(shape);
  uint32_t level = 0;
  for (; level < shape.levels; ++level) {
    const Extent extent = stored_extent(shape, level);
    if (extent.width <= tail.width && extent.height <= tail.height) break;
  }
  return level;
}

uint64_t bytes_in_mode(SurfaceShape shape, SwizzleMode mode) {
  shape.mode = mode;
  return lay_out_surface(shape).bytes;
}

}  // namespace

Surface lay_out_surface(const SurfaceShape& shape) {
  const Extent tile = tile_extent(shape);
  Surface surface = {.alignment = tile_bytes(shape.mode), .first_level_in_tail = find_tail(shape)};
  for (uint32_t level = surface.first_level_in_tail; level < shape.levels; ++level) {
    surface.levels[level] = {.bytes = surface.alignment, .pitch = tile.width};
    surface.slice_bytes = surface.alignment;
  }
  for (uint32_t level = surface.first_level_in_tail; level-- > 0;) {
    const Extent extent = stored_extent(shape, level);
    const uint32_t pitch = align_up(extent.width, tile.width);
    const uint64_t elements = uint64_t{pitch} * align_up(extent.height, tile.height);
    surface.levels[level] = {.offset = surface.slice_bytes,
                             .bytes = elements * shape.element_bytes * shape.samples,
                             .pitch = pitch};
    surface.slice_bytes += surface.levels[level].bytes;
  }
  surface.bytes = surface.slice_bytes * shape.slices;
  return surface;
}

// The modes that end in _x mix the slice's number into its addresses, so that a slice cannot be
// reached by moving the base. Compressed surfaces need that, for alias_level.
SwizzleMode choose_swizzle_mode(SurfaceShape shape, SurfaceKind kind, bool is_compressed) {
  if (kind == SurfaceKind::depth_stencil) return SwizzleMode::z_64kb_x;
  if (shape.samples > 1) return SwizzleMode::r_64kb_x;
  if (kind == SurfaceKind::line || (kind == SurfaceKind::volume && is_compressed)) {
    return SwizzleMode::linear;
  }
  const SwizzleMode large = is_compressed ? SwizzleMode::s_64kb : SwizzleMode::r_64kb_x;
  SwizzleMode small = is_compressed ? SwizzleMode::s_4kb : SwizzleMode::d_4kb_x;
  if (kind == SurfaceKind::volume) small = SwizzleMode::linear;  // Its small tiles are thick.
  return bytes_in_mode(shape, large) <= kTolerablePadding * bytes_in_mode(shape, small) ? large
                                                                                        : small;
}

LevelAlias alias_level(const SurfaceShape& shape, uint32_t level, Extent wanted) {
  const Surface surface = lay_out_surface(shape);
  if (level < surface.first_level_in_tail) {
    // The stored extent is the wanted one or one more, so half of their sum rounds to each.
    const Extent stored = stored_extent(shape, level);
    const Extent sum = {stored.width + wanted.width, stored.height + wanted.height};
    return {.offset = surface.levels[level].offset, .extent = sum, .level = 1, .levels = 2};
  }
  // A chain that lies wholly in the tail. One of a single level would have none.
  const uint32_t index = level - surface.first_level_in_tail;
  const Extent tail = tail_extent(shape);
  return {.offset = 0,
          .extent = {std::min(wanted.width << index, tail.width),
                     std::min(wanted.height << index, tail.height)},
          .level = index,
          .levels = std::max(index + 1, 2U)};
}

}  // namespace scoria::amd
