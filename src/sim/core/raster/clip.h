// Clipping in homogeneous coordinates.
#pragma once

#include <span>

#include "sim/core/raster/geometry.h"

namespace scoria::sim {

// No corner lies further from the screen's origin, in pixels, so edge equations fit in 64 bits.
constexpr double kGuardBand = 1 << 20;

// A place in a primitive, as the weights of its three vertices.
using Weights = std::array<double, 3>;

class Clipper {
 public:
  Clipper(const RasterState& state, const Primitive& primitive);

  std::array<double, 4> position(const Weights& place) const;

  // Each gives what is left: a convex polygon, two ends, or nothing.
  std::span<const Weights> clip_triangle();
  std::span<const Weights> clip_line(const Weights& from, const Weights& to);
  // Points alone are also clipped by the sides of the view volume.
  bool keeps_point(const Weights& place) const;

 private:
  // The sides of the guard band, the depth range, w = 0, and the shader's distances.
  static constexpr unsigned kMaxPlanes = 7 + kMaxDistances;

  void add_plane(const std::array<double, 4>& normal, double offset = 0);

  const Primitive& primitive_;
  // For each plane that some vertex lies behind, the distances of the three.
  std::array<Weights, kMaxPlanes> planes_ = {};
  unsigned plane_count_ = 0;
  std::array<Weights, 3 + kMaxPlanes> polygon_ = {};
};

}  // namespace scoria::sim
