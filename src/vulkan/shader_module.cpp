#include "vulkan/shader_module.h"

#include "util/text.h"
#include "vulkan/api.h"
#include "vulkan/device.h"

namespace scoria::vk {

VkResult report_failure(const Device& device, VkObjectType type, const Object& subject,
                        std::string_view command, const CompileFailure& failure) {
  if (failure.kind == ErrorKind::out_of_memory) return VK_ERROR_OUT_OF_HOST_MEMORY;
  device.report_error(type, subject, fmt::format("{}: {}", command, failure.message));
  return VK_ERROR_UNKNOWN;
}

VkResult ShaderModule::init(const VkShaderModuleCreateInfo& info) {
  constexpr std::string_view kCommand = "vkCreateShaderModule";
  if (info.codeSize % sizeof(uint32_t) != 0) {
    return report(kCommand,
                  {ErrorKind::invalid_input,
                   fmt::format("{} bytes are not a whole number of SPIR-V words", info.codeSize)});
  }
  SCORIA_TRY(words_.append({info.pCode, info.codeSize / sizeof(uint32_t)}));
  const std::optional<CompileFailure> failure = vtn::open_module(words_.span(), module_);
  return failure ? report(kCommand, *failure) : VK_SUCCESS;
}

VkResult ShaderModule::report(std::string_view command, const CompileFailure& failure) const {
  return report_failure(device(), VK_OBJECT_TYPE_SHADER_MODULE, *this, command, failure);
}

VkResult api::CreateShaderModule(VkDevice device, const VkShaderModuleCreateInfo* info,
                                 const VkAllocationCallbacks* callbacks, VkShaderModule* module) {
  return ShaderModule::create(device, callbacks, module, *info);
}

void api::DestroyShaderModule(VkDevice, VkShaderModule module, const VkAllocationCallbacks*) {
  ShaderModule::destroy(module);
}

}  // namespace scoria::vk
