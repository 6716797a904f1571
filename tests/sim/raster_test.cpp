// What of a draw Vulkan cannot reach or leaves open. tests/vulkan/graphics compares the rest with
// lavapipe.
#include <algorithm>
#include <cmath>
#include <limits>

#include "sim/core/job.h"
#include "sim/core/raster/draw.h"
#include "support/catch.h"
#include "util/random.h"

namespace scoria::sim {
namespace {

using Position = std::array<float, 4>;
constexpr uint32_t kSize = 16;

// Draws in window coordinates, and notes what each pixel's shader was given.
class Recorder : public Shaders {
 public:
  struct Pixel {
    unsigned hits = 0;
    Barycentrics perspective;
    Barycentrics linear;
    Point centroid;
    float provoking_x = 0;
  };

  Recorder() {
    state.raster.viewports[0].scissor = {0, 0, kSize, kSize};
    state.raster.clip_near = state.raster.clip_far = false;
  }

  uint64_t run(Topology topology, std::vector<Position> vertices) {
    positions_ = std::move(vertices);
    Job job(space);
    return draw(job, state, {topology, static_cast<uint32_t>(positions_.size())}, *this);
  }

  void shade_vertices(VertexBatch& batch) override {
    most_vertices = std::max(most_vertices, batch.indices.size());
    for (size_t i = 0; i < batch.indices.size(); i++)
      batch.vertices[i].position = positions_[batch.indices[i]];
  }

  void shade_fragments(std::span<Quad> quads) override {
    most_quads = std::max(most_quads, quads.size());
    for (const Quad& quad : quads) {
      const Primitive& primitive = *quad.primitive;
      for (unsigned i = 0; i < 4; i++) {
        if (quad.coverage[i] == 0) continue;
        Pixel& pixel = pixels[quad.y + i / 2][quad.x + i % 2];
        pixel = {pixel.hits + 1, primitive.perspective(quad.center(i)),
                 primitive.linear(quad.center(i)), quad.centroid(i, state.raster),
                 primitive.vertices[primitive.provoking]->position[0]};
      }
    }
  }

  unsigned hit_once() const {
    unsigned count = 0;
    for (const auto& row : pixels)
      count += std::count_if(row, row + kSize, [](const Pixel& pixel) { return pixel.hits == 1; });
    return count;
  }

  AddressSpace space;
  DrawState state;
  Pixel pixels[kSize][kSize] = {};
  size_t most_vertices = 0;
  size_t most_quads = 0;

 private:
  std::vector<Position> positions_;
};

TEST_CASE("a fan hits each pixel once, however it is clipped") {
  Random random(1);
  for (unsigned round = 0; round < 50; round++) {
    Recorder recorder;
    recorder.state.batch_vertices = 7;
    recorder.state.wave_quads = 5;
    std::vector<Position> fan = {
        {static_cast<float>(random.below(32)) / 2, static_cast<float>(random.below(32)) / 2, 0, 1}};
    const float radius = round % 2 == 0 ? 64 : 1e8F;
    for (unsigned i = 0; i < 16; i++) {
      const float angle = static_cast<float>(i) * 0.3926991F;
      const auto w = static_cast<float>(1 + random.below(4));
      fan.push_back({(fan[0][0] + radius * std::cos(angle)) * w,
                     (fan[0][1] + radius * std::sin(angle)) * w, 0, w});
    }
    fan.push_back(fan[1]);
    CHECK(recorder.run(Topology::triangle_fan, fan) == kSize * kSize);
    CHECK(recorder.hit_once() == kSize * kSize);
    CHECK(recorder.most_vertices <= 7);
    CHECK(recorder.most_quads == 5);
  }
}

TEST_CASE_METHOD(Recorder, "a rectangle from three corners") {
  state.raster.cull_front = state.raster.cull_back = true;
  CHECK(run(Topology::rectangles, {{2, 1, 0, 1}, {2, 9, 0, 1}, {6, 1, 0, 1}}) == 32);
  CHECK(pixels[8][5].linear.i == 7.5F / 8);
  CHECK(pixels[8][5].linear.j == 3.5F / 4);
}

TEST_CASE_METHOD(Recorder, "a rectangle from its diagonal") {
  state.raster.divide = false;
  CHECK(run(Topology::diagonals, {{6, 1, 0, 0}, {2, 9, 0, 0}}) == 32);
  CHECK(pixels[8][5].perspective.i == 0.5F / 4);
  CHECK(pixels[8][5].perspective.j == 7.5F / 8);
}

TEST_CASE_METHOD(Recorder, "barycentrics are those of the triangle before it was clipped") {
  state.raster.clip_near = true;
  run(Topology::triangles, {{0, 0, 1, 1}, {32, 0, -1, 2}, {0, 16, 1, 1}});
  CHECK(pixels[0][11].hits == 0);
  CHECK(std::abs(pixels[3][7].linear.i - 7.5F / 16) < 1e-3);
  CHECK(std::abs(pixels[3][7].perspective.i - 3.75F / (3.75F + 8.5F)) < 1e-3);
}

TEST_CASE_METHOD(Recorder, "the last vertex may provoke") {
  state.raster.provoking_last = true;
  state.raster.cull_back = true;
  CHECK(run(Topology::triangle_strip, {{0, 0, 0, 1}, {0, 8, 0, 1}, {8, 0, 0, 1}, {9, 8, 0, 1}}) >
        64);
  CHECK(pixels[1][1].provoking_x == 8);
  CHECK(pixels[6][6].provoking_x == 9);
}

TEST_CASE_METHOD(Recorder, "the centroid lies in the primitive") {
  state.raster.samples = 4;
  state.raster.sample_positions = standard_sample_positions(4);
  CHECK(run(Topology::rectangles, {{0.75, 0, 0, 1}, {2, 0, 0, 1}, {2, 1, 0, 1}}) == 5);
  CHECK(pixels[0][0].centroid.x == 0.875);
  CHECK(pixels[0][1].centroid.x == 1.5);
}

TEST_CASE_METHOD(Recorder, "the shapes of a wide line") {
  state.raster.line_width = 3.125;
  state.raster.line_shape = GENERATE(LineShape::parallelogram, LineShape::rectangle);
  run(Topology::lines, {{3, 3, 0, 1}, {11, 9, 0, 1}});
  for (unsigned i = 0; i < kSize * kSize; i++) {
    const double x = i % kSize - 2.5;
    const double y = (i >> 4) - 2.5;
    const double along = 0.8 * x + 0.6 * y;
    const bool inside = state.raster.line_shape == LineShape::rectangle
                            ? along > 0 && along < 10 && std::abs(0.8 * y - 0.6 * x) < 1.5625
                            : x > 0 && x < 8 && std::abs(y - 0.75 * x) < 1.5625;
    CHECK((pixels[i / kSize][i % kSize].hits == 1) == inside);
  }
}

TEST_CASE_METHOD(Recorder, "a polygon as its edges and as its corners") {
  const std::vector<Position> triangle = {{1.5, 1.5, 0, 1}, {13.5, 1.5, 0, 1}, {1.5, 13.5, 0, 1}};
  state.raster.divide = false;
  state.raster.polygon_mode = PolygonMode::point;
  CHECK(run(Topology::triangles, triangle) == 3);
  state.raster.polygon_mode = PolygonMode::line;
  run(Topology::triangles, triangle);
  CHECK(pixels[1][7].linear.i == 0.5);
  CHECK(pixels[7][7].hits == 1);
  CHECK(pixels[4][4].hits == 0);
}

TEST_CASE_METHOD(Recorder, "a position that is no place draws nothing") {
  const float wild =
      GENERATE(std::numeric_limits<float>::quiet_NaN(), std::numeric_limits<float>::infinity());
  CHECK(run(Topology::triangles, {{0, 0, 0, 1}, {wild, 0, 0, 1}, {0, 9, 0, 1}}) == 0);
  CHECK(run(Topology::triangles, {{0, 0, 0, -1}, {-9, 0, 0, -1}, {0, -9, 0, -1}}) == 0);
  CHECK(run(Topology::points, {{0, 0, 0, 0}}) == 0);
}

// One word for each sample of one pixel.
class OnePixel : public Surface {
 public:
  explicit OnePixel(uint64_t base) : base_(base) {
    format = plain_format(Numeric::unorm, 8, 8, 8, 8);
  }
  uint64_t address(const SamplePlace& place) const override {
    return base_ + uint64_t{4} * place.sample;
  }

 private:
  uint64_t base_;
};

TEST_CASE_METHOD(Recorder, "the colour unit resolves, and reports a surface that is not there") {
  uint32_t words[3] = {0x10ff, 0x30ff, 0};
  space.map(
      {.address = kPageSize, .size = sizeof words, .bytes = reinterpret_cast<std::byte*>(words)});
  const OnePixel from(kPageSize);
  const OnePixel to(kPageSize + 8);
  const OnePixel nowhere(0);
  state.raster.samples = 2;
  state.shader.enabled = false;
  state.color = {.targets = {{{&from}, {&to}}}, .resolve = true};
  const std::vector<Position> pixel = {{0, 0, 0, 1}, {1, 1, 0, 1}};
  run(Topology::diagonals, pixel);
  CHECK(words[2] == 0x20ff);
  state.color.targets[1].surface = &nowhere;
  CHECK_THROWS_WITH(run(Topology::diagonals, pixel), test::contains("not mapped"));
}

}  // namespace
}  // namespace scoria::sim
