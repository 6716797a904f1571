#include "sim/simulator.h"

#include <cerrno>

#include "sim/drm/model.h"
#include "util/text.h"

#if SCORIA_WITH_AMD
#include "sim/drm/amdgpu/models.h"
#endif
#if SCORIA_WITH_ADRENO
#include "sim/drm/msm/models.h"
#endif

namespace scoria::sim {

const std::vector<Model>& models() {
  static const std::vector<Model> all = [] {
    std::vector<Model> list;
#if SCORIA_WITH_AMD
    amd::add_models(list);
#endif
#if SCORIA_WITH_ADRENO
    adreno::add_models(list);
#endif
    return list;
  }();
  return all;
}

const Model* find_model(std::string_view name) {
  for (const Model& model : models()) {
    if (equals_ignoring_case(model.name, trim(name))) return &model;
  }
  return nullptr;
}

std::unique_ptr<drm::Kernel> open_device(std::string_view gpu_name) noexcept {
  try {
    const Model* model = find_model(gpu_name);
    return model ? model->open(model->name, environment_options()) : nullptr;
  } catch (const std::exception&) {
    errno = ENOMEM;
    return nullptr;
  }
}

}  // namespace scoria::sim
