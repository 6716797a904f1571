#include "adreno/hw/gpu.h"

#include "util/text.h"

namespace scoria::adreno {
namespace {

constexpr Gpu kGpus[] = {
    {.name = "a660",
     .chip = "Adreno 660",
     .generation = Generation::a6xx,
     .gpu_id = 660,
     .chip_id = 0x060600ff,
     .shader_cores = 3,
     .fibers_per_core = 4096,
     .max_waves = 16,
     .register_file_vec4s = 64,
     .compute_constant_vec4s = 256,
     .branch_stack_entries = 64,
     .local_memory_bytes = 32768,
     .instruction_cache_lines = 127,
     .gmem_bytes = 1536 << 10,
     .ccu_count = 3,
     .highest_bank_bit = 16,
     .tuning = {.pc_mode_cntl = 0x1f,
                .rb_dbg_eco_cntl = 0x04100000,
                .sp_chicken_bits = 0x1400,
                .sp_dbg_eco_cntl = 0x01000000,
                .tpl1_dbg_eco_cntl = 0x05008000,
                .uche_client_pf = 0x84,
                .uche_unknown_0e12 = 1,
                .vpc_dbg_eco_cntl = 0x02000000}},
};

}  // namespace

std::span<const Gpu> gpus() { return kGpus; }

const Gpu* find_gpu(std::string_view name) {
  for (const Gpu& gpu : kGpus) {
    if (equals_ignoring_case(gpu.name, name)) return &gpu;
  }
  return nullptr;
}

}  // namespace scoria::adreno
