// Image views, buffer views and samplers. Each keeps its descriptors, so that an update copies.
#pragma once

#include "vulkan/object.h"
#include "vulkan/vendor.h"

namespace scoria::vk {

using DescriptorBytes = std::array<std::byte, kMaxDescriptorBytes>;

class ViewDescriptors {
 public:
  // All zeros for an access that the view's usage or format lacks.
  const std::byte* descriptor(ImageAccess access) const {
    return descriptors_[static_cast<size_t>(access)].data();
  }

 protected:
  std::byte* room_for(ImageAccess access) {
    return descriptors_[static_cast<size_t>(access)].data();
  }

 private:
  std::array<DescriptorBytes, 2> descriptors_ = {};
};

class ImageView : public DeviceObject<ImageView, VkImageView>, public ViewDescriptors {
 public:
  using DeviceObject::DeviceObject;

  VkResult init(const VkImageViewCreateInfo& info);
  // It points into the image.
  const ImageViewDescription& description() const { return description_; }

 private:
  ImageViewDescription description_;
};

class BufferView : public DeviceObject<BufferView, VkBufferView>, public ViewDescriptors {
 public:
  using DeviceObject::DeviceObject;

  VkResult init(const VkBufferViewCreateInfo& info);
};

class Sampler : public DeviceObject<Sampler, VkSampler> {
 public:
  using DeviceObject::DeviceObject;

  VkResult init(const VkSamplerCreateInfo& info);
  const DescriptorBytes& descriptor() const { return descriptor_; }

 private:
  DescriptorBytes descriptor_ = {};
};

}  // namespace scoria::vk
