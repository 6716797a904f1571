// The compile function for Adreno GPUs, and what the driver needs to know to run its result.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "adreno/hw/gpu.h"
#include "compiler/request.h"

namespace scoria {
class Arena;
}

namespace scoria::adreno {

// Every descriptor is bindless and takes one slot. Set N is behind bindless base N. The last base
// points at the descriptors of all dynamic buffers, offsets applied, in the order of the layout.
// A uniform buffer has the two words that ldc reads at the start of its slot. A storage buffer has
// a buffer texture of unsigned texels: of 16 bits, which serve 32-bit accesses too, or of 32 on a
// GPU without 16-bit storage. A sampler follows the image that it is combined with, and an inline
// uniform block follows its descriptor.
constexpr uint32_t kDescriptorBytes = 64;
// A storage buffer's texels fill whole words, through which its bytes are reached. So a second slot
// has the same range in texels of one byte, for its size and for 8-bit storage. Every dynamic
// buffer takes two slots.
constexpr uint32_t kStorageBufferSlots = 2;
constexpr uint32_t kMaxBoundSets = 4;
constexpr uint32_t kDynamicBufferBase = kMaxBoundSets;

// The uniform buffers that are not bindless. All but the first are for a GPU that loads constants
// in the preamble. Each of those after the immediates holds the one vec4 that the range of its name
// would. Such a GPU's push constants are in HLSQ_SHARED_CONSTS_IMM.
enum class PlainBuffer : uint8_t {
  constant_data,
  immediates,
  workgroup_count,
  base_workgroup,
  view_index
};

constexpr uint32_t kSubgroupSize = 64;
constexpr uint32_t kMaxWorkgroupInvocations = 1024;
constexpr uint32_t kVec4Bytes = 16;
constexpr uint8_t kUnusedRegister = 0xfc;  // r63.x

// A part of the constant file that the driver loads. It is empty if the shader does not read it.
struct ConstantRange {
  uint16_t first_vec4 = 0;
  uint16_t vec4s = 0;
};

struct ShaderConfig {
  uint32_t wave_size = 64;
  uint32_t full_vec4s = 0;    // The footprint. Registers are merged, so it covers the halves too.
  uint32_t branch_stack = 0;  // In entries.
  uint32_t local_bytes = 0;
  uint32_t private_bytes_per_fiber = 0;  // Not rounded. The layout must not be per wave.

  std::array<uint32_t, 3> workgroup_size = {1, 1, 1};
  // The first of three registers, numbered by component.
  uint8_t local_id_register = kUnusedRegister;
  uint8_t workgroup_id_register = kUnusedRegister;

  uint8_t bindless_bases = 0;  // A bit for each one in use.
  uint8_t plain_buffers = 0;   // Likewise, by PlainBuffer.
  bool early_preamble = false;
  bool uses_uniform_buffers = false;
  bool uses_storage_buffers = false;  // With isam, which counts as a texture and a sampler, too.

  // The constant length, a multiple of 4. What no range covers is the preamble's to write.
  uint32_t constant_vec4s = 0;
  ConstantRange push_constants;   // From byte 0 of them.
  ConstantRange workgroup_count;  // x, y, z and a word that is not read.
  ConstantRange base_workgroup;   // Likewise. The hardware counts workgroups from 0.
  ConstantRange immediates;

  // Places in the code, in bytes. The instructions end on a multiple of 128, and the rest is
  // aligned to 64 and padded to whole vec4s, so that the command processor can load from there.
  uint32_t instruction_bytes = 0;
  uint32_t immediates_offset = 0;
  uint32_t constant_data_offset = 0;
  uint32_t constant_data_bytes = 0;

  bool reads(PlainBuffer buffer) const {
    return plain_buffers >> static_cast<unsigned>(buffer) & 1;
  }
};

// The spans point into the arena of the compile.
struct CompiledShader {
  ShaderConfig config;
  // Position independent, to be placed on 128 bytes: instructions, immediates and constant data.
  std::span<const uint32_t> code;
  std::span<const Statistic> statistics;  // None if it was given as assembly.
};

// A pure function. It keeps nothing, takes no lock and allocates from `arena` alone, except for
// dumps and the message of a failure.
std::optional<CompileFailure> compile(const Gpu& gpu, const CompileRequest& request, Arena& arena,
                                      CompiledShader& shader) noexcept;

// In their order.
std::vector<PassInfo> list_passes();

}  // namespace scoria::adreno
