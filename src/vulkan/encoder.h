// Where a command buffer hands its commands to the vendor, in addresses instead of API objects.
#pragma once

#include <vulkan/vulkan_core.h>

#include <array>
#include <cstdint>
#include <span>

#include "compiler/request.h"
#include "vulkan/graphics_state.h"
#include "vulkan/vendor.h"

namespace scoria::vk {

// A compute shader in GPU memory, or both stages of a graphics pipeline.
struct Shader {
  uint64_t address = 0;
  const void* config = nullptr;       // A copy of ShaderBinary::config, suitably aligned.
  uint32_t dynamic_buffer_count = 0;  // In its pipeline's layout.
};

struct DynamicBuffer {
  VkDescriptorType type = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC;
  BufferRange range;
};

// What changed since the encoder last saw the state. At first everything has.
struct Changes {
  bool shader = true;
  bool sets = true;
  bool dynamic_buffers = true;
  bool push_constants = true;

  static constexpr Changes none() { return {false, false, false, false}; }
  bool any() const { return shader || sets || dynamic_buffers || push_constants; }
};

struct BoundState {
  const Shader* shader = nullptr;
  std::array<uint64_t, kMaxDescriptorSets> set_addresses = {};
  std::array<DynamicBuffer, kMaxDynamicBuffers> dynamic_buffers = {};  // With offsets applied.
  std::array<uint32_t, kMaxPushConstantBytes / sizeof(uint32_t)> push_constants = {};
  Changes changed;
};

struct Grid {
  std::array<uint32_t, 3> base = {};
  std::array<uint32_t, 3> count = {};  // None is 0.
  uint64_t indirect_address = 0;       // If not 0, the counts are there and the base is 0.
};

// All the barriers of one command, merged. A transfer stage or access comes with those of the
// shaders that may carry it out.
struct Dependency {
  VkPipelineStageFlags2 source_stages = 0;
  VkAccessFlags2 source_access = 0;
  VkPipelineStageFlags2 destination_stages = 0;
  VkAccessFlags2 destination_access = 0;
};

// One layer of an image, or rows in a buffer.
struct TexelRows {
  ImageViewDescription view;  // Without a layout for a buffer.
  uint32_t x = 0;
  uint32_t y = 0;
  uint64_t address = 0;  // These two are a buffer's.
  uint64_t row_bytes = 0;
};

// Both sides are taken to have the format. The samples of a source are averaged.
struct RectangleCopy {
  TexelRows source;
  TexelRows destination;
  VkExtent2D extent = {};
  VkFormat format = VK_FORMAT_UNDEFINED;
};

// Writes packets to the CommandStream that it was created with, which also keeps any failure.
class Encoder {
 public:
  virtual ~Encoder() = default;

  virtual void dispatch(const BoundState& state, const Grid& grid) = 0;
  virtual void barrier(const Dependency& dependency) = 0;

  // Sizes are not 0. A fill is aligned to 4 bytes; a copy may have any alignment.
  virtual void fill(uint64_t address, uint64_t size, uint32_t value) = 0;
  virtual void copy(uint64_t destination, uint64_t source, uint64_t size) = 0;
  // A transfer, for a GPU with a blitter. Where it returns false, shared code uses a shader.
  virtual bool copy_rectangle(const RectangleCopy& /*copy*/) { return false; }

  // Writes a word of BoUse::events memory once all earlier commands have finished.
  virtual void signal_word(uint64_t address, uint32_t value) = 0;
  // Holds back all later commands until such a word has the value.
  virtual void wait_for_word(uint64_t address, uint32_t value) = 0;
  // Writes the 64-bit clock to such memory once all earlier commands have finished, and before a
  // later signal_word(). The vendor sets timestampPeriod.
  virtual void write_timestamp(uint64_t address) = 0;

  // The rest is for a graphics queue. The two BoundStates are apart: where a dispatch or transfer
  // overwrites what draws use, or the reverse, the encoder must write that again by itself.

  // A secondary command buffer draws between its primary's two calls, so draw() must not depend on
  // what begin_rendering() was given. After that call, all state comes as changed. No dispatch or
  // transfer lies between the two, but barriers and queries may. Shared code does the load ops and
  // resolves, and gives a barrier wherever Vulkan needs one.
  virtual void begin_rendering(const RenderTargets& targets) = 0;
  virtual void end_rendering() = 0;
  virtual void draw(const BoundState& bound, const GraphicsState& state, const Draw& draw) = 0;
  // Writes the running counts of samples that passed, as Description::sample_counters says, to
  // BoUse::events memory. They arrive before a later signal_word().
  virtual void write_sample_counts(uint64_t address) = 0;
};

}  // namespace scoria::vk
