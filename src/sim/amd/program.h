// What the registers of any shader stage say about its waves.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "amd/hw/gpu.h"

namespace scoria::sim::amd {

struct Program {
  const scoria::amd::Gpu* gpu = scoria::amd::gpus().data();
  uint64_t address = 0;
  uint32_t wave_size = 64;
  uint32_t vgprs = 0;         // As encoded, not as the hardware rounds them.
  uint32_t shared_vgprs = 0;  // They follow the others, and both halves of a wave64 see the same.
  uint32_t sgprs = 0;  // As encoded, with vcc and flat_scratch. 0 where they are not counted.
  uint32_t lds_bytes = 0;
  uint8_t float_mode = 0;
  bool dx10_clamp = false;

  uint32_t user_sgpr_count = 0;
  std::array<uint32_t, 32> user_data = {};
  uint32_t user_data_written = 0;  // A bit for each register that has ever been set.

  bool scratch_enabled = false;
  uint32_t scratch_bytes_per_wave = 0;
  uint32_t scratch_waves = 0;
  uint64_t scratch_base = 0;  // Where the hardware sets up scratch.

  std::optional<uint64_t> border_colors;  // The address of their table.
};

}  // namespace scoria::sim::amd
