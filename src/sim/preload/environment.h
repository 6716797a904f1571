#pragma once

namespace scoria::sim {

// How scoria-sim tells the preload library which GPU to offer.
constexpr const char* kGpuVariable = "SCORIA_SIM_GPU";

}  // namespace scoria::sim
