#include "sim/drm/msm/models.h"

#include "sim/drm/msm/device.h"

namespace scoria::sim::adreno {
namespace {

std::unique_ptr<drm::Kernel> open(std::string_view name, const Options& options) {
  return std::make_unique<MsmDevice>(*scoria::adreno::find_gpu(name), options);
}

// A platform device is known by its node in the device tree.
std::string uevent(const Gpu& gpu) {
  return fmt::format(
      "DRIVER=adreno\nOF_FULLNAME=/scoria-sim/gpu\nOF_COMPATIBLE_0=qcom,adreno-{}.1\n"
      "OF_COMPATIBLE_1=qcom,adreno\nOF_COMPATIBLE_N=2\n",
      gpu.gpu_id);
}

}  // namespace

void add_models(std::vector<Model>& models) {
  for (const Gpu& gpu : scoria::adreno::gpus()) {
    models.push_back({.name = gpu.name,
                      .open = open,
                      .bus = "platform",
                      .attributes = {{"uevent", uevent(gpu)}},
                      .debug_variable = "TU_DEBUG",
                      .debug_flags = "sysmem,noubwc"});
  }
}

}  // namespace scoria::sim::adreno
