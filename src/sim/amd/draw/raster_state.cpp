// The registers of clipping, setup and scan conversion.
#include "sim/amd/draw/draw.h"
#include "sim/amd/stage.h"

namespace scoria::sim::amd {
namespace {

constexpr float kSizeUnit = 1.0F / 8;  // Registers hold half of a size, in sixteenths.
constexpr uint32_t kQuantizeTo256ths = 5;
constexpr uint32_t kAllTransforms = 0x3f;

template <typename TopLeft, typename BottomRight>
Rectangle read_scissor(const Registers& registers, uint32_t index = 0) {
  const auto first = registers.get<TopLeft>(index);
  const auto end = registers.get<BottomRight>(index);
  return {static_cast<int32_t>(first.x), static_cast<int32_t>(first.y), static_cast<int32_t>(end.x),
          static_cast<int32_t>(end.y)};
}

void read_viewports(const Registers& registers, RasterState& raster) {
  using namespace pm4;
  const Rectangle window =
      intersect(read_scissor<PaScScreenScissorTl, PaScScreenScissorBr>(registers),
                intersect(read_scissor<PaScWindowScissorTl, PaScWindowScissorBr>(registers),
                          read_scissor<PaScGenericScissorTl, PaScGenericScissorBr>(registers)));
  const bool has_scissors = registers.get<PaScModeCntl0>().vport_scissor_enable;
  const unsigned count = registers.get<PaClVsOutCntl>().use_vtx_viewport_indx ? kMaxViewports : 1;
  for (unsigned i = 0; i < count; ++i) {
    raster.viewports[i] = {
        .scale = {read_float<PaClVportXscale>(registers, i),
                  read_float<PaClVportYscale>(registers, i),
                  read_float<PaClVportZscale>(registers, i)},
        .offset = {read_float<PaClVportXoffset>(registers, i),
                   read_float<PaClVportYoffset>(registers, i),
                   read_float<PaClVportZoffset>(registers, i)},
        .scissor = has_scissors
                       ? intersect(window, read_scissor<PaScVportScissorTl, PaScVportScissorBr>(
                                               registers, i))
                       : window,
        .min_depth = read_float<PaScVportZmin>(registers, i),
        .max_depth = read_float<PaScVportZmax>(registers, i)};
  }
}

template <typename Offset, typename Scale>
DepthBias read_bias(const Registers& registers) {
  return {read_float<Offset>(registers), read_float<Scale>(registers) / 16,
          read_float<pm4::PaSuPolyOffsetClamp>(registers)};
}

void read_setup(const RingState& state, RasterState& raster) {
  const Registers& registers = state.registers;
  const auto mode = registers.get<pm4::PaSuScModeCntl>();
  raster.front_clockwise = mode.face;
  raster.cull_front = mode.cull_front;
  raster.cull_back = mode.cull_back;
  if (mode.poly_mode) {
    reject_mode(state, mode.polymode_front_ptype != mode.polymode_back_ptype,
                "a polygon mode for each face");
    raster.polygon_mode = mode.polymode_front_ptype == pm4::PolygonMode::points ? PolygonMode::point
                          : mode.polymode_front_ptype == pm4::PolygonMode::lines
                              ? PolygonMode::line
                              : PolygonMode::fill;
  }
  if (mode.poly_offset_front_enable) {
    raster.front_bias =
        read_bias<pm4::PaSuPolyOffsetFrontOffset, pm4::PaSuPolyOffsetFrontScale>(registers);
  }
  if (mode.poly_offset_back_enable) {
    raster.back_bias =
        read_bias<pm4::PaSuPolyOffsetBackOffset, pm4::PaSuPolyOffsetBackScale>(registers);
  }
  raster.line_width = static_cast<float>(registers.get<pm4::PaSuLineCntl>().width) * kSizeUnit;
  if (!registers.get<pm4::PaScLineCntl>().perpendicular_endcap_ena)
    raster.line_shape = LineShape::parallelogram;
  const auto sizes = registers.get<pm4::PaSuPointMinmax>();
  raster.min_point_size = static_cast<float>(sizes.min_size) * kSizeUnit;
  raster.max_point_size = static_cast<float>(sizes.max_size) * kSizeUnit;
}

// All pixels of a quad take the positions and the mask of its first.
void read_samples(const RingState& state, RasterState& raster) {
  const Registers& registers = state.registers;
  raster.sample_mask = registers.get<pm4::PaScAaMask>().left;
  if (!registers.get<pm4::PaScModeCntl0>().msaa_enable) return;
  raster.samples =
      at_most(state, 1U << registers.get<pm4::PaScAaConfig>().msaa_num_samples, 8, "samples");
  for (unsigned sample = 0; sample < raster.samples && raster.samples > 1; ++sample) {
    const uint32_t bits = registers.get<pm4::PaScAaSampleLocs>(sample / 4).value >> sample % 4 * 8;
    raster.sample_positions[sample] = {static_cast<uint8_t>(sign_extend(bits, 4) + 8),
                                       static_cast<uint8_t>(sign_extend(bits >> 4, 4) + 8)};
  }
}

void reject_unsimulated(const RingState& state) {
  const Registers& registers = state.registers;
  const auto transform = registers.get<pm4::PaClVteCntl>();
  const auto vertices = registers.get<pm4::PaSuVtxCntl>();
  reject_mode(
      state,
      transform.word() != pm4::PaClVteCntl{.transforms = kAllTransforms, .vtx_w0_fmt = true}.word(),
      "a partial viewport transform in PA_CL_VTE_CNTL");
  reject_mode(state, !vertices.pix_center || vertices.quant_mode != kQuantizeTo256ths,
              "a grid other than 256ths around pixel centres in PA_SU_VTX_CNTL");
  reject_mode(state, registers.get<pm4::PaScModeCntl0>().line_stipple_enable,
              "line_stipple_enable");
  reject_mode(state, registers.get<pm4::PaScCliprectRule>().rule != UINT16_MAX,
              "a rule in PA_SC_CLIPRECT_RULE");
}

}  // namespace

RasterState read_raster_state(const RingState& state) {
  const Registers& registers = state.registers;
  const auto clipping = registers.get<pm4::PaClClipCntl>();
  const auto outputs = registers.get<pm4::PaClVsOutCntl>();
  RasterState raster = {.discard = clipping.dx_rasterization_kill,
                        .provoking_last = registers.get<pm4::PaSuScModeCntl>().provoking_vtx_last,
                        .clip_near = !clipping.clip_disable && !clipping.zclip_near_disable,
                        .clip_far = !clipping.clip_disable && !clipping.zclip_far_disable,
                        .negative_near = !clipping.dx_clip_space_def,
                        .clip_distances = static_cast<uint8_t>(outputs.clip_dist_ena),
                        .cull_distances = static_cast<uint8_t>(outputs.cull_dist_ena)};
  if (raster.discard) return raster;
  reject_unsimulated(state);
  read_viewports(registers, raster);
  read_setup(state, raster);
  read_samples(state, raster);
  return raster;
}

}  // namespace scoria::sim::amd
