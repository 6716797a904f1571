#include "sim/simulator.h"

namespace scoria::sim {

std::unique_ptr<drm::Kernel> open_device(std::string_view /*gpu_name*/) noexcept { return nullptr; }

}  // namespace scoria::sim
