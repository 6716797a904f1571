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

std::array<uint32_t, 4> Coverage::quad(int32_t x, int32_t y) const {
  constexpr int64_t kSixteenth = 1 << (kSubpixelBits - 4);
  std::array<uint32_t, 4> masks = {};
  for (unsigned sample = 0; sample < state_.samples; ++sample) {
    const SamplePosition position = state_.sample_positions[sample];
    const int64_t at_x = (int64_t{x} * 16 + position.x) * kSixteenth;
    const int64_t at_y = (int64_t{y} * 16 + position.y) * kSixteenth;
    std::array<int64_t, 4> signs = {};
    for (const Edge& edge : edges_) {
      const int64_t first = edge.origin + edge.per_x * at_x + edge.per_y * at_y;
      const int64_t across = edge.per_x << kSubpixelBits;
      const int64_t below = first + (edge.per_y << kSubpixelBits);
      signs = {signs[0] | first, signs[1] | (first + across), signs[2] | below,
               signs[3] | (below + across)};
    }
#pragma GCC unroll 4
    for (unsigned pixel = 0; pixel < 4; ++pixel)
      masks[pixel] |= uint32_t{signs[pixel] >= 0} << sample;
  }
  const auto within = [&](int32_t at, int32_t first, int32_t end) {
    return at >= first && at < end ? state_.sample_mask : 0;
  };
  const uint32_t left = within(x, bounds_.left, bounds_.right);
  const uint32_t right = within(x + 1, bounds_.left, bounds_.right);
  const uint32_t top = within(y, bounds_.top, bounds_.bottom);
  const uint32_t bottom = within(y + 1, bounds_.top, bounds_.bottom);
  return {masks[0] & left & top, masks[1] & right & top, masks[2] & left & bottom,
          masks[3] & right & bottom};
}

}  // namespace scoria::sim
