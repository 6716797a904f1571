// A draw on its way from the registers to sim/core's rasteriser, and its waves.
#pragma once

#include "sim/amd/rules.h"
#include "sim/amd/shader/graphics.h"
#include "sim/amd/shader/runner.h"
#include "sim/core/raster/draw.h"

namespace scoria::sim::amd {

// What the graphics ring keeps between draws. One wave runs at a time.
struct GraphicsUnit {
  CodeCaches code;
  Workgroup workgroup;
  Wave wave;
  GraphicsPort port;
};

template <typename Register>
float read_float(const Registers& registers, uint32_t index = 0) {
  return std::bit_cast<float>(registers.get<Register>(index).value);
}

// raster_state.cpp
RasterState read_raster_state(const RingState& state);

// targets.cpp
class Target final : public sim::Surface {
 public:
  uint64_t address(const SamplePlace& place) const override {
    return surface.address_of(level, place.x, place.y,
                              std::min(first_layer + place.layer, last_layer),
                              std::min(place.sample, samples - 1));
  }

  amd::Surface surface;
  uint32_t level = 0;
  uint32_t first_layer = 0;
  uint32_t last_layer = 0;
  uint32_t samples = 1;
};

struct Targets {
  std::array<Target, kMaxColorTargets> colors;
  Target depth;
  Target stencil;
};

// The results point into `targets`.
DepthStencilState read_depth_block(const RingState& state, Targets& targets);
ColorState read_color_block(const RingState& state, Targets& targets);

// vertex_stage.cpp
class VertexStage {
 public:
  VertexStage(const RingState& state, GraphicsUnit& unit, Topology topology);

  void configure(DrawState& draw) const;
  void shade(VertexBatch& batch);

 private:
  void read_legacy_program(const RingState& state, bool wave32);
  void read_ngg_program(const RingState& state, bool wave32);
  void read_indexing(const RingState& state);
  void read_outputs(const RingState& state);
  void load_vertex_ids(const VertexBatch& batch, isa::Code first);
  void load_ngg_inputs(const VertexBatch& batch);
  void give_ring_space();
  void take_primitives(VertexBatch& batch) const;
  void take_vertices(VertexBatch& batch) const;
  void take_exported_parameters(VertexBatch& batch) const;
  void take_stored_parameters(VertexBatch& batch) const;
  const GraphicsPort::Export& position(unsigned index, LaneMask lanes) const;

  Job& job_;
  GraphicsUnit& unit_;
  const Rules& rules_;
  Program program_;
  pm4::VgtShaderStagesEn stages_;
  pm4::PaClVsOutCntl outputs_;
  std::array<std::optional<uint32_t>, 2> ngg_address_;
  uint32_t vertex_inputs_ = 0;  // VGPRs, less one.
  uint32_t primitive_inputs_ = 0;
  uint32_t index_offset_ = 0;
  uint32_t min_index_ = 0;
  uint32_t max_index_ = 0;
  uint32_t instance_step_ = 0;  // If the second VGPR counts in such steps.
  uint32_t parameters_ = 0;
  uint32_t vertex_parameters_ = 0;  // The rest are the primitive's.
  float point_size_;
  bool needs_primitive_id_ = false;
  bool is_allocated_ = false;  // Without a message.
  // The part of the attribute ring that each wave gets.
  uint64_t ring_address_ = 0;
  uint32_t ring_offset_ = 0;
  uint32_t ring_bytes_ = 0;
};

// pixel_exports.cpp
class PixelExports {
 public:
  // Turns alpha to coverage off in `draw` if the alpha is not the first colour's, and does it
  // itself.
  PixelExports(const RingState& state, DrawState& draw);

  // For a wave that has ended.
  void take(const GraphicsPort& port, LaneMask covered, std::span<Quad> quads) const;

 private:
  struct ColorExport {
    uint8_t target;
    pm4::ExportFormat format;
  };

  void check(const GraphicsPort& port, LaneMask covered) const;
  Texel color_of(const GraphicsPort::Export& exported, pm4::ExportFormat format,
                 unsigned lane) const;
  void take_colors(const GraphicsPort& port, unsigned lane, Fragment& fragment) const;
  void take_depth(const GraphicsPort& port, unsigned lane, Fragment& fragment) const;

  Job& job_;
  const Rules& rules_;
  pm4::ExportFormat depth_format_;
  std::vector<ColorExport> colors_;  // By the number of the export.
  bool has_export_memory_;
  bool marks_packed_exports_;
  bool exports_mask_;
  bool interleaves_sources_ = false;
  uint32_t samples_for_depth_alpha_ = 0;  // If the depth export's alpha decides the coverage.
};

// pixel_stage.cpp
class PixelStage {
 public:
  // Needs the rest of `draw`, and fills in what concerns the shader.
  PixelStage(const RingState& state, GraphicsUnit& unit, DrawState& draw);

  void shade(std::span<Quad> quads);

 private:
  void read_program(const RingState& state);
  void read_inputs(const RingState& state);
  Attribute attribute_of(const Primitive& primitive, const pm4::SpiPsInputCntl& input) const;
  void load_attributes(std::span<const Quad> quads);
  std::array<uint32_t, 3> input_of(unsigned input, const Quad& quad, unsigned pixel) const;
  void load_vector_inputs(std::span<const Quad> quads);

  Job& job_;
  GraphicsUnit& unit_;
  const DrawState& draw_;
  Program program_;
  pm4::DbShaderControl control_;
  pm4::SpiBarycCntl barycentrics_;
  pm4::SpiInterpControl0 interpolation_;
  uint32_t placed_inputs_ = 0;  // As PixelInputs.
  uint32_t filled_inputs_ = 0;
  std::vector<pm4::SpiPsInputCntl> inputs_;
  std::vector<Attribute> attributes_;
  std::optional<PixelExports> exports_;
};

}  // namespace scoria::sim::amd
