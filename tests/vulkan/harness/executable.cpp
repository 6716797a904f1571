#include "vulkan/harness/executable.h"

#define SCORIA_DEVICE_FUNCTION(device, name) \
  reinterpret_cast<PFN_##name>(vkGetDeviceProcAddr(device, #name))

namespace scoria::test {
namespace {

void add_properties(const Device& device, VkPipeline pipeline, uint32_t index,
                    Executable& executable) {
  const auto query = SCORIA_DEVICE_FUNCTION(device, vkGetPipelineExecutablePropertiesKHR);
  const VkPipelineInfoKHR info{.sType = VK_STRUCTURE_TYPE_PIPELINE_INFO_KHR, .pipeline = pipeline};
  const auto all = enumerate<VkPipelineExecutablePropertiesKHR>(
      [&](uint32_t* count, VkPipelineExecutablePropertiesKHR* items) {
        check(query(device, &info, count, items), "listing executables");
      },
      {.sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_PROPERTIES_KHR});
  executable.subgroup_size = all.at(index).subgroupSize;
}

void add_statistics(const Device& device, const VkPipelineExecutableInfoKHR& info,
                    Executable& executable) {
  const auto query = SCORIA_DEVICE_FUNCTION(device, vkGetPipelineExecutableStatisticsKHR);
  const auto all = enumerate<VkPipelineExecutableStatisticKHR>(
      [&](uint32_t* count, VkPipelineExecutableStatisticKHR* items) {
        check(query(device, &info, count, items), "reading statistics");
      },
      {.sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR});
  for (const VkPipelineExecutableStatisticKHR& statistic : all) {
    if (statistic.format != VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR) continue;
    executable.statistics.emplace_back(statistic.name, statistic.value.u64);
  }
}

void add_representations(const Device& device, const VkPipelineExecutableInfoKHR& info,
                         Executable& executable) {
  using Representation = VkPipelineExecutableInternalRepresentationKHR;
  const auto function =
      SCORIA_DEVICE_FUNCTION(device, vkGetPipelineExecutableInternalRepresentationsKHR);
  const auto query = [&](uint32_t* count, Representation* items) {
    check(function(device, &info, count, items), "reading internal representations");
  };
  auto all = enumerate<Representation>(
      query, {.sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INTERNAL_REPRESENTATION_KHR});
  auto count = static_cast<uint32_t>(all.size());
  std::vector<std::vector<char>> texts(count);
  for (uint32_t i = 0; i < count; i++) {
    texts[i].resize(all[i].dataSize + 1);
    all[i].pData = texts[i].data();
  }
  query(&count, all.data());
  for (uint32_t i = 0; i < count; i++) {
    executable.representations.emplace_back(all[i].name, texts[i].data());
  }
}

}  // namespace

Executable describe_executable(const Device& device, VkPipeline pipeline, uint32_t index) {
  const VkPipelineExecutableInfoKHR info{.sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR,
                                         .pipeline = pipeline,
                                         .executableIndex = index};
  Executable executable;
  add_properties(device, pipeline, index, executable);
  add_statistics(device, info, executable);
  add_representations(device, info, executable);
  return executable;
}

}  // namespace scoria::test
