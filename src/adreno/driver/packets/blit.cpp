// Fills, copies and resolves on the 2D blitter. A buffer is an image of one row, which starts at
// the aligned address below it.
#include <algorithm>

#include "adreno/driver/formats.h"
#include "adreno/driver/generation.h"
#include "adreno/driver/images.h"

namespace scoria::adreno::packets {
namespace {

using namespace pm4;

constexpr uint32_t kAllChannels = 0xf;

Format format_of(const Transfer& transfer) {
  return transfer.texel_bytes == 4 ? Format::r32_uint : Format::r8_unorm;
}

struct Row {
  Row(uint64_t address, uint32_t texel_bytes)
      : start(address - address % kSurfaceAlignment),
        first_texel(low_word(address - start) / texel_bytes) {}

  uint64_t start;
  uint32_t first_texel;
};

BlitPrecision precision_of(const vk::FormatInfo& format) {
  if (format.numeric() == vk::Numeric::srgb) return BlitPrecision::unorm8_srgb;
  if (!format.is_integer()) return BlitPrecision::unorm8;
  const unsigned bits = format.components()[0].bits;
  return bits == 8 ? BlitPrecision::int8 : bits == 16 ? BlitPrecision::int16 : BlitPrecision::int32;
}

Packets begin_blit(const Gpu& gpu, Rb2dBlitCntl control, Sp2dDstFormat format) {
  const GenerationOps& ops = ops_for(gpu);
  Packets packets;
  packets.set(control, Rb2dUnknown8c01{})
      .set(Gras2dBlitCntl::from_word(control.word()))
      .set_as(ops.at.blit_format, format);
  if (ops.queue.prepare_blitter) ops.queue.prepare_blitter(packets);
  return packets;
}

void set_source(Packets& packets, const Gpu& gpu, SpPs2dSrcInfo info, SpPs2dSrcSize size,
                uint64_t address, uint64_t row_pitch) {
  info.unknown_20 = info.unknown_22 = true;
  packets.set_words(ops_for(gpu).at.blit_source,
                    std::array{info.word(), size.word(), low_word(address), high_word(address),
                               SpPs2dSrcPitch{low_word(row_pitch / kSurfaceAlignment)}.word()});
}

// The register has no copy for each context, so nothing may be running when it changes.
Packets retune(const Tuning& tuning, uint32_t value) {
  if (tuning.rb_dbg_eco_cntl_in_blits == tuning.rb_dbg_eco_cntl) return {};
  return Packets().add(CpWaitForIdle{}).set(RbDbgEcoCntl{value});
}

}  // namespace

Packets enter_blits(const Gpu& gpu) {
  return retune(gpu.tuning, gpu.tuning.rb_dbg_eco_cntl_in_blits);
}

Packets leave_blits(const Gpu& gpu) { return retune(gpu.tuning, gpu.tuning.rb_dbg_eco_cntl); }

Packets begin_transfer(const Gpu& gpu, const Transfer& transfer) {
  const Format format = format_of(transfer);
  const bool is_uint = format == Format::r32_uint;
  const Rb2dBlitCntl control{.solid_color = transfer.fill_value.has_value(),
                             .format = format,
                             .mask = kAllChannels,
                             .precision = is_uint ? BlitPrecision::int32 : BlitPrecision::unorm8};
  Packets packets =
      begin_blit(gpu, control, {.is_uint = is_uint, .format = format, .mask = kAllChannels});
  if (transfer.fill_value) {
    packets.set_words(Rb2dSrcSolid::kAddress, std::array{*transfer.fill_value, 0U, 0U, 0U});
  }
  return packets;
}

Packets blit_row(const Gpu& gpu, Transfer& rest) {
  const Format format = format_of(rest);
  const Row to(rest.destination, rest.texel_bytes);
  const Row from(rest.source, rest.texel_bytes);
  const uint32_t room = kLongestBlit - std::max(to.first_texel, from.first_texel);
  const uint32_t texels = low_word(std::min<uint64_t>(rest.size / rest.texel_bytes, room));

  Packets packets;
  if (!rest.fill_value) {
    const uint32_t end = from.first_texel + texels;
    set_source(packets, gpu, {.format = format}, {.width = end, .height = 1}, from.start, 0);
    packets.set(Gras2dSrcTlX{from.first_texel}, Gras2dSrcBrX{end - 1}, Gras2dSrcTlY{},
                Gras2dSrcBrY{});
  }
  packets
      .set(Rb2dDstInfo{format}, Rb2dDst{low_word(to.start)}, Rb2dDst{high_word(to.start)},
           Rb2dDstPitch{})
      .set(Gras2dDstTl{.x = to.first_texel}, Gras2dDstBr{.x = to.first_texel + texels - 1})
      .add(CpBlit{BlitOperation::scale});

  const uint32_t bytes = texels * rest.texel_bytes;
  rest.destination += bytes;
  if (!rest.fill_value) rest.source += bytes;
  rest.size -= bytes;
  return packets;
}

Packets blit_rectangle(const Gpu& gpu, const RectangleBlit& blit) {
  const auto& [from, to, extent, vulkan_format] = blit;
  const vk::FormatInfo& info = vk::format_info(vulkan_format);
  const auto [format, swap] = color_format(info);
  const bool srgb = info.numeric() == vk::Numeric::srgb;
  const Rb2dBlitCntl control{
      .format = format, .mask = kAllChannels, .precision = precision_of(info)};
  Packets packets = begin_blit(
      gpu, control,
      {.is_uint = info.is_integer(), .format = format, .mask = kAllChannels, .srgb = srgb});
  set_source(packets, gpu,
             {.format = format,
              .tile_mode = from.tile_mode,
              .swap = swap,
              .srgb = srgb,
              .samples = sample_count(from.samples),
              .average = from.samples > 1},
             {.width = from.x + extent.width, .height = from.y + extent.height}, from.address,
             from.row_pitch);
  packets.set(Gras2dSrcTlX{from.x}, Gras2dSrcBrX{from.x + extent.width - 1}, Gras2dSrcTlY{from.y},
              Gras2dSrcBrY{from.y + extent.height - 1});
  packets
      .set(Rb2dDstInfo{.format = format, .tile_mode = to.tile_mode, .swap = swap, .srgb = srgb},
           Rb2dDst{low_word(to.address)}, Rb2dDst{high_word(to.address)},
           Rb2dDstPitch{low_word(to.row_pitch / kSurfaceAlignment)})
      .set(Gras2dDstTl{.x = to.x, .y = to.y},
           Gras2dDstBr{.x = to.x + extent.width - 1, .y = to.y + extent.height - 1})
      .add(CpBlit{BlitOperation::scale});
  return packets;
}

}  // namespace scoria::adreno::packets
