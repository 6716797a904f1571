#include "sim/core/raster/clip.h"

#include <algorithm>
#include <cmath>

#include "util/bits.h"

namespace scoria::sim {
namespace {

constexpr double kSmallestW = 0x1p-100;

double dot(const Weights& a, const Weights& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

// It starts from the inner end, so that two triangles cut their common edge at the same place.
Weights crossing(const Weights& plane, const Weights& inside, const Weights& outside) {
  const double near = dot(plane, inside);
  const double far = dot(plane, outside);
  Weights place = {};
  for (unsigned i = 0; i < 3; ++i) place[i] = (near * outside[i] - far * inside[i]) / (near - far);
  return place;
}

}  // namespace

Clipper::Clipper(const RasterState& state, const Primitive& primitive) : primitive_(primitive) {
  if (!state.divide) return;
  if (state.clip_near) add_plane({0, 0, 1, state.negative_near ? 1.0 : 0.0});
  if (state.clip_far) add_plane({0, 0, -1, 1});
  const Viewport& viewport = state.viewports[primitive.viewport];
  for (const double side : {-1.0, 1.0}) {
    add_plane({side * viewport.scale[0], 0, 0, kGuardBand + side * viewport.offset[0]});
    add_plane({0, side * viewport.scale[1], 0, kGuardBand + side * viewport.offset[1]});
  }
  add_plane({0, 0, 0, 1}, -kSmallestW);
  for_each_bit(state.clip_distances, [&](unsigned index) {
    for (unsigned i = 0; i < 3; ++i)
      planes_[plane_count_][i] = primitive.vertices[i]->distances[index];
    ++plane_count_;
  });
}

void Clipper::add_plane(const std::array<double, 4>& normal, double offset) {
  Weights distances = {offset, offset, offset};
  for (unsigned i = 0; i < 3; ++i) {
    for (unsigned axis = 0; axis < 4; ++axis) {
      if (normal[axis] != 0) distances[i] += normal[axis] * primitive_.vertices[i]->position[axis];
    }
  }
  const bool is_inside = distances[0] >= 0 && distances[1] >= 0 && distances[2] >= 0;
  if (!is_inside) planes_[plane_count_++] = distances;
}

std::array<double, 4> Clipper::position(const Weights& place) const {
  std::array<double, 4> sum = {};
  for (unsigned i = 0; i < 3; ++i) {
    for (unsigned axis = 0; axis < 4; ++axis)
      sum[axis] += place[i] * primitive_.vertices[i]->position[axis];
  }
  return sum;
}

std::span<const Weights> Clipper::clip_triangle() {
  polygon_ = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  size_t count = 3;
  for (const Weights& plane : std::span(planes_).first(plane_count_)) {
    const auto before = polygon_;
    size_t kept = 0;
    // Rounding can make a sliver cross a plane more than twice.
    const auto keep = [&](const Weights& place) {
      if (kept < polygon_.size()) polygon_[kept++] = place;
    };
    for (size_t i = 0; i < count; ++i) {
      const Weights& from = before[i];
      const Weights& to = before[(i + 1) % count];
      const double start = dot(plane, from);
      const double end = dot(plane, to);
      if (start >= 0) keep(from);
      if (start > 0 && end < 0) keep(crossing(plane, from, to));
      if (start < 0 && end > 0) keep(crossing(plane, to, from));
    }
    count = kept;
  }
  return std::span(polygon_).first(count < 3 ? 0 : count);
}

std::span<const Weights> Clipper::clip_line(const Weights& from, const Weights& to) {
  polygon_ = {from, to};
  for (const Weights& plane : std::span(planes_).first(plane_count_)) {
    const bool first = dot(plane, polygon_[0]) >= 0;
    const bool second = dot(plane, polygon_[1]) >= 0;
    if (!first && !second) return {};
    if (!first) polygon_[0] = crossing(plane, polygon_[1], polygon_[0]);
    if (!second) polygon_[1] = crossing(plane, polygon_[0], polygon_[1]);
  }
  return std::span(polygon_).first(2);
}

bool Clipper::keeps_point(const Weights& place) const {
  const std::array<double, 4> at = position(place);
  return std::abs(at[0]) <= at[3] && std::abs(at[1]) <= at[3] &&
         std::all_of(planes_.begin(), planes_.begin() + plane_count_,
                     [&](const Weights& plane) { return dot(plane, place) >= 0; });
}

}  // namespace scoria::sim
