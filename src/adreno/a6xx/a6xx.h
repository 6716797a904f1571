// The parts of kA6xxOps that have files of their own.
#pragma once

#include "adreno/driver/generation.h"

namespace scoria::adreno::a6xx {

constexpr uint32_t kAllBindlessBases = (1 << pm4::kBindlessBaseCount) - 1;

// compute.cpp
Packets bind_compute_shader(const Gpu& gpu, uint64_t address, const ShaderConfig& config,
                            const PrivateMemory& memory);
Packets set_bindless_bases(uint32_t first, std::span<const uint64_t> addresses);
Packets launch(const Gpu& gpu, const ShaderConfig& config, const vk::Grid& grid);

// blit.cpp
Packets begin_transfer(const Transfer& transfer);
Packets blit_row(Transfer& rest);

}  // namespace scoria::adreno::a6xx
