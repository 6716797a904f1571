// The parts of kA6xxOps that have files of their own.
#pragma once

#include "adreno/driver/generation.h"

namespace scoria::adreno::a6xx {

constexpr uint32_t kAllBindlessBases = (1 << pm4::kBindlessBaseCount) - 1;

// program.cpp
// The addresses of the registers that every stage has.
struct StageRegisters {
  pm4::StateBlock block;
  uint32_t config;
  uint32_t constant_length;
  uint32_t instruction_length;
  uint32_t first_exec_offset;  // The code's address and private memory follow it.
  uint32_t stack_offset;
};

pm4::ThreadSize thread_size(const ShaderConfig& config);
uint32_t instruction_lines(const ShaderConfig& config);
Packets load_program(const Gpu& gpu, const StageRegisters& stage, uint64_t address,
                     const ShaderConfig& config, const PrivateMemory& memory);
// Writes the copies of SP and HLSQ, given the first register of each.
Packets set_bases(std::array<uint32_t, 2> registers, uint32_t first,
                  std::span<const uint64_t> addresses);

// compute.cpp
Packets bind_compute_shader(const Gpu& gpu, uint64_t address, const ShaderConfig& config,
                            const PrivateMemory& memory);
Packets set_compute_bases(uint32_t first, std::span<const uint64_t> addresses);
Packets launch(const Gpu& gpu, const ShaderConfig& config, const vk::Grid& grid);

// blit.cpp
Packets begin_transfer(const Transfer& transfer);
Packets blit_row(Transfer& rest);
Packets blit_rectangle(const RectangleBlit& blit);

}  // namespace scoria::adreno::a6xx
