// Depth and stencil tests, and blending.
#include <bit>

#include "amd/driver/fixed_function.h"

namespace scoria::amd {
namespace {

using namespace pm4;

Comparison comparison(VkCompareOp op) { return static_cast<Comparison>(op); }

StencilOperation operation(VkStencilOp op) {
  using enum StencilOperation;
  constexpr std::array kOperations = {keep,      zero,   replace_test, add_clamp,
                                      sub_clamp, invert, add_wrap,     sub_wrap};
  return kOperations.at(op);
}

DbStencilrefmask stencil_values(const VkStencilOpState& face) {
  return {.test_value = face.reference,
          .mask = face.compareMask,
          .write_mask = face.writeMask,
          .op_value = 1};
}

// The hardware applies the factors to a minimum or maximum too.
BlendFactor factor(const RegisterTraits& traits, VkBlendFactor factor, VkBlendOp op) {
  using enum BlendFactor;
  constexpr std::array kFactors = {zero,
                                   one,
                                   src_color,
                                   one_minus_src_color,
                                   dst_color,
                                   one_minus_dst_color,
                                   src_alpha,
                                   one_minus_src_alpha,
                                   dst_alpha,
                                   one_minus_dst_alpha,
                                   constant_color,
                                   one_minus_constant_color,
                                   constant_alpha,
                                   one_minus_constant_alpha,
                                   src_alpha_saturate,
                                   src1_color,
                                   one_minus_src1_color,
                                   src1_alpha,
                                   one_minus_src1_alpha};
  if (op == VK_BLEND_OP_MIN || op == VK_BLEND_OP_MAX) return one;
  const BlendFactor found = kFactors.at(factor);
  if (found < constant_color) return found;
  const uint32_t after = static_cast<uint32_t>(found) - static_cast<uint32_t>(constant_color);
  return static_cast<BlendFactor>(traits.constant_blend_factor + after);
}

BlendFunction function(VkBlendOp op) {
  using enum BlendFunction;
  constexpr std::array kFunctions = {add, subtract, reverse_subtract, min, max};
  return kFunctions.at(op);
}

// A logic op leaves floats and sRGB alone.
CbBlendControl blend_control(const RegisterTraits& traits, const vk::GraphicsState& state,
                             unsigned index) {
  const VkPipelineColorBlendAttachmentState& target = state.blend.targets[index];
  if (state.blend.logic_op_enable) {
    using enum vk::Numeric;
    const vk::Numeric numeric = vk::format_info(state.formats.colors[index]).numeric();
    return {.disable_rop3 = numeric == sfloat || numeric == ufloat || numeric == srgb};
  }
  if (!target.blendEnable) return {};
  return {.color_src = factor(traits, target.srcColorBlendFactor, target.colorBlendOp),
          .color_function = function(target.colorBlendOp),
          .color_dst = factor(traits, target.dstColorBlendFactor, target.colorBlendOp),
          .alpha_src = factor(traits, target.srcAlphaBlendFactor, target.alphaBlendOp),
          .alpha_function = function(target.alphaBlendOp),
          .alpha_dst = factor(traits, target.dstAlphaBlendFactor, target.alphaBlendOp),
          .separate_alpha_blend = true,
          .enable = true};
}

// The bits of a VkLogicOp are its truth table, in the reverse order of a nibble of a raster op.
uint32_t raster_op(VkLogicOp op) {
  uint32_t table = 0;
  for_each_bit(op, [&](unsigned bit) { table |= 0x88U >> bit; });
  return table;
}

DbShaderControl shader_control(const RegisterTraits& traits, const PixelConfig& pixel) {
  const bool runs_before_tests = pixel.writes_memory && !pixel.early_tests;
  return {.z_export_enable = pixel.exports_depth,
          .z_order = runs_before_tests ? DepthOrder::late : DepthOrder::early_then_late,
          .kill_enable = pixel.kills,
          .mask_export_enable = pixel.exports_sample_mask,
          .exec_on_hier_fail = runs_before_tests,
          .exec_on_noop = pixel.writes_memory,
          .depth_before_shader = pixel.early_tests,
          .dual_quad_disable = !traits.has_dual_quads};
}

}  // namespace

Packets depth_stencil_registers(const vk::DepthStencil& tests) {
  Packets packets;
  packets.set_registers(DbDepthControl{.stencil_enable = tests.stencil_test,
                                       .z_enable = tests.depth_test,
                                       .z_write_enable = tests.depth_write,
                                       .depth_bounds_enable = tests.bounds_test,
                                       .zfunc = comparison(tests.depth_compare),
                                       .backface_enable = tests.stencil_test,
                                       .stencilfunc = comparison(tests.front.compareOp),
                                       .stencilfunc_bf = comparison(tests.back.compareOp)});
  if (tests.bounds_test) {
    packets.set_floats(DbDepthBoundsMin::kAddress, tests.min_bound, tests.max_bound);
  }
  if (tests.stencil_test) {
    packets.set_registers(DbStencilControl{.fail = operation(tests.front.failOp),
                                           .zpass = operation(tests.front.passOp),
                                           .zfail = operation(tests.front.depthFailOp),
                                           .fail_bf = operation(tests.back.failOp),
                                           .zpass_bf = operation(tests.back.passOp),
                                           .zfail_bf = operation(tests.back.depthFailOp)},
                          stencil_values(tests.front), stencil_values(tests.back));
  }
  return packets;
}

Packets sample_count_registers(const RegisterTraits& traits, const vk::GraphicsState& state) {
  const DbCountControl counting = {
      .perfect_zpass_counts = true,
      .disable_conservative_zpass_counts = traits.has_conservative_counts,
      .sample_rate = static_cast<uint32_t>(std::countr_zero(state.formats.samples)),
      .zpass_enable = 1,
      .slice_even_enable = 1,
      .slice_odd_enable = 1};
  Packets packets;
  packets.set_registers(state.counts_samples ? counting
                                             : DbCountControl{.zpass_increment_disable =
                                                                  traits.must_disable_counting});
  return packets;
}

// Blending two quads at once needs hints about each format and equation, which are not given.
Packets blend_registers(const RegisterTraits& traits, const vk::GraphicsState& state,
                        const PixelConfig& pixel) {
  const vk::Blend& blend = state.blend;
  std::array<uint32_t, kMaxColorTargets> controls = {};
  uint32_t write_masks = 0;
  bool blends = false;
  for (unsigned index = 0; index < kMaxColorTargets; ++index) {
    const uint32_t mask = blend.targets[index].colorWriteMask;
    if (pixel.color_formats[index] == 0 || mask == 0) continue;
    const CbBlendControl control = blend_control(traits, state, index);
    controls[index] = control.word();
    blends |= control.enable;
    write_masks |= mask << index * 4;
  }
  const ColorMode mode = blend.resolves ? ColorMode::resolve : ColorMode::normal;
  Packets packets;
  packets.set(CbBlendControl::kAddress, controls);
  packets.set_registers(CbTargetMask{.value = write_masks});
  packets.set_registers(
      CbColorControl{.disable_dual_quad = true,
                     .mode = write_masks != 0 ? mode : ColorMode::disable,
                     .rop3 = raster_op(blend.logic_op_enable ? blend.logic_op : VK_LOGIC_OP_COPY)});
  packets.set(CbBlendConstant::kAddress, std::bit_cast<std::array<uint32_t, 4>>(blend.constants));
  const uint32_t extra =
      blends && state.formats.samples == 1 ? traits.single_sample_blend_control : 0;
  packets.set(DbShaderControl::kAddress, std::array{shader_control(traits, pixel).word() | extra});
  return packets;
}

}  // namespace scoria::amd
