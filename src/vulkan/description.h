// What a physical device reports, and the few facts that shared code needs about its hardware.
#pragma once

#include <cstdint>
#include <string_view>

#include "vulkan/capabilities.h"
#include "vulkan/extension_set.h"

namespace scoria::vk {

constexpr uint32_t kMaxDynamicBuffersOfAKind = 16;
constexpr uint32_t kMaxDynamicBuffers = 2 * kMaxDynamicBuffersOfAKind;

// Each segment of a command stream is padded to a multiple of `alignment_words`.
struct StreamFormat {
  uint32_t alignment_words = 1;
  uint32_t padding_word = 0;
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
};

// All that shared code decides. A vendor adds the rest, and may change limits.
Description common_description();
// The types, subgroup operations, pointers and descriptor indexing that every back end offers.
void describe_common_shader_features(Description& description);

}  // namespace scoria::vk
