// Tells the simulator's reports and traces which pipeline and source line an address belongs to.
#pragma once

#include <mutex>

#include "compiler/request.h"
#include "drm/kernel.h"
#include "vulkan/list.h"
#include "vulkan/object.h"

namespace scoria::vk {

class KeptRequest;
struct ShaderBinary;

constexpr size_t kMaxStages = 2;

// The entry of one program.
class ProgramName : public ListLink<ProgramName> {
 public:
  // `pipeline` is null for a shader of the driver's own.
  ProgramName(Device& device, const Object* pipeline);
  ProgramName(const ProgramName&) = delete;
  ProgramName& operator=(const ProgramName&) = delete;
  ~ProgramName();

  // `binary` is what came of the request, and lies at `address`.
  VkResult publish(const CompileRequest& request, const ShaderBinary& binary, uint64_t address,
                   const Allocator& allocator);

 private:
  friend class ProgramNames;

  struct StageName {
    Stage stage = Stage::compute;
    uint32_t code_offset = 0;
    uint64_t hash = 0;
  };

  uint64_t offset_of(uint64_t address) const;
  std::string describe(uint64_t offset) const;

  Device& device_;
  const Object* pipeline_;
  uint64_t address_ = 0;
  uint64_t size_ = 0;  // 0 until it is published.
  uint32_t pipeline_hash_ = 0;
  uint32_t stage_count_ = 0;
  std::array<StageName, kMaxStages> stages_;
  Owned<KeptRequest> request_;  // Only if a module has lines.
};

class ProgramNames final : public drm::CodeNames {
 public:
  std::string describe(uint64_t address) const override;

  // Another thread may be reading the old name.
  VkResult rename(Object& pipeline, const char* name);

 private:
  friend class ProgramName;

  mutable std::mutex mutex_;
  List<ProgramName> programs_;
};

}  // namespace scoria::vk
