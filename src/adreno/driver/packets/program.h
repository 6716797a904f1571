// What the files of the three shader stages share.
#pragma once

#include "adreno/driver/packets/packets.h"

namespace scoria::adreno::packets {

// The addresses of the registers that every stage has, and that no generation has moved.
struct StageRegisters {
  pm4::StateBlock block;
  uint32_t config;
  uint32_t instruction_length;
  uint32_t first_exec_offset;  // The code's address and private memory follow it.
  uint32_t stack_offset;
};

inline pm4::ThreadSize thread_size(const ShaderConfig& config) {
  return config.wave_size == 128 ? pm4::ThreadSize::wave128 : pm4::ThreadSize::wave64;
}

inline uint32_t instruction_lines(const ShaderConfig& config) {
  return config.instruction_bytes / pm4::kInstructionLineBytes;
}

inline uint32_t constant_length(const ShaderConfig& config) {
  return config.constant_vec4s / pm4::kConstantLengthVec4s;
}

// The shader registers that get a compute shader's ids.
pm4::SpCsCntl0 id_registers(const ShaderConfig& config);

Packets load_state(const pm4::CpLoadState6Frag& packet, std::span<const uint32_t> tail = {});
Packets load_program(const Gpu& gpu, const StageRegisters& stage, uint64_t address,
                     const ShaderConfig& config, const PrivateMemory& memory);

}  // namespace scoria::adreno::packets
