// The units behind the fragment shader: the depth and stencil tests, and the blender. Enumerations
// are numbered as in Vulkan.
#pragma once

#include <array>
#include <cstdint>

#include "sim/core/compare.h"
#include "sim/core/format.h"

namespace scoria::sim {

constexpr unsigned kMaxColorTargets = 8;

struct SamplePlace {
  uint32_t x = 0;
  uint32_t y = 0;
  uint32_t layer = 0;
  uint32_t sample = 0;
};

// An attachment. Depth or stencil is the first component of its format; where they share a texel,
// each has a Surface whose format leaves the other's bits out.
class Surface {
 public:
  virtual ~Surface() = default;

  virtual uint64_t address(const SamplePlace& place) const = 0;

  Format format;
};

enum class StencilOp : uint8_t {
  keep,
  zero,
  replace,
  increment_clamp,
  decrement_clamp,
  invert,
  increment_wrap,
  decrement_wrap,
};

struct StencilFace {
  Compare compare = Compare::always;
  StencilOp fail = StencilOp::keep;
  StencilOp depth_fail = StencilOp::keep;
  StencilOp pass = StencilOp::keep;
  uint8_t reference = 0;
  uint8_t compare_mask = 0xff;
  uint8_t write_mask = 0xff;
};

// A test without its surface passes.
struct DepthStencilState {
  const Surface* depth = nullptr;
  bool depth_test = false;
  bool depth_write = false;  // It needs the test.
  Compare depth_compare = Compare::always;
  bool depth_clamp = false;  // To the range of the primitive's viewport.
  bool bounds_test = false;
  float min_bound = 0;
  float max_bound = 1;

  const Surface* stencil = nullptr;
  bool stencil_test = false;
  StencilFace front = {};
  StencilFace back = {};
};

enum class BlendFactor : uint8_t {
  zero,
  one,
  source_color,
  inverse_source_color,
  target_color,
  inverse_target_color,
  source_alpha,
  inverse_source_alpha,
  target_alpha,
  inverse_target_alpha,
  constant_color,
  inverse_constant_color,
  constant_alpha,
  inverse_constant_alpha,
  source_alpha_saturate,
  second_color,
  inverse_second_color,
  second_alpha,
  inverse_second_alpha,
};

enum class BlendOp : uint8_t { add, subtract, reverse_subtract, min, max };

struct BlendEquation {
  BlendFactor source = BlendFactor::one;
  BlendFactor target = BlendFactor::zero;
  BlendOp op = BlendOp::add;
};

// A logic op is its truth table, as on both vendors' GPUs: bit 2 * source + target is the result.
constexpr uint8_t kLogicCopy = 0xc;

struct ColorTarget {
  const Surface* surface = nullptr;
  uint8_t write_mask = kAllComponents;
  bool blend = false;  // Integer formats ignore it.
  BlendEquation color = {};
  BlendEquation alpha = {};
  uint8_t logic_op = kLogicCopy;  // Float and sRGB formats ignore it.
};

struct ColorState {
  std::array<ColorTarget, kMaxColorTargets> targets = {};
  std::array<float, 4> constant = {};
  bool alpha_to_coverage = false;
  bool alpha_to_one = false;
  // In place of all the above, the average of the first target's samples goes to the second.
  bool resolve = false;
};

// What one invocation of a fragment shader gave.
struct Fragment {
  std::array<Texel, kMaxColorTargets> colors =
      {};  // The second is also the blender's second source.
  float depth = 0;
  uint32_t stencil = 0;
  uint32_t sample_mask = ~0U;  // Zero if it was killed or demoted.
};

class Job;

// Tests one sample and updates the surfaces. `face` holds the reference.
bool test_depth_stencil(Job& job, const DepthStencilState& state, const StencilFace& face,
                        const SamplePlace& place, float depth);

// The result of the blend equations, before it is encoded.
Texel blend(const ColorTarget& target, const std::array<float, 4>& constant, const Texel& source,
            const Texel& second_source, const Texel& stored);

// Tells the stale check which format the colour cache's next accesses have.
void announce_format(Job& job, const Format& format);

// A bit for each target that a fragment changes.
uint32_t written_targets(const ColorState& state);

// Writes a fragment to the samples of `coverage` in each of those targets.
void write_colors(Job& job, const ColorState& state, uint32_t targets, SamplePlace place,
                  uint32_t coverage, const Fragment& fragment);

}  // namespace scoria::sim
