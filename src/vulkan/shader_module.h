#pragma once

#include <string_view>

#include "compiler/vtn/module.h"
#include "vulkan/object.h"

namespace scoria::vk {

class ShaderModule : public DeviceObject<ShaderModule, VkShaderModule> {
 public:
  using DeviceObject::DeviceObject;

  VkResult init(const VkShaderModuleCreateInfo& info);

  const vtn::Module& module() const { return module_; }

  // Gives the one message about a failure of `command` on this module, and returns its error code.
  VkResult report(std::string_view command, const CompileFailure& failure) const;

 private:
  HostVec<uint32_t> words_{allocator()};
  vtn::Module module_;
};

}  // namespace scoria::vk
