// What a physical device reports, and the few facts that shared code needs about its hardware.
#pragma once

#include <cstdint>
#include <string_view>

#include "vulkan/capabilities.h"
#include "vulkan/extension_set.h"
#include "vulkan/queue_kind.h"

namespace scoria::vk {

constexpr uint32_t kMaxDynamicBuffersOfAKind = 16;
constexpr uint32_t kMaxDynamicBuffers = 2 * kMaxDynamicBuffersOfAKind;
constexpr uint32_t kMaxPushDescriptors = 32;

// Each segment of a command stream is padded to a multiple of `alignment_words`.
struct StreamFormat {
  uint32_t alignment_words = 1;
  uint32_t padding_word = 0;
};

// What Encoder::write_sample_counts() writes: 64-bit counters whose sum is the count. One that the
// GPU never writes reads as 0.
struct SampleCounters {
  uint32_t count = 1;
  uint32_t stride = 16;
  uint32_t end_offset = 16;  // From where a query's first write goes, aligned to 32, to its second.
};

struct Description {
  std::string_view gpu_name;  // As SCORIA_GPU spells it.
  std::string_view chip;
  ExtensionSet extensions;
  Features features;
  Properties properties;
  VkPhysicalDeviceMemoryProperties memory = {};  // Host-visible types must be coherent.

  uint32_t buffer_alignment = 0;
  uint32_t code_alignment = 0;
  StreamFormat stream_format;
  bool has_any_linear_shape = false;      // See ImageDescription.
  bool slices_compressed_volumes = true;  // A 3D image of compressed blocks has 2D views.
  uint32_t timestamp_bits = 64;
  SampleCounters sample_counters;
  // A compute queue stands beside the graphics queue. That needs shaderStorageImageMultisample.
  bool has_compute_queue = false;

  uint32_t queue_family_count() const { return has_compute_queue ? 2 : 1; }
  // Family 0 can do all that the device can.
  static QueueKind queue_kind(uint32_t family) {
    return family == 0 ? QueueKind::graphics : QueueKind::compute;
  }
};

// All that shared code decides. A vendor adds the rest, and may change limits.
Description common_description();
// Sets what follows from the vendor's part.
void complete_description(Description& description);
// The part of common_description() that every back end must compile.
void describe_common_shader_features(Description& description);

}  // namespace scoria::vk
