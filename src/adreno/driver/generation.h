// What the driver leaves to a generation's folder.
#pragma once

#include <array>
#include <cstdint>

#include "adreno/driver/cache_actions.h"
#include "adreno/hw/pm4/pm4.h"
#include "adreno/lower/compile.h"

namespace scoria::adreno {

using pm4::Packets;
using DescriptorWords = std::array<uint32_t, kDescriptorBytes / sizeof(uint32_t)>;
using BufferSlots = std::array<DescriptorWords, kStorageBufferSlots>;

constexpr uint32_t kMaxUniformBufferBytes = 1 << 16;
constexpr uint32_t kMaxStorageBufferBytes = 1 << 27;
// The largest power of two that SP_CS_PVT_MEM_PARAM can hold.
constexpr uint32_t kMaxPrivateBytesPerFiber = 64 << 10;

// All zero for a shader that has none.
struct PrivateMemory {
  uint64_t address = 0;
  uint32_t bytes_per_fiber = 0;
};

// A fill or a copy. Its addresses and its size are multiples of the texel size, which is 1 or 4.
struct Transfer {
  uint64_t destination = 0;
  uint64_t source = 0;
  uint64_t size = 0;
  uint32_t texel_bytes = 1;
  std::optional<uint32_t> fill_value;  // In place of the source.
};

// A rectangle's corner in a surface whose address and pitch are multiples of kSurfaceAlignment.
struct BlitSurface {
  uint64_t address = 0;
  uint64_t row_pitch = 0;
  pm4::TileMode tile_mode = pm4::TileMode::linear;
  uint32_t samples = 1;
  uint32_t x = 0;
  uint32_t y = 0;
};

// The format is one of unsigned integers, or has 8 bits of unorm or sRGB in each channel.
struct RectangleBlit {
  BlitSurface source;
  BlitSurface destination;
  VkExtent2D extent = {};
  VkFormat format = VK_FORMAT_UNDEFINED;
};

struct GenerationOps {
  BufferSlots (*buffer_descriptor)(VkDescriptorType type, vk::BufferRange range);
  // Forgets what the caches hold, and sets the registers that no command buffer sets.
  Packets (*preamble)(const Gpu& gpu, uint64_t border_colors);
  // An event that cleans a cache must write a word, and does so to `discard_address`.
  Packets (*flush)(const CacheActions& actions, uint64_t discard_address);
  Packets (*signal_word)(uint64_t address, uint32_t value);

  // Also forgets all constants, and loads those that come with the code.
  Packets (*bind_compute_shader)(const Gpu& gpu, uint64_t address, const ShaderConfig& config,
                                 const PrivateMemory& memory);
  Packets (*set_bindless_bases)(uint32_t first, std::span<const uint64_t> addresses);
  Packets (*launch)(const Gpu& gpu, const ShaderConfig& config, const vk::Grid& grid);

  Packets (*begin_transfer)(const Transfer& transfer);
  // Moves as much as one blit can, and takes that off the front of `rest`.
  Packets (*blit_row)(Transfer& rest);
  Packets (*blit_rectangle)(const RectangleBlit& blit);
};

extern const GenerationOps kA6xxOps;

inline const GenerationOps& ops_for(const Gpu& gpu) {
  static constexpr const GenerationOps* kByGeneration[] = {&kA6xxOps};
  return *kByGeneration[static_cast<size_t>(gpu.generation)];
}

// The stages before the rasteriser have a packet of their own.
inline Packets load_state(const pm4::CpLoadState6Frag& packet,
                          std::span<const uint32_t> tail = {}) {
  if (packet.block != pm4::StateBlock::vs_shader) return Packets().add(packet, tail);
  return Packets().add(pm4::CpLoadState6Geom::unpack(packet.pack().data()), tail);
}

// Loads a part of a stage's constant file from these words, or else from memory that is aligned to
// a vec4.
inline Packets load_constants(pm4::StateBlock stage, ConstantRange range,
                              std::span<const uint32_t> words, uint64_t address = 0) {
  if (range.vec4s == 0) return {};
  return load_state({.first = range.first_vec4,
                     .type = pm4::StateType::constants,
                     .source = address != 0 ? pm4::StateSource::indirect : pm4::StateSource::direct,
                     .block = stage,
                     .units = range.vec4s,
                     .address = address},
                    address != 0 ? words : words.first(size_t{range.vec4s} * 4));
}

}  // namespace scoria::adreno
