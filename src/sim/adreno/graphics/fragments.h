// The fragment stage: what a wave of quads starts with, and what it leaves in its registers.
#pragma once

#include "sim/adreno/graphics/unit.h"
#include "sim/adreno/packets.h"
#include "sim/adreno/shader/runner.h"
#include "sim/core/raster/draw.h"

namespace scoria::sim::adreno {

class FragmentStage {
 public:
  // Fills in what `draw` says of the shader and its waves.
  FragmentStage(const RingState& state, GraphicsUnit& unit, Topology topology, DrawState& draw);

  // At most one wave.
  void shade(std::span<Quad> quads, uint32_t view);

 private:
  enum class Spot : uint8_t { center, centroid, sample };

  // Two registers for I and J.
  struct BarycentricInput {
    unsigned first_register;
    Spot spot;
    bool perspective;
  };

  struct ColorOutput {
    uint32_t target;
    Register first;
    uint32_t components;
    uint32_t aliased;  // Those of them that alias.rt gives.
    Numeric numeric;
  };

  void decode_varyings();
  void decode_system_values();
  void decode_prefetches();
  void decode_outputs(FragmentShaderState& shader);

  Varying varying_of(const Primitive& primitive, uint32_t location, uint32_t view) const;
  Point point_of(const Quad& quad, unsigned pixel, Spot spot) const;
  void start_wave(std::span<const Quad> quads);
  void set_up_varyings(std::span<const Quad> quads, uint32_t view);
  void load_barycentrics(std::span<const Quad> quads, const BarycentricInput& input);
  void load_system_values(std::span<const Quad> quads);
  void prefetch(std::span<const Quad> quads);
  void collect_aliases(const ColorOutput& color, std::span<Quad> quads) const;
  void collect(std::span<Quad> quads);

  const RingState& state_;
  const RasterState& raster_;
  Stage stage_;
  Runner runner_;
  Wave& wave_;
  bool rectangles_;

  pm4::VpcCntl0 varying_control_;
  std::array<pm4::Interpolation, kMaxVaryings> interpolations_ = {};
  std::array<pm4::Replacement, kMaxVaryings> replacements_ = {};
  std::vector<Varying> varyings_;  // For each primitive of the wave.

  Fibers launched_helpers_ = 0;
  std::vector<BarycentricInput> barycentrics_;
  pm4::HlsqControl2Reg values_;
  pm4::HlsqControl4Reg coordinates_;
  uint32_t coordinate_mask_ = 0;
  Spot coordinate_spot_ = Spot::center;
  bool per_sample_ = false;
  std::vector<Prefetch> prefetches_;
  bool helpers_end_at_once_ = false;

  std::vector<ColorOutput> colors_;
  pm4::SpFsOutputCntl0 outputs_;
};

}  // namespace scoria::sim::adreno
