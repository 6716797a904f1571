#include "sim/drm/amdgpu/models.h"

#include "sim/drm/amdgpu/device.h"

namespace scoria::sim::amd {
namespace {

std::unique_ptr<drm::Kernel> open(std::string_view name, const Options& options) {
  return std::make_unique<AmdgpuDevice>(*scoria::amd::find_gpu(name), options);
}

std::vector<Model::Attribute> pci_attributes(const Gpu& gpu) {
  const std::string vendor = fmt::format("{:#06x}\n", scoria::amd::kVendorId);
  const std::string device = fmt::format("{:#06x}\n", gpu.device_id);
  return {{"vendor", vendor},
          {"device", device},
          {"subsystem_vendor", vendor},
          {"subsystem_device", device},
          {"revision", fmt::format("{:#04x}\n", kPciRevision)},
          // No real device is in this slot, so nothing that goes by it can reach one.
          {"uevent", "DRIVER=amdgpu\nPCI_SLOT_NAME=fffe:00:00.0\n"}};
}

}  // namespace

void add_models(std::vector<Model>& models) {
  for (const Gpu& gpu : scoria::amd::gpus()) {
    models.push_back({.name = gpu.name,
                      .open = open,
                      .bus = "pci",
                      .attributes = pci_attributes(gpu),
                      .debug_variable = "RADV_DEBUG",
                      .debug_flags = "nodcc,nohiz,nofastclears,nofmask,nobinning,nonggc"});
  }
}

}  // namespace scoria::sim::amd
