// Descriptors of buffers, start-up state and barriers.
#include <algorithm>

#include "adreno/driver/generation.h"

namespace scoria::adreno::packets {
namespace {

using namespace pm4;

DescriptorWords as_texels(uint64_t address, uint32_t bytes, uint32_t texel_bytes) {
  const Format format = texel_bytes == 4   ? Format::r32_uint
                        : texel_bytes == 2 ? Format::r16_uint
                                           : Format::r8_uint;
  const uint32_t offset = address % kSurfaceAlignment;
  return StorageBufferDescriptor{.format = format,
                                 .texels = bytes / texel_bytes,
                                 .texels_per_element = 1,
                                 .first_texel = offset / texel_bytes,
                                 .type = TextureType::buffer,
                                 .address = address - offset}
      .pack();
}

void set_tuning(Packets& packets, const Tuning& tuning) {
  packets.set(RbDbgEcoCntl{tuning.rb_dbg_eco_cntl})
      .set(SpDbgEcoCntl{tuning.sp_dbg_eco_cntl})
      .set(Tpl1DbgEcoCntl{tuning.tpl1_dbg_eco_cntl})
      .set(VpcDbgEcoCntl{tuning.vpc_dbg_eco_cntl})
      .set(GrasDbgEcoCntl{tuning.gras_dbg_eco_cntl})
      .set(RbUnknown8e01{tuning.rb_unknown_8e01})
      .set(SpChickenBits{tuning.sp_chicken_bits})
      .set(UcheUnknown0e12{tuning.uche_unknown_0e12})
      .set(UcheClientPf{tuning.uche_client_pf})
      .set(PcModeCntl{tuning.pc_mode_cntl});
}

// Nobody outside Qualcomm knows what most of these do, so those of every unit that a dispatch or a
// blit passes get the values that are proven on silicon.
void set_unknowns(Packets& packets) {
  packets.set(SpPerfctrEnable{0x3f})
      .set(SpIboCount{})
      .set(SpUnknownB182{}, SpUnknownB182{})
      .set(SpUnknownA9a8{})
      .set(RbUnknown8811{0x10})
      .set(RbUnknown8818{})
      .set(RbUnknown88f0{})
      .set(RbAlphaControl{})
      .set(GrasUnknown8110{})
      .set(GrasUnknown80af{})
      .set(PcUnknown9e72{})
      .set(SpTpModeCntl{.isam_mode = IsamMode::gl, .unknown = 0x28});
}

}  // namespace

BufferSlots buffer_descriptor(const Gpu& gpu, VkDescriptorType type, vk::BufferRange range) {
  if (range.address == 0) return {};
  if (type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER ||
      type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC) {
    const uint32_t size = low_word(std::min<uint64_t>(range.size, kMaxUniformBufferBytes));
    const auto words =
        UniformBufferDescriptor{range.address, div_round_up(size, pm4::kVec4Bytes)}.pack();
    return {DescriptorWords{words[0], words[1]}};
  }
  const uint32_t size = low_word(std::min<uint64_t>(range.size, kMaxStorageBufferBytes));
  return {
      as_texels(range.address, align_up(size, sizeof(uint32_t)), gpu.can.has_16bit_storage ? 2 : 4),
      as_texels(range.address, size, 1)};
}

std::array<Packets, 3> preamble(const Gpu& gpu, uint64_t border_colors) {
  Packets packets;
  set_tuning(packets, gpu.tuning);
  set_unknowns(packets);
  packets.set(SpFloatCntl{})
      .set(SpModeControl{.constant_demotion = true, .isam_mode = IsamMode::gl})
      .set_address<SpTpBorderColorBaseAddr>(border_colors)
      .set_address<SpPsTpBorderColorBaseAddr>(border_colors)
      .add(CpSetDrawState{.disable_all_groups = true});
  // Those of another process would point at its memory.
  for (const Amble kind : {Amble::bin_preamble, Amble::preamble, Amble::postamble}) {
    packets.add(CpSetAmble{.kind = kind});
  }
  // So would an early preamble, which the hardware may run for a draw that it skips.
  if (gpu.can.has_early_preamble) packets.set(SpFsCtrlReg0{});
  const QueueOps& ops = ops_for(gpu).queue;
  return {ops.reset(gpu), ops.start_up(gpu), packets};
}

Packets flush(const Gpu& gpu, const CacheActions& actions, uint64_t discard_address) {
  Packets packets;
  ops_for(gpu).queue.add_cache_events(packets, actions, discard_address);
  if (actions.wait_for_memory_writes) packets.add(CpWaitMemWrites{});
  if (actions.wait_for_idle) packets.add(CpWaitForIdle{});
  if (actions.stop_prefetch) packets.add(CpWaitForMe{});
  return packets;
}

Packets signal_word(const Gpu& gpu, uint64_t address, uint32_t value) {
  return ops_for(gpu).queue.signal_word(address, value);
}

}  // namespace scoria::adreno::packets
