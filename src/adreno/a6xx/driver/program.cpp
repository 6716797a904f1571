// What all shader stages of a6xx have in common. Their registers have the compute stage's fields.
#include <algorithm>

#include "adreno/a6xx/driver/a6xx.h"

namespace scoria::adreno::a6xx {

using namespace pm4;

namespace {

void set_code_and_memory(Packets& packets, const Gpu& gpu, const StageRegisters& stage,
                         uint64_t address, const PrivateMemory& memory) {
  const uint32_t bytes_per_core = memory.bytes_per_fiber * gpu.fibers_per_core;
  packets
      .set_words(stage.first_exec_offset,
                 std::array{0U, low_word(address), high_word(address),
                            SpCsPvtMemParam{memory.bytes_per_fiber / kFiberGranuleBytes}.word(),
                            low_word(memory.address), high_word(memory.address),
                            SpCsPvtMemSize{bytes_per_core / kCoreGranuleBytes}.word()})
      .set_as(stage.stack_offset, SpCsPvtMemHwStackOffset{bytes_per_core / kStackGranuleBytes});
}

void load_data(Packets& packets, StateBlock block, uint64_t address, const ShaderConfig& config) {
  packets.append(load_constants(block, config.immediates, {}, address + config.immediates_offset));
  if (config.constant_data_bytes == 0) return;
  const UniformBufferDescriptor data{address + config.constant_data_offset,
                                     div_round_up(config.constant_data_bytes, pm4::kVec4Bytes)};
  packets.append(load_state({.first = kConstantDataBuffer,
                             .type = StateType::ubo,
                             .source = StateSource::direct,
                             .block = block,
                             .units = 1},
                            data.pack()));
}

}  // namespace

ThreadSize thread_size(const ShaderConfig& config) {
  return config.wave_size == 128 ? ThreadSize::wave128 : ThreadSize::wave64;
}

uint32_t instruction_lines(const ShaderConfig& config) {
  return config.instruction_bytes / kInstructionLineBytes;
}

Packets load_program(const Gpu& gpu, const StageRegisters& stage, uint64_t address,
                     const ShaderConfig& config, const PrivateMemory& memory) {
  Packets packets;
  packets
      .set_as(stage.config, SpCsConfig{.bindless_tex = config.uses_storage_buffers,
                                       .bindless_samp = config.uses_storage_buffers,
                                       .bindless_ibo = config.uses_storage_buffers,
                                       .bindless_ubo = config.uses_uniform_buffers,
                                       .enabled = true})
      .set_as(stage.constant_length, HlsqCsCntl{config.constant_vec4s / kConstantLengthVec4s, true})
      .set_as(stage.instruction_length, SpCsInstrlen{instruction_lines(config)});
  set_code_and_memory(packets, gpu, stage, address, memory);
  packets.append(
      load_state({.type = StateType::shader,
                  .source = StateSource::indirect,
                  .block = stage.block,
                  .units = std::min(instruction_lines(config), gpu.instruction_cache_lines),
                  .address = address}));
  load_data(packets, stage.block, address, config);
  return packets;
}

Packets set_bases(std::array<uint32_t, 2> registers, uint32_t first,
                  std::span<const uint64_t> addresses) {
  std::array<uint32_t, SpCsBindlessBase::kCount> storage = {};
  uint32_t* end = storage.data();
  for (const uint64_t address : addresses) {
    const auto words = BindlessBase{DescriptorSize::bytes_64, address / 4}.pack();
    end = std::copy(words.begin(), words.end(), end);
  }
  Packets packets;
  for (const uint32_t address : registers) {
    packets.set_words(address + first * BindlessBase::kDwords, {storage.data(), end});
  }
  return packets;
}

}  // namespace scoria::adreno::a6xx
