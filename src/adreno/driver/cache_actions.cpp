#include "adreno/driver/cache_actions.h"

namespace scoria::adreno {
namespace {

constexpr VkPipelineStageFlags2 kStagesWithoutWork =
    VK_PIPELINE_STAGE_2_TOP_OF_PIPE_BIT | VK_PIPELINE_STAGE_2_HOST_BIT;

constexpr VkPipelineStageFlags2 kColorStages =
    VK_PIPELINE_STAGE_2_COLOR_ATTACHMENT_OUTPUT_BIT | VK_PIPELINE_STAGE_2_ALL_GRAPHICS_BIT;
constexpr VkPipelineStageFlags2 kDepthStages = VK_PIPELINE_STAGE_2_EARLY_FRAGMENT_TESTS_BIT |
                                               VK_PIPELINE_STAGE_2_LATE_FRAGMENT_TESTS_BIT |
                                               VK_PIPELINE_STAGE_2_ALL_GRAPHICS_BIT;

constexpr VkAccessFlags2 kWritesPastUche =
    VK_ACCESS_2_TRANSFER_WRITE_BIT | VK_ACCESS_2_HOST_WRITE_BIT |
    VK_ACCESS_2_COLOR_ATTACHMENT_WRITE_BIT | VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT;
constexpr VkAccessFlags2 kAccessPastUche =
    kWritesPastUche | VK_ACCESS_2_HOST_READ_BIT | VK_ACCESS_2_INDIRECT_COMMAND_READ_BIT |
    VK_ACCESS_2_COLOR_ATTACHMENT_READ_BIT | VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_READ_BIT;

// MEMORY_READ and MEMORY_WRITE stand for every access that the stages can make. Those of shaders
// stay within UCHE.
VkAccessFlags2 spell_out(VkPipelineStageFlags2 stages, VkAccessFlags2 access) {
  constexpr VkPipelineStageFlags2 kShaders = VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT |
                                             VK_PIPELINE_STAGE_2_VERTEX_SHADER_BIT |
                                             VK_PIPELINE_STAGE_2_FRAGMENT_SHADER_BIT;
  if (!(stages & ~kShaders)) return access;
  if (access & VK_ACCESS_2_MEMORY_READ_BIT) {
    access |= VK_ACCESS_2_HOST_READ_BIT | VK_ACCESS_2_INDIRECT_COMMAND_READ_BIT;
  }
  return access & VK_ACCESS_2_MEMORY_WRITE_BIT ? access | kWritesPastUche : access;
}

}  // namespace

// Each action follows from one side alone, since a chain of barriers may name the write in one and
// the read in another.
CacheActions actions_for(const Gpu& gpu, const vk::Dependency& dependency) {
  const VkAccessFlags2 source = spell_out(dependency.source_stages, dependency.source_access);
  const VkAccessFlags2 destination =
      spell_out(dependency.destination_stages, dependency.destination_access);
  // Only a barrier within a rendering finds a CCU dirty, and that names these stages.
  const VkPipelineStageFlags2 writers = source & kWritesPastUche ? dependency.source_stages : 0;
  CacheActions actions{.clean_ccu = (writers & kColorStages) != 0,
                       .clean_depth_ccu = (writers & kDepthStages) != 0,
                       .invalidate_ccu = (destination & VK_ACCESS_2_TRANSFER_WRITE_BIT) != 0,
                       .clean_uche = (destination & kAccessPastUche) != 0,
                       .invalidate_uche = (source & kWritesPastUche) != 0,
                       .stop_prefetch = (destination & VK_ACCESS_2_INDIRECT_COMMAND_READ_BIT) != 0};
  actions.invalidate_cche =
      gpu.can.has_cche && !actions.invalidate_uche &&
      (source & (VK_ACCESS_2_SHADER_WRITE_BIT | VK_ACCESS_2_MEMORY_WRITE_BIT)) != 0;
  actions.wait_for_idle =
      actions != CacheActions{} || (dependency.source_stages & ~kStagesWithoutWork) != 0;
  return actions;
}

}  // namespace scoria::adreno
