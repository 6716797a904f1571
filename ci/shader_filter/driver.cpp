// A Vulkan driver that is another one, except that the program which started the application may
// replace each compute shader. So any Vulkan test can check a compiler that ends in SPIR-V.
//
//     SCORIA_FILTERED_DRIVER   the other driver's library
//     SCORIA_FILTER_PIPES      two inherited descriptors, as "REQUESTS,REPLIES"
//
// A message is blocks, each a 32-bit size and bytes. A request has the module, the entry point, the
// VkSpecializationMapEntry array and its data. A reply has a module that needs no specialization
// and whose entry point is "main", or an empty block to keep the shader.
#include <dlfcn.h>
#include <vulkan/vulkan_core.h>

#include <cstdio>
#include <cstdlib>
#include <map>
#include <mutex>
#include <string>
#include <string_view>

namespace {

[[noreturn]] void die(const char* cause) {
  std::fprintf(stderr, "shader_filter: %s\n", cause);
  std::abort();
}

const char* setting(const char* name) {
  const char* value = std::getenv(name);
  if (!value) die((std::string(name) + " is not set").c_str());
  return value;
}

template <typename Function>
Function exported(const char* name) {
  static void* library = dlopen(setting("SCORIA_FILTERED_DRIVER"), RTLD_NOW);
  if (!library) die(dlerror());
  return reinterpret_cast<Function>(dlsym(library, name));
}

class Filter {
 public:
  Filter() {
    char* rest = nullptr;
    requests_ =
        fdopen(static_cast<int>(std::strtol(setting("SCORIA_FILTER_PIPES"), &rest, 10)), "w");
    replies_ = *rest ? fdopen(std::atoi(rest + 1), "r") : nullptr;
    if (!requests_ || !replies_) die("SCORIA_FILTER_PIPES names no pipes");
  }

  void keep(VkShaderModule module, const VkShaderModuleCreateInfo& info) {
    const std::lock_guard lock(mutex_);
    modules_[module].assign(reinterpret_cast<const char*>(info.pCode), info.codeSize);
  }

  std::string replace(const VkPipelineShaderStageCreateInfo& stage) {
    const std::lock_guard lock(mutex_);
    const VkSpecializationInfo constants =
        stage.pSpecializationInfo ? *stage.pSpecializationInfo : VkSpecializationInfo();
    const std::string& code = modules_[stage.module];
    if (code.empty()) return {};
    send(code.data(), code.size());
    send(stage.pName, std::string_view(stage.pName).size());
    send(constants.pMapEntries, constants.mapEntryCount * sizeof(VkSpecializationMapEntry));
    send(constants.pData, constants.dataSize);
    uint32_t size = 0;
    if (std::fflush(requests_) != 0 || std::fread(&size, sizeof(size), 1, replies_) != 1) {
      die("the filter has ended");
    }
    std::string reply(size, '\0');
    if (std::fread(reply.data(), 1, size, replies_) != size) die("the reply is cut short");
    return reply;
  }

 private:
  void send(const void* bytes, size_t size) {
    const auto word = static_cast<uint32_t>(size);
    std::fwrite(&word, sizeof(word), 1, requests_);
    if (size != 0) std::fwrite(bytes, 1, size, requests_);
  }

  std::mutex mutex_;
  std::map<VkShaderModule, std::string> modules_;
  FILE* requests_;
  FILE* replies_;
};

Filter& filter() {
  static Filter the_filter;
  return the_filter;
}

PFN_vkGetDeviceProcAddr their_device_function = nullptr;

#define THEIRS(device, name) reinterpret_cast<PFN_##name>(their_device_function(device, #name))

VkResult create_module(VkDevice device, const VkShaderModuleCreateInfo* info,
                       const VkAllocationCallbacks* allocator, VkShaderModule* module) {
  const VkResult result = THEIRS(device, vkCreateShaderModule)(device, info, allocator, module);
  if (result == VK_SUCCESS) filter().keep(*module, *info);
  return result;
}

VkResult create_pipeline(VkDevice device, VkComputePipelineCreateInfo info,
                         const VkAllocationCallbacks* allocator, VkPipeline* pipeline) {
  VkShaderModule module = VK_NULL_HANDLE;
  if (const std::string code = filter().replace(info.stage); !code.empty()) {
    const VkShaderModuleCreateInfo replaced = {
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
        .codeSize = code.size(),
        .pCode = reinterpret_cast<const uint32_t*>(code.data())};
    if (THEIRS(device, vkCreateShaderModule)(device, &replaced, nullptr, &module) != VK_SUCCESS) {
      die("the driver refuses the new module");
    }
    info.stage.module = module;
    info.stage.pName = "main";
    info.stage.pSpecializationInfo = nullptr;
  }
  const VkResult result = THEIRS(device, vkCreateComputePipelines)(device, VK_NULL_HANDLE, 1, &info,
                                                                   allocator, pipeline);
  THEIRS(device, vkDestroyShaderModule)(device, module, nullptr);
  return result;
}

VkResult create_pipelines(VkDevice device, VkPipelineCache /*cache*/, uint32_t count,
                          const VkComputePipelineCreateInfo* infos,
                          const VkAllocationCallbacks* allocator, VkPipeline* pipelines) {
  VkResult worst = VK_SUCCESS;
  for (uint32_t i = 0; i < count; ++i) {
    const VkResult result = create_pipeline(device, infos[i], allocator, &pipelines[i]);
    if (result != VK_SUCCESS) worst = result;
  }
  return worst;
}

PFN_vkVoidFunction device_function(VkDevice device, const char* name) {
  const std::string_view wanted = name;
  if (wanted == "vkGetDeviceProcAddr") return reinterpret_cast<PFN_vkVoidFunction>(device_function);
  if (wanted == "vkCreateShaderModule") return reinterpret_cast<PFN_vkVoidFunction>(create_module);
  if (wanted == "vkCreateComputePipelines") {
    return reinterpret_cast<PFN_vkVoidFunction>(create_pipelines);
  }
  return their_device_function(device, name);
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

VkResult vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t* version) {
  return exported<VkResult (*)(uint32_t*)>(__func__)(version);
}

PFN_vkVoidFunction vk_icdGetPhysicalDeviceProcAddr(VkInstance instance, const char* name) {
  return exported<PFN_vkGetInstanceProcAddr>(__func__)(instance, name);
}

PFN_vkVoidFunction vk_icdGetInstanceProcAddr(VkInstance instance, const char* name) {
  const PFN_vkVoidFunction theirs = exported<PFN_vkGetInstanceProcAddr>(__func__)(instance, name);
  if (!theirs || std::string_view(name) != "vkGetDeviceProcAddr") return theirs;
  their_device_function = reinterpret_cast<PFN_vkGetDeviceProcAddr>(theirs);
  return reinterpret_cast<PFN_vkVoidFunction>(device_function);
}
}
#pragma GCC visibility pop
