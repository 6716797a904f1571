// Compiled code in GPU memory, for a pipeline or for the driver itself.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "vulkan/encoder.h"
#include "vulkan/object.h"
#include "vulkan/pipeline_executable.h"
#include "vulkan/program_names.h"
#include "vulkan/suballocator.h"

namespace scoria::vk {

class PipelineCache;

struct ProgramSource {
  std::span<const StageSource> stages;
  PipelineKey key;
  uint32_t dynamic_buffer_count = 0;
  VkPipelineCreateFlags flags = 0;
  PipelineCache* cache = nullptr;
  bool internal = false;  // Dumped only with SCORIA_DEBUG=internal.
  // For the message about a failure.
  std::string_view command;
  VkObjectType subject_type = VK_OBJECT_TYPE_DEVICE;
  const Object* subject = nullptr;
};

class Program {
 public:
  Program(Device& device, const Allocator& allocator, const Object* pipeline = nullptr)
      : device_(device),
        allocator_(allocator),
        config_(allocator),
        executables_{Executable(allocator), Executable(allocator)},
        name_(std::in_place, device, pipeline) {}
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  ~Program();

  VkResult init(const ProgramSource& source);

  const Shader& shader() const { return shader_; }
  std::span<const Executable> executables() const { return {executables_.data(), stage_count_}; }
  bool is_from_cache() const { return is_from_cache_; }

 private:
  VkResult compile(const ProgramSource& source, bool capture, Arena& arena, ShaderBinary& binary);
  VkResult keep(const ProgramSource& source, const ShaderBinary& binary);

  Device& device_;
  Allocator allocator_;
  Shader shader_;
  Suballocation code_;
  HostVec<std::byte> config_;
  std::array<Executable, kMaxStages> executables_;
  std::optional<ProgramName> name_;  // Goes before the code does.
  size_t stage_count_ = 0;
  bool is_from_cache_ = false;
};

}  // namespace scoria::vk
