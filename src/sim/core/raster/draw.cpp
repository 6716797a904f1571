#include "sim/core/raster/draw.h"

#include <algorithm>
#include <cmath>

#include "sim/core/coherence.h"
#include "sim/core/job.h"
#include "sim/core/raster/setup.h"
#include "util/bits.h"

namespace scoria::sim {
namespace {

// Cuts shapes into quads, gathers those into waves, and takes what the shader gave to the surfaces.
class FragmentStage {
 public:
  FragmentStage(Job& job, const DrawState& state, Shaders& shaders)
      : job_(job), state_(state), shaders_(shaders), targets_(written_targets(state.color)) {}

  // The shape must live until the next flush.
  void rasterize(const Shape& shape) {
    constexpr int32_t kPixelsInAStep = 16;  // Of the watchdog, along a row.
    const Coverage coverage(state_.raster, shape);
    const Rectangle& bounds = coverage.bounds();
    for (int32_t y = bounds.top & ~1; y < bounds.bottom; y += 2) {
      job_.spend(1 + std::max(bounds.right - bounds.left, 0) / kPixelsInAStep);
      for (int32_t x = bounds.left & ~1; x < bounds.right; x += 2) {
        const Masks masks = coverage.quad(x, y);
        if (masks != Masks{}) add_pixels(shape.primitive, x, y, masks);
      }
    }
  }

  void flush() {
    if (count_ == 0) return;
    const std::span<Quad> quads = std::span(quads_).first(count_);
    if (state_.shader.enabled) shaders_.shade_fragments(quads);
    for (const Quad& quad : quads) {
      for (unsigned pixel = 0; pixel < 4; ++pixel) {
        if (quad.coverage[pixel] != 0) finish(quad, pixel);
      }
    }
    count_ = 0;
    primitives_ = 0;
  }

  uint64_t samples_passed() const { return samples_passed_; }

 private:
  using Masks = std::array<uint32_t, 4>;

  void add_pixels(const Primitive& primitive, uint32_t x, uint32_t y, const Masks& masks) {
    for (uint32_t sample = 0; sample < invocations_; ++sample) {
      Quad& quad = open_quad(primitive);
      quad.x = x;
      quad.y = y;
      quad.sample = sample;
      uint32_t covered = 0;
      for (unsigned pixel = 0; pixel < 4; ++pixel) {
        const uint32_t mask = masks[pixel] & every_nth_ << sample;
        quad.coverage[pixel] = state_.shader.early_tests ? test(quad, pixel, mask, nullptr) : mask;
        covered |= quad.coverage[pixel];
        quad.fragments[pixel].sample_mask = ~0U;
      }
      if (covered != 0) add_quad();
    }
  }

  // Quads are large, so they are filled in where they stay.
  Quad& open_quad(const Primitive& primitive) {
    if (starts_primitive(primitive) && primitives_ == state_.wave_primitives) flush();
    if (count_ == quads_.size()) quads_.emplace_back();
    quads_[count_].primitive = &primitive;
    return quads_[count_];
  }

  bool starts_primitive(const Primitive& primitive) const {
    return count_ == 0 || quads_[count_ - 1].primitive != &primitive;
  }

  void add_quad() {
    primitives_ += starts_primitive(*quads_[count_].primitive);
    if (++count_ == state_.wave_quads) flush();
  }

  static SamplePlace place_of(const Quad& quad, unsigned pixel, unsigned sample = 0) {
    return {quad.x + pixel % 2, quad.y + pixel / 2, quad.primitive->layer, sample};
  }

  // The samples of `mask` that pass. Before the shader there is no fragment.
  uint32_t test(const Quad& quad, unsigned pixel, uint32_t mask, const Fragment* fragment) {
    const DepthStencilState& tests = state_.depth_stencil;
    if (tests.depth_test || tests.stencil_test || tests.bounds_test) {
      const Primitive& primitive = *quad.primitive;
      const Viewport& viewport = state_.raster.viewports[primitive.viewport];
      StencilFace face = primitive.front ? tests.front : tests.back;
      if (fragment && state_.shader.writes_stencil) face.reference = fragment->stencil;
      for_each_bit(mask, [&](unsigned sample) {
        float depth = fragment && state_.shader.writes_depth
                          ? fragment->depth
                          : primitive.depth(quad.at(pixel, state_.raster.sample_positions[sample]));
        if (tests.depth_clamp)
          depth = std::min(viewport.max_depth, std::max(viewport.min_depth, depth));
        if (!test_depth_stencil(job_, tests, face, place_of(quad, pixel, sample), depth))
          mask &= ~(1U << sample);
      });
    }
    samples_passed_ += mask <= 1 ? mask : std::popcount(mask);
    return mask;
  }

  void finish(const Quad& quad, unsigned pixel) {
    const bool shaded = state_.shader.enabled;
    const Fragment& fragment = quad.fragments[pixel];
    uint32_t mask = quad.coverage[pixel] & fragment.sample_mask;
    if (shaded && state_.color.alpha_to_coverage)
      mask &= coverage_of_alpha(fragment.colors[0][3], state_.raster.samples);
    if (!state_.shader.early_tests) mask = test(quad, pixel, mask, shaded ? &fragment : nullptr);
    if (mask != 0 && (shaded || state_.color.resolve))
      write_colors(job_, state_.color, targets_, place_of(quad, pixel), mask, fragment);
  }

  Job& job_;
  const DrawState& state_;
  Shaders& shaders_;
  uint32_t targets_;
  uint32_t invocations_ = std::clamp(state_.shader.shaded_samples, 1U, state_.raster.samples);
  // Each takes the samples whose number leaves its own as the remainder.
  uint32_t every_nth_ = low_word(low_mask(kMaxSamples) / low_mask(invocations_));
  std::vector<Quad> quads_;
  uint32_t count_ = 0;       // Of the quads that wait for their wave.
  uint32_t primitives_ = 0;  // Among the quads.
  uint64_t samples_passed_ = 0;
};

// Turns a stream of indices into primitives, in the order that keeps their winding and puts the
// provoking vertex first or last.
class Assembler {
 public:
  using Indices = std::array<uint32_t, 3>;

  Assembler(Topology topology, bool provoking_last)
      : topology_(topology), provoking_last_(provoking_last) {}

  void restart() { count_ = 0; }

  std::optional<Indices> add(uint32_t index) {
    if (count_++ == 0) first_ = index;
    last_ = {last_[1], last_[2], index};
    const auto [a, b, c] = last_;
    const unsigned needed = vertices_per_primitive(topology_);
    const bool connected = topology_ == Topology::line_strip ||
                           topology_ == Topology::triangle_strip ||
                           topology_ == Topology::triangle_fan;
    if (connected ? count_ < needed : count_ % needed != 0) return std::nullopt;

    if (needed == 1) return Indices{c, c, c};
    if (needed == 2) return Indices{b, c, b};
    if (topology_ == Topology::triangle_fan)
      return provoking_last_ ? Indices{first_, b, c} : Indices{b, c, first_};
    if (connected && count_ % 2 == 0) return provoking_last_ ? Indices{b, a, c} : Indices{a, c, b};
    return last_;
  }

 private:
  Topology topology_;
  bool provoking_last_;
  uint64_t count_ = 0;
  uint32_t first_ = 0;
  Indices last_ = {};
};

class Draw {
 public:
  Draw(Job& job, const DrawState& state, const DrawCall& call, Shaders& shaders)
      : job_(job), state_(state), call_(call), shaders_(shaders), fragments_(job, state, shaders) {}

  void run_instance(uint32_t instance) {
    batch_.instance = instance;
    Assembler assembler(call_.topology, state_.raster.provoking_last);
    uint32_t id = 0;
    for (uint32_t position = 0; position < call_.count; ++position) {
      job_.spend(1);
      const uint32_t index = read_index(position);
      if (is_restart(index)) {
        assembler.restart();
      } else if (const std::optional<Assembler::Indices> indices = assembler.add(index)) {
        add_primitive(*indices, id++);
      }
    }
    flush();
  }

  uint64_t samples_passed() const { return fragments_.samples_passed(); }

 private:
  uint32_t read_index(uint32_t position) {
    if (call_.index_bytes == 0) return position;
    uint32_t index = 0;
    if (position < call_.index_limit) {
      job_.read(Cache::l2, call_.index_address + uint64_t{position} * call_.index_bytes, &index,
                call_.index_bytes);
    }
    return index;
  }

  bool is_restart(uint32_t index) const {
    return call_.index_bytes != 0 && call_.restart &&
           index == (*call_.restart & low_mask(8 * call_.index_bytes));
  }

  // Within a batch, a vertex is shaded once.
  void add_primitive(const Assembler::Indices& indices, uint32_t id) {
    std::vector<uint32_t>& known = batch_.indices;
    if (known.size() + vertices_per_primitive(call_.topology) > state_.batch_vertices ||
        batch_.primitives.size() == state_.batch_primitives)
      flush();
    VertexBatch::Corners corners{.id = id};
    for (unsigned i = 0; i < 3; ++i) {
      corners.vertices[i] = std::find(known.begin(), known.end(), indices[i]) - known.begin();
      if (corners.vertices[i] == known.size()) known.push_back(indices[i]);
    }
    batch_.primitives.push_back(corners);
  }

  void flush() {
    if (batch_.primitives.empty()) return;
    batch_.vertices.assign(batch_.indices.size(), {});
    move_to(Unit::vertex);
    shaders_.shade_vertices(batch_);
    move_to(Unit::pixel);
    if (!state_.raster.discard) {
      shapes_.clear();
      for (const VertexBatch::Corners& corners : batch_.primitives) set_up_primitive(corners);
      for (const Shape& shape : shapes_) fragments_.rasterize(shape);
      fragments_.flush();
    }
    batch_.indices.clear();
    batch_.primitives.clear();
  }

  void move_to(Unit unit) {
    if (job_.coherence) job_.coherence->move_to(unit);
  }

  void set_up_primitive(const VertexBatch::Corners& corners) {
    const unsigned count = vertices_per_primitive(call_.topology);
    const unsigned repeated = call_.topology == Topology::diagonals ? 1 : 0;
    Primitive primitive{.provoking = state_.raster.provoking_last ? count - 1 : 0,
                        .id = corners.id};
    for (unsigned i = 0; i < 3; ++i) {
      const uint32_t vertex = corners.vertices[i < count ? i : repeated];
      if (vertex >= batch_.vertices.size())
        job_.stop("a primitive names vertex {} of {}", vertex, batch_.vertices.size());
      primitive.vertices[i] = &batch_.vertices[vertex];
    }
    const Surface* depth = state_.depth_stencil.depth;
    set_up(state_.raster, call_.topology, depth ? depth->format.channels[0] : Channel{}, primitive,
           shapes_);
  }

  Job& job_;
  const DrawState& state_;
  const DrawCall& call_;
  Shaders& shaders_;
  FragmentStage fragments_;
  VertexBatch batch_;
  std::vector<Shape> shapes_;
};

}  // namespace

uint32_t coverage_of_alpha(uint32_t alpha, uint32_t samples) {
  const float clamped = std::min(1.0F, std::max(0.0F, std::bit_cast<float>(alpha)));
  return low_mask(std::lround(clamped * static_cast<float>(samples)));
}

uint64_t draw(Job& job, const DrawState& state, const DrawCall& call, Shaders& shaders) {
  Draw running(job, state, call, shaders);
  for (uint32_t instance = 0; call.count != 0 && instance < call.instances; ++instance)
    running.run_instance(instance);
  return running.samples_passed();
}

}  // namespace scoria::sim
