// From shaded vertices to convex shapes on the screen, and from those to covered samples.
#pragma once

#include <vector>

#include "sim/core/format.h"
#include "sim/core/raster/geometry.h"

namespace scoria::sim {

// In subpixels.
struct Snapped {
  int64_t x = 0;
  int64_t y = 0;
};

// A triangle or a quadrilateral, in either winding.
struct Shape {
  Primitive primitive;
  std::array<Snapped, 4> corners = {};
  unsigned corner_count = 0;
};

unsigned vertices_per_primitive(Topology topology);

// Clips and culls one primitive, and appends what is left. `primitive` needs its vertices, its
// provoking one and its id. The depth channel gives the unit of the bias.
void set_up(const RasterState& state, Topology topology, Channel depth, Primitive primitive,
            std::vector<Shape>& shapes);

// Which samples lie in a shape. One on an edge does if that is a top or a left edge.
class Coverage {
 public:
  Coverage(const RasterState& state, const Shape& shape);

  // The pixels that may have any, within the scissor.
  const Rectangle& bounds() const { return bounds_; }
  // Of the 2 by 2 pixels from there on, row by row.
  std::array<uint32_t, 4> quad(int32_t x, int32_t y) const;

 private:
  // Positive or zero inside.
  struct Edge {
    int64_t per_x = 0;
    int64_t per_y = 0;
    int64_t origin = 0;
  };

  const RasterState& state_;
  std::array<Edge, 4> edges_ = {};
  Rectangle bounds_;
};

}  // namespace scoria::sim
