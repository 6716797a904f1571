// The Adreno GPUs that Scoria knows. A new GPU of a known generation is one row in gpu.cpp.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace scoria::adreno {

constexpr uint32_t kVendorId = 0x5143;

// Only tables are indexed by it. Code asks for a capability.
enum class Generation : uint8_t { a6xx, a7xx };
constexpr size_t kGenerationCount = 2;

struct Capabilities {
  // Instructions.
  bool has_scalar_alu;  // Without it, only `mov` and a few others write shared registers.
  bool has_getfiberid;  // With it come `brcst.active`, `getlast` and quad operations.
  bool has_isam_v;      // `isam` can read several words of a storage buffer.
  bool has_buffer_immediate_offsets;
  bool has_16bit_storage;  // `ldib` and `stib` can go through a descriptor of halves,
  bool has_8bit_storage;   // or of bytes.
  bool has_64bit_atomics;
  bool has_sad;
  bool has_dp4acc;         // And `dp2acc`.
  bool has_signed_dp4acc;  // Both sources can be signed, and an unsigned sum saturates.
  bool has_alias_rt;
  bool has_early_preamble;
  bool locks_compute_end;            // A compute shader ends with `lock` and `unlock`.
  bool cat3_reads_third_late;        // All of category 3 does, and not only `mad` and `madsh`.
  bool loads_constants_in_preamble;  // The driver's constants come through `ldc.k` and `stsc`.

  // Commands and state.
  bool has_cche;  // A cache for reads between the shader cores and UCHE; `ccinv` empties it.
  bool has_cp_reg_write;   // The firmware tracks some registers, which that packet must write.
  bool has_async_compute;  // Its second queue, LPAC, has SP keep copies of HLSQ's compute state.
  bool has_sample_count_event;  // CP_EVENT_WRITE7 can write and sum the occlusion counter.
  bool has_attribute_buffer;    // A part of GMEM holds varyings.
  bool has_generic_clear;
  bool has_multiview_mask;
  bool has_z24_uint_s8_uint;
  bool has_sample_locations;
  bool has_shading_rate;
  bool has_lrz_feedback;       // Rendering to memory can update the low-resolution depth buffer.
  bool has_pc_stream_control;  // PC_SO_STREAM_CNTL.

  // Errata.
  bool needs_nops_after_prede;
  bool needs_nops_between_pred_arms;
  bool needs_stsc_twice;
  bool needs_fragment_constants;       // A fragment shader without any corrupts the next one's.
  bool needs_wait_for_indirect_draws;  // The firmware reads their arguments ahead of a wait.
  bool needs_depth_test_for_bounds;    // With UBWC.
};

// Idle slots between a vector ALU instruction and the reader of its result.
struct Delays {
  uint8_t alu;
  uint8_t other;  // For another unit, the other register size, or an address or predicate.
  uint8_t third_source_discount;
};

// What the chip needs in the undocumented registers of these names.
struct Tuning {
  uint32_t gras_dbg_eco_cntl;
  uint32_t pc_mode_cntl;
  uint32_t rb_dbg_eco_cntl;
  uint32_t rb_dbg_eco_cntl_in_blits;
  uint32_t rb_unknown_8e01;
  uint32_t sp_chicken_bits;
  uint32_t sp_dbg_eco_cntl;
  uint32_t tpl1_dbg_eco_cntl;
  uint32_t uche_client_pf;
  uint32_t uche_unknown_0e12;
  uint32_t vpc_dbg_eco_cntl;
  // Only on a6xx.
  uint32_t hlsq_dbg_eco_cntl;
  uint32_t pc_power_cntl;
  // Only on a7xx.
  uint32_t pc_unknown_9e24;
  uint32_t rb_unknown_8e06;
  uint32_t sp_unknown_ae08[3];
  uint32_t tpl1_dbg_eco_cntl1;  // Zero leaves it to the kernel.
  uint32_t uche_cache_ways;
  uint32_t uche_unknown_0e11;
};

struct Gpu {
  std::string_view name;  // As users type it.
  std::string_view chip;
  Generation generation;
  uint32_t gpu_id;   // The kernel's two names for the chip. In the second, a patch level of 0xff
  uint64_t chip_id;  // stands for any.
  Capabilities can;
  Delays delays;

  uint32_t shader_cores;
  uint32_t fibers_per_core;
  uint32_t max_waves;
  uint32_t register_file_vec4s;  // For each fiber of a pair of 64-wide waves.
  uint32_t compute_constant_vec4s;
  uint32_t branch_stack_entries;
  uint32_t local_memory_bytes;
  // Compute shaders share it between local memory and two copies of their constants.
  uint32_t local_buffer_bytes;
  uint32_t bindless_bases;
  uint32_t instruction_cache_lines;  // As many as may be preloaded.
  uint32_t gmem_bytes;
  uint32_t ccu_count;
  uint32_t depth_cache_bytes;   // Of each CCU, in GMEM.
  uint32_t highest_bank_bit;    // Of the memory that the chip comes with. It steers tiling,
  uint32_t macrotile_channels;  // and so does this: 4 or 8.
  Tuning tuning;
};

std::span<const Gpu> gpus();

// Ignores letter case. Null if there is none of that name.
const Gpu* find_gpu(std::string_view name);

}  // namespace scoria::adreno
