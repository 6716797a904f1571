// The packets of everything but drawing, as pure functions. What differs between generations comes
// from generation.h.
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

enum class Pipe : uint8_t { compute, graphics };

namespace packets {

// queue.cpp
BufferSlots buffer_descriptor(const Gpu& gpu, VkDescriptorType type, vk::BufferRange range);
// Forgets what the caches hold, and sets the registers that no command buffer sets.
std::array<Packets, 3> preamble(const Gpu& gpu, uint64_t border_colors);
// An event that cleans a cache may have to write a word, and does so to `discard_address`.
Packets flush(const Gpu& gpu, const CacheActions& actions, uint64_t discard_address);
Packets signal_word(const Gpu& gpu, uint64_t address, uint32_t value);

// program.cpp
Packets set_bindless_bases(const Gpu& gpu, Pipe pipe, uint32_t first,
                           std::span<const uint64_t> addresses);
Packets set_plain_buffer(pm4::StateBlock stage, PlainBuffer buffer, uint64_t address,
                         uint32_t vec4s);
// Loads a part of a stage's constant file from these words, or else from memory that is aligned to
// a vec4.
Packets load_constants(pm4::StateBlock stage, ConstantRange range, std::span<const uint32_t> words,
                       uint64_t address = 0);

// compute.cpp
// Also forgets all constants, and loads those that come with the code.
Packets bind_compute_shader(const Gpu& gpu, uint64_t address, const ShaderConfig& config,
                            const PrivateMemory& memory);
Packets launch(const Gpu& gpu, const ShaderConfig& config, const vk::Grid& grid);

// blit.cpp
Packets begin_transfer(const Gpu& gpu, const Transfer& transfer);
// Moves as much as one blit can, and takes that off the front of `rest`.
Packets blit_row(const Gpu& gpu, Transfer& rest);
Packets blit_rectangle(const Gpu& gpu, const RectangleBlit& blit);
// One pair must stand around any run of blits.
Packets enter_blits(const Gpu& gpu);
Packets leave_blits(const Gpu& gpu);

}  // namespace packets
}  // namespace scoria::adreno
