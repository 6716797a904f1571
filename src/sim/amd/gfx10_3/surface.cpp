// The swizzle equations of GFX10.3, with as many packers as pipes.
#include "sim/amd/surface.h"

namespace scoria::sim::amd::gfx10_3 {
namespace {

constexpr BySize kDisplayMicroBlock = {"xxxyyyxy", "xxxyyyx", "xxyyxy", "xyxxy", "xyxy"};
constexpr BySize kStandardMicroCube = {"xxzyzyxz", "xzyzyxz", "xyzyxz", "xzyxz", "zyxz"};

// For SwizzleMatrix::finish_for_targets(), by the number of samples and the size.
struct TargetTerms {
  uint32_t pipes;  // A logarithm.
  BySize render[kSampleCounts];
  BySize depth[kSampleCounts];
  BySize display_cube;
};

constexpr TargetTerms kTargetTerms[] = {
    {3,
     {{"- z2 z1 x6 y6 x7y8 x8y7 z0", "- z2 z1 y3 x6 x7y7 x8y6 z0", "- z2 z1 x3 y3 x6y7 x7y6 z0",
       "- z2 z1 y2 x3 x7y3 x6y6 z0", "- z2 z1 x2 y2 x6y3 x3y6 z0"},
      {"- z2 z1 x6 y6 x8y7 s0x7y8 z0", "- z2 z1 y3 x6 x8y6 s0x7y7 z0",
       "- z2 z1 x3 y3 x7y6 s0x6y7 z0", "- z2 z1 y2 x3 x7y3 s0x6y6 z0",
       "- z1 z0 x2 y2 x6y3 x3y6 s0"},
      {"- z2 z1 x6 y6 s0x7y8 s1x8y7 z0", "- z2 z1 y3 x6 s0x7y7 s1x8y6 z0",
       "- z2 z1 x3 y3 s0x6y7 s1x7y6 z0", "- z1 s1 y2 x3 x7y3 s0x6y6 z0",
       "- z0 s1 x2 y2 x6y3 x3y6 s0"},
      {"- z1 z0 y6 s0x6 s1x8y7 s2x7y8 z2", "- z1 z0 y3 s0x6 s1x8y6 s2x7y7 z2",
       "- z1 z0 x3 y3 s0x6y7 s1x7y6 s2", "- z0 s2 y2 x3 x7y3 s0x6y6 s1",
       "- s2 s1 x2 y2 x6y3 x3y6 s0"}},
     {{"- z1 z0 x6 y6 x7y8 x8y7 -", "- z1 z0 y3 x6 x7y7 x8y6 -", "- z1 z0 x3 y3 x6y7 x7y6 -",
       "- z2 z1 y2 x3 x7y3 x6y6 z0"},
      {"- z1 z0 y3 x6 x8y6 x7y7 -", "- z1 z0 x3 y3 x6y7 x7y6 -", "- z1 z0 x3 y3 x7y6 x6y2y7 -"},
      {"- z1 z0 x3 y3 x6y7 x7y6 -", "- z1 z0 x3 y3 x6y7 x7y2y6 -", "- z1 z0 x3 y3 x2x7y6 x6y2y7 -"},
      {"- z1 z0 x3 y3 x7y6 x6y2y7 -", "- z1 z0 x3 y3 x2x7y6 x6y2y7 -",
       "- z1 z0 x3 y3 x2x7y6 x6y1y7 y2"}},
     {"- - y2 y3 z3 x3 z4 -", "- - y2 y3 x2 z4 x3 z3", "- - y2 y3 x2 z3 x3 z2",
      "z3 - y1 y2 x2 y3 x3 z2", "z3 y1 x1 y2 x2 y3 x3 z2"}},
    {4,
     {{"- z3 z2 z1 x6 x7 y7x8 z0", "- z3 z2 z1 y3 x6 x7y7 z0", "- z3 z2 z1 x3 y3 x6y7 z0",
       "- z3 z2 z1 y2 x3 y3x7 z0", "- z2 z1 z0 x2 x3 y3x6 y2"},
      {"- z3 z2 z1 x6 y7 s0x7y8 z0", "- z3 z2 z1 y3 x6 s0x7y7 z0", "- z3 z2 z1 x3 y3 s0x6y7 z0",
       "- z2 z1 z0 y2 x3 y3x6 s0", "- z1 z0 s0 x2 x3 y3x6 y2"},
      {"- z2 z1 z0 x6 s0x7 s1y7x8 z3", "- z2 z1 z0 y3 s0x7 s1y6x8 z3", "- z2 z1 z0 x3 y3 s0x6y7 s1",
       "- z1 s1 z0 y2 x3 y3x6 s0", "- z0 s1 s0 x2 x3 y3x6 y2"},
      {"- z1 z0 z3 s0x6 s1y7 s2x7y8 z2", "- z1 z0 z2 y3 s0x6 s1x7y7 s2",
       "- z1 z0 s2 x3 y3 s0x6y7 s1", "- z0 s2 s1 y2 x3 y3x6 s0", "- s2 s1 s0 x2 x3 y3x6 y2"}},
     {{"- z1 z0 - x6 x7 y7x8 -", "- z1 z0 - y3 x6 x7y7 -", "- z1 z0 - x3 y3 x6y7 -",
       "- z3 z2 z1 y2 x3 y3x7 z0", "- z2 z1 z0 x2 x3 y3x6 y2"},
      {"- z1 z0 - y3 x6 x7y7 -", "- z1 z0 - x3 y3 x6y7 -", "- z1 z0 - x3 y3 y2x6y7 -",
       "- z2 z1 z0 x3 y3 x2x6y7 y2", "- z1 z0 y1 x3 y3 x2x6y7 y2"},
      {"- z1 z0 - x3 y3 x6y7 -", "- z1 z0 - x3 y3 y2y6x7 -", "- z1 z0 - x3 y3 x2x6y7 y2",
       "- z1 y1 z0 x3 y3 x2x6y7 y2", "- z0 y1 x1 x3 y3 x2x6y7 y2"},
      {"- z1 z0 - x3 y3 y2x6y7 -", "- z1 z0 - x3 y3 x2x6y7 y2", "- z1 z0 y2 x3 y3 y1x6y7 x2",
       "- z0 y1 x1 x3 y3 x2x6y7 y2", "- y0 y1 x1 x3 y3 x2x6y7 y2"}},
     {"- - y2 - z3 x3 z4 y3", "- - y2 z3 x2 z4 x3 y3", "- - y2 z2 x2 z3 x3 y3",
      "z3 - y1 z2 x2 y3 x3 y2", "z3 y1 x1 z2 x2 y3 x3 y2"}}};

// Empty if there are none.
std::string_view target_terms(const Tile& tile) {
  for (const TargetTerms& terms : kTargetTerms) {
    if (terms.pipes != tile.config.pipes || terms.pipes != tile.config.packers) continue;
    if (tile.order == Tile::display) return terms.display_cube[tile.size];
    return (tile.order == Tile::depth ? terms.depth : terms.render)[tile.samples][tile.size];
  }
  return {};
}

void order_micro_block(const Tile& tile, bool thick, SwizzleMatrix& matrix) {
  if (tile.order == Tile::depth) {
    matrix.append_samples();
    matrix.repeat("xy", kMicroBlockLog2);
  } else if (thick) {
    matrix.append(
        (tile.order == Tile::standard ? kStandardMicroCube : kDisplayMicroCube)[tile.size]);
  } else if (tile.order == Tile::standard || (tile.order == Tile::render && tile.size == 0)) {
    matrix.append(kStandardMicroBlock[tile.size]);
  } else {
    matrix.append(kDisplayMicroBlock[tile.size]);
    if (tile.size == 0) matrix.swap(3, 4);  // Rows of bytes lie in the order 0, 2, 1, 3.
  }
}

// In 3D, standard and display blocks are thick, and the others hold one slice.
std::optional<SwizzleEquation> make_equation(const Tile& tile) {
  const bool thick = tile.is_3d && !tile.is_for_targets();
  if (tile.block_log2 > 16 || (thick && tile.block_log2 == kMicroBlockLog2)) return std::nullopt;
  SwizzleMatrix matrix(tile, thick);
  order_micro_block(tile, thick, matrix);
  if (tile.samples != 0 && !tile.is_for_targets()) return std::nullopt;
  if (tile.is_for_targets() || (thick && tile.order == Tile::display)) {
    const std::string_view terms = target_terms(tile);
    if (!tile.mixes || tile.block_log2 != 16 || terms.empty()) return std::nullopt;
    matrix.finish_for_targets(terms);
  } else {
    matrix.finish_for_textures();
  }
  return matrix.equation();
}

}  // namespace

const Tiling kTiling = {make_equation, lay_out_smallest_first};

}  // namespace scoria::sim::amd::gfx10_3
