// The generic clear: the unit that stores GMEM's tiles fills a rectangle of system memory instead.
// Turnip draws before and after it without any flush, so the colour and depth caches must see it.
#include "sim/adreno/a7xx/events.h"
#include "sim/adreno/formats.h"
#include "sim/adreno/texel_layout.h"
#include "sim/core/raster/output.h"

namespace scoria::sim::adreno {
namespace {

using Words = std::array<uint32_t, a7xx::RbBlitClearColor::kCount>;

// A texel, and which of its bits are to be written.
struct Pattern {
  Words bits = {};
  Words mask = {};
};

Format format_of(const a7xx::RbBlitDstInfo& info) {
  // Here its stencil is a component too.
  if (info.format == pm4::Format::z24_unorm_s8_uint)
    return texel_format(pm4::Format::z24_uint_s8_uint);
  return target_format(info.format, info.swap, false, info.tile_mode, info.any_format);
}

// The registers hold the components in their order, and without gaps.
Pattern pattern_of(const RingState& state, const Format& format, unsigned components) {
  Words color;
  for (uint32_t index = 0; index < color.size(); ++index)
    color[index] = state.registers.get<a7xx::RbBlitClearColor>(index).value;
  Pattern pattern;
  unsigned offset = 0;
  for (const Channel& channel : format.channels) {
    if (channel.bits != 0 && (components & 1) != 0) {
      hw::deposit(pattern.bits.data(), channel.offset, channel.bits,
                  hw::extract(color.data(), offset, channel.bits));
      hw::deposit(pattern.mask.data(), channel.offset, channel.bits, ~uint64_t{0});
    }
    offset += channel.bits;
    components >>= 1;
  }
  return pattern;
}

void merge(Job& job, Cache cache, uint64_t address, const Pattern& pattern, size_t bytes) {
  Words texel = {};
  job.read(cache, address, texel.data(), bytes);
  for (size_t index = 0; index < texel.size(); ++index)
    texel[index] = (texel[index] & ~pattern.mask[index]) | pattern.bits[index];
  job.write(cache, address, texel.data(), bytes);
}

}  // namespace

void resolve(const RingState& state) {
  Job& job = state.job;
  const RegisterFile& registers = state.registers;
  const auto operation = registers.get<a7xx::RbBlitInfo>();
  if (operation.kind != a7xx::ResolveKind::clear || !state.hardware.gpu.can.has_generic_clear ||
      registers.get<a7xx::RbBlitClearMode>().place != a7xx::ClearPlace::system) {
    job.stop("packet check: GMEM is not simulated");
  }
  const auto info = registers.get<a7xx::RbBlitDstInfo>();
  if (info.compressed) job.stop("register check: UBWC is not simulated");
  const Format format = format_of(info);
  if (!format.valid() || format.codec != Codec::plain || !std::has_single_bit(format.bytes))
    return job.report(Check::reg, "this format cannot be cleared");

  const uint32_t samples = 1U << static_cast<unsigned>(info.samples);
  const TexelLayout surface(
      {.address = state.address_in<a7xx::RbBlitDst>(pm4::kSurfaceAlignment),
       .pitch = registers.get<a7xx::RbBlitDstPitch>().pitch * pm4::kSurfaceAlignment,
       .element_bytes = format.bytes * samples,
       .tile_mode = info.tile_mode},
      state.hardware.gpu, job);
  const Pattern pattern = pattern_of(state, format, operation.mask);
  const Cache cache = operation.depth ? Cache::depth : Cache::color;
  announce_format(job, format);
  const bool is_whole = (format.components() & ~operation.mask) == 0;
  const auto first = registers.get<pm4::RbBlitScissor>(0);
  const auto last = registers.get<pm4::RbBlitScissor>(1);
  for (uint32_t y = first.y; y <= last.y; ++y) {
    for (uint32_t x = first.x; x <= last.x; ++x) {
      for (uint64_t sample = 0; sample < samples; ++sample) {
        const uint64_t address = surface.address_of(x, y) + sample * format.bytes;
        is_whole ? job.write(cache, address, pattern.bits.data(), format.bytes)
                 : merge(job, cache, address, pattern, format.bytes);
      }
    }
  }
}

}  // namespace scoria::sim::adreno
