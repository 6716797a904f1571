// What all shader stages have in common. Their registers have the compute stage's fields.
#include "adreno/driver/packets/program.h"

#include <algorithm>

#include "adreno/driver/generation.h"

namespace scoria::adreno::packets {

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

void load_data(Packets& packets, const Gpu& gpu, StateBlock block, uint64_t address,
               const ShaderConfig& config) {
  const uint64_t immediates = address + config.immediates_offset;
  if (!gpu.can.loads_constants_in_preamble) {
    packets.append(load_constants(block, config.immediates, {}, immediates));
  } else if (config.immediates.vec4s != 0) {
    packets.append(
        set_plain_buffer(block, PlainBuffer::immediates, immediates, config.immediates.vec4s));
  }
  if (config.constant_data_bytes == 0) return;
  packets.append(set_plain_buffer(block, PlainBuffer::constant_data,
                                  address + config.constant_data_offset,
                                  div_round_up(config.constant_data_bytes, pm4::kVec4Bytes)));
}

}  // namespace

// The stages before the rasteriser have a packet of their own.
Packets load_state(const CpLoadState6Frag& packet, std::span<const uint32_t> tail) {
  if (packet.block != StateBlock::vs_shader) return Packets().add(packet, tail);
  return Packets().add(CpLoadState6Geom::unpack(packet.pack().data()), tail);
}

Packets load_constants(StateBlock stage, ConstantRange range, std::span<const uint32_t> words,
                       uint64_t address) {
  if (range.vec4s == 0) return {};
  return load_state({.first = range.first_vec4,
                     .type = StateType::constants,
                     .source = address != 0 ? StateSource::indirect : StateSource::direct,
                     .block = stage,
                     .units = range.vec4s,
                     .address = address},
                    address != 0 ? words : words.first(size_t{range.vec4s} * 4));
}

Packets set_plain_buffer(StateBlock stage, PlainBuffer buffer, uint64_t address, uint32_t vec4s) {
  return load_state({.first = static_cast<uint32_t>(buffer),
                     .type = StateType::ubo,
                     .source = StateSource::direct,
                     .block = stage,
                     .units = 1},
                    UniformBufferDescriptor{address, vec4s}.pack());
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
      .set_as(stage.instruction_length, SpCsInstrlen{instruction_lines(config)});
  set_code_and_memory(packets, gpu, stage, address, memory);
  ops_for(gpu).program.enable_stage(packets, gpu, stage.block, address, config);
  load_data(packets, gpu, stage.block, address, config);
  return packets;
}

Packets set_bindless_bases(const Gpu& gpu, Pipe pipe, uint32_t first,
                           std::span<const uint64_t> addresses) {
  std::array<uint32_t, SpCsBindlessBase::kCount> storage = {};
  uint32_t* end = storage.data();
  for (const uint64_t address : addresses) {
    const auto words = BindlessBase{DescriptorSize::bytes_64, address / 4}.pack();
    end = std::copy(words.begin(), words.end(), end);
  }
  Packets packets;
  const ProgramOps& ops = ops_for(gpu).program;
  ops.set_bases(packets, pipe, first * BindlessBase::kDwords, {storage.data(), end});
  ops.invalidate(packets, gpu,
                 {.compute_descriptors = pipe == Pipe::compute,
                  .graphics_descriptors = pipe == Pipe::graphics});
  return packets;
}

}  // namespace scoria::adreno::packets
