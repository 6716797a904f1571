// A copy of a compile's input, from which the source lines of the code are found when a report
// first needs them. Creating a pipeline so pays nothing for lines but the copy.
#pragma once

#include <map>
#include <optional>

#include "compiler/vtn/module.h"
#include "vulkan/program_names.h"

namespace scoria::vk {

class Hardware;

class KeptRequest {
 public:
  explicit KeptRequest(const Allocator& allocator) : bytes_(allocator) {}

  VkResult init(const CompileRequest& request);

  // "FILE:LINE: TEXT" for that byte of a stage's code, or nothing. The first call compiles.
  std::string_view line(const Hardware& hardware, size_t stage_index, uint64_t offset);

 private:
  using Lines = std::map<uint64_t, std::string>;  // Each holds up to the next offset.
  class LineSink;

  void find_lines(const Hardware& hardware);

  HostVec<std::byte> bytes_;  // All that the members below point at.
  std::array<vtn::Module, kMaxStages> modules_;
  std::array<StageSource, kMaxStages> stages_;
  CompileRequest request_;
  std::optional<std::array<Lines, kMaxStages>> lines_;
};

}  // namespace scoria::vk
