// Descriptors, start-up state and cache events of a6xx.
#include "adreno/a6xx/driver/a6xx.h"

#include <algorithm>

namespace scoria::adreno {
namespace a6xx {
namespace {

using namespace pm4;

// In GMEM, the colour cache lies after each CCU's depth cache.
constexpr uint32_t kDepthCacheBytes = 64 << 10;
constexpr uint32_t kCcuOffsetGranuleBytes = 4096;

DescriptorWords as_texels(uint64_t address, uint32_t bytes, Format format) {
  const uint32_t texel_bytes = format == Format::r16_uint ? 2 : 1;
  const uint32_t offset = address % kSurfaceAlignment;
  return StorageBufferDescriptor{.format = format,
                                 .texels = bytes / texel_bytes,
                                 .texels_per_element = 1,
                                 .first_texel = offset / texel_bytes,
                                 .type = TextureType::buffer,
                                 .address = address - offset}
      .pack();
}

BufferSlots buffer_descriptor(VkDescriptorType type, vk::BufferRange range) {
  if (range.address == 0) return {};
  if (type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER ||
      type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC) {
    const uint32_t size = low_word(std::min<uint64_t>(range.size, kMaxUniformBufferBytes));
    const auto words =
        UniformBufferDescriptor{range.address, div_round_up(size, pm4::kVec4Bytes)}.pack();
    return {DescriptorWords{words[0], words[1]}};
  }
  const uint32_t size = low_word(std::min<uint64_t>(range.size, kMaxStorageBufferBytes));
  return {as_texels(range.address, align_up(size, sizeof(uint32_t)), Format::r16_uint),
          as_texels(range.address, size, Format::r8_uint)};
}

void set_tuning(Packets& packets, const Tuning& tuning) {
  packets.set(RbDbgEcoCntl{tuning.rb_dbg_eco_cntl})
      .set(SpDbgEcoCntl{tuning.sp_dbg_eco_cntl})
      .set(Tpl1DbgEcoCntl{tuning.tpl1_dbg_eco_cntl})
      .set(VpcDbgEcoCntl{tuning.vpc_dbg_eco_cntl})
      .set(GrasDbgEcoCntl{})
      .set(HlsqDbgEcoCntl{})
      .set(SpChickenBits{tuning.sp_chicken_bits})
      .set(UcheUnknown0e12{tuning.uche_unknown_0e12})
      .set(UcheClientPf{tuning.uche_client_pf})
      .set(PcModeCntl{tuning.pc_mode_cntl});
}

// Nobody outside Qualcomm knows what most of these do, so those of every unit that a dispatch or a
// blit passes get the values that are proven on silicon.
void set_unknowns(Packets& packets) {
  packets.set(SpPerfctrEnable{0x3f})
      .set(Tpl1UnknownB605{0x44})
      .set(HlsqUnknownBe00{0x80}, HlsqUnknownBe00{})
      .set(SpIboCount{})
      .set(SpUnknownB182{}, SpUnknownB182{})
      .set(SpUnknownA9a8{})
      .set(RbUnknown8e01{})
      .set(RbUnknown8811{0x10})
      .set_words(RbUnknown8818::kAddress, std::array<uint32_t, RbUnknown8818::kCount>{})
      .set(RbUnknown88f0{})
      .set(RbAlphaControl{})
      .set(GrasUnknown8110{})
      .set(GrasUnknown80af{})
      .set(PcUnknown9e72{})
      .set(SpTpModeCntl{.isam_mode = IsamMode::gl, .unknown = 0x28});
}

Packets preamble(const Gpu& gpu, uint64_t border_colors) {
  Packets packets;
  packets.add(CpEventWrite{Event::cache_invalidate})
      .set(HlsqInvalidateCmd{.cs_state = true,
                             .cs_ibo = true,
                             .cs_bindless = kAllBindlessBases,
                             .cs_shared_const = true})
      .add(CpWaitForIdle{});
  set_tuning(packets, gpu.tuning);
  set_unknowns(packets);
  packets.set(SpFloatCntl{})
      .set(HlsqSharedConsts{})
      .set(SpModeControl{.constant_demotion = true, .isam_mode = IsamMode::gl})
      .set(RbCcuCntl{.color_offset = gpu.ccu_count * kDepthCacheBytes / kCcuOffsetGranuleBytes})
      .set_address<SpTpBorderColorBaseAddr>(border_colors)
      .set_address<SpPsTpBorderColorBaseAddr>(border_colors)
      .add(CpSetDrawState{.disable_all_groups = true});
  // Those of another process would point at its memory.
  for (const Amble kind : {Amble::bin_preamble, Amble::preamble, Amble::postamble}) {
    packets.add(CpSetAmble{.kind = kind});
  }
  return packets;
}

Packets flush(const CacheActions& actions, uint64_t discard_address) {
  Packets packets;
  if (actions.clean_ccu || actions.invalidate_ccu) {
    packets.add(CpEventWriteWord{Event::pc_ccu_flush_color_ts, discard_address});
  }
  if (actions.clean_depth_ccu || actions.invalidate_depth_ccu) {
    packets.add(CpEventWriteWord{Event::pc_ccu_flush_depth_ts, discard_address});
  }
  if (actions.invalidate_ccu) packets.add(CpEventWrite{Event::pc_ccu_invalidate_color});
  if (actions.invalidate_depth_ccu) packets.add(CpEventWrite{Event::pc_ccu_invalidate_depth});
  if (actions.clean_uche) packets.add(CpEventWriteWord{Event::cache_flush_ts, discard_address});
  if (actions.invalidate_uche) packets.add(CpEventWrite{Event::cache_invalidate});
  if (actions.wait_for_memory_writes) packets.add(CpWaitMemWrites{});
  if (actions.wait_for_idle) packets.add(CpWaitForIdle{});
  if (actions.stop_prefetch) packets.add(CpWaitForMe{});
  return packets;
}

Packets signal_word(uint64_t address, uint32_t value) {
  return Packets().add(CpEventWriteWord{Event::rb_done_ts, address, value});
}

}  // namespace
}  // namespace a6xx

const GenerationOps kA6xxOps = {.buffer_descriptor = a6xx::buffer_descriptor,
                                .preamble = a6xx::preamble,
                                .flush = a6xx::flush,
                                .signal_word = a6xx::signal_word,
                                .bind_compute_shader = a6xx::bind_compute_shader,
                                .set_bindless_bases = a6xx::set_compute_bases,
                                .launch = a6xx::launch,
                                .begin_transfer = a6xx::begin_transfer,
                                .blit_row = a6xx::blit_row,
                                .blit_rectangle = a6xx::blit_rectangle};

}  // namespace scoria::adreno
