// Reads what VK_KHR_pipeline_executable_properties tells about a pipeline.
#pragma once

#include <vector>

#include <vulkan/vulkan_core.h>

#include "result.h"

namespace scoria::pipestat {

struct Executable {
  // "vs", "fs" or "cs". A stage's second executable, such as a tiler's position-only vertex shader,
  // is "vs2".
  std::string label;
  std::vector<Statistic> statistics;  // Each name begins with the label and a colon.
  std::string assembly;
};

std::vector<Executable> read_executables(VkDevice device, VkPipeline pipeline);

}  // namespace scoria::pipestat
