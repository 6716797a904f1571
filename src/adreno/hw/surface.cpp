#include "adreno/hw/surface.h"

#include <algorithm>
#include <span>

#include "util/bits.h"

namespace scoria::adreno {
namespace {

// Moves between memory and GMEM touch whole groups of rows, even past the end of a surface.
constexpr uint32_t kOverfetchRows = 4;

struct TileExtent {
  uint32_t width;  // In blocks.
  uint32_t height;
};

// Enough for the descriptor, whose least alignment is 64 bytes, with any size of block.
constexpr uint32_t kLinearPitchBlocks = 64;

TileExtent macrotile_extent(uint32_t block_bytes) {
  return {block_bytes <= 2 ? 128U : 64U, block_bytes == 1 ? 32U : 16U};
}

uint32_t minify(uint32_t size, uint32_t level) { return std::max(size >> level, 1U); }

uint32_t rows_of(const SurfaceShape& shape, Tiling tiling, uint32_t level) {
  uint32_t rows = div_round_up(minify(shape.height, level), shape.block_height);
  if (is_tiled(tiling, minify(shape.width, level))) {
    rows = align_up(rows, macrotile_extent(shape.block_bytes).height);
  }
  return level + 1 == shape.levels ? align_up(rows, kOverfetchRows) : rows;
}

// The hardware quarters a volume's slice pitch at each level, down to a floor that the descriptor
// gives. The first level that a quarter does not suit sets the floor. Returns false if that is too
// high for the descriptor.
bool quarter_slice_pitches(std::span<SurfaceLevel> levels, uint64_t first_pitch) {
  size_t floor_level = 1;
  uint64_t floor = 0;
  for (; floor_level < levels.size(); ++floor_level) {
    const uint64_t quarter = first_pitch >> 2 * floor_level;
    floor = align_up(std::max(quarter, levels[floor_level].slice_pitch), kSurfacePageBytes);
    if (floor != quarter) break;
  }
  if (floor_level < levels.size() && floor > kHighestSliceFloor) return false;
  for (size_t index = 0; index < levels.size(); ++index) {
    levels[index].slice_pitch = index < floor_level ? first_pitch >> 2 * index : floor;
  }
  return true;
}

void set_slice_pitches(std::span<SurfaceLevel> levels) {
  uint64_t pitch = align_up(levels[0].slice_pitch, kSurfacePageBytes);
  while (!quarter_slice_pitches(levels, pitch)) pitch = std::bit_ceil(pitch + 1);
}

}  // namespace

Surface lay_out_surface(const SurfaceShape& shape) {
  Surface surface = {.tiling = is_tiled(shape.tiling, shape.width) ? shape.tiling : Tiling::linear};
  const uint32_t pitch_blocks = surface.tiling == Tiling::linear
                                    ? kLinearPitchBlocks
                                    : macrotile_extent(shape.block_bytes).width;
  surface.pitch_alignment = pitch_blocks * shape.block_bytes;
  const uint32_t first_pitch = align_up(
      div_round_up(shape.width, shape.block_width) * shape.block_bytes, surface.pitch_alignment);

  const std::span levels = std::span(surface.levels).first(shape.levels);
  for (uint32_t index = 0; index < shape.levels; ++index) {
    levels[index].row_pitch = align_up(minify(first_pitch, index), surface.pitch_alignment);
    levels[index].slice_pitch =
        uint64_t{levels[index].row_pitch} * rows_of(shape, surface.tiling, index);
  }
  if (shape.is_volume) set_slice_pitches(levels);

  uint64_t end = 0;
  for (uint32_t index = 0; index < shape.levels; ++index) {
    levels[index].offset = end;
    end += levels[index].slice_pitch * minify(shape.depth, index);
  }
  surface.layer_pitch = align_up(end, kSurfacePageBytes);
  surface.size = surface.layer_pitch * shape.layers;
  return surface;
}

}  // namespace scoria::adreno
