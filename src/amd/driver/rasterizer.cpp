// From primitives to covered samples.
#include <algorithm>
#include <bit>
#include <cmath>

#include "amd/driver/fixed_function.h"

namespace scoria::amd {
namespace {

using namespace pm4;

// The index of SET_UCONFIG_REG_INDEX that has the command processor track VGT_PRIMITIVE_TYPE.
constexpr uint32_t kTopologyIndex = 1;
constexpr float kLastScissorEdge = 16384;
constexpr float kLargestCoordinate = 32767;  // In the rasteriser's fixed point.
constexpr float kLargestPointSize = 8191.875F;
constexpr float kHalfSizeUnits = 8;  // Of a point or a line, in a pixel of the whole size.
constexpr float kSlopeUnits = 16;

OutputPrimitive primitive_of(VkPrimitiveTopology topology) {
  if (topology == VK_PRIMITIVE_TOPOLOGY_POINT_LIST) return OutputPrimitive::points;
  return topology <= VK_PRIMITIVE_TOPOLOGY_LINE_STRIP ? OutputPrimitive::lines
                                                      : OutputPrimitive::triangles;
}

// The viewport and the scissor along x or y.
struct Axis {
  Axis(float origin, float extent, int32_t scissor_origin, uint32_t scissor_extent)
      : scale(extent / 2), center(origin + scale) {
    // Primitives are clipped only at the guard band, so the scissor must end with the viewport.
    const auto inside = [&](float edge) {
      const auto least = static_cast<float>(scissor_origin);
      const float within = std::clamp(edge, least, least + static_cast<float>(scissor_extent));
      return static_cast<uint32_t>(std::clamp(within, 0.0F, kLastScissorEdge));
    };
    begin = inside(std::floor(center - std::abs(scale)));
    end = inside(std::ceil(center + std::abs(scale)));
  }

  // Both count in units of clip space, from its centre.
  float guard_band() const { return (kLargestCoordinate - std::abs(center)) / pixels_per_unit(); }
  float discard_band(float primitive_size) const {
    return std::min(1 + primitive_size / 2 / pixels_per_unit(), guard_band());
  }
  float pixels_per_unit() const { return std::max(std::abs(scale), 0.5F); }

  float scale;
  float center;
  uint32_t begin = 0;
  uint32_t end = 0;
};

std::array<Axis, 2> axes_of(const vk::Viewports& viewports) {
  const VkViewport& viewport = viewports.viewports[0];
  const VkRect2D& scissor = viewports.scissors[0];
  return {Axis(viewport.x, viewport.width, scissor.offset.x, scissor.extent.width),
          Axis(viewport.y, viewport.height, scissor.offset.y, scissor.extent.height)};
}

// How far a primitive whose vertices all lie outside the viewport may reach into it.
float primitive_size(const vk::GraphicsState& state) {
  const OutputPrimitive primitive = primitive_of(state.input_assembly.topology);
  const VkPolygonMode mode = state.rasterizer.polygon_mode;
  if (primitive == OutputPrimitive::points || mode == VK_POLYGON_MODE_POINT) {
    return kLargestPointSize;
  }
  const bool is_line = primitive == OutputPrimitive::lines || mode == VK_POLYGON_MODE_LINE;
  return is_line ? state.rasterizer.line_width : 0;
}

PaSuScModeCntl setup_mode(const RegisterTraits& traits, const vk::Rasterizer& rasterizer) {
  constexpr std::array kModes = {PolygonMode::triangles, PolygonMode::lines, PolygonMode::points};
  const bool is_filled = rasterizer.polygon_mode == VK_POLYGON_MODE_FILL;
  return {.cull_front = (rasterizer.cull_mode & VK_CULL_MODE_FRONT_BIT) != 0,
          .cull_back = (rasterizer.cull_mode & VK_CULL_MODE_BACK_BIT) != 0,
          .face = rasterizer.front_face == VK_FRONT_FACE_CLOCKWISE,
          .poly_mode = !is_filled,
          .polymode_front_ptype = kModes[rasterizer.polygon_mode],
          .polymode_back_ptype = kModes[rasterizer.polygon_mode],
          .poly_offset_front_enable = rasterizer.depth_bias,
          .poly_offset_back_enable = rasterizer.depth_bias,
          .poly_offset_para_enable = rasterizer.depth_bias,
          .provoking_vtx_last = rasterizer.last_vertex_provokes,
          .keep_together_enable = !is_filled && traits.can_keep_polygons_together};
}

// What the constant depth bias counts in.
PaSuPolyOffsetDbFmtCntl depth_bias_unit(const vk::TargetFormats& formats) {
  constexpr uint32_t kFloatFractionBits = 23;
  const vk::FormatInfo& format = vk::format_info(formats.depth_stencil);
  if (!format.has_depth()) return {};
  const bool is_float = format.numeric() == vk::Numeric::sfloat;
  const uint32_t bits = is_float ? kFloatFractionBits : format.component_list[0].bits;
  return {.neg_num_db_bits = -bits, .db_is_float_fmt = is_float};
}

// Vulkan's standard locations, in sixteenths of a pixel from its centre. The samples of each
// pattern are in the order of their distance from there.
struct SamplePattern {
  std::array<int8_t, 16> xy;
  uint32_t max_distance;
};

constexpr SamplePattern kSamplePatterns[] = {
    {{}, 0},
    {{4, 4, -4, -4}, 4},
    {{-2, -6, 6, -2, -6, 2, 2, 6}, 6},
    {{1, -3, -1, 3, 5, 1, -3, -5, -5, 5, -7, -1, 3, 7, 7, -7}, 7}};

void add_sample_pattern(uint32_t samples, Packets& packets) {
  constexpr unsigned kNibbles = 8;
  constexpr unsigned kWordsPerPixel = 4;
  const SamplePattern& pattern = kSamplePatterns[std::countr_zero(samples)];
  std::array<uint32_t, PaScAaSampleLocs::kCount> locations = {};
  for (unsigned pixel = 0; pixel < locations.size(); pixel += kWordsPerPixel) {
    for (unsigned i = 0; i < pattern.xy.size(); ++i) {
      locations[pixel + i / kNibbles] |= (pattern.xy[i] & 0xfU) << i % kNibbles * 4;
    }
  }
  packets.set(PaScAaSampleLocs::kAddress, locations);
  uint32_t priorities = 0;
  for (unsigned i = 0; i < kNibbles; ++i) priorities |= i % samples << i * 4;
  packets.set(PaScCentroidPriority::kAddress, std::array{priorities, priorities});
}

PaScModeCntl1 scan_mode(bool per_sample) {
  return {.walk_align8_prim_fits_st = true,
          .walk_fence_enable = true,
          .walk_fence_size = 3,
          .supertile_walk_order_enable = true,
          .tile_walk_order_enable = true,
          .ps_iter_sample = per_sample,
          .multi_shader_engine_prim_discard_enable = true,
          .force_eov_cntdwn_enable = true,
          .force_eov_rez_enable = true,
          .out_of_order_water_mark = 7};
}

}  // namespace

Packets topology_registers(const RegisterTraits& traits, const vk::InputAssembly& assembly) {
  constexpr std::array kTopologies = {Topology::point_list,     Topology::line_list,
                                      Topology::line_strip,     Topology::triangle_list,
                                      Topology::triangle_strip, Topology::triangle_fan};
  Packets packets;
  packets.set_tracked(VgtPrimitiveType{.topology = kTopologies.at(assembly.topology)},
                      kTopologyIndex);
  packets.set(traits.output_primitive_register,
              std::array{VgtGsOutPrimType{.type = primitive_of(assembly.topology)}.word()});
  return packets;
}

Packets render_area_registers(VkRect2D area) {
  const auto x = static_cast<uint32_t>(area.offset.x);
  const auto y = static_cast<uint32_t>(area.offset.y);
  Packets packets;
  packets.set_registers(
      PaScWindowScissorTl{.x = x, .y = y},
      PaScWindowScissorBr{.x = x + area.extent.width, .y = y + area.extent.height});
  return packets;
}

Packets viewport_registers(const vk::GraphicsState& state) {
  const VkViewport& viewport = state.viewports.viewports[0];
  const auto [x, y] = axes_of(state.viewports);
  const float depth_range = viewport.maxDepth - viewport.minDepth;
  const float depth_scale = state.rasterizer.depth_from_minus_one ? depth_range / 2 : depth_range;
  const float depth_offset = viewport.minDepth + (depth_range - depth_scale);
  const bool clamps = state.rasterizer.depth_clamp;
  const float size = primitive_size(state);

  Packets packets;
  packets.set_floats(PaClVportXscale::kAddress, x.scale, x.center, y.scale, y.center, depth_scale,
                     depth_offset);
  packets.set_floats(PaScVportZmin::kAddress,
                     clamps ? std::min(viewport.minDepth, viewport.maxDepth) : 0,
                     clamps ? std::max(viewport.minDepth, viewport.maxDepth) : 1);
  packets.set_floats(PaClGbVertClipAdj::kAddress, y.guard_band(), y.discard_band(size),
                     x.guard_band(), x.discard_band(size));
  return packets;
}

Packets scissor_registers(const vk::Viewports& viewports) {
  const auto [x, y] = axes_of(viewports);
  Packets packets;
  packets.set_registers(
      PaScVportScissorTl{.x = x.begin, .y = y.begin, .window_offset_disable = true},
      PaScVportScissorBr{.x = x.end, .y = y.end});
  return packets;
}

Packets rasterizer_registers(const RegisterTraits& traits, const vk::GraphicsState& state) {
  const vk::Rasterizer& rasterizer = state.rasterizer;
  const auto one_pixel = static_cast<uint32_t>(kHalfSizeUnits);
  const float slope = rasterizer.depth_bias_slope * kSlopeUnits;
  Packets packets;
  packets.set_registers(PaClClipCntl{.dx_clip_space_def = !rasterizer.depth_from_minus_one,
                                     .dx_rasterization_kill = rasterizer.discard,
                                     .dx_linear_attr_clip_ena = true,
                                     .zclip_near_disable = !rasterizer.depth_clip,
                                     .zclip_far_disable = !rasterizer.depth_clip},
                        setup_mode(traits, rasterizer));
  packets.set_registers(
      PaSuPointSize{.height = one_pixel, .width = one_pixel},
      PaSuPointMinmax{.max_size = static_cast<uint32_t>(kLargestPointSize * kHalfSizeUnits)},
      PaSuLineCntl{
          .width = static_cast<uint32_t>(
              std::clamp(rasterizer.line_width, 0.0F, kLargestPointSize) * kHalfSizeUnits)});
  packets.set_registers(depth_bias_unit(state.formats));
  packets.set_floats(PaSuPolyOffsetClamp::kAddress, rasterizer.depth_bias_clamp, slope,
                     rasterizer.depth_bias_constant, slope, rasterizer.depth_bias_constant);
  return packets;
}

Packets multisample_registers(const RegisterTraits& traits, const vk::GraphicsState& state,
                              const PixelConfig& pixel) {
  constexpr uint32_t kDitheredAlphaOffsets = 3 | 1 << 2 | 0 << 4 | 2 << 6;
  const uint32_t samples = std::countr_zero(state.formats.samples);
  const bool per_sample = pixel.per_sample && samples != 0;
  const uint32_t mask = state.multisample.sample_mask & UINT16_MAX;
  Packets packets;
  add_sample_pattern(state.formats.samples, packets);
  packets.set_registers(PaScAaConfig{
      .msaa_num_samples = samples,
      .max_sample_dist = kSamplePatterns[samples].max_distance,
      .msaa_exposed_samples = samples,
      .covered_centroid_is_center = samples != 0 && traits.can_center_covered_centroid});
  packets.set_registers(PaScAaMask{.left = mask, .right = mask},
                        PaScAaMask{.left = mask, .right = mask});
  packets.set_registers(PaScModeCntl0{.msaa_enable = samples != 0,
                                      .vport_scissor_enable = true,
                                      .alternate_rbs_per_tile = true},
                        scan_mode(per_sample));
  packets.set_registers(DbEqaa{.max_anchor_samples = samples,
                               .ps_iter_samples = per_sample ? samples : 0,
                               .mask_export_num_samples = samples,
                               .alpha_to_mask_num_samples = samples,
                               .high_quality_intersections = true,
                               .incoherent_eqaa_reads = true,
                               .static_anchor_associations = true});
  packets.set_registers(SpiBarycCntl{.pos_float_location = per_sample ? PositionPlace::sample
                                                                      : PositionPlace::center});
  packets.set_registers(DbAlphaToMask{.enable = state.multisample.alpha_to_coverage,
                                      .offsets = kDitheredAlphaOffsets,
                                      .offset_round = true});
  return packets;
}

}  // namespace scoria::amd
