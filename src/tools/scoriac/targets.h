// What scoriac can compile for.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/request.h"

namespace scoria::scoriac {

struct Target {
  std::string_view name;
  uint32_t descriptor_bytes;  // Of a buffer in a set.
  uint32_t (*subgroup_size)(DebugFlags debug);
  // Gets the target's name. `code` is what the driver would upload.
  std::optional<CompileFailure> (*compile)(std::string_view name, const CompileRequest& request,
                                           std::string& code);
};

std::vector<Target> targets();

}  // namespace scoria::scoriac
