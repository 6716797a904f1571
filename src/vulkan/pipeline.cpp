#include "vulkan/pipeline.h"

#include <algorithm>

#include "util/hash.h"
#include "util/text.h"
#include "vulkan/api.h"
#include "vulkan/device.h"
#include "vulkan/pipeline_cache.h"
#include "vulkan/pipeline_layout.h"
#include "vulkan/shader_module.h"

namespace scoria::vk {
namespace {

constexpr std::string_view kCommand = "vkCreateComputePipelines";

VkResult read_specializations(const ShaderModule& module, const VkSpecializationInfo* info,
                              HostVec<Specialization>& specializations) {
  if (!info) return VK_SUCCESS;
  SCORIA_TRY(specializations.reserve(info->mapEntryCount));
  for (const VkSpecializationMapEntry& entry : std::span(info->pMapEntries, info->mapEntryCount)) {
    if (entry.size == 0) continue;
    if (entry.offset > info->dataSize || entry.size > info->dataSize - entry.offset) {
      return module.report(
          kCommand, {ErrorKind::invalid_input,
                     fmt::format("specialization constant {} lies outside the {} bytes of data",
                                 entry.constantID, info->dataSize)});
    }
    // An entry that the shader does not use may have any size.
    Specialization specialization{.id = entry.constantID};
    std::memcpy(&specialization.bits, static_cast<const std::byte*>(info->pData) + entry.offset,
                std::min(entry.size, sizeof(specialization.bits)));
    specializations.push_reserved(specialization);
  }
  return VK_SUCCESS;
}

uint32_t subgroup_size_of(const Device& device, const VkPipelineShaderStageCreateInfo& stage) {
  const auto* required = find_chained<VkPipelineShaderStageRequiredSubgroupSizeCreateInfo>(
      stage.pNext, VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO);
  return required ? required->requiredSubgroupSize : device.description().properties.subgroupSize;
}

// HASH.STAGE. Variants of one module get hashes of their own, so that their dumps do not collide.
std::string dump_subject(const StageSource& source) {
  uint64_t hash = source.module->hash;
  if (source.entry_point != "main") {
    hash = hash_bytes(std::as_bytes(std::span(source.entry_point)), hash);
  }
  for (const Specialization& specialization : source.specializations) {
    hash = hash_word(hash_word(hash, specialization.id), specialization.bits);
  }
  return fmt::format("{:016x}.{}", hash, stage_name(source.stage));
}

// `pipeline` is null if it could not be created.
void give_feedback(const VkComputePipelineCreateInfo& info, const Pipeline* pipeline,
                   uint64_t nanoseconds) {
  const auto* out = find_chained<VkPipelineCreationFeedbackCreateInfo>(
      info.pNext, VK_STRUCTURE_TYPE_PIPELINE_CREATION_FEEDBACK_CREATE_INFO);
  if (!out) return;
  VkPipelineCreationFeedback feedback{};
  if (pipeline) feedback = {VK_PIPELINE_CREATION_FEEDBACK_VALID_BIT, nanoseconds};
  if (pipeline && pipeline->is_from_cache()) {
    feedback.flags |= VK_PIPELINE_CREATION_FEEDBACK_APPLICATION_PIPELINE_CACHE_HIT_BIT;
  }
  *out->pPipelineCreationFeedback = feedback;
  std::fill_n(out->pPipelineStageCreationFeedbacks, out->pipelineStageCreationFeedbackCount,
              feedback);
}

}  // namespace

Pipeline::~Pipeline() { device().code_memory().release(code_); }

VkResult Pipeline::init(const VkComputePipelineCreateInfo& info, PipelineCache* cache) {
  const ShaderModule* module = ShaderModule::from(info.stage.module);
  if (!module) {
    device().report_error(VK_OBJECT_TYPE_DEVICE, device(),
                          fmt::format("{}: the stage has no shader module", kCommand));
    return VK_ERROR_UNKNOWN;
  }
  const PipelineLayout& layout = *PipelineLayout::from(info.layout);
  shader_.dynamic_buffer_count = layout.dynamic_buffer_count();

  HostVec<Specialization> specializations(allocator().temporary());
  SCORIA_TRY(read_specializations(*module, info.stage.pSpecializationInfo, specializations));
  const StageSource source{.stage = Stage::compute,
                           .module = &module->module(),
                           .entry_point = info.stage.pName,
                           .specializations = specializations.span()};
  const PipelineKey key{.sets = layout.sets(),
                        .robust_buffer_access = device().features().robustBufferAccess != VK_FALSE,
                        .dispatch_base = (info.flags & VK_PIPELINE_CREATE_DISPATCH_BASE_BIT) != 0,
                        .subgroup_size = subgroup_size_of(device(), info.stage)};
  return find_or_compile(*module, {.stages = {&source, 1}, .key = key, .debug = device().debug()},
                         info.flags, device().debug().has(DebugFlag::nocache) ? nullptr : cache);
}

VkResult Pipeline::find_or_compile(const ShaderModule& module, const CompileRequest& request,
                                   VkPipelineCreateFlags flags, PipelineCache* cache) {
  // An entry holds no text. A dump must not change what the application is told, though, so only
  // the application's own wish for text makes a compile "required".
  const bool capture = flags & VK_PIPELINE_CREATE_CAPTURE_INTERNAL_REPRESENTATIONS_BIT_KHR;
  const Digest key = cache ? cache_key(request) : Digest{};
  const CacheEntry* entry = cache && !capture ? cache->find(key) : nullptr;
  ShaderBinary binary;
  if (entry && !dumps_shaders(request.debug)) {
    HostVec<Statistic> statistics(allocator().temporary());
    SCORIA_TRY(entry->read(binary, statistics));
    is_from_cache_ = true;
    return keep(binary);
  }
  if (!entry && (flags & VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT)) {
    return VK_PIPELINE_COMPILE_REQUIRED;
  }

  const ArenaPool::Loan loan(device().arenas());
  if (!loan.arena()) return VK_ERROR_OUT_OF_HOST_MEMORY;
  SCORIA_TRY(compile(module, request, capture, *loan.arena(), binary));
  if (cache) SCORIA_TRY(cache->add(key, binary));
  return keep(binary);
}

VkResult Pipeline::compile(const ShaderModule& module, CompileRequest request, bool capture,
                           Arena& arena, ShaderBinary& binary) {
  std::optional<DebugDump> dump;
  if (request.debug.bits != 0) {
    request.dumps = &dump.emplace(debug_options(), dump_subject(request.stages.front()));
  }
  RepresentationCapture representations(executable_, request.dumps);
  if (capture) request.dumps = &representations;

  const std::optional<CompileFailure> failure = device().hardware().compile(request, arena, binary);
  dump.reset();  // A message reads best after the dumps that led to it.
  if (failure) return module.report(kCommand, *failure);
  return representations.status();
}

VkResult Pipeline::keep(const ShaderBinary& binary) {
  SCORIA_TRY(config_.append({binary.config.data(), binary.config_size}));
  SCORIA_TRY(executable_.set_statistics(binary.statistics));
  SCORIA_TRY(device().code_memory().allocate(binary.code.size_bytes(), code_));
  std::memcpy(code_.host, binary.code.data(), binary.code.size_bytes());
  shader_.address = code_.address;
  shader_.config = config_.data();
  return VK_SUCCESS;
}

VkResult api::CreateComputePipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                                     const VkComputePipelineCreateInfo* infos,
                                     const VkAllocationCallbacks* callbacks,
                                     VkPipeline* pipelines) {
  std::fill_n(pipelines, count, VK_NULL_HANDLE);
  for (const VkComputePipelineCreateInfo& info : std::span(infos, count)) {
    give_feedback(info, nullptr, 0);
  }
  VkResult worst = VK_SUCCESS;
  for (uint32_t i = 0; i < count; ++i) {
    const int64_t start = drm::now();
    const VkResult result =
        Pipeline::create(device, callbacks, &pipelines[i], infos[i], PipelineCache::from(cache));
    give_feedback(infos[i], Pipeline::from(pipelines[i]), drm::now() - start);
    if (result == VK_SUCCESS) continue;
    // The first error outranks VK_PIPELINE_COMPILE_REQUIRED, which is positive.
    if (worst >= VK_SUCCESS) worst = result;
    if (infos[i].flags & VK_PIPELINE_CREATE_EARLY_RETURN_ON_FAILURE_BIT) break;
  }
  return worst;
}

void api::DestroyPipeline(VkDevice, VkPipeline pipeline, const VkAllocationCallbacks*) {
  Pipeline::destroy(pipeline);
}

}  // namespace scoria::vk
