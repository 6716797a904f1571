#include "vulkan/pipeline_executable.h"

#include <algorithm>
#include <cstdio>

#include "util/text.h"
#include "vulkan/api.h"
#include "vulkan/pipeline.h"

namespace scoria::vk {
namespace {

// Null for a dump that is not an internal representation.
const char* representation_name(DebugFlag kind) {
  switch (kind) {
    case DebugFlag::nir:
      return "NIR";
    case DebugFlag::ir:
      return "Back-end IR";
    case DebugFlag::assembly:
      return "Assembly";
    default:
      return nullptr;
  }
}

// `text` ends with a zero. Returns whether all of it fits.
bool copy_data(std::span<const char> text, VkPipelineExecutableInternalRepresentationKHR& item) {
  if (!item.pData) {
    item.dataSize = text.size();
    return true;
  }
  item.dataSize = std::min(item.dataSize, text.size());
  if (item.dataSize != 0) copy_text(text.data(), {static_cast<char*>(item.pData), item.dataSize});
  return item.dataSize == text.size();
}

const Executable& executable_of(const VkPipelineExecutableInfoKHR& info) {
  return Pipeline::from(info.pipeline)->program().executables()[info.executableIndex];
}

struct StageInfo {
  VkShaderStageFlags bit;
  std::string_view name;
};

// In the order of Stage.
constexpr StageInfo kStages[] = {{VK_SHADER_STAGE_COMPUTE_BIT, "Compute"},
                                 {VK_SHADER_STAGE_VERTEX_BIT, "Vertex"},
                                 {VK_SHADER_STAGE_FRAGMENT_BIT, "Fragment"}};

}  // namespace

void Executable::get_properties(VkPipelineExecutablePropertiesKHR& properties) const {
  const StageInfo& stage = kStages[static_cast<size_t>(stage_)];
  properties.stages = stage.bit;
  copy_text(fmt::format("{} Shader", stage.name), properties.name);
  copy_text(fmt::format("Vulkan {} Shader", stage.name), properties.description);
  properties.subgroupSize = wave_size_;
}

VkResult Executable::init(Stage stage, uint32_t wave_size, std::span<const Statistic> statistics) {
  stage_ = stage;
  wave_size_ = wave_size;
  size_t label_size = 0;
  for (const Statistic& item : statistics) label_size += item.name.size() + item.description.size();
  SCORIA_TRY(labels_.reserve(label_size));
  SCORIA_TRY(statistics_.append(statistics));
  for (Statistic& item : statistics_) {
    for (std::string_view* label : {&item.name, &item.description}) {
      SCORIA_TRY(labels_.append(*label));
      *label = {labels_.end() - label->size(), label->size()};
    }
  }
  return VK_SUCCESS;
}

VkResult Executable::add_representation(DebugFlag kind, std::string_view step,
                                        std::string_view text) {
  Representation representation{.kind = kind, .start = text_.size(), .size = text.size() + 1};
  copy_text(step, representation.step);
  SCORIA_TRY(text_.append(text));
  SCORIA_TRY(text_.push_back('\0'));
  return representations_.push_back(representation);
}

VkResult Executable::get_statistics(uint32_t* count,
                                    VkPipelineExecutableStatisticKHR* statistics) const {
  OutArray out(count, statistics);
  for (const Statistic& statistic : statistics_) {
    if (VkPipelineExecutableStatisticKHR* item = out.next()) {
      copy_text(statistic.name, item->name);
      copy_text(statistic.description, item->description);
      item->format = VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR;
      item->value.u64 = statistic.value;
    }
  }
  return out.result();
}

VkResult Executable::get_representations(
    uint32_t* count, VkPipelineExecutableInternalRepresentationKHR* items) const {
  OutArray out(count, items);
  bool whole = true;
  for (const Representation& representation : representations_) {
    VkPipelineExecutableInternalRepresentationKHR* item = out.next();
    if (!item) continue;
    const char* name = representation_name(representation.kind);
    const char* step = representation.step.data();
    // The back end's IR comes more than once, and names must differ.
    const bool repeats = representation.kind == DebugFlag::ir;
    copy_text(repeats ? fmt::format("{} ({})", name, step) : name, item->name);
    copy_text(fmt::format("{} after the step '{}'", name, step), item->description);
    item->isText = VK_TRUE;
    whole &= copy_data(text_.span().subspan(representation.start, representation.size), *item);
  }
  return whole ? out.result() : VK_INCOMPLETE;
}

bool RepresentationCapture::wants(DebugFlag kind) const {
  return representation_name(kind) || (next_ && next_->wants(kind));
}

void RepresentationCapture::write(DebugFlag kind, std::string_view step, std::string_view extension,
                                  std::string_view text) {
  if (next_ && next_->wants(kind)) next_->write(kind, step, extension, text);
  if (status_ == VK_SUCCESS && representation_name(kind)) {
    status_ = executable_.add_representation(kind, step, text);
  }
}

VkResult api::GetPipelineExecutablePropertiesKHR(VkDevice, const VkPipelineInfoKHR* info,
                                                 uint32_t* count,
                                                 VkPipelineExecutablePropertiesKHR* properties) {
  OutArray out(count, properties);
  for (const Executable& executable : Pipeline::from(info->pipeline)->program().executables()) {
    if (VkPipelineExecutablePropertiesKHR* item = out.next()) executable.get_properties(*item);
  }
  return out.result();
}

VkResult api::GetPipelineExecutableStatisticsKHR(VkDevice, const VkPipelineExecutableInfoKHR* info,
                                                 uint32_t* count,
                                                 VkPipelineExecutableStatisticKHR* statistics) {
  return executable_of(*info).get_statistics(count, statistics);
}

VkResult api::GetPipelineExecutableInternalRepresentationsKHR(
    VkDevice, const VkPipelineExecutableInfoKHR* info, uint32_t* count,
    VkPipelineExecutableInternalRepresentationKHR* items) {
  return executable_of(*info).get_representations(count, items);
}

}  // namespace scoria::vk
