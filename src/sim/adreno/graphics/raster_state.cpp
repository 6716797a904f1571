#include "sim/adreno/graphics/fixed_function.h"

namespace scoria::sim::adreno {
namespace {

constexpr float kLineWidthSteps = 2;  // Of the half width, in a pixel of the whole.
constexpr float kPointSizeSteps = 16;

template <typename Corners>
Rectangle scissor(const RegisterFile& registers, uint32_t index) {
  const auto first = registers.get<Corners>(2 * index);
  const auto last = registers.get<Corners>(2 * index + 1);
  return {static_cast<int32_t>(first.x), static_cast<int32_t>(first.y),
          static_cast<int32_t>(last.x + 1), static_cast<int32_t>(last.y + 1)};
}

Viewport decode_viewport(const RingState& state, const pm4::GrasClCntl& control, uint32_t index) {
  const RegisterFile& registers = state.registers;
  Viewport viewport;
  viewport.scissor = intersect(intersect(scissor<pm4::GrasScScreenScissor>(registers, index),
                                         scissor<pm4::GrasScViewportScissor>(registers, index)),
                               scissor<pm4::GrasScWindowScissor>(registers, 0));
  if (control.no_viewport) return viewport;
  for (uint32_t axis = 0; axis < 3; ++axis) {
    viewport.offset[axis] = state.real<pm4::GrasClVport>(6 * index + 2 * axis);
    viewport.scale[axis] = state.real<pm4::GrasClVport>(6 * index + 2 * axis + 1);
  }
  if (control.clamp_depth) {
    viewport.min_depth = state.real<pm4::GrasClZClamp>(2 * index);
    viewport.max_depth = state.real<pm4::GrasClZClamp>(2 * index + 1);
  }
  return viewport;
}

void decode_clipping(const RingState& state, RasterState& raster) {
  const RegisterFile& registers = state.registers;
  const auto control = registers.get<pm4::GrasClCntl>();
  raster.divide = !control.no_division;
  raster.clip_near = !control.no_clip && !control.no_near_clip;
  raster.clip_far = !control.no_clip && !control.no_far_clip;
  raster.negative_near = !control.depth_from_zero;
  const auto distances = registers.get<pm4::GrasVsClCntl>();
  raster.clip_distances = distances.clip;
  raster.cull_distances = distances.cull;
  raster.viewports[0] = decode_viewport(state, control, 0);
  if (!registers.get<pm4::GrasVsLayerCntl>().writes_viewport &&
      !registers.get<pm4::GrasSuCntl>().viewport_by_view) {
    return;
  }
  // One that has not been set shows nothing.
  for (uint32_t index = 1; index < kMaxViewports; ++index) {
    if (state.is_set<pm4::GrasScScreenScissor>(2 * index) &&
        state.is_set<pm4::GrasScViewportScissor>(2 * index)) {
      raster.viewports[index] = decode_viewport(state, control, index);
    }
  }
}

void decode_setup(const RingState& state, RasterState& raster) {
  const RegisterFile& registers = state.registers;
  const auto control = registers.get<pm4::GrasSuCntl>();
  raster.cull_front = control.cull_front;
  raster.cull_back = control.cull_back;
  raster.front_clockwise = control.front_clockwise;
  raster.line_width = static_cast<float>(control.line_half_width) / kLineWidthSteps;
  if (control.line_mode == pm4::LineMode::bresenham) raster.line_shape = LineShape::parallelogram;
  if (control.depth_bias) {
    raster.front_bias = raster.back_bias = {state.real<pm4::GrasSuPolyOffsetOffset>(),
                                            state.real<pm4::GrasSuPolyOffsetScale>(),
                                            state.real<pm4::GrasSuPolyOffsetOffsetClamp>()};
  }
}

// What only some kinds of primitive need.
void decode_shapes(const RingState& state, Topology topology, RasterState& raster) {
  if (topology >= Topology::triangles && topology <= Topology::triangle_fan) {
    const pm4::PolygonMode mode = state.mirrored<pm4::PcPolygonMode, pm4::VpcPolygonMode>().mode;
    if (mode == pm4::PolygonMode::lines) raster.polygon_mode = PolygonMode::line;
    if (mode == pm4::PolygonMode::points) raster.polygon_mode = PolygonMode::point;
  }
  if (topology != Topology::points && raster.polygon_mode != PolygonMode::point) return;
  const auto limits = state.registers.get<pm4::GrasSuPointMinmax>();
  raster.min_point_size = static_cast<float>(limits.min) / kPointSizeSteps;
  raster.max_point_size = static_cast<float>(limits.max) / kPointSizeSteps;
  if (!state.registers.get<pm4::PcVsOutCntl>().point_size) {
    raster.min_point_size = raster.max_point_size =
        static_cast<float>(state.registers.get<pm4::GrasSuPointSize>().size) / kPointSizeSteps;
  }
}

void decode_samples(const RingState& state, RasterState& raster) {
  const auto samples = state.mirrored<pm4::GrasRasMsaaCntl, pm4::RbRasMsaaCntl>().samples;
  const auto target = state.mirrored<pm4::GrasDestMsaaCntl, pm4::RbDestMsaaCntl>();
  state.mirrored<pm4::GrasRasMsaaCntl, pm4::SpTpRasMsaaCntl>();
  state.mirrored<pm4::GrasDestMsaaCntl, pm4::SpTpDestMsaaCntl>();
  if (target.samples != samples)
    state.job.report(Check::reg, "the rasteriser and the targets differ in their samples");
  raster.samples = 1U << static_cast<unsigned>(samples);
  raster.sample_mask = state.registers.get<pm4::RbBlendCntl>().sample_mask;
  // Turnip sets this for a single sample too, and still moves that one.
  if (target.disable && raster.samples > 1) return;
  raster.sample_positions = standard_sample_positions(raster.samples);
  if (!state.if_set<pm4::GrasSampleConfig>().custom_locations) return;
  if (!state.hardware.gpu.can.has_sample_locations)
    state.job.report(Check::reg, "this GPU cannot move its samples");
  for (uint32_t sample = 0; sample < raster.samples; ++sample) {
    const uint32_t locations =
        state.mirrored<pm4::GrasSampleLocation, pm4::RbSampleLocation>(sample / 4).value;
    const auto both = static_cast<uint8_t>(locations >> sample % 4 * 8);
    raster.sample_positions[sample] = {static_cast<uint8_t>(both % 16),
                                       static_cast<uint8_t>(both / 16)};
  }
}

}  // namespace

RasterState decode_raster_state(const RingState& state, Topology topology) {
  RasterState raster;
  raster.provoking_last = state.registers.get<pm4::PcPrimitiveCntl0>().provoking_vertex_last;
  raster.discard = state.registers.get<pm4::PcRasterCntl>().discard;
  if (raster.discard) return raster;
  decode_clipping(state, raster);
  decode_setup(state, raster);
  decode_shapes(state, topology, raster);
  decode_samples(state, raster);
  return raster;
}

}  // namespace scoria::sim::adreno
