#include "sim/adreno/formats.h"
#include "sim/adreno/graphics/fixed_function.h"

namespace scoria::sim::adreno {
namespace {

constexpr Channel kStencilBesideDepth = {24, 8, Numeric::uint};

// The hardware leaves two gaps in Vulkan's numbers, and has alpha before the destination's colour.
BlendFactor blend_factor(pm4::BlendFactor factor) {
  using enum BlendFactor;
  constexpr BlendFactor kFactors[] = {zero,
                                      one,
                                      zero,
                                      zero,
                                      source_color,
                                      inverse_source_color,
                                      source_alpha,
                                      inverse_source_alpha,
                                      target_color,
                                      inverse_target_color,
                                      target_alpha,
                                      inverse_target_alpha,
                                      constant_color,
                                      inverse_constant_color,
                                      constant_alpha,
                                      inverse_constant_alpha,
                                      source_alpha_saturate,
                                      zero,
                                      zero,
                                      zero,
                                      second_color,
                                      inverse_second_color,
                                      second_alpha,
                                      inverse_second_alpha};
  return kFactors[static_cast<size_t>(factor) % std::size(kFactors)];
}

BlendEquation equation(pm4::BlendFactor source, pm4::BlendFactor target, pm4::BlendOperation op) {
  return {blend_factor(source), blend_factor(target), static_cast<BlendOp>(op)};
}

class Decoder {
 public:
  Decoder(const RingState& state, DrawState& draw, std::deque<Attachment>& attachments)
      : state_(state), registers_(state.registers), draw_(draw), attachments_(attachments) {}

  void refuse_binning() const {
    const auto bins = state_.mirrored<pm4::GrasBinControl, pm4::RbBinControl>();
    // Turnip leaves these two alone for its blits.
    if (bins.binning || state_.if_set<pm4::RbRenderCntl>().binning ||
        state_.if_set<pm4::RbWindowOffset>().word() != 0) {
      state_.job.stop("register check: binning and rendering to GMEM are not simulated");
    }
  }

  void decode_depth() {
    const auto control = registers_.get<pm4::RbDepthCntl>();
    if (control.test != registers_.get<pm4::GrasSuDepthCntl>().test)
      state_.job.report(Check::reg, "RB_DEPTH_CNTL and GRAS_SU_DEPTH_CNTL disagree");
    if (!control.test && !control.bounds) return;
    const auto compare = static_cast<Compare>(control.compare);
    const bool compares = control.test && compare != Compare::always && compare != Compare::never;
    if ((compares || control.bounds) && !control.read)
      state_.job.report(Check::reg, "RB_DEPTH_CNTL tests depth without reading it");
    DepthStencilState& tests = draw_.depth_stencil;
    tests.depth = depth_buffer(false);
    tests.depth_test = control.test;
    tests.depth_write = control.write;
    tests.depth_compare = compare;
    tests.depth_clamp = control.clamp;
    tests.bounds_test = control.bounds;
    if (!control.bounds) return;
    tests.min_bound = state_.real<pm4::RbZBounds>(0);
    tests.max_bound = state_.real<pm4::RbZBounds>(1);
  }

  void decode_stencil() {
    const auto control = registers_.get<pm4::RbStencilControl>();
    if (control.test != registers_.get<pm4::GrasSuStencilCntl>().test)
      state_.job.report(Check::reg, "RB_STENCIL_CONTROL and GRAS_SU_STENCIL_CNTL disagree");
    if (!control.test) return;
    DepthStencilState& tests = draw_.depth_stencil;
    tests.stencil_test = true;
    tests.stencil =
        registers_.get<pm4::RbStencilInfo>().separate ? stencil_buffer() : depth_buffer(true);
    tests.front = tests.back = stencil_face(control, false);
    if (control.two_sided) tests.back = stencil_face(control, true);
  }

  void decode_colors() {
    const auto blending = registers_.get<pm4::RbBlendCntl>();
    const auto shader = registers_.get<pm4::SpBlendCntl>();
    if (shader.reads_targets != blending.reads_targets ||
        shader.alpha_to_coverage != blending.alpha_to_coverage) {
      state_.job.report(Check::reg, "SP_BLEND_CNTL and RB_BLEND_CNTL disagree");
    }
    draw_.color.alpha_to_coverage = blending.alpha_to_coverage;
    draw_.color.alpha_to_one = blending.alpha_to_one;
    const uint32_t count = state_.mirrored<pm4::RbFsOutputCntl1, pm4::SpFsOutputCntl1>().targets;
    const uint32_t components = registers_.get<pm4::RbRenderComponents>().value;
    for (uint32_t index = 0; index < std::min(count, kMaxColorTargets); ++index) {
      if (const uint32_t mask = components >> 4 * index & kAllComponents; mask != 0)
        decode_target(index, mask, blending);
    }
  }

 private:
  const Attachment* attach(const Format& format, uint64_t address, uint32_t pitch,
                           uint32_t layer_pitch, pm4::TileMode mode = pm4::TileMode::tiled) {
    const TexelLayout layout(
        {address, pitch * pm4::kSurfaceAlignment, uint64_t{layer_pitch} * pm4::kSurfaceAlignment,
         format.bytes * draw_.raster.samples, mode},
        state_.hardware.gpu, state_.job);
    return &attachments_.emplace_back(format, layout);
  }

  const Attachment* depth_buffer(bool for_stencil) {
    using pm4::DepthFormat;
    const DepthFormat code =
        state_.mirrored<pm4::RbDepthBufferInfo, pm4::GrasSuDepthBufferInfo>().format;
    if (for_stencil ? code != DepthFormat::d24s8 : code == DepthFormat::none) return nullptr;
    Format format = texel_format(code == DepthFormat::d16   ? pm4::Format::r16_unorm
                                 : code == DepthFormat::d32 ? pm4::Format::r32_float
                                                            : pm4::Format::z24_unorm_s8_uint);
    if (for_stencil) format.channels[0] = kStencilBesideDepth;
    return attach(format, state_.address_in<pm4::RbDepthBufferBase>(1),
                  registers_.get<pm4::RbDepthBufferPitch>().pitch,
                  registers_.get<pm4::RbDepthBufferArrayPitch>().pitch);
  }

  const Attachment* stencil_buffer() {
    return attach(texel_format(pm4::Format::r8_uint),
                  state_.address_in<pm4::RbStencilBufferBase>(1),
                  registers_.get<pm4::RbStencilBufferPitch>().pitch,
                  registers_.get<pm4::RbStencilBufferArrayPitch>().pitch);
  }

  StencilFace stencil_face(const pm4::RbStencilControl& control, bool back) const {
    const auto side = [back](const auto& both) {
      return static_cast<uint8_t>(back ? both.back : both.front);
    };
    return {static_cast<Compare>(back ? control.back_compare : control.compare),
            static_cast<StencilOp>(back ? control.back_fail : control.fail),
            static_cast<StencilOp>(back ? control.back_depth_fail : control.depth_fail),
            static_cast<StencilOp>(back ? control.back_pass : control.pass),
            side(registers_.get<pm4::RbStencilref>()),
            side(registers_.get<pm4::RbStencilmask>()),
            side(registers_.get<pm4::RbStencilwrmask>())};
  }

  void decode_target(uint32_t index, uint32_t components, const pm4::RbBlendCntl& blending) {
    const auto control = registers_.get<pm4::RbMrtControl>(index);
    ColorTarget& target = draw_.color.targets[index];
    target.write_mask = components & control.components;
    if (target.write_mask == 0) return;
    const auto info = registers_.get<pm4::RbMrtBufInfo>(index);
    if (info.format == pm4::Format::unused) return;
    const bool srgb =
        (state_.mirrored<pm4::RbSrgbCntl, pm4::SpSrgbCntl>().targets >> index & 1) != 0;
    const Format format = target_format(info.format, info.swap, srgb, info.tile_mode,
                                        state_.variant.draws_to_any_format(state_, index));
    if (!format.valid() || format.compressed())
      state_.job.stop("register check: target {} has a format that cannot be drawn to", index);
    const auto shader = registers_.get<pm4::SpFsMrt>(index);
    if (shader.is_uint != (format.numeric() == Numeric::uint) ||
        shader.is_sint != (format.numeric() == Numeric::sint)) {
      state_.job.report(Check::reg, "the number type of SP_FS_MRT[{}] does not suit the target",
                        index);
    }
    const uint64_t address = uint64_t{registers_.get<pm4::RbMrtBaseHi>(index).value} << 32 |
                             registers_.get<pm4::RbMrtBaseLo>(index).value;
    target.surface = attach(format, address, registers_.get<pm4::RbMrtPitch>(index).pitch,
                            registers_.get<pm4::RbMrtArrayPitch>(index).pitch, info.tile_mode);
    if (control.logic) {
      target.logic_op = control.logic_table;
    } else if (control.blend_color || control.blend_alpha) {
      decode_blending(index, control, blending);
    }
  }

  void decode_blending(uint32_t index, const pm4::RbMrtControl& control,
                       const pm4::RbBlendCntl& blending) {
    if ((blending.reads_targets >> index & 1) == 0)
      state_.job.report(Check::reg, "target {} is blended, and RB_BLEND_CNTL does not read it",
                        index);
    const auto factors = registers_.get<pm4::RbMrtBlendControl>(blending.independent ? index : 0);
    ColorTarget& target = draw_.color.targets[index];
    target.blend = true;
    if (control.blend_color)
      target.color =
          equation(factors.color_source, factors.color_destination, factors.color_operation);
    if (control.blend_alpha)
      target.alpha =
          equation(factors.alpha_source, factors.alpha_destination, factors.alpha_operation);
    for (const BlendFactor factor :
         {target.color.source, target.color.target, target.alpha.source, target.alpha.target}) {
      if (factor >= BlendFactor::second_color && !blending.dual_source)
        state_.job.report(Check::reg, "a factor needs a second source, which RB_BLEND_CNTL lacks");
      if (factor < BlendFactor::constant_color || factor > BlendFactor::inverse_constant_alpha)
        continue;
      for (uint32_t i = 0; i < 4; ++i)
        draw_.color.constant[i] = state_.real<pm4::RbBlendConstant>(i);
    }
  }

  const RingState& state_;
  const RegisterFile& registers_;
  DrawState& draw_;
  std::deque<Attachment>& attachments_;
};

}  // namespace

void decode_outputs(const RingState& state, DrawState& draw, std::deque<Attachment>& attachments) {
  check_cache_places(state);
  Decoder decoder(state, draw, attachments);
  decoder.refuse_binning();
  decoder.decode_depth();
  decoder.decode_stencil();
  decoder.decode_colors();
}

}  // namespace scoria::sim::adreno
