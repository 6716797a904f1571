// GFX9 packs the levels of a chain into one rectangle of tiles, whose rows all levels share. They
// follow each other along the chain's longest axis, except that levels 1 and 3 step across it:
//
//     0 0 0 0 0 0 0 0
//     0 0 0 0 0 0 0 0
//     1 1 1 1 2 2 . .
//     . . . . 3 4 . .
//
// A linear chain has its levels one below the other, all with the pitch of the first.
#include "amd/gfx9/hw/surface.h"

#include <algorithm>
#include <bit>

#include "util/bits.h"

namespace scoria::amd::gfx9 {
namespace {

using pm4::SwizzleMode;

enum Axis : uint8_t { x, y, z };
using Size = std::array<uint32_t, 3>;

bool is_thick(const SurfaceShape& shape) {
  return shape.is_volume && shape.mode == SwizzleMode::s_64kb;
}

Size tile_size(const SurfaceShape& shape) {
  if (!is_thick(shape)) {
    const Extent extent = thin_tile_extent(shape);
    return {extent.width, extent.height, 1};
  }
  const unsigned bits = std::countr_zero(tile_bytes(shape.mode) / shape.element_bytes);
  return {1U << (bits + 2) / 3, 1U << (bits + 1) / 3, 1U << bits / 3};
}

// In tiles, from the smallest that holds level 0.
struct Chain {
  explicit Chain(const SurfaceShape& shape);

  Size level_size(uint32_t level) const {
    return {div_round_up(base[x], 1U << level), div_round_up(base[y], 1U << level),
            div_round_up(base[z], 1U << level)};
  }

  Size tile;
  Size base;
  Axis along = x;
  Axis across = y;
  uint32_t first_in_tail = 0;
  Size size;
};

// The tail holds half a tile's width. Only level 0 counts by its exact size: the others are halves
// of whole tiles.
uint32_t find_tail(const SurfaceShape& shape, const Chain& chain) {
  if (shape.levels == 1) return 1;
  if (shape.extent.width <= chain.tile[x] / 2 && chain.base[y] == 1 && chain.base[z] == 1) return 0;
  uint32_t level = 1;
  for (; level < shape.levels; ++level) {
    const Size before = chain.level_size(level - 1);
    if (before[x] == 1 && before[y] <= 2 && before[z] <= 2) break;
  }
  return level;
}

Chain::Chain(const SurfaceShape& shape)
    : tile(tile_size(shape)),
      base{div_round_up(shape.extent.width, tile[x]), div_round_up(shape.extent.height, tile[y]),
           is_thick(shape) ? div_round_up(shape.slices, tile[z]) : 1},
      size(base) {
  along = static_cast<Axis>(std::max_element(base.begin(), base.end()) - base.begin());
  across = along == y ? x : y;
  first_in_tail = find_tail(shape, *this);
  const uint32_t last_placed = std::min(first_in_tail, shape.levels - 1);
  if (last_placed > 0) size[across] += std::max(level_size(1)[across], last_placed > 2 ? 2U : 1U);
}

Surface lay_out_linear(const SurfaceShape& shape) {
  const uint32_t pitch = align_up(shape.extent.width, thin_tile_extent(shape).width);
  const uint64_t row_bytes = uint64_t{pitch} * shape.element_bytes;
  Surface surface = {.alignment = tile_bytes(shape.mode), .first_level_in_tail = shape.levels};
  uint32_t rows = 0;
  for (uint32_t level = 0; level < shape.levels; ++level) {
    const uint32_t height = div_round_up(shape.extent.height, 1U << level);
    surface.levels[level] = {
        .offset = rows * row_bytes, .bytes = height * row_bytes, .pitch = pitch};
    rows += height;
  }
  surface.slice_bytes = rows * row_bytes;
  surface.bytes = surface.slice_bytes * shape.slices;
  surface.chain_pitch = shape.levels > 1 ? rows : pitch;
  return surface;
}

// Where a larger level 0 still pads to the same tiles, the chain stays as it is.
bool can_widen(const SurfaceShape& shape, Extent widened) {
  SurfaceShape other = shape;
  other.extent = widened;
  const Chain before(shape);
  const Chain after(other);
  return before.base == after.base && before.first_in_tail == after.first_in_tail;
}

}  // namespace

Surface lay_out_surface(const SurfaceShape& shape) {
  if (shape.mode == SwizzleMode::linear) return lay_out_linear(shape);
  const Chain chain(shape);
  const uint64_t bytes = tile_bytes(shape.mode);
  Surface surface = {.slice_bytes = bytes * chain.size[x] * chain.size[y] / chain.tile[z],
                     .alignment = tile_bytes(shape.mode),
                     .first_level_in_tail = chain.first_in_tail};
  surface.bytes = surface.slice_bytes * align_up(shape.slices, chain.tile[z]);
  // The hardware is told the side that the levels after the first make longer.
  const Axis told = shape.levels > 1 ? chain.across : x;
  surface.chain_pitch = chain.size[told] * chain.tile[told];

  Size place = {};
  for (uint32_t level = 0; level < shape.levels; ++level) {
    const Size size = chain.level_size(std::min(level, chain.first_in_tail));
    const uint64_t tiles =
        (uint64_t{place[z]} * chain.size[y] + place[y]) * chain.size[x] + place[x];
    surface.levels[level] = {.offset = tiles * bytes,
                             .bytes = bytes * size[x] * size[y],
                             .pitch = chain.size[x] * chain.tile[x]};
    const Axis step = level == 0 || level == 2 ? chain.across : chain.along;
    if (level < chain.first_in_tail) place[step] += size[step];
  }
  return surface;
}

LevelAlias alias_level(const SurfaceShape& shape, uint32_t level, Extent wanted) {
  const Surface surface = lay_out_surface(shape);
  const Extent widened = {std::max(shape.extent.width, wanted.width << level),
                          std::max(shape.extent.height, wanted.height << level)};
  if (can_widen(shape, widened)) {
    return {.extent = widened,
            .depth = shape.slices,
            .level = level,
            .levels = shape.levels,
            .chain_pitch = surface.chain_pitch};
  }
  const Chain chain(shape);
  const uint32_t depth = std::max(shape.slices >> level, 1U);
  LevelAlias alias = {.extent = wanted, .depth = depth, .chain_pitch = surface.levels[level].pitch};
  if (level >= chain.first_in_tail) {
    alias = alias_in_tail(level - chain.first_in_tail, wanted, {chain.tile[x] / 2, chain.tile[y]});
    alias.depth = std::min(depth << alias.level, chain.tile[z]);
    alias.chain_pitch = chain.tile[y];
  } else if (is_thick(shape) && depth > chain.tile[z]) {
    // Only the height tells how far the next tile in depth is.
    alias.extent.height = chain.size[y] * chain.tile[y];
  }
  alias.offset = surface.levels[level].offset;
  return alias;
}

}  // namespace scoria::amd::gfx9
