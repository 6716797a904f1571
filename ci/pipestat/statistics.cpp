#include "statistics.h"

#include <map>

#include "vulkan_util.h"

namespace scoria::pipestat {
namespace {

template <typename Function>
Function load(VkDevice device, const char* name) {
  const PFN_vkVoidFunction function = vkGetDeviceProcAddr(device, name);
  if (!function) throw Rejection("failed", std::string("the driver lacks ") + name);
  return reinterpret_cast<Function>(function);
}

std::string stage_label(VkShaderStageFlags stages) {
  if (stages & VK_SHADER_STAGE_COMPUTE_BIT) return "cs";
  if (stages & VK_SHADER_STAGE_VERTEX_BIT) return "vs";
  return stages & VK_SHADER_STAGE_FRAGMENT_BIT ? "fs" : "other";
}

std::string value_text(const VkPipelineExecutableStatisticKHR& statistic) {
  switch (statistic.format) {
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_BOOL32_KHR:
      return std::to_string(statistic.value.b32);
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_INT64_KHR:
      return std::to_string(statistic.value.i64);
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_FLOAT64_KHR:
      return std::to_string(statistic.value.f64);
    default:
      return std::to_string(statistic.value.u64);
  }
}

void add_statistics(VkDevice device, const VkPipelineExecutableInfoKHR& info,
                    Executable& executable) {
  const auto query = load<PFN_vkGetPipelineExecutableStatisticsKHR>(
      device, "vkGetPipelineExecutableStatisticsKHR");
  for (const auto& statistic : enumerate<VkPipelineExecutableStatisticKHR>(
           {VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR}, query, device, &info)) {
    executable.statistics.push_back(
        {executable.label + ":" + statistic.name, value_text(statistic)});
  }
}

std::string read_assembly(VkDevice device, const VkPipelineExecutableInfoKHR& info) {
  const auto query = load<PFN_vkGetPipelineExecutableInternalRepresentationsKHR>(
      device, "vkGetPipelineExecutableInternalRepresentationsKHR");
  auto all = enumerate<VkPipelineExecutableInternalRepresentationKHR>(
      {VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INTERNAL_REPRESENTATION_KHR}, query, device, &info);
  if (all.empty()) return {};
  // They come in the order of compiling.
  std::vector<char> text(all.back().dataSize + 1);
  all.back().pData = text.data();
  auto count = static_cast<uint32_t>(all.size());
  check(query(device, &info, &count, all.data()), "reading the assembly");
  return text.data();
}

}  // namespace

std::vector<Executable> read_executables(VkDevice device, VkPipeline pipeline) {
  const auto query = load<PFN_vkGetPipelineExecutablePropertiesKHR>(
      device, "vkGetPipelineExecutablePropertiesKHR");
  const VkPipelineInfoKHR pipeline_info{.sType = VK_STRUCTURE_TYPE_PIPELINE_INFO_KHR,
                                        .pipeline = pipeline};
  std::vector<Executable> executables;
  std::map<std::string, int> label_uses;
  for (const auto& properties : enumerate<VkPipelineExecutablePropertiesKHR>(
           {VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_PROPERTIES_KHR}, query, device, &pipeline_info)) {
    std::string label = stage_label(properties.stages);
    if (const int uses = ++label_uses[label]; uses > 1) label += std::to_string(uses);
    const VkPipelineExecutableInfoKHR info{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR,
        .pipeline = pipeline,
        .executableIndex = static_cast<uint32_t>(executables.size())};
    executables.push_back({label,
                           {{label + ":Wave size", std::to_string(properties.subgroupSize)}},
                           read_assembly(device, info)});
    add_statistics(device, info, executables.back());
  }
  return executables;
}

}  // namespace scoria::pipestat
