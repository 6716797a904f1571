// A pipeline cache holds no pipelines: its data is the header alone.
#include "vulkan/api.h"
#include "vulkan/device.h"

namespace scoria::vk {
namespace {

class PipelineCache : public DeviceObject<PipelineCache, VkPipelineCache> {
 public:
  using DeviceObject::DeviceObject;

  static VkResult init() { return VK_SUCCESS; }

  VkPipelineCacheHeaderVersionOne header() const {
    const Properties& properties = device().description().properties;
    VkPipelineCacheHeaderVersionOne header{.headerSize = sizeof(header),
                                           .headerVersion = VK_PIPELINE_CACHE_HEADER_VERSION_ONE,
                                           .vendorID = properties.vendorID,
                                           .deviceID = properties.deviceID};
    std::memcpy(header.pipelineCacheUUID, properties.pipelineCacheUUID.data(), VK_UUID_SIZE);
    return header;
  }
};

}  // namespace

VkResult api::CreatePipelineCache(VkDevice device, const VkPipelineCacheCreateInfo*,
                                  const VkAllocationCallbacks* callbacks, VkPipelineCache* cache) {
  return PipelineCache::create(device, callbacks, cache);
}

void api::DestroyPipelineCache(VkDevice, VkPipelineCache cache, const VkAllocationCallbacks*) {
  PipelineCache::destroy(cache);
}

VkResult api::GetPipelineCacheData(VkDevice, VkPipelineCache cache, size_t* size, void* data) {
  const VkPipelineCacheHeaderVersionOne header = PipelineCache::from(cache)->header();
  if (data && *size < sizeof(header)) {
    *size = 0;
    return VK_INCOMPLETE;
  }
  if (data) std::memcpy(data, &header, sizeof(header));
  *size = sizeof(header);
  return VK_SUCCESS;
}

VkResult api::MergePipelineCaches(VkDevice, VkPipelineCache, uint32_t, const VkPipelineCache*) {
  return VK_SUCCESS;
}

}  // namespace scoria::vk
