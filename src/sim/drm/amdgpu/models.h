#pragma once

#include "sim/drm/model.h"

namespace scoria::sim::amd {

void add_models(std::vector<Model>& models);

}  // namespace scoria::sim::amd
