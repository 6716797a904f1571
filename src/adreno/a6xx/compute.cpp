// The registers and packets of a dispatch on a6xx.
#include <algorithm>

#include "adreno/a6xx/a6xx.h"

namespace scoria::adreno::a6xx {
namespace {

using namespace pm4;

uint32_t instruction_lines(const ShaderConfig& config) {
  return config.instruction_bytes / kInstructionLineBytes;
}

ThreadSize thread_size(const ShaderConfig& config) {
  return config.wave_size == 128 ? ThreadSize::wave128 : ThreadSize::wave64;
}

void set_resources(Packets& packets, const ShaderConfig& config) {
  packets
      .set(SpCsConfig{.bindless_tex = config.uses_storage_buffers,
                      .bindless_samp = config.uses_storage_buffers,
                      .bindless_ibo = config.uses_storage_buffers,
                      .bindless_ubo = config.uses_uniform_buffers,
                      .enabled = true})
      .set(HlsqCsCntl{config.constant_vec4s / kConstantLengthVec4s, true})
      .set(SpCsCtrlReg0{.full_footprint = config.full_vec4s,
                        .branch_stack = div_round_up(config.branch_stack, 2),
                        .thread_size = thread_size(config),
                        .merged_registers = true});

  // A field of 0 would ask for all the local memory, so the least is 2 KiB.
  const uint32_t shared_size =
      std::max(div_round_up(config.local_bytes, kLocalGranuleBytes), 2U) - 1;
  ConstantRam ram = ConstantRam::vec4s_256;
  for (const ConstantRam smaller : {ConstantRam::vec4s_192, ConstantRam::vec4s_128}) {
    if (config.constant_vec4s <= vec4s_in(smaller)) ram = smaller;
  }
  packets.set(SpCsCtrlReg1{shared_size, ram}).set(HlsqCsCtrlReg1{shared_size, ram});
}

void set_private_memory(Packets& packets, const Gpu& gpu, const PrivateMemory& memory) {
  const uint32_t bytes_per_core = memory.bytes_per_fiber * gpu.fibers_per_core;
  packets
      .set(SpCsPvtMemParam{memory.bytes_per_fiber / kFiberGranuleBytes},
           SpCsPvtMemAddr{low_word(memory.address)}, SpCsPvtMemAddr{high_word(memory.address)},
           SpCsPvtMemSize{bytes_per_core / kCoreGranuleBytes})
      .set(SpCsPvtMemHwStackOffset{bytes_per_core / kStackGranuleBytes});
}

void set_system_values(Packets& packets, const ShaderConfig& config) {
  const std::array words = {
      SpCsCntl0{.workgroup_id = config.workgroup_id_register,
                .workgroup_size = kUnusedRegister,
                .workgroup_offset = kUnusedRegister,
                .local_id = config.local_id_register}
          .word(),
      SpCsCntl1{.local_index = kUnusedRegister, .thread_size = thread_size(config)}.word()};
  packets.set_words(HlsqCsCntl0::kAddress, words).set_words(SpCsCntl0::kAddress, words);
}

void load_program(Packets& packets, const Gpu& gpu, uint64_t address, const ShaderConfig& config) {
  packets.set(SpCsInstrlen{instruction_lines(config)})
      .set(SpCsObjFirstExecOffset{}, SpCsObjStart{low_word(address)},
           SpCsObjStart{high_word(address)})
      .add(CpLoadState6Frag{
          .type = StateType::shader,
          .source = StateSource::indirect,
          .block = StateBlock::cs_shader,
          .units = std::min(instruction_lines(config), gpu.instruction_cache_lines),
          .address = address});
  if (config.immediates.vec4s != 0) {
    packets.add(load_constants(config.immediates, address + config.immediates_offset));
  }
  if (config.constant_data_bytes != 0) {
    const UniformBufferDescriptor data{address + config.constant_data_offset,
                                       div_round_up(config.constant_data_bytes, pm4::kVec4Bytes)};
    packets.add(CpLoadState6Frag{.first = kConstantDataBuffer,
                                 .type = StateType::ubo,
                                 .source = StateSource::direct,
                                 .block = StateBlock::cs_shader,
                                 .units = 1},
                data.pack());
  }
}

}  // namespace

Packets bind_compute_shader(const Gpu& gpu, uint64_t address, const ShaderConfig& config,
                            const PrivateMemory& memory) {
  Packets packets;
  packets.set(HlsqInvalidateCmd{.cs_state = true, .cs_ibo = true});
  set_resources(packets, config);
  set_private_memory(packets, gpu, memory);
  load_program(packets, gpu, address, config);
  set_system_values(packets, config);
  return packets;
}

Packets set_bindless_bases(uint32_t first, std::span<const uint64_t> addresses) {
  std::array<uint32_t, SpCsBindlessBase::kCount> storage = {};
  uint32_t* end = storage.data();
  for (const uint64_t address : addresses) {
    const auto words = BindlessBase{DescriptorSize::bytes_64, address / 4}.pack();
    end = std::copy(words.begin(), words.end(), end);
  }
  const std::span<const uint32_t> words(storage.data(), end);
  const uint32_t offset = first * BindlessBase::kDwords;
  return Packets()
      .set_words(SpCsBindlessBase::kAddress + offset, words)
      .set_words(HlsqCsBindlessBase::kAddress + offset, words)
      .set(HlsqInvalidateCmd{.cs_bindless = kAllBindlessBases});
}

Packets launch(const Gpu& gpu, const ShaderConfig& config, const vk::Grid& grid) {
  Packets packets;
  // An erratum: a miss in the instruction cache may be checked against the fragment stage's length
  // in the other of the two register contexts. An event switches contexts.
  const bool may_miss = instruction_lines(config) > gpu.instruction_cache_lines;
  if (may_miss)
    packets.set(SpFsInstrlen{instruction_lines(config)}).add(CpEventWrite{Event::label});

  const auto [x, y, z] = config.workgroup_size;
  packets.add(CpSetMarker{Marker::compute})
      .set_words(HlsqCsNdrange0::kAddress,
                 std::array{HlsqCsNdrange0{3, x - 1, y - 1, z - 1}.word(), x * grid.count[0], 0U,
                            y * grid.count[1], 0U, z * grid.count[2], 0U});
  if (grid.indirect_address != 0) {
    packets.add(CpExecCsIndirect{grid.indirect_address, x - 1, y - 1, z - 1});
  } else {
    packets.add(CpExecCs{grid.count[0], grid.count[1], grid.count[2]});
  }
  if (may_miss) packets.add(CpEventWrite{Event::label});
  return packets;
}

}  // namespace scoria::adreno::a6xx
