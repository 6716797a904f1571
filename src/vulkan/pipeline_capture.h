// Writes each pipeline to a file in SCORIA_CAPTURE_DIR, if that is set. It happens before caches
// and the compiler, so that neither a hit nor a crash hides one.
#pragma once

#include "vulkan/pipeline_state.h"

namespace scoria::vk {

void capture_compute(std::span<const StageSource> stages, const PipelineKey& key,
                     bool requires_subgroup_size);
void capture_graphics(std::span<const StageSource> stages, const PipelineKey& key,
                      const VkGraphicsPipelineCreateInfo& info, const PipelineState& fixed);

}  // namespace scoria::vk
