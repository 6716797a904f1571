// What VK_KHR_pipeline_executable_properties tells about a compiled shader.
#pragma once

#include <array>
#include <span>
#include <string_view>

#include "compiler/request.h"
#include "util/dump.h"
#include "vulkan/host_memory.h"

namespace scoria::vk {

class Executable {
 public:
  explicit Executable(const Allocator& allocator)
      : statistics_(allocator), labels_(allocator), representations_(allocator), text_(allocator) {}

  // Copies the statistics' text too, which may lie in a pipeline cache. To be called once.
  VkResult init(Stage stage, uint32_t wave_size, std::span<const Statistic> statistics);
  VkResult add_representation(DebugFlag kind, std::string_view step, std::string_view text);

  void get_properties(VkPipelineExecutablePropertiesKHR& properties) const;
  VkResult get_statistics(uint32_t* count, VkPipelineExecutableStatisticKHR* statistics) const;
  VkResult get_representations(uint32_t* count,
                               VkPipelineExecutableInternalRepresentationKHR* items) const;

 private:
  struct Representation {
    DebugFlag kind;
    std::array<char, 64> step;
    size_t start;  // In text_.
    size_t size;   // With the final zero.
  };

  Stage stage_ = Stage::compute;
  uint32_t wave_size_ = 0;
  HostVec<Statistic> statistics_;
  HostVec<char> labels_;  // What statistics_ points into.
  HostVec<Representation> representations_;
  HostVec<char> text_;
};

// Keeps the internal representations of a compile, and passes on what `next`, if any, wants.
class RepresentationCapture final : public DumpSink {
 public:
  RepresentationCapture(Executable& executable, DumpSink* next)
      : executable_(executable), next_(next) {}

  bool wants(DebugFlag kind) const override;
  void write(DebugFlag kind, std::string_view step, std::string_view extension,
             std::string_view text) override;

  VkResult status() const { return status_; }

 private:
  Executable& executable_;
  DumpSink* next_;
  VkResult status_ = VK_SUCCESS;
};

}  // namespace scoria::vk
