// The swizzle equations of GFX11. It adds blocks of 256 KiB, orders depth and colour alike, and has
// the standard order only in 3D.
#include "sim/amd/surface.h"

namespace scoria::sim::amd::gfx11 {
namespace {

constexpr BySize kMicroBlock = {"xxyxyyxy", "xyxyxyx", "xyxyxy", "xyxxy", "xyxy"};

// For SwizzleMatrix::finish_for_targets(), by the number of samples and the size.
struct TargetTerms {
  uint32_t pipes;               // A logarithm.
  BySize small[kSampleCounts];  // In 64 KiB.
  BySize large[kSampleCounts];
  BySize display_cube;
};

constexpr TargetTerms kTargetTerms[] = {
    {5,
     {{"- z1 z0 - - x7 y7 -", "- z1 z0 - - y3 x7 -", "- z1 z0 - - x3 y3 -",
       "- z3 z2 z1 y2 x3 y3 z0", "- z2 z1 z0 y2 x3 y3 x2"},
      {"- z1 z0 - - y3 y7 -", "- z1 z0 - - x3 y3 -", "- z1 z0 - - x3 y3 y2",
       "- z2 z1 z0 y2 x3 y3 x2", "- z1 z0 y1 y2 x3 y3 x2"},
      {"- z1 z0 - - x3 y3 -", "- z1 z0 - y2 x3 y3 -", "- z1 z0 - y2 x3 y3 x2",
       "- z1 y1 z0 y2 x3 y3 x2", "- z0 y1 x1 y2 x3 y3 x2"},
      {"- z1 z0 - - x3 y3 y2", "- z1 z0 - y2 x3 y3 x2", "- z1 z0 x2 y2 x3 y3 y1",
       "- z0 y1 x1 y2 x3 y3 x2", "- y0 y1 x1 y2 x3 y3 x2"}},
     {{"- z1 z0 - - x7 y7 x8y9 x9y8 -", "- z1 z0 - - y3 x7 x8y8 x9y7 -",
       "- z1 z0 - - x3 y3 x7y8 x8y7 -", "- z4 z3 z2 z1 y2 x3 x8y3 x7y7 z0",
       "- z4 z3 z2 z1 x2 y2 x7y3 x3y7 z0"},
      {"- z1 z0 - - y3 x7 x9y7 x8y8 -", "- z1 z0 - - x3 y3 x7y8 x8y7 -",
       "- z1 z0 - - y2 x3 x8y3 x7y7 -", "- z3 z2 z1 z0 x2 y2 x7y3 x3y7 z4",
       "- z3 z2 z1 z0 x2 x3 x8y3 x7y2y7 y1"},
      {"- z1 z0 - - x3 y3 x7y8 x8y7 -", "- z1 z0 - - y2 x3 x8y3 x7y7 -",
       "- z1 z0 - - x2 y2 x7y3 x3y7 -", "- z2 z1 z0 y1 x2 x3 x8y3 x7y2y7 z3",
       "- z2 z1 z0 y1 x3 y3 x2x8y7 x7y2y8 x1"},
      {"- z1 z0 - - y2 x3 x8y3 x7y7 -", "- z1 z0 - - x2 y2 x7y3 x3y7 -",
       "- z1 z0 - - x2 x3 x8y3 x7y1y7 y2", "- z1 z0 z2 y1 x3 y3 x2x8y7 x7y2y8 x1",
       "- z1 z0 y0 y1 x3 y2 x8y3y8 x2x9y7 x1"}},
     {"- - y2 - y3 x3 z4 z3", "- - y2 z3 y3 z4 x3 x2", "- - y2 z2 y3 z3 x3 x2",
      "z3 - y1 z2 y2 y3 x3 x2", "z3 y1 x1 z2 y2 y3 x3 x2"}}};

// Empty if there are none.
std::string_view target_terms(const Tile& tile) {
  const bool is_small = tile.block_log2 == 16;
  for (const TargetTerms& terms : kTargetTerms) {
    if (terms.pipes != tile.config.pipes || terms.pipes != tile.config.packers) continue;
    if (tile.order == Tile::display) return is_small ? terms.display_cube[tile.size] : "";
    return (is_small ? terms.small : terms.large)[tile.samples][tile.size];
  }
  return {};
}

std::optional<SwizzleEquation> make_equation(const Tile& tile) {
  const bool thick = tile.is_3d && !tile.is_for_targets();
  if ((thick ? tile.block_log2 == kMicroBlockLog2 : tile.order == Tile::standard) ||
      (tile.samples != 0 && !tile.is_for_targets())) {
    return std::nullopt;
  }
  SwizzleMatrix matrix(tile, thick);
  if (tile.samples != 0) {
    matrix.append_samples();
    matrix.repeat("xy", kMicroBlockLog2);
  } else {
    matrix.append((thick ? kDisplayMicroCube : kMicroBlock)[tile.size]);
  }
  if (tile.is_for_targets() || (thick && tile.order == Tile::display)) {
    const std::string_view terms = target_terms(tile);
    if (!tile.mixes || tile.block_log2 < 16 || terms.empty()) return std::nullopt;
    matrix.finish_for_targets(terms);
  } else {
    matrix.finish_for_textures();
  }
  return matrix.equation();
}

}  // namespace

const Tiling kTiling = {make_equation, lay_out_smallest_first};

}  // namespace scoria::sim::amd::gfx11
