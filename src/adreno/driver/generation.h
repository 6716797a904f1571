// What the functions of packets/ leave to a generation's folder. Most of these add to a run of
// packets that such a function has begun.
#pragma once

#include "adreno/driver/packets/graphics.h"

namespace scoria::adreno {

// Registers whose fields are the same everywhere. Each is the first of those that lie in a row.
struct MovedRegisters {
  uint32_t ndrange;
  uint32_t fragment_waves;
  uint32_t fragment_inputs;
  uint32_t window_offset;
  uint32_t blit_source;
  uint32_t blit_format;
  std::array<uint32_t, 3> other_stages;  // The HLSQ_CNTL of the three that are never used.
};

// What HLSQ_INVALIDATE_CMD makes the launcher of waves forget.
struct Invalidation {
  bool compute_state = false;
  bool graphics_state = false;
  bool compute_descriptors = false;
  bool graphics_descriptors = false;
};

template <typename Register>
Register as_register(const Gpu& gpu, Invalidation what) {
  const uint32_t bases = low_word(low_mask(gpu.bindless_bases));
  const bool graphics = what.graphics_state;
  return {.vs_state = graphics,
          .hs_state = graphics,
          .ds_state = graphics,
          .gs_state = graphics,
          .fs_state = graphics,
          .cs_state = what.compute_state,
          .cs_ibo = what.compute_state,
          .gfx_ibo = graphics,
          .cs_bindless = what.compute_descriptors ? bases : 0,
          .gfx_bindless = what.graphics_descriptors ? bases : 0};
}

// Its fields have the same names everywhere.
template <typename Register>
Register as_register(const Prefetch& prefetch) {
  return {.location = prefetch.location,
          .sampler = prefetch.sampler_base,
          .texture = prefetch.texture_base,
          .first_register = prefetch.first_register,
          .mask = low_word(low_mask(prefetch.components)),
          .bindless = true,
          .operation = pm4::PrefetchOperation::sam};
}

// Without bins. Neither way touches a low-resolution depth buffer, as that is switched off.
template <typename Register>
Register bin_control(const Gpu& gpu) {
  constexpr uint32_t kAfterEarlyTests = 3;
  return gpu.can.has_lrz_feedback ? Register{.lrz_feedback = kAfterEarlyTests}
                                  : Register{.no_lrz_write = true};
}

struct QueueOps {
  // Empties the caches and waits. The next sets the start-up values that only this generation has.
  Packets (*reset)(const Gpu& gpu);
  Packets (*start_up)(const Gpu& gpu);
  // All of the actions but the waits.
  void (*add_cache_events)(Packets& packets, const CacheActions& actions, uint64_t discard_address);
  Packets (*signal_word)(uint64_t address, uint32_t value);
  // Null if the blitter needs no more than the registers that all generations have.
  void (*prepare_blitter)(Packets& packets);
};

struct ProgramOps {
  void (*invalidate)(Packets& packets, const Gpu& gpu, Invalidation what);
  // Sets the length of the constants, and does what else the stage needs to fetch its code.
  void (*enable_stage)(Packets& packets, const Gpu& gpu, pm4::StateBlock stage, uint64_t address,
                       const ShaderConfig& config);
  // The words are those of the registers from `offset` on.
  void (*set_bases)(Packets& packets, Pipe pipe, uint32_t offset, std::span<const uint32_t> words);
  // For a GPU that loads constants in the preamble: gives all stages these push constants.
  Packets (*share_constants)(std::span<const uint32_t> words);
  void (*describe_workgroups)(Packets& packets, const Gpu& gpu, const ShaderConfig& config,
                              pm4::SpCsCtrlReg1 memory);
};

struct GraphicsOps {
  Packets (*start_up)(const Gpu& gpu);
  void (*prepare_fragment_waves)(Packets& packets, const FragmentConfig& config,
                                 uint32_t prefetch_count);
  uint32_t (*prefetch_command)(const Prefetch& prefetch);
  void (*set_depth_format)(Packets& packets, pm4::DepthFormat format, bool has_separate_stencil);
  void (*set_raster_modes)(Packets& packets, pm4::PcPolygonMode mode, bool discards);
  void (*set_assembly)(Packets& packets, pm4::PcPrimitiveCntl0 control);
  // It is in memory when the command processor goes on.
  Packets (*write_sample_count)(uint64_t address);
  // Without being asked to, it does not even clamp depth to between 0 and 1.
  bool leaves_depth_unclamped;
};

struct GenerationOps {
  MovedRegisters at;
  QueueOps queue;
  ProgramOps program;
  const GraphicsOps& graphics;
};

namespace a6xx {
extern const GenerationOps kOps;
extern const GraphicsOps kGraphicsOps;
}  // namespace a6xx

namespace a7xx {
extern const GenerationOps kOps;
extern const GraphicsOps kGraphicsOps;
}  // namespace a7xx

inline const GenerationOps& ops_for(const Gpu& gpu) {
  static constexpr const GenerationOps* kByGeneration[kGenerationCount] = {&a6xx::kOps,
                                                                           &a7xx::kOps};
  return *kByGeneration[static_cast<size_t>(gpu.generation)];
}

}  // namespace scoria::adreno
