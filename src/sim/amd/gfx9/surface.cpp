// GFX9's surfaces. Pipes and banks are chosen by folding the upper bits of an offset onto them. A
// mip chain is one picture: level 0 comes first, and the others lie along its longest side.
#include "sim/amd/surface.h"

#include <algorithm>

#include "sim/core/job.h"
#include "util/bits.h"

namespace scoria::sim::amd::gfx9 {
namespace {

constexpr BySize kDisplayMicroBlock = {"xxxyyyxy", "xxxyyyx", "xxyxyy", "xyxxy", "xyxy"};
// Of 1 KiB.
constexpr BySize kStandardCube = {"xxxxyyzzzy", "xxxyyzzzy", "xxyyzzyx", "xyyzzxx", "yyzzxx"};
constexpr BySize kDepthCube = {"xyxyzzxzyx", "xyxyzzzyx", "xyxzyzyx", "xyzxzyx", "xyzzyx"};
// Where x stops coming before y.
constexpr BySize kDepthStart = {"xyxyxy", "x", "xyxy", "x", "x"};

void order_thin(const Tile& tile, SwizzleMatrix& matrix) {
  if (tile.order == Tile::depth) {
    matrix.append_samples();
    matrix.append(kDepthStart[tile.size]);
    matrix.repeat("yx");
    return;
  }
  const bool displays = tile.order == Tile::display && !tile.is_3d;
  matrix.append((displays ? kDisplayMicroBlock : kStandardMicroBlock)[tile.size]);
  if (displays && tile.size == 0) matrix.swap(3, 4);  // Rows of bytes lie in the order 0, 2, 1, 3.
  matrix.repeat("yx");
  for (unsigned index = 0; index < tile.samples; ++index) {
    const unsigned bit = tile.block_log2 - tile.samples + index;
    if (!tile.mixes) matrix.clear(bit);
    matrix.add(bit, SwizzleMatrix::s, index);
  }
}

std::optional<SwizzleEquation> make_equation(const Tile& tile) {
  const bool is_small = tile.block_log2 == kMicroBlockLog2;
  if (tile.order == Tile::render || tile.block_log2 > 16 ||
      (is_small && (tile.is_3d || tile.samples != 0))) {
    return std::nullopt;
  }
  const bool thick = tile.is_3d && tile.order != Tile::display;
  SwizzleMatrix matrix(tile, thick);
  if (thick) {
    matrix.append((tile.order == Tile::depth ? kDepthCube : kStandardCube)[tile.size]);
    matrix.repeat("zyx");
  } else {
    order_thin(tile, matrix);
  }
  if (!tile.mixes) return matrix.equation();

  const unsigned room = tile.block_log2 - kMicroBlockLog2;
  const unsigned pipes = std::min(tile.config.pipes + tile.config.shader_engines, room);
  const unsigned banks = std::min(tile.config.banks, room - pipes);
  matrix.fold(kMicroBlockLog2, pipes);
  matrix.fold(kMicroBlockLog2 + pipes, banks);
  if (!thick && tile.samples == 0) {
    matrix.add_slices(kMicroBlockLog2, pipes, 0);
    matrix.add_slices(kMicroBlockLog2 + pipes, banks, pipes);
  }
  return matrix.equation();
}

// The hardware works out one side of the picture, and is told the other.
uint32_t given_side(const SurfaceShape& shape, uint32_t needed, unsigned unit_log2, Job& job) {
  if (shape.chain_pitch < needed << unit_log2 || shape.chain_pitch % (1U << unit_log2) != 0) {
    job.report(Check::reg, "the surface has a pitch of {}, and needs {} or more in steps of {}",
               shape.chain_pitch, needed << unit_log2, 1U << unit_log2);
  }
  return shape.chain_pitch >> unit_log2;
}

// The levels lie below each other, with one pitch.
void lay_out_linear(const SurfaceShape& shape, MipChain& chain, Job& job) {
  const unsigned step_log2 = std::countr_zero(kLinearPitchBytes / shape.element_bytes);
  uint32_t steps = reduced(shape.width, step_log2);
  if (shape.levels == 1) steps = given_side(shape, steps, step_log2, job);
  uint32_t rows = 0;
  for (uint32_t level = 0; level < shape.levels; ++level) {
    chain.levels[level] = {uint64_t{rows} * steps * kLinearPitchBytes, steps << step_log2, 0, 0, 0};
    rows += reduced(shape.height, level);
  }
  if (shape.levels != 1) rows = given_side(shape, rows, 0, job);
  chain.slab_bytes = uint64_t{rows} * steps * kLinearPitchBytes;
}

using Triple = std::array<uint32_t, 3>;

// In blocks.
struct Picture {
  std::array<Triple, 16> corners = {};
  Triple size = {};
  uint32_t first_in_tail = 0;
  unsigned side_axis = 0;  // Along which level 1 lies from level 0.
};

// Whether it is no larger than half of `limit` along the tail's axis, and than `limit` elsewhere.
bool fits_tail(const Triple& size, Triple limit, const SwizzleEquation& swizzle) {
  limit[halved_axis(swizzle)] /= 2;
  return size[0] <= limit[0] && size[1] <= limit[1] && size[2] <= limit[2];
}

Picture arrange(const SurfaceShape& shape, const SwizzleEquation& swizzle) {
  const Triple elements = {shape.width, shape.height, swizzle.is_thick() ? shape.depth : 1};
  Triple block;
  Triple blocks;
  for (unsigned axis = 0; axis < blocks.size(); ++axis) {
    block[axis] = 1U << swizzle.block[axis];
    blocks[axis] = reduced(elements[axis], swizzle.block[axis]);
  }
  Picture picture = {.size = blocks, .first_in_tail = shape.levels};
  if (shape.levels == 1) return picture;
  const size_t longest = std::max_element(blocks.begin(), blocks.end()) - blocks.begin();
  picture.side_axis = longest == 1 ? 0 : 1;
  if (fits_tail(elements, block, swizzle)) picture.first_in_tail = 0;

  for (uint32_t level = 1; level < shape.levels; ++level) {
    Triple& corner = picture.corners[level] = picture.corners[level - 1];
    if (level > picture.first_in_tail) continue;
    const size_t axis = level == 1 || level == 3 ? picture.side_axis : longest;
    corner[axis] += blocks[axis];
    if (fits_tail(blocks, {2, 2, 2}, swizzle)) picture.first_in_tail = level;
    for (uint32_t& count : blocks) count = reduced(count, 1);
    uint32_t& side = picture.size[picture.side_axis];
    side = std::max(side, corner[picture.side_axis] + blocks[picture.side_axis]);
  }
  return picture;
}

void lay_out(const SurfaceShape& shape, const SwizzleEquation* equation, MipChain& chain,
             Job& job) {
  if (equation == nullptr) return lay_out_linear(shape, chain, job);
  const unsigned block_log2 = equation->block_log2;
  if (block_log2 == kMicroBlockLog2 && shape.levels != 1) {
    job.stop("register check: a surface with blocks of 256 bytes cannot have mip levels");
  }
  Picture picture = arrange(shape, *equation);
  uint32_t& side = picture.size[picture.side_axis];
  side = given_side(shape, side, equation->block[picture.side_axis], job);

  const uint64_t pitch = picture.size[0];
  const uint64_t height = picture.size[1];
  const uint32_t slots = block_log2 - 4;
  for (uint32_t level = 0; level < shape.levels; ++level) {
    const auto [x, y, z] = picture.corners[level];
    const uint32_t in_tail = std::min(level - picture.first_in_tail, slots - 1);
    const uint32_t position =
        level < picture.first_in_tail ? 0 : tail_position(slots - 1 - in_tail);
    chain.levels[level] = {((z * height + y) * pitch + x) << block_log2, picture.size[0], 0, 0,
                           position << kMicroBlockLog2};
  }
  chain.slab_bytes = pitch * height << block_log2;
}

}  // namespace

const Tiling kTiling = {make_equation, lay_out};

}  // namespace scoria::sim::amd::gfx9
