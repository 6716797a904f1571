#include "sim/core/raster/setup.h"

#include <algorithm>
#include <cmath>

#include "sim/core/raster/clip.h"
#include "util/bits.h"

namespace scoria::sim {
namespace {

constexpr double kSubpixels = 1 << kSubpixelBits;
constexpr Weights kVertices[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

// The values that are linear on the screen, in this order.
constexpr Plane Primitive::*kPlanes[] = {&Primitive::z,        &Primitive::inverse_w,
                                         &Primitive::i_over_w, &Primitive::j_over_w,
                                         &Primitive::linear_i, &Primitive::linear_j};

// A place on the screen, snapped to subpixels.
struct Corner {
  double x = 0;
  double y = 0;
  std::array<double, std::size(kPlanes)> values = {};

  double z() const { return values[0]; }
  Corner moved(double by_x, double by_y) const { return {x + by_x, y + by_y, values}; }
  Corner with_barycentrics(double i, double j) const {
    return {x, y, {values[0], values[1], i * values[1], j * values[1], i, j}};
  }
};

int64_t snap(double pixels) {
  return std::isnan(pixels)
             ? 0
             : std::llrint(std::clamp(pixels, -2 * kGuardBand, 2 * kGuardBand) * kSubpixels);
}

// Twice the area; positive if the corners go clockwise on the screen.
double cross(const Corner& a, const Corner& b, const Corner& c) {
  return (b.x - a.x) * (c.y - a.y) - (c.x - a.x) * (b.y - a.y);
}

Plane plane_through(const Corner& a, const Corner& b, const Corner& c, size_t value) {
  const double to_b = b.values[value] - a.values[value];
  const double to_c = c.values[value] - a.values[value];
  const double area = cross(a, b, c);
  return {a.values[value], (to_b * (c.y - a.y) - to_c * (b.y - a.y)) / area,
          (to_c * (b.x - a.x) - to_b * (c.x - a.x)) / area};
}

class Setup {
 public:
  Setup(const RasterState& state, Primitive& primitive, std::vector<Shape>& shapes)
      : state_(state), primitive_(primitive), shapes_(shapes), clipper_(state, primitive) {}

  void point(unsigned vertex) {
    if (state_.divide && !clipper_.keeps_point(kVertices[vertex])) return;
    const Corner center = project(kVertices[vertex]);
    const double size =
        std::min(state_.max_point_size,
                 std::max(state_.min_point_size, primitive_.vertices[vertex]->point_size));
    const auto corner = [&](double s, double t) {
      const Corner moved = center.moved((s - 0.5) * size, (t - 0.5) * size);
      return primitive_.is_point ? moved.with_barycentrics(s, t) : moved;
    };
    const std::array corners = {corner(0, 0), corner(1, 0), corner(1, 1), corner(0, 1)};
    add(corners, corners[0], corners[1], corners[3]);
  }

  void line(unsigned first, unsigned second) {
    const std::span<const Weights> ends = clipper_.clip_line(kVertices[first], kVertices[second]);
    if (ends.empty()) return;
    const Corner from = project(ends[0]);
    const Corner to = project(ends[1]);
    const double along_x = to.x - from.x;
    const double along_y = to.y - from.y;
    if (along_x == 0 && along_y == 0) return;

    const double half = state_.line_width / 2;
    const bool x_major = std::abs(along_x) >= std::abs(along_y);
    double side_x = x_major ? 0 : half;
    double side_y = x_major ? half : 0;
    if (state_.line_shape == LineShape::rectangle) {
      side_x = -along_y * half / std::hypot(along_x, along_y);
      side_y = along_x * half / std::hypot(along_x, along_y);
    }
    // Nothing changes across the line.
    add(std::array{from.moved(-side_x, -side_y), to.moved(-side_x, -side_y),
                   to.moved(side_x, side_y), from.moved(side_x, side_y)},
        from, to, from.moved(side_x, side_y));
  }

  void triangle(Channel depth) {
    corners_.clear();
    for (const Weights& place : clipper_.clip_triangle()) corners_.push_back(project(place));
    double area = 0;
    size_t largest = 2;
    for (size_t i = 2; i < corners_.size(); ++i) {
      area += fan_area(i);
      if (std::abs(fan_area(i)) > std::abs(fan_area(largest))) largest = i;
    }
    primitive_.front = state_.front_clockwise ? area > 0 : area < 0;
    if (corners_.empty() || (primitive_.front ? state_.cull_front : state_.cull_back)) return;
    if (area != 0)
      bias_ = depth_bias(depth,
                         plane_through(corners_[0], corners_[largest - 1], corners_[largest], 0));

    if (state_.polygon_mode == PolygonMode::fill) {
      for (size_t i = 2; i < corners_.size(); ++i) {
        if (fan_area(i) * area > 0)
          add(std::array{corners_[0], corners_[i - 1], corners_[i]}, corners_[0], corners_[i - 1],
              corners_[i]);
      }
      return;
    }
    for (unsigned i = 0; i < 3; ++i) {
      if (state_.polygon_mode == PolygonMode::line) {
        line(i, (i + 1) % 3);
      } else {
        point(i);
      }
    }
  }

  void rectangle() {
    add_rectangle(project(kVertices[0]), project(kVertices[1]), project(kVertices[2]));
  }

  void diagonal() {
    const Corner from = project(kVertices[0]);
    const Corner to = project(kVertices[1]);
    add_rectangle(from, from.moved(to.x - from.x, 0).with_barycentrics(1, 0),
                  from.moved(0, to.y - from.y).with_barycentrics(0, 1));
  }

 private:
  Corner project(const Weights& place) const {
    const std::array<double, 4> at = clipper_.position(place);
    const Viewport& viewport = state_.viewports[primitive_.viewport];
    const double inverse_w = state_.divide ? 1 / at[3] : 1;
    const auto window = [&](unsigned axis) {
      return at[axis] * inverse_w * viewport.scale[axis] + viewport.offset[axis];
    };
    const auto on_screen = [&](unsigned vertex) {
      return state_.divide ? place[vertex] * primitive_.vertices[vertex]->position[3] * inverse_w
                           : place[vertex];
    };
    return {static_cast<double>(snap(window(0))) / kSubpixels,
            static_cast<double>(snap(window(1))) / kSubpixels,
            {window(2), inverse_w, place[1] * inverse_w, place[2] * inverse_w, on_screen(1),
             on_screen(2)}};
  }

  double fan_area(size_t last) const {
    return cross(corners_[0], corners_[last - 1], corners_[last]);
  }

  double depth_bias(Channel depth, const Plane& z) const {
    const DepthBias& bias = primitive_.front ? state_.front_bias : state_.back_bias;
    if (bias.constant == 0 && bias.slope == 0) return 0;
    double step = depth.bits == 0 ? 0 : 1 / static_cast<double>(low_mask(depth.bits));
    if (depth.numeric == Numeric::floating) {
      double deepest = 0x1p-126;
      for (const Corner& corner : corners_) deepest = std::max(deepest, std::abs(corner.z()));
      step = std::ldexp(0x1p-23, std::ilogb(deepest));
    }
    const double offset =
        std::max(std::abs(z.per_x), std::abs(z.per_y)) * bias.slope + step * bias.constant;
    if (bias.clamp > 0) return std::min<double>(offset, bias.clamp);
    return bias.clamp < 0 ? std::max<double>(offset, bias.clamp) : offset;
  }

  void add_rectangle(const Corner& a, const Corner& b, const Corner& c) {
    const auto [left, right] = std::minmax({a.x, b.x, c.x});
    const auto [top, bottom] = std::minmax({a.y, b.y, c.y});
    add(std::array<Corner, 4>{{{left, top}, {right, top}, {right, bottom}, {left, bottom}}}, a, b,
        c);
  }

  // The shape within `outline`, whose values lie in the planes through `a`, `b` and `c`.
  void add(std::span<const Corner> outline, const Corner& a, const Corner& b, const Corner& c) {
    if (cross(a, b, c) == 0) return;
    Shape& shape = shapes_.emplace_back(Shape{primitive_});
    for (const Corner& corner : outline)
      shape.corners[shape.corner_count++] = {snap(corner.x), snap(corner.y)};
    Primitive& primitive = shape.primitive;
    primitive.anchor = {static_cast<float>(a.x), static_cast<float>(a.y)};
    for (size_t i = 0; i < std::size(kPlanes); ++i) {
      Plane& plane = primitive.*kPlanes[i] = plane_through(a, b, c, i);
      plane.origin +=
          plane.per_x * (primitive.anchor.x - a.x) + plane.per_y * (primitive.anchor.y - a.y);
    }
    primitive.z.origin += bias_;
  }

  const RasterState& state_;
  Primitive& primitive_;
  std::vector<Shape>& shapes_;
  Clipper clipper_;
  std::vector<Corner> corners_;  // Of a triangle, once it is clipped.
  double bias_ = 0;
};

// By a cull distance, or by a position that is no number.
bool is_culled(const RasterState& state, const Primitive& primitive) {
  unsigned behind = state.cull_distances;
  for (const Vertex* vertex : primitive.vertices) {
    for (const float coordinate : vertex->position) {
      if (!std::isfinite(coordinate)) return true;
    }
    for (unsigned i = 0; i < kMaxDistances; ++i)
      behind &= vertex->distances[i] < 0 ? ~0U : ~(1U << i);
  }
  return behind != 0;
}

}  // namespace

unsigned vertices_per_primitive(Topology topology) {
  using enum Topology;
  if (topology == points) return 1;
  return topology == lines || topology == line_strip || topology == diagonals ? 2 : 3;
}

void set_up(const RasterState& state, Topology topology, Channel depth, Primitive primitive,
            std::vector<Shape>& shapes) {
  const Vertex& provoking = *primitive.vertices[primitive.provoking];
  primitive.layer = state.first_layer + provoking.layer;
  primitive.viewport = provoking.viewport < kMaxViewports ? provoking.viewport : 0;
  primitive.is_point = topology == Topology::points;
  if (is_culled(state, primitive)) return;

  Setup setup(state, primitive, shapes);
  if (topology == Topology::points) {
    setup.point(0);
  } else if (topology == Topology::rectangles) {
    setup.rectangle();
  } else if (topology == Topology::diagonals) {
    setup.diagonal();
  } else if (vertices_per_primitive(topology) == 2) {
    setup.line(0, 1);
  } else {
    setup.triangle(depth);
  }
}

}  // namespace scoria::sim
