#include "amd/driver/cache_actions.h"

namespace scoria::amd {
namespace {

// Transfers are missing here, as the command processor waits for each before it goes on.
constexpr VkPipelineStageFlags2 kStagesAfterCompute = VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT |
                                                      VK_PIPELINE_STAGE_2_BOTTOM_OF_PIPE_BIT |
                                                      VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT;

constexpr VkPipelineStageFlags2 kStagesWithoutDraws =
    VK_PIPELINE_STAGE_2_TOP_OF_PIPE_BIT | VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT |
    VK_PIPELINE_STAGE_2_TRANSFER_BIT | VK_PIPELINE_STAGE_2_HOST_BIT;

// A write counts too: a partial one may leave the rest of a stale line in the cache.
constexpr VkAccessFlags2 kShaderAccess =
    VK_ACCESS_2_UNIFORM_READ_BIT | VK_ACCESS_2_SHADER_READ_BIT | VK_ACCESS_2_SHADER_WRITE_BIT |
    VK_ACCESS_2_VERTEX_ATTRIBUTE_READ_BIT | VK_ACCESS_2_INPUT_ATTACHMENT_READ_BIT;

constexpr VkAccessFlags2 kTargetWrites =
    VK_ACCESS_2_COLOR_ATTACHMENT_WRITE_BIT | VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT;
constexpr VkAccessFlags2 kTargetAccess = kTargetWrites | VK_ACCESS_2_COLOR_ATTACHMENT_READ_BIT |
                                         VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_READ_BIT;
constexpr VkAccessFlags2 kOtherWrites =
    VK_ACCESS_2_SHADER_WRITE_BIT | VK_ACCESS_2_TRANSFER_WRITE_BIT | VK_ACCESS_2_HOST_WRITE_BIT;
constexpr VkAccessFlags2 kPrefetchedAccess =
    VK_ACCESS_2_INDIRECT_COMMAND_READ_BIT | VK_ACCESS_2_INDEX_READ_BIT;

constexpr VkAccessFlags2 kHostAccess = VK_ACCESS_2_HOST_READ_BIT | VK_ACCESS_2_HOST_WRITE_BIT;
constexpr VkAccessFlags2 kAnyAccess = VK_ACCESS_2_MEMORY_READ_BIT | VK_ACCESS_2_MEMORY_WRITE_BIT;

// MEMORY_READ and MEMORY_WRITE stand for every access that the stages can make.
VkAccessFlags2 spell_out(VkPipelineStageFlags2 stages, VkAccessFlags2 access) {
  if (!(access & kAnyAccess)) return access;
  if (stages & VK_PIPELINE_STAGE_2_HOST_BIT) access |= kHostAccess;
  if (stages & ~VK_PIPELINE_STAGE_2_HOST_BIT) access |= kShaderAccess | kPrefetchedAccess;
  if (stages & ~kStagesWithoutDraws) access |= kTargetAccess;
  return access;
}

}  // namespace

CacheActions actions_for(const vk::Dependency& dependency, vk::QueueKind queue) {
  const VkAccessFlags2 source = spell_out(dependency.source_stages, dependency.source_access);
  const VkAccessFlags2 destination =
      spell_out(dependency.destination_stages, dependency.destination_access);
  CacheActions actions = {.wait_for_compute = (dependency.source_stages & kStagesAfterCompute) != 0,
                          .invalidate_shader_data = (destination & kShaderAccess) != 0,
                          .write_back_l2 = (destination & kHostAccess) != 0,
                          .invalidate_l2 = (source & VK_ACCESS_2_HOST_WRITE_BIT) != 0};
  if (queue != vk::QueueKind::graphics) return actions;
  actions.wait_for_draws = (dependency.source_stages & ~kStagesWithoutDraws) != 0;
  actions.flush_render_targets =
      source & kTargetWrites || (source & kOtherWrites && destination & kTargetAccess);
  actions.stall_prefetch = (destination & kPrefetchedAccess) != 0;
  return actions;
}

}  // namespace scoria::amd
