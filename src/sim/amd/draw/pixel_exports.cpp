// Turns what a pixel wave has exported into fragments.
#include <cmath>

#include <algorithm>
#include "amd/hw/isa/traits.h"

#include "sim/amd/draw/draw.h"
#include "sim/amd/stage.h"

namespace scoria::sim::amd {
namespace {

using pm4::ExportFormat;

bool is_compressed(ExportFormat format) {
  return format >= ExportFormat::float16 && format <= ExportFormat::sint16;
}

bool uses_second_source(const ColorTarget& target) {
  return target.blend && std::max({target.color.source, target.color.target, target.alpha.source,
                                   target.alpha.target}) >= BlendFactor::second_color;
}

}  // namespace

// The Nth export has the Nth format that is not zero, and goes to the Nth target of CB_SHADER_MASK.
PixelExports::PixelExports(const RingState& state, DrawState& draw)
    : job_(state.job),
      rules_(rules_of(state)),
      depth_format_(state.registers.get<pm4::SpiShaderZFormat>().format),
      marks_packed_exports_(isa::traits(state.generation()).has_export_flags) {
  const uint32_t formats = state.registers.get<pm4::SpiShaderColFormat>().value;
  const uint32_t masks = state.registers.get<pm4::CbShaderMask>().value;
  uint8_t target = 0;
  for (unsigned index = 0; index < kMaxColorTargets; ++index) {
    const auto format = static_cast<ExportFormat>(formats >> 4 * index & 0xf);
    if (format == ExportFormat::zero) continue;
    reject_mode(state, format > ExportFormat::abgr32, "an unknown format in SPI_SHADER_COL_FORMAT");
    while (target < kMaxColorTargets && (masks >> 4 * target & 0xf) == 0) ++target;
    if (target < kMaxColorTargets && format <= ExportFormat::abgr32)
      colors_.push_back({target++, format});
  }

  const auto control = state.registers.get<pm4::DbShaderControl>();
  const bool exports_depth = depth_format_ != ExportFormat::zero;
  has_export_memory_ = formats != 0 || exports_depth;
  exports_mask_ = control.mask_export_enable;
  interleaves_sources_ =
      rules_.interleaves_dual_source && uses_second_source(draw.color.targets[0]);
  if (draw.color.alpha_to_coverage && exports_depth &&
      (rules_.covers_by_depth_export || control.coverage_to_mask_enable)) {
    draw.color.alpha_to_coverage = false;
    samples_for_depth_alpha_ = draw.raster.samples;
  }
}

void PixelExports::check(const GraphicsPort& port, LaneMask covered) const {
  if (!port.done && (port.exported != 0 || !colors_.empty() ||
                     depth_format_ != ExportFormat::zero || rules_.pixel_waves_must_export)) {
    job_.report(Check::opcode, "the wave ends without an export that is marked as done");
  }
  if (!has_export_memory_ && (covered & ~port.alive) != 0) {
    job_.report(Check::reg,
                "the wave kills pixels, which the hardware ignores while SPI_SHADER_COL_FORMAT and "
                "SPI_SHADER_Z_FORMAT are zero");
  }
  if (interleaves_sources_ && port.has(isa::kExportColor + 1)) {
    job_.report(Check::opcode, "a second source for blending must go to dual_src_blend0 and 1");
  }
  if (!marks_packed_exports_ || (covered & port.alive) == 0) return;
  for (unsigned index = 0; index < colors_.size(); ++index) {
    if (port.has(isa::kExportColor + index) && port.exports[isa::kExportColor + index].compressed !=
                                                   is_compressed(colors_[index].format)) {
      job_.report(Check::opcode, "mrt{} is not exported as SPI_SHADER_COL_FORMAT says", index);
    }
  }
}

Texel PixelExports::color_of(const GraphicsPort::Export& exported, ExportFormat format,
                             unsigned lane) const {
  const auto word = [&](unsigned index) { return exported.values[index][lane]; };
  if (format == ExportFormat::float16) {
    const auto widened = [](uint32_t half) { return std::bit_cast<uint32_t>(half_to_float(half)); };
    return {widened(word(0)), widened(word(0) >> 16), widened(word(1)), widened(word(1) >> 16)};
  }
  if (is_compressed(format)) {
    using enum Numeric;
    constexpr Numeric kNumerics[] = {floating, unorm, snorm, uint, sint};
    const Channel channel = {
        0, 16,
        kNumerics[static_cast<unsigned>(format) - static_cast<unsigned>(ExportFormat::float16)]};
    Texel color;
    for (unsigned i = 0; i < 4; ++i)
      color[i] = decode_channel(channel, word(i / 2) >> i % 2 * 16 & UINT16_MAX);
    return color;
  }
  if (format == ExportFormat::abgr32) return {word(0), word(1), word(2), word(3)};
  return {word(0), format == ExportFormat::gr32 ? word(1) : 0, 0,
          format == ExportFormat::ar32 ? word(rules_.lone_alpha_operand) : kFloatOne};
}

void PixelExports::take_colors(const GraphicsPort& port, unsigned lane, Fragment& fragment) const {
  // Each of these two exports has both sources of every other pixel, in neighbouring lanes.
  const unsigned pair = isa::kExportDualSource + lane % 2;
  for (unsigned index = 0; index < colors_.size(); ++index) {
    const auto [target, format] = colors_[index];
    if (port.has(isa::kExportColor + index)) {
      fragment.colors[target] = color_of(port.exports[isa::kExportColor + index], format, lane);
    } else if (index < 2 && port.has(pair)) {
      fragment.colors[target] = color_of(port.exports[pair], format, lane - lane % 2 + index);
    }
  }
}

void PixelExports::take_depth(const GraphicsPort& port, unsigned lane, Fragment& fragment) const {
  const Texel values = color_of(port.exports[isa::kExportDepth], depth_format_, lane);
  fragment.depth = std::bit_cast<float>(values[0]);
  fragment.stencil = values[1] & UINT8_MAX;
  if (exports_mask_) fragment.sample_mask = values[2];
  if (samples_for_depth_alpha_ != 0) {
    fragment.sample_mask &= coverage_of_alpha(values[3], samples_for_depth_alpha_);
  }
}

void PixelExports::take(const GraphicsPort& port, LaneMask covered, std::span<Quad> quads) const {
  check(port, covered);
  for_each_bit(covered, [&](unsigned lane) {
    Fragment& fragment = quads[lane / kQuadLanes].fragments[lane % kQuadLanes];
    if ((port.alive & lane_bit(lane)) == 0) {
      fragment.sample_mask = 0;
      return;
    }
    take_colors(port, lane, fragment);
    if (port.has(isa::kExportDepth)) take_depth(port, lane, fragment);
  });
}

}  // namespace scoria::sim::amd
