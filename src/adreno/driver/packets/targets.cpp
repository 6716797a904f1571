// Attachments, and the tests and blending on the way to them.
#include "adreno/driver/formats.h"
#include "adreno/driver/generation.h"
#include "adreno/driver/images.h"

namespace scoria::adreno::packets {
namespace {

using namespace pm4;

constexpr uint32_t kPitchUnit = 64;

// The pitches and the address, which every kind of attachment has in this order. Then comes its
// place in GMEM.
std::array<uint32_t, 5> surface_words(const ViewSurface& surface) {
  return {surface.row_pitch / kPitchUnit, low_word(surface.layer_pitch / kPitchUnit),
          low_word(surface.address), high_word(surface.address), 0};
}

// Stencil alone is the second plane of a format whose depth is never touched.
void set_depth_target(Packets& packets, const Gpu& gpu, const vk::ImageViewDescription& view) {
  DepthFormat format = DepthFormat::none;
  ViewSurface depth;
  bool is_separate = false;
  if (view.layout) {
    const vk::PlaneLayout& stencil = view.layout->plane(VK_IMAGE_ASPECT_STENCIL_BIT);
    is_separate = stencil.format == VK_FORMAT_S8_UINT;
    format = is_separate ? DepthFormat::d32 : depth_format(view.layout->image.format);
    depth = surface_of(view, view.layout->planes[0]);
    if (is_separate) {
      packets.set_words(RbStencilBufferPitch::kAddress, surface_words(surface_of(view, stencil)));
    }
  }
  ops_for(gpu).graphics.set_depth_format(packets, format, is_separate);
  packets.set(GrasSuDepthBufferInfo{format})
      .set_words(RbDepthBufferPitch::kAddress, surface_words(depth));
}

bool writes_stencil(const VkStencilOpState& face) {
  return face.writeMask != 0 &&
         (face.failOp != VK_STENCIL_OP_KEEP || face.passOp != VK_STENCIL_OP_KEEP ||
          face.depthFailOp != VK_STENCIL_OP_KEEP);
}

// Testing early must change nothing that the shader could have prevented, nor skip its effects.
DepthOrder depth_order(const FragmentConfig& config, const vk::GraphicsState& state) {
  if (config.early_tests) return DepthOrder::early;
  const vk::DepthStencil& tests = state.depth_stencil;
  const bool leaves_trace =
      tests.depth_write || state.counts_samples ||
      (tests.stencil_test && (writes_stencil(tests.front) || writes_stencil(tests.back)));
  const bool is_late = !tests.depth_test || (config.kills && leaves_trace) ||
                       config.writes_memory || config.depth_output != kUnusedRegister ||
                       config.sample_mask_output != kUnusedRegister ||
                       state.multisample.alpha_to_coverage;
  return is_late ? DepthOrder::late : DepthOrder::early;
}

// These three are numbered as in Vulkan.
CompareFunction convert(VkCompareOp op) { return static_cast<CompareFunction>(op); }
StencilOperation convert(VkStencilOp op) { return static_cast<StencilOperation>(op); }
BlendOperation convert(VkBlendOp op) { return static_cast<BlendOperation>(op); }

BlendFactor convert(VkBlendFactor factor) {
  using enum BlendFactor;
  constexpr BlendFactor kFactors[] = {zero,
                                      one,
                                      source_color,
                                      one_minus_source_color,
                                      destination_color,
                                      one_minus_destination_color,
                                      source_alpha,
                                      one_minus_source_alpha,
                                      destination_alpha,
                                      one_minus_destination_alpha,
                                      constant_color,
                                      one_minus_constant_color,
                                      constant_alpha,
                                      one_minus_constant_alpha,
                                      source_alpha_saturate,
                                      source1_color,
                                      one_minus_source1_color,
                                      source1_alpha,
                                      one_minus_source1_alpha};
  return kFactors[factor];
}

// A VkLogicOp is the same truth table, backwards.
uint32_t logic_table(VkLogicOp op) {
  uint32_t table = 0;
  for_each_bit(op, [&](unsigned bit) { table |= 8 >> bit; });
  return table;
}

bool reads_destination(VkLogicOp op) {
  return op != VK_LOGIC_OP_CLEAR && op != VK_LOGIC_OP_COPY && op != VK_LOGIC_OP_COPY_INVERTED &&
         op != VK_LOGIC_OP_SET;
}

bool takes_logic_op(VkFormat format) {
  const vk::Numeric numeric = vk::format_info(format).numeric();
  return numeric != vk::Numeric::srgb && numeric != vk::Numeric::sfloat &&
         numeric != vk::Numeric::ufloat;
}

void set_stencil(Packets& packets, const vk::DepthStencil& tests) {
  const bool on = tests.stencil_test;
  const VkStencilOpState front = on ? tests.front : VkStencilOpState{};
  const VkStencilOpState back = on ? tests.back : VkStencilOpState{};
  packets
      .set(RbStencilControl{on, on, on, convert(front.compareOp), convert(front.failOp),
                            convert(front.passOp), convert(front.depthFailOp),
                            convert(back.compareOp), convert(back.failOp), convert(back.passOp),
                            convert(back.depthFailOp)})
      .set(GrasSuStencilCntl{on})
      .set(RbStencilref{front.reference & UINT8_MAX, back.reference & UINT8_MAX},
           RbStencilmask{front.compareMask & UINT8_MAX, back.compareMask & UINT8_MAX},
           RbStencilwrmask{front.writeMask & UINT8_MAX, back.writeMask & UINT8_MAX});
}

RbMrtBlendControl equation_of(const VkPipelineColorBlendAttachmentState& target) {
  if (!target.blendEnable) return {};
  return {convert(target.srcColorBlendFactor), convert(target.colorBlendOp),
          convert(target.dstColorBlendFactor), convert(target.srcAlphaBlendFactor),
          convert(target.alphaBlendOp),        convert(target.dstAlphaBlendFactor)};
}

}  // namespace

Packets begin_rendering(const Gpu& gpu, const vk::RenderTargets& targets) {
  SpSrgbCntl srgb;
  for (uint32_t index = 0; index < kMaxColorTargets; ++index) {
    const vk::ImageViewDescription& view = targets.colors[index];
    if (view.layout && vk::format_info(view.format).numeric() == vk::Numeric::srgb) {
      srgb.targets |= 1 << index;
    }
  }
  Packets packets;
  packets.add(CpSetMarker{Marker::direct_render})
      .add(CpSkipIb2EnableGlobal{false})
      .add(CpSetVisibilityOverride{true})
      .add(CpSetMode{false})
      .set_words(GrasScWindowScissor::kAddress, corners_of(targets.area))
      .set(GrasMaxLayerIndex{targets.layer_count - 1})
      .set_with_copies<RbSrgbCntl>(srgb);
  set_depth_target(packets, gpu, targets.depth_stencil);
  return packets;
}

Packets set_color_target(uint32_t index, const vk::ImageViewDescription& view) {
  const vk::FormatInfo& info = vk::format_info(view.layout ? view.format : VK_FORMAT_UNDEFINED);
  const HardwareFormat format = view.layout ? color_format(info) : HardwareFormat{Format::unused};
  const ViewSurface surface = view.layout ? surface_of(view, view.plane()) : ViewSurface();
  return Packets()
      .set_at(index, RbMrtBufInfo{format.format, surface.tile_mode, format.swap})
      .set_words(RbMrtPitch::kAddress + index * RbMrtPitch::kStep, surface_words(surface))
      .set_at(index, SpFsMrt{format.format, info.numeric() == vk::Numeric::sint,
                             info.numeric() == vk::Numeric::uint});
}

Packets set_depth_stencil(const Gpu& gpu, const FragmentConfig& config,
                          const vk::GraphicsState& state) {
  const vk::DepthStencil& tests = state.depth_stencil;
  const bool enables =
      tests.depth_test || (tests.bounds_test && gpu.can.needs_depth_test_for_bounds);
  Packets packets;
  set_stencil(packets, tests);
  return packets
      .set(RbDepthCntl{
          .test = enables,
          .write = tests.depth_test && tests.depth_write,
          .compare = convert(tests.depth_test ? tests.depth_compare : VK_COMPARE_OP_ALWAYS),
          .clamp = clamps_depth(gpu, state),
          .read = tests.depth_test || tests.bounds_test,
          .bounds = tests.bounds_test})
      .set(GrasSuDepthCntl{enables})
      .set_words(RbZBounds::kAddress,
                 std::array{float_word(tests.min_bound), float_word(tests.max_bound)})
      .set_with_copies<GrasSuDepthPlaneCntl>(RbDepthPlaneCntl{depth_order(config, state)})
      .set(RbSampleCountControl{.disable = !state.counts_samples});
}

Packets set_blending(const FragmentConfig& config, const vk::GraphicsState& state) {
  const vk::Blend& blend = state.blend;
  const vk::Multisample& multisample = state.multisample;
  // Coverage takes the alpha of target 0, even if that is not attached.
  uint32_t count = multisample.alpha_to_coverage ? 1 : 0;
  for (uint32_t index = 0; index < kMaxColorTargets; ++index) {
    if (state.formats.colors[index] != VK_FORMAT_UNDEFINED) count = index + 1;
  }
  Packets packets;
  uint32_t read_targets = 0;
  for (uint32_t index = 0; index < count; ++index) {
    const VkPipelineColorBlendAttachmentState& target = blend.targets[index];
    const bool blends = target.blendEnable;
    const bool logic = blend.logic_op_enable && takes_logic_op(state.formats.colors[index]);
    if (blends || (logic && reads_destination(blend.logic_op))) read_targets |= 1 << index;
    packets.set_at(index,
                   RbMrtControl{blends, blends, logic, logic ? logic_table(blend.logic_op) : 0,
                                target.colorWriteMask},
                   equation_of(target));
  }
  return packets.set_with_copies<RbFsOutputCntl1>(SpFsOutputCntl1{count})
      .set(SpBlendCntl{read_targets, true, config.dual_source, multisample.alpha_to_coverage})
      .set(RbBlendCntl{read_targets, true, config.dual_source, multisample.alpha_to_coverage,
                       multisample.alpha_to_one, multisample.sample_mask & UINT16_MAX})
      .set_words(RbBlendConstant::kAddress,
                 std::bit_cast<std::array<uint32_t, 4>>(blend.constants));
}

}  // namespace scoria::adreno::packets
