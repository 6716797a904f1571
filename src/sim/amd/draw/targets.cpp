// The registers of the depth and colour blocks.
#include "sim/amd/draw/draw.h"
#include "sim/amd/stage.h"

namespace scoria::sim::amd {
namespace {

void reject_compression(const RingState& state, bool is_on, std::string_view name) {
  if (is_on) state.job.stop("register check: {} is on, and compression is not simulated", name);
}

pm4::DbZInfo read_depth_info(const RingState& state) {
  return pm4::DbZInfo::from_word(state.registers.read(rules_of(state).depth.info));
}

void bind_depth_surface(const RingState& state, const DepthRegisters& places, pm4::SwizzleMode mode,
                        Target& target) {
  const pm4::DbZInfo info = read_depth_info(state);
  const auto size = state.registers.get<pm4::DbDepthSizeXy>();
  const auto view = state.registers.get<pm4::DbDepthView>();
  if (mode == pm4::SwizzleMode::linear || Tile::order_of(mode) != Tile::depth ||
      view.mipid > info.maxmip) {
    state.job.stop(
        "register check: depth and stencil need a swizzle mode for depth, and a level that they "
        "have");
  }
  // The hardware may read one surface and write another.
  const uint64_t address = state.read_address(places.read_base, places.read_base_high);
  reject_mode(state, address != state.read_address(places.write_base, places.write_base_high),
              "a depth or stencil write base apart from the read base");
  constexpr unsigned kLowSliceBits = 11;
  target.samples = 1U << info.num_samples;
  target.level = view.mipid;
  target.first_layer = view.slice_start;
  target.last_layer = view.slice_max | view.slice_max_hi << kLowSliceBits;
  SurfaceShape shape = {
      address,         mode,           false,         target.format.bytes, target.samples,
      info.maxmip + 1, size.x_max + 1, size.y_max + 1};
  if (places.chain_pitch != 0) shape.chain_pitch = state.registers.read(places.chain_pitch) + 1;
  target.surface = Surface(state.hardware.gpu, shape, state.job);
}

StencilOp stencil_op(const RingState& state, pm4::StencilOperation operation, uint32_t operand) {
  using enum pm4::StencilOperation;
  using Op = StencilOp;
  const bool counts = operation >= add_clamp && operation != invert;
  reject_mode(state, operation == ones || operation == replace_op || (counts && operand != 1),
              "a stencil operation that Vulkan lacks");
  constexpr Op kOps[16] = {Op::keep,
                           Op::zero,
                           Op::keep,
                           Op::replace,
                           Op::keep,
                           Op::increment_clamp,
                           Op::decrement_clamp,
                           Op::invert,
                           Op::increment_wrap,
                           Op::decrement_wrap};
  return kOps[static_cast<unsigned>(operation)];
}

StencilFace read_stencil_face(const RingState& state, bool back) {
  const auto control = state.registers.get<pm4::DbDepthControl>();
  const auto operations = state.registers.get<pm4::DbStencilControl>();
  const auto values = state.registers.get<pm4::DbStencilrefmask>(back);
  const bool read_only = state.registers.get<pm4::DbDepthView>().stencil_read_only;
  return {static_cast<Compare>(back ? control.stencilfunc_bf : control.stencilfunc),
          stencil_op(state, back ? operations.fail_bf : operations.fail, values.op_value),
          stencil_op(state, back ? operations.zfail_bf : operations.zfail, values.op_value),
          stencil_op(state, back ? operations.zpass_bf : operations.zpass, values.op_value),
          static_cast<uint8_t>(values.test_value),
          static_cast<uint8_t>(values.mask),
          static_cast<uint8_t>(read_only ? 0 : values.write_mask)};
}

void read_depth(const RingState& state, Target& target, DepthStencilState& tests) {
  using namespace pm4;
  const Registers& registers = state.registers;
  const auto control = registers.get<DbDepthControl>();
  const DbZInfo info = read_depth_info(state);
  if (info.format == DepthFormat::invalid) return;
  target.format = info.format == DepthFormat::unorm16 ? plain_format(Numeric::unorm, 16)
                                                      : plain_format(Numeric::floating, 32);
  bind_depth_surface(state, rules_of(state).depth, info.sw_mode, target);
  tests.depth = &target;
  tests.depth_test = control.z_enable;
  tests.depth_write = control.z_write_enable && !registers.get<DbDepthView>().z_read_only;
  tests.depth_compare = static_cast<sim::Compare>(control.zfunc);
  tests.depth_clamp = !registers.get<DbRenderOverride>().disable_viewport_clamp;
  tests.bounds_test = control.depth_bounds_enable;
  if (!tests.bounds_test) return;
  tests.min_bound = read_float<DbDepthBoundsMin>(registers);
  tests.max_bound = read_float<DbDepthBoundsMax>(registers);
}

void read_stencil(const RingState& state, Target& target, DepthStencilState& tests) {
  using namespace pm4;
  const DepthRegisters& places = rules_of(state).stencil;
  const auto info = DbStencilInfo::from_word(state.registers.read(places.info));
  if (!info.has_stencil) return;
  target.format = plain_format(Numeric::uint, 8);
  bind_depth_surface(state, places, info.sw_mode, target);
  tests.stencil = &target;
  tests.stencil_test = true;
  tests.front = read_stencil_face(state, false);
  tests.back = read_stencil_face(state, state.registers.get<DbDepthControl>().backface_enable);
}

Format format_in_memory(const pm4::CbColorInfo& info) {
  using enum pm4::ColorFormat;
  struct Row {
    pm4::ColorFormat format;
    std::array<uint8_t, 4> bits;
  };
  constexpr Row kRows[] = {{r8, {8}},
                           {r16, {16}},
                           {r8g8, {8, 8}},
                           {r32, {32}},
                           {r16g16, {16, 16}},
                           {r11g11b10, {11, 11, 10}},
                           {r2g10b10a10, {2, 10, 10, 10}},
                           {r10g10b10a2, {10, 10, 10, 2}},
                           {r8g8b8a8, {8, 8, 8, 8}},
                           {r32g32, {32, 32}},
                           {r16g16b16a16, {16, 16, 16, 16}},
                           {r32g32b32a32, {32, 32, 32, 32}},
                           {r5g6b5, {5, 6, 5}},
                           {r5g5b5a1, {5, 5, 5, 1}},
                           {r1g5b5a5, {1, 5, 5, 5}},
                           {r4g4b4a4, {4, 4, 4, 4}}};
  using enum Numeric;
  constexpr Numeric kNumerics[] = {unorm, snorm, uscaled, sscaled, uint, sint, srgb, floating};
  for (const auto& [format, bits] : kRows) {
    if (format != info.format) continue;
    return plain_format(kNumerics[static_cast<unsigned>(info.number_type)], bits[0], bits[1],
                        bits[2], bits[3]);
  }
  return info.format == r9g9b9e5 ? shared_exponent_format() : Format{};
}

Format color_format(const pm4::CbColorInfo& info) {
  // The channel of each component, by the number of channels and the swap. Those past them are
  // absent.
  constexpr std::array<uint8_t, 4> kOrders[4][4] = {
      {{0, 1, 2, 3}, {1, 0, 2, 3}, {2, 1, 0, 3}, {3, 1, 2, 0}},
      {{0, 1, 2, 3}, {0, 2, 3, 1}, {1, 0, 2, 3}, {1, 2, 3, 0}},
      {{0, 1, 2, 3}, {0, 1, 3, 2}, {2, 1, 0, 3}, {2, 1, 3, 0}},
      {{0, 1, 2, 3}, {2, 1, 0, 3}, {3, 2, 1, 0}, {1, 2, 3, 0}}};
  const Format format = format_in_memory(info);
  if (!format.valid()) return format;
  return reordered(
      format,
      kOrders[std::popcount(format.components()) - 1][static_cast<unsigned>(info.comp_swap)]);
}

// Returns whether it has a format.
bool bind_color_surface(const RingState& state, unsigned index, Target& target) {
  const Rules& rules = rules_of(state);
  const pm4::CbColorInfo info = rules.read_color_info(state.registers, index);
  target.format = color_format(info);
  if (!target.format.valid()) return false;
  reject_compression(state, info.dcc_enable, "DCC");
  reject_compression(state, info.compression || info.fast_clear, "FMASK or CMASK");
  auto [view, shape] = rules.read_color_view(state, index);
  if (view.mip_level >= shape.levels) {
    state.job.stop("register check: colour target {} needs a level that it has", index);
  }
  shape.element_bytes = target.format.bytes;
  target.samples = shape.samples;
  target.level = view.mip_level;
  target.first_layer = view.slice_start;
  target.last_layer = view.slice_max;
  target.surface = Surface(state.hardware.gpu, shape, state.job);
  return true;
}

BlendEquation blend_equation(pm4::BlendFactor source, pm4::BlendFactor target,
                             pm4::BlendFunction function) {
  using enum BlendFactor;
  constexpr BlendFactor kFactors[32] = {zero,
                                        one,
                                        source_color,
                                        inverse_source_color,
                                        source_alpha,
                                        inverse_source_alpha,
                                        target_alpha,
                                        inverse_target_alpha,
                                        target_color,
                                        inverse_target_color,
                                        source_alpha_saturate,
                                        zero,
                                        zero,
                                        constant_color,
                                        inverse_constant_color,
                                        second_color,
                                        inverse_second_color,
                                        second_alpha,
                                        inverse_second_alpha,
                                        constant_alpha,
                                        inverse_constant_alpha};
  constexpr BlendOp kOps[8] = {BlendOp::add, BlendOp::subtract, BlendOp::min, BlendOp::max,
                               BlendOp::reverse_subtract};
  return {kFactors[static_cast<unsigned>(source)], kFactors[static_cast<unsigned>(target)],
          kOps[static_cast<unsigned>(function)]};
}

void read_blending(const RingState& state, unsigned index, ColorTarget& target) {
  const Registers& registers = state.registers;
  const Rules& rules = rules_of(state);
  const pm4::CbBlendControl blend = rules.read_blending(registers, index);
  target.blend = blend.enable && !rules.read_color_info(registers, index).blend_bypass;
  if (target.blend && rules.check_blending != nullptr) rules.check_blending(state);
  target.color = blend_equation(blend.color_src, blend.color_dst, blend.color_function);
  target.alpha = blend.separate_alpha_blend
                     ? blend_equation(blend.alpha_src, blend.alpha_dst, blend.alpha_function)
                     : target.color;
  if (!blend.disable_rop3) target.logic_op = registers.get<pm4::CbColorControl>().rop3 & 0xf;
}

}  // namespace

DepthStencilState read_depth_block(const RingState& state, Targets& targets) {
  const auto control = state.registers.get<pm4::DbDepthControl>();
  const auto render = state.registers.get<pm4::DbRenderControl>();
  reject_compression(state, read_depth_info(state).tile_surface_enable, "HTILE");
  reject_compression(state, render.depth_clear_enable || render.stencil_clear_enable,
                     "a fast clear");
  DepthStencilState tests;
  if (control.z_enable || control.depth_bounds_enable) read_depth(state, targets.depth, tests);
  if (control.stencil_enable) read_stencil(state, targets.stencil, tests);
  return tests;
}

ColorState read_color_block(const RingState& state, Targets& targets) {
  const Registers& registers = state.registers;
  const pm4::ColorMode mode = rules_of(state).read_color_mode(registers);
  ColorState color = {
      .alpha_to_coverage = registers.get<pm4::DbAlphaToMask>().enable &&
                           !registers.get<pm4::DbShaderControl>().alpha_to_mask_disable,
      .resolve = mode == pm4::ColorMode::resolve};
  if (mode == pm4::ColorMode::disable) return color;
  if (mode == pm4::ColorMode::eliminate_fast_clear) {
    // It writes only tiles that were cleared fast, and binding refuses a surface that may have any.
    bind_color_surface(state, 0, targets.colors[0]);
    return color;
  }
  reject_compression(state, mode != pm4::ColorMode::normal && !color.resolve,
                     "a pass that decompresses");
  // A resolve reads the first target and writes the second.
  const uint32_t masks = color.resolve ? 0xff
                                       : registers.get<pm4::CbTargetMask>().value &
                                             registers.get<pm4::CbShaderMask>().value;
  for (unsigned index = 0; index < kMaxColorTargets; ++index) {
    const auto mask = static_cast<uint8_t>(masks >> 4 * index & kAllComponents);
    if (mask == 0 || !bind_color_surface(state, index, targets.colors[index])) {
      if (mask != 0 && color.resolve)
        state.job.stop("register check: a resolve needs two colour targets");
      continue;
    }
    color.targets[index] = {.surface = &targets.colors[index], .write_mask = mask};
    read_blending(state, index, color.targets[index]);
  }
  for (unsigned index = 0; index < color.constant.size(); ++index) {
    color.constant[index] = read_float<pm4::CbBlendConstant>(registers, index);
  }
  return color;
}

}  // namespace scoria::sim::amd
