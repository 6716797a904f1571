// A fixture whose device has the extensions of the API that became core in Vulkan 1.3.
#pragma once

#include "vulkan/fixture.h"

namespace scoria::test {

class ExtensionFeatures {
 public:
  // They point into this object.
  DeviceOptions with_extensions(DeviceOptions options = {}) {
    options.extensions = {VK_EXT_PIPELINE_CREATION_CACHE_CONTROL_EXTENSION_NAME,
                          VK_EXT_PIPELINE_CREATION_FEEDBACK_EXTENSION_NAME,
                          VK_EXT_PRIVATE_DATA_EXTENSION_NAME,
                          VK_KHR_COPY_COMMANDS_2_EXTENSION_NAME,
                          VK_KHR_MAINTENANCE_4_EXTENSION_NAME,

                          VK_KHR_SYNCHRONIZATION_2_EXTENSION_NAME};
    options.features = &synchronization2_;
    return options;
  }

 private:
  VkPhysicalDevicePipelineCreationCacheControlFeatures cache_control_{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_CREATION_CACHE_CONTROL_FEATURES, nullptr, VK_TRUE};
  VkPhysicalDevicePrivateDataFeatures private_data_{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PRIVATE_DATA_FEATURES, &cache_control_, VK_TRUE};
  VkPhysicalDeviceMaintenance4Features maintenance4_{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_4_FEATURES, &private_data_, VK_TRUE};
  VkPhysicalDeviceSynchronization2Features synchronization2_{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SYNCHRONIZATION_2_FEATURES, &maintenance4_, VK_TRUE};
};

struct ExtensionFixture : ExtensionFeatures, Fixture {
  ExtensionFixture() : Fixture(with_extensions()) {}
};

}  // namespace scoria::test
