#pragma once

#include <vulkan/vulkan_core.h>

#include <span>

#include "sim/core/format.h"

namespace scoria::test {

struct TestFormat {
  const char* name;
  VkFormat vulkan;
  sim::Format layout;    // In a buffer. Of depth with stencil, that of the depth.
  uint32_t storage = 0;  // SPIR-V's name for it, if it has one.
};

std::span<const TestFormat> test_formats();
const TestFormat& test_format(VkFormat format);

}  // namespace scoria::test
