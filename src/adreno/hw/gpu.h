// The Adreno GPUs that Scoria knows. A new GPU of a known generation is one row in gpu.cpp.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace scoria::adreno {

constexpr uint32_t kVendorId = 0x5143;

// Only tables are indexed by it. Code asks for a capability.
enum class Generation : uint8_t { a6xx, a7xx };

// What the chip needs in the undocumented registers of these names.
struct Tuning {
  uint32_t pc_mode_cntl;
  uint32_t rb_dbg_eco_cntl;
  uint32_t sp_chicken_bits;
  uint32_t sp_dbg_eco_cntl;
  uint32_t tpl1_dbg_eco_cntl;
  uint32_t uche_client_pf;
  uint32_t uche_unknown_0e12;
  uint32_t vpc_dbg_eco_cntl;
};

struct Gpu {
  std::string_view name;  // As users type it.
  std::string_view chip;
  Generation generation;
  uint32_t gpu_id;   // The kernel's two names for the chip. In the second, a patch level of 0xff
  uint64_t chip_id;  // stands for any.

  uint32_t shader_cores;
  uint32_t fibers_per_core;
  uint32_t max_waves;
  uint32_t register_file_vec4s;  // For each fiber of a pair of 64-wide waves.
  uint32_t compute_constant_vec4s;
  uint32_t branch_stack_entries;
  uint32_t local_memory_bytes;
  uint32_t instruction_cache_lines;  // As many as may be preloaded.
  uint32_t gmem_bytes;
  uint32_t ccu_count;
  uint32_t highest_bank_bit;  // Of the memory that the chip comes with. It steers tiling.
  Tuning tuning;
};

std::span<const Gpu> gpus();

// Ignores letter case. Null if there is none of that name.
const Gpu* find_gpu(std::string_view name);

}  // namespace scoria::adreno
