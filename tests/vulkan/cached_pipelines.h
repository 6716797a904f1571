// Pipelines that differ in one thing, for the tests of caches.
#pragma once

#include <algorithm>

#include "vulkan/extension_fixture.h"

namespace scoria::test {

constexpr VkPipelineCreateFlags kNoCompile =
    VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT;

inline Owned<VkPipelineCache> create_cache(const Device& device, const std::string& data = "") {
  return device.create(vkCreatePipelineCache, vkDestroyPipelineCache,
                       {.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO,
                        .initialDataSize = data.size(),
                        .pInitialData = data.empty() ? nullptr : data.data()});
}

inline std::string data_of(const Device& device, VkPipelineCache cache) {
  size_t size = 0;
  check(vkGetPipelineCacheData(device, cache, &size, nullptr), "vkGetPipelineCacheData");
  std::string data(size, '\0');
  const VkResult result = vkGetPipelineCacheData(device, cache, &size, data.data());
  // Another thread may have added to the cache.
  if (result != VK_INCOMPLETE) check(result, "vkGetPipelineCacheData");
  return data.substr(0, size);
}

inline Owned<VkShaderModule> create_module(const Device& device, const Words& code) {
  return device.create(vkCreateShaderModule, vkDestroyShaderModule,
                       {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                        .codeSize = code.size() * sizeof(uint32_t),
                        .pCode = code.data()});
}

struct Variant {
  SpecializationConstant constant = {0, 0};  // The shader has none, but a key must not know that.
  VkPipelineCreateFlags flags = 0;
  VkShaderModule module = VK_NULL_HANDLE;
  VkPipelineLayout layout = VK_NULL_HANDLE;
  const char* entry_point = "main";
};

struct Created {
  Owned<VkPipeline> pipeline;
  VkPipelineCreationFeedback whole{};
  VkPipelineCreationFeedback stage{};

  bool hit() const {
    return whole.flags & VK_PIPELINE_CREATION_FEEDBACK_APPLICATION_PIPELINE_CACHE_HIT_BIT;
  }
};

// Makes pipelines of scale.comp, unless a variant has another module. It throws when a call fails.
class Pipelines {
 public:
  explicit Pipelines(const Device& device) : device_(device) {}

  VkComputePipelineCreateInfo info(const Variant& variant) const {
    return {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
            .flags = variant.flags,
            .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                      .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                      .module = variant.module ? variant.module : module_,
                      .pName = variant.entry_point},
            .layout = variant.layout ? variant.layout : program_.layout()};
  }

  Created create(VkPipelineCache cache, const Variant& variant = {}) const {
    Created created;
    const VkPipelineCreationFeedbackCreateInfo feedback{
        VK_STRUCTURE_TYPE_PIPELINE_CREATION_FEEDBACK_CREATE_INFO, nullptr, &created.whole, 1,
        &created.stage};
    const VkSpecializationMapEntry entry{variant.constant.id, 0, sizeof(uint32_t)};
    const VkSpecializationInfo constants{1, &entry, sizeof(uint32_t), &variant.constant.value};
    VkComputePipelineCreateInfo whole = info(variant);
    whole.pNext = &feedback;
    whole.stage.pSpecializationInfo = &constants;
    VkPipeline handle = VK_NULL_HANDLE;
    const VkResult result =
        vkCreateComputePipelines(device_, cache, 1, &whole, device_.allocator(), &handle);
    if (result != VK_PIPELINE_COMPILE_REQUIRED) check(result, "vkCreateComputePipelines");
    created.pipeline = {device_, handle, vkDestroyPipeline, device_.allocator()};
    return created;
  }

  void fill(VkPipelineCache cache, uint32_t first, uint32_t end) const {
    for (uint32_t value = first; value < end; ++value) create(cache, {.constant = {0, value}});
  }

  // Of the variants that fill() makes up to `end`.
  uint32_t count_hits(VkPipelineCache cache, uint32_t end) const {
    uint32_t hits = 0;
    for (uint32_t value = 0; value < end; ++value) {
      hits += create(cache, {.constant = {0, value}, .flags = kNoCompile}).hit();
    }
    return hits;
  }

  void check_runs(const Created& created) const {
    std::fill(data_.words().begin(), data_.words().end(), 4);
    const Commands commands(device_);
    program_.bind(commands);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, created.pipeline);
    vkCmdDispatch(commands, 1, 1, 1);
    commands.run();
    check_words(data_.read(), Words(kScaleWorkgroupSize, 42));
  }

 private:
  const Device& device_;
  Buffer data_{device_, Words(kScaleWorkgroupSize)};
  Program program_ = scale_program(device_, data_, 10, 2);
  Owned<VkShaderModule> module_ = create_module(device_, shader("scale"));
};

}  // namespace scoria::test
