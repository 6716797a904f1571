#pragma once

#include "sim/drm/model.h"

namespace scoria::sim::adreno {

void add_models(std::vector<Model>& models);

}  // namespace scoria::sim::adreno
