#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "vulkan/description.h"
#include "vulkan/list.h"
#include "vulkan/object.h"
#include "vulkan/vendor.h"

namespace scoria::vk {

class Instance;

struct GpuSource {
  std::string_view name;  // Of a simulated GPU, or the path of a render node.
  bool simulated = false;
};

class PhysicalDevice : public TypedObject<PhysicalDevice, VkPhysicalDevice>,
                       public ListLink<PhysicalDevice> {
 public:
  PhysicalDevice(Instance& instance, const Allocator& allocator)
      : TypedObject(allocator), instance_(instance) {}

  // Returns VK_ERROR_INCOMPATIBLE_DRIVER, and says why, if the GPU is not one that we can drive.
  VkResult init(const GpuSource& source, uint32_t index);

  Instance& instance() const { return instance_; }
  const Hardware& hardware() const { return *hardware_; }
  const Description& description() const { return description_; }

  // Each logical device has a file of its own, and so its own address space. Null on failure.
  std::unique_ptr<drm::Kernel> open_kernel() const;

 private:
  VkResult probe(std::string& refusal);
  void identify(uint32_t index);

  Instance& instance_;
  HostVec<char> source_name_{allocator()};  // Ends with a zero.
  bool simulated_ = false;
  Owned<Hardware> hardware_;
  Description description_;
};

}  // namespace scoria::vk
