#pragma once

#include <string_view>

#include "compiler/vtn/module.h"
#include "vulkan/object.h"

namespace scoria::vk {

// Gives the one message about a failure of `command`, and returns its error code.
VkResult report_failure(const Device& device, VkObjectType type, const Object& subject,
                        std::string_view command, const CompileFailure& failure);

class ShaderModule : public DeviceObject<ShaderModule, VkShaderModule> {
 public:
  using DeviceObject::DeviceObject;

  VkResult init(const VkShaderModuleCreateInfo& info);

  const vtn::Module& module() const { return module_; }

  VkResult report(std::string_view command, const CompileFailure& failure) const;

 private:
  HostVec<uint32_t> words_{allocator()};
  vtn::Module module_;
};

}  // namespace scoria::vk
