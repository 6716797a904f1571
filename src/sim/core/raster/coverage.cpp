#include <algorithm>

#include "sim/core/raster/setup.h"

namespace scoria::sim {

Rectangle intersect(const Rectangle& a, const Rectangle& b) {
  return {std::max(a.left, b.left), std::max(a.top, b.top), std::min(a.right, b.right),
          std::min(a.bottom, b.bottom)};
}

SamplePositions standard_sample_positions(unsigned samples) {
  switch (samples) {
    case 2:
      return {{{12, 12}, {4, 4}}};
    case 4:
      return {{{6, 2}, {14, 6}, {2, 10}, {10, 14}}};
    case 8:
      return {{{9, 5}, {7, 11}, {13, 9}, {5, 3}, {3, 13}, {1, 7}, {11, 15}, {15, 1}}};
    case 16:
      return {{{9, 9},
               {7, 5},
               {5, 10},
               {12, 7},
               {3, 6},
               {10, 13},
               {13, 11},
               {11, 3},
               {6, 14},
               {8, 1},
               {4, 2},
               {2, 12},
               {0, 8},
               {15, 4},
               {14, 15},
               {1, 0}}};
    default:
      return {};
  }
}

Coverage::Coverage(const RasterState& state, const Shape& shape) : state_(state) {
  Snapped least = shape.corners[0];
  Snapped most = least;
  int64_t area = 0;
  for (unsigned i = 0; i < shape.corner_count; ++i) {
    const Snapped& from = shape.corners[i];
    const Snapped& to = shape.corners[(i + 1) % shape.corner_count];
    edges_[i] = {from.y - to.y, to.x - from.x, from.x * to.y - to.x * from.y};
    area += edges_[i].origin;
    least = {std::min(least.x, to.x), std::min(least.y, to.y)};
    most = {std::max(most.x, to.x), std::max(most.y, to.y)};
  }
  if (area == 0) return;

  for (Edge& edge : edges_) {
    if (area < 0) edge = {-edge.per_x, -edge.per_y, -edge.origin};
    const bool right_or_bottom = edge.per_x < 0 || (edge.per_x == 0 && edge.per_y < 0);
    if (right_or_bottom) --edge.origin;
  }
  const auto pixel = [](int64_t subpixels) {
    return static_cast<int32_t>(subpixels >> kSubpixelBits);
  };
  bounds_ = intersect(state.viewports[shape.primitive.viewport].scissor,
                      {std::max(pixel(least.x), 0), std::max(pixel(least.y), 0), pixel(most.x) + 1,
                       pixel(most.y) + 1});
}

uint32_t Coverage::samples(int32_t x, int32_t y) const {
  if (x < bounds_.left || x >= bounds_.right || y < bounds_.top || y >= bounds_.bottom) return 0;
  constexpr int64_t kSixteenth = 1 << (kSubpixelBits - 4);
  uint32_t mask = 0;
  for (unsigned sample = 0; sample < state_.samples; ++sample) {
    const SamplePosition position = state_.sample_positions[sample];
    const int64_t at_x = (int64_t{x} * 16 + position.x) * kSixteenth;
    const int64_t at_y = (int64_t{y} * 16 + position.y) * kSixteenth;
    int64_t signs = 0;
    for (const Edge& edge : edges_) signs |= edge.origin + edge.per_x * at_x + edge.per_y * at_y;
    mask |= signs >= 0 ? 1U << sample : 0;
  }
  return mask & state_.sample_mask;
}

}  // namespace scoria::sim
