// What VK_KHR_pipeline_executable_properties tells about a pipeline.
#pragma once

#include "vulkan/harness/device.h"

namespace scoria::test {

// The pipeline must have been created with these.
constexpr VkPipelineCreateFlags kCaptureFlags =
    VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR |
    VK_PIPELINE_CREATE_CAPTURE_INTERNAL_REPRESENTATIONS_BIT_KHR;

struct Executable {
  uint32_t subgroup_size = 0;
  std::vector<std::pair<std::string, uint64_t>> statistics;  // Those that are unsigned integers.
  std::vector<std::pair<std::string, std::string>> representations;  // The last is the assembly.
};

// `index` is 1 for a fragment shader.
Executable describe_executable(const Device& device, VkPipeline pipeline, uint32_t index = 0);

}  // namespace scoria::test
