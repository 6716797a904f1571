// The GPUs that can be simulated, as a system shows them before they are opened.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "drm/kernel.h"
#include "sim/core/options.h"

namespace scoria::sim {

struct Model {
  // A file of the device's folder in sysfs.
  struct Attribute {
    std::string name;
    std::string contents;
  };

  std::string_view name;
  std::unique_ptr<drm::Kernel> (*open)(std::string_view name, const Options& options);
  std::string_view bus;
  std::vector<Attribute> attributes;
  // How to keep the stock driver from using what is not simulated.
  const char* debug_variable;
  std::string_view debug_flags;
};

const std::vector<Model>& models();

// Ignores letter case and surrounding spaces. Null if there is none of that name.
const Model* find_model(std::string_view name);

}  // namespace scoria::sim
