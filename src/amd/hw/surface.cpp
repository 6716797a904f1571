// GFX10 and later put the levels of a chain one after the other, the smallest first.
#include "amd/hw/surface.h"

#include <algorithm>
#include <bit>

#include "amd/gfx10_3/hw/surface.h"
#include "amd/gfx11/hw/surface.h"
#include "amd/gfx9/hw/surface.h"
#include "util/bits.h"

namespace scoria::amd {
namespace {

using pm4::SwizzleMode;

constexpr uint32_t kLinearAlignment = 256;
constexpr uint32_t kSmallTileBytes = 4 << 10;
constexpr uint32_t kLargeTileBytes = 64 << 10;
// Large tiles may make a surface this many times as large as the next best mode does.
constexpr uint32_t kTolerablePadding = 2;

// The largest level that goes into the tail. Depth and stencil have that of 32-bit elements
// whatever their size, so that the two agree.
Extent tail_extent(SurfaceShape shape) {
  if (shape.mode == SwizzleMode::z_64kb_x) {
    shape.element_bytes = std::max(shape.element_bytes, 4U);
  }
  const Extent tile = thin_tile_extent(shape);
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

uint64_t bytes_in_mode(const SurfaceRules& rules, SurfaceShape shape, SwizzleMode mode) {
  shape.mode = mode;
  return rules.lay_out(shape).bytes;
}

bool is_deep_chain(const SurfaceShape& shape) {
  return shape.levels > 1 && shape.slices >= std::max(shape.extent.width, shape.extent.height);
}

}  // namespace

uint32_t tile_bytes(SwizzleMode mode) {
  if (mode == SwizzleMode::linear) return kLinearAlignment;
  const bool is_small =
      mode == SwizzleMode::s_4kb || mode == SwizzleMode::d_4kb || mode == SwizzleMode::d_4kb_x;
  return is_small ? kSmallTileBytes : kLargeTileBytes;
}

// As square as it can be. It is wider than high with 1 or 4 samples, and higher with 2 or 8.
Extent thin_tile_extent(const SurfaceShape& shape) {
  const uint32_t elements = tile_bytes(shape.mode) / (shape.element_bytes * shape.samples);
  if (shape.mode == SwizzleMode::linear) return {elements, 1};
  const bool is_wide = std::countr_zero(shape.samples) % 2 == 0;
  const uint32_t width = 1U << (std::countr_zero(elements) + is_wide) / 2;
  return {width, elements / width};
}

Surface lay_out_in_sequence(const SurfaceShape& shape) {
  const Extent tile = thin_tile_extent(shape);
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

LevelAlias alias_in_sequence(const SurfaceShape& shape, uint32_t level, Extent wanted) {
  const Surface surface = lay_out_in_sequence(shape);
  if (level >= surface.first_level_in_tail) {
    return alias_in_tail(level - surface.first_level_in_tail, wanted, tail_extent(shape));
  }
  // The stored extent is the wanted one or one more, so half of their sum rounds to each.
  const Extent stored = stored_extent(shape, level);
  const Extent sum = {stored.width + wanted.width, stored.height + wanted.height};
  return {.offset = surface.levels[level].offset, .extent = sum, .level = 1, .levels = 2};
}

// A chain of a single level would have no tail.
LevelAlias alias_in_tail(uint32_t index, Extent wanted, Extent tail) {
  return {.extent = {std::min(wanted.width << index, tail.width),
                     std::min(wanted.height << index, tail.height)},
          .level = index,
          .levels = std::max(index + 1, 2U)};
}

const SurfaceRules& surface_rules(Generation generation) {
  static constexpr SurfaceRules kRules[kGenerationCount] = {
      gfx10_3::kSurfaceRules, gfx9::kSurfaceRules, gfx11::kSurfaceRules};
  return kRules[static_cast<size_t>(generation)];
}

SwizzleMode choose_swizzle_mode(const SurfaceRules& rules, const SurfaceShape& shape,
                                SurfaceKind kind, bool is_compressed) {
  if (kind == SurfaceKind::depth_stencil) return SwizzleMode::z_64kb_x;
  if (kind == SurfaceKind::line) return SwizzleMode::linear;
  if (shape.samples > 1) return rules.plane.large;
  ModeChoice choice = is_compressed ? rules.compressed_plane : rules.plane;
  if (kind != SurfaceKind::plane) {
    const bool must_be_flat = kind == SurfaceKind::sliced_volume || is_deep_chain(shape);
    if (must_be_flat && !rules.has_flat_volumes && !is_compressed) return SwizzleMode::linear;
    choice = is_compressed ? rules.compressed_volume : rules.volume;
  }
  const uint64_t tolerable = kTolerablePadding * bytes_in_mode(rules, shape, choice.small);
  return bytes_in_mode(rules, shape, choice.large) <= tolerable ? choice.large : choice.small;
}

}  // namespace scoria::amd
