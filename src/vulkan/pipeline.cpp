#include "vulkan/pipeline.h"

#include <algorithm>

#include "util/text.h"
#include "vulkan/api.h"
#include "vulkan/device.h"
#include "vulkan/pipeline_cache.h"
#include "vulkan/pipeline_capture.h"
#include "vulkan/pipeline_layout.h"
#include "vulkan/pipeline_state.h"
#include "vulkan/render_pass.h"
#include "vulkan/shader_module.h"

namespace scoria::vk {
namespace {

// Turns the application's stages into those of a compile, and keeps what they point at.
class StageReader {
 public:
  StageReader(const Device& device, const Allocator& allocator, std::string_view command)
      : device_(device),
        command_(command),
        specializations_{HostVec<Specialization>(allocator), HostVec<Specialization>(allocator)} {}

  VkResult add(Stage stage, const VkPipelineShaderStageCreateInfo& info) {
    module_ = ShaderModule::from(info.module);
    if (!module_) return refuse("the stage has no shader module");
    SCORIA_TRY(read_specializations(info.pSpecializationInfo));
    stages_[count_] = {.stage = stage,
                       .module = &module_->module(),
                       .entry_point = info.pName,
                       .specializations = specializations_[count_].span()};
    ++count_;
    return VK_SUCCESS;
  }

  VkResult refuse(std::string message) const {
    return report_failure(device_, VK_OBJECT_TYPE_DEVICE, device_, command_,
                          {ErrorKind::invalid_input, std::move(message)});
  }

  ProgramSource source(VkPipelineLayout handle, VkPipelineCreateFlags flags,
                       PipelineCache* cache) const {
    const PipelineLayout& layout = *PipelineLayout::from(handle);
    return {.stages = std::span(stages_).first(count_),
            .key = {.sets = layout.sets(),
                    .robust_buffer_access = device_.features().robustBufferAccess != VK_FALSE,
                    .subgroup_size = device_.description().properties.subgroupSize},
            .dynamic_buffer_count = layout.dynamic_buffer_count(),
            .flags = flags,
            .cache = cache,
            .command = command_,
            .subject_type = count_ == 1 ? VK_OBJECT_TYPE_SHADER_MODULE : VK_OBJECT_TYPE_DEVICE,
            .subject = count_ == 1 ? static_cast<const Object*>(module_) : &device_};
  }

 private:
  VkResult read_specializations(const VkSpecializationInfo* info) {
    if (!info) return VK_SUCCESS;
    SCORIA_TRY(specializations_[count_].reserve(info->mapEntryCount));
    for (const auto& entry : std::span(info->pMapEntries, info->mapEntryCount)) {
      if (entry.size == 0) continue;
      if (entry.offset > info->dataSize || entry.size > info->dataSize - entry.offset) {
        return module_->report(
            command_, {ErrorKind::invalid_input,
                       fmt::format("specialization constant {} lies outside the {} bytes of data",
                                   entry.constantID, info->dataSize)});
      }
      // An entry that the shader does not use may have any size.
      Specialization specialization{.id = entry.constantID};
      std::memcpy(&specialization.bits, static_cast<const std::byte*>(info->pData) + entry.offset,
                  std::min(entry.size, sizeof(specialization.bits)));
      specializations_[count_].push_reserved(specialization);
    }
    return VK_SUCCESS;
  }

  const Device& device_;
  std::string_view command_;
  const ShaderModule* module_ = nullptr;  // Of the last stage.
  std::array<HostVec<Specialization>, kMaxStages> specializations_;
  std::array<StageSource, kMaxStages> stages_;
  size_t count_ = 0;
};

// Returns the view mask.
uint32_t read_formats(const VkGraphicsPipelineCreateInfo& info, TargetFormats& formats) {
  if (const RenderPass* pass = RenderPass::from(info.renderPass)) {
    formats = pass->formats(info.subpass);
    return pass->subpasses()[info.subpass].view_mask;
  }
  const auto* rendering = find_chained<VkPipelineRenderingCreateInfo>(
      info.pNext, VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO);
  if (!rendering) return 0;
  formats = formats_of(*rendering);
  return rendering->viewMask;
}

// `pipeline` is null if it could not be created.
void give_feedback(const void* chain, const Pipeline* pipeline, uint64_t nanoseconds) {
  const auto* out = find_chained<VkPipelineCreationFeedbackCreateInfo>(
      chain, VK_STRUCTURE_TYPE_PIPELINE_CREATION_FEEDBACK_CREATE_INFO);
  if (!out) return;
  VkPipelineCreationFeedback feedback{};
  if (pipeline) feedback = {VK_PIPELINE_CREATION_FEEDBACK_VALID_BIT, nanoseconds};
  if (pipeline && pipeline->program().is_from_cache()) {
    feedback.flags |= VK_PIPELINE_CREATION_FEEDBACK_APPLICATION_PIPELINE_CACHE_HIT_BIT;
  }
  *out->pPipelineCreationFeedback = feedback;
  // Stages are compiled together, so none has a time of its own.
  const uint32_t stages = out->pipelineStageCreationFeedbackCount;
  std::fill_n(out->pPipelineStageCreationFeedbacks, stages,
              stages == 1 ? feedback : VkPipelineCreationFeedback{});
}

template <typename Info>
VkResult create_pipelines(VkDevice device, VkPipelineCache cache, std::span<const Info> infos,
                          const VkAllocationCallbacks* callbacks, VkPipeline* pipelines) {
  std::fill_n(pipelines, infos.size(), VK_NULL_HANDLE);
  for (const Info& info : infos) give_feedback(info.pNext, nullptr, 0);
  VkResult worst = VK_SUCCESS;
  for (size_t i = 0; i < infos.size(); ++i) {
    const int64_t start = drm::now();
    const VkResult result =
        Pipeline::create(device, callbacks, &pipelines[i], infos[i], PipelineCache::from(cache));
    give_feedback(infos[i].pNext, Pipeline::from(pipelines[i]), drm::now() - start);
    if (result == VK_SUCCESS) continue;
    // The first error outranks VK_PIPELINE_COMPILE_REQUIRED, which is positive.
    if (worst >= VK_SUCCESS) worst = result;
    if (infos[i].flags & VK_PIPELINE_CREATE_EARLY_RETURN_ON_FAILURE_BIT) break;
  }
  return worst;
}

}  // namespace

VkResult Pipeline::init(const VkComputePipelineCreateInfo& info, PipelineCache* cache) {
  StageReader stages(device(), allocator().temporary(), "vkCreateComputePipelines");
  SCORIA_TRY(stages.add(Stage::compute, info.stage));
  ProgramSource source = stages.source(info.layout, info.flags, cache);
  source.key.dispatch_base = (info.flags & VK_PIPELINE_CREATE_DISPATCH_BASE_BIT) != 0;
  const auto* required = find_chained<VkPipelineShaderStageRequiredSubgroupSizeCreateInfo>(
      info.stage.pNext, VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO);
  if (required) source.key.subgroup_size = required->requiredSubgroupSize;
  capture_compute(source.stages, source.key, required != nullptr);
  return program_.init(source);
}

VkResult Pipeline::init(const VkGraphicsPipelineCreateInfo& info, PipelineCache* cache) {
  StageReader stages(device(), allocator().temporary(), "vkCreateGraphicsPipelines");
  const VkPipelineShaderStageCreateInfo* vertex = nullptr;
  const VkPipelineShaderStageCreateInfo* fragment = nullptr;
  for (const VkPipelineShaderStageCreateInfo& stage : std::span(info.pStages, info.stageCount)) {
    if (stage.stage != VK_SHADER_STAGE_VERTEX_BIT && stage.stage != VK_SHADER_STAGE_FRAGMENT_BIT) {
      return stages.refuse("the only graphics stages are vertex and fragment");
    }
    (stage.stage == VK_SHADER_STAGE_VERTEX_BIT ? vertex : fragment) = &stage;
  }
  if (!vertex) return stages.refuse("the pipeline has no vertex stage");

  TargetFormats formats;
  const uint32_t view_mask = read_formats(info, formats);
  const PipelineState fixed(info, formats, view_mask);
  static_state_ = allocator().make<StaticState>(fixed.state);
  if (!static_state_) return VK_ERROR_OUT_OF_HOST_MEMORY;
  SCORIA_TRY(stages.add(Stage::vertex, *vertex));
  if (fragment && fixed.rasterizes) SCORIA_TRY(stages.add(Stage::fragment, *fragment));
  ProgramSource source = stages.source(info.layout, info.flags, cache);
  source.key.graphics = fixed.key;
  capture_graphics(source.stages, source.key, info, fixed);
  return program_.init(source);
}

VkResult api::CreateGraphicsPipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                                      const VkGraphicsPipelineCreateInfo* infos,
                                      const VkAllocationCallbacks* callbacks,
                                      VkPipeline* pipelines) {
  return create_pipelines(device, cache, std::span(infos, count), callbacks, pipelines);
}

VkResult api::CreateComputePipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                                     const VkComputePipelineCreateInfo* infos,
                                     const VkAllocationCallbacks* callbacks,
                                     VkPipeline* pipelines) {
  return create_pipelines(device, cache, std::span(infos, count), callbacks, pipelines);
}

void api::DestroyPipeline(VkDevice, VkPipeline pipeline, const VkAllocationCallbacks*) {
  Pipeline::destroy(pipeline);
}

}  // namespace scoria::vk
