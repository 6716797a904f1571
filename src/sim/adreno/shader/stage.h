// What the shader core must know of a program, whichever stage it serves.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace scoria::sim::adreno {

// Where ldp and stp go.
struct PrivateMemory {
  uint64_t address = 0;
  uint32_t bytes_per_fiber = 0;
  uint32_t bytes_per_core = 0;
  bool per_wave_layout = false;
};

// The SP_*S_* and HLSQ_*S_* registers and the loaded state, decoded. The spans need last only while
// it runs.
struct Stage {
  enum class Kind : uint8_t { compute, vertex, fragment };
  static constexpr unsigned kBindlessBases = 8;  // Of the GPU with the most.
  static constexpr unsigned kFirstSharedVec4 = 504;

  Kind kind = Kind::compute;
  uint64_t program_address = 0;
  uint32_t program_bytes = 0;  // From the instruction length.
  uint32_t wave_size = 64;
  uint32_t full_vec4s = 0;  // The register footprints.
  uint32_t half_vec4s = 0;
  bool merged_registers = true;
  bool early_preamble = false;
  uint32_t branch_stack = 0;  // In entries: twice the register's field.
  uint32_t local_bytes = 0;
  PrivateMemory private_memory;

  // SP_MODE_CONTROL: a half-float source converts a 32-bit constant instead of reading half of one.
  bool constant_demotion = true;
  uint32_t constant_vec4s = 0;  // The constant length.
  // The constant file from c0.x. What lies beyond it, up to the length, was never loaded.
  std::span<const uint32_t> constants;
  std::span<const uint32_t> shared_constants;  // From c504.x; empty unless they are enabled.
  // What stsc may copy, with nothing for a word that has not been set.
  std::vector<std::optional<uint32_t>> offered_constants;
  std::span<const uint64_t> uniform_buffers;  // The descriptors that are not bindless.
  std::array<uint64_t, kBindlessBases> bindless_bases = {};  // Without the descriptor size.

  // The addresses of tables; zero for one that has not been set.
  uint64_t border_colors = 0;
  uint64_t samplers = 0;  // These two are not bindless.
  uint64_t textures = 0;
  uint32_t texture_count = 0;
};

}  // namespace scoria::sim::adreno
