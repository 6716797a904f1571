#pragma once

#include <cstdlib>
#include <string_view>

namespace scoria {

// Empty if the environment variable is not set, or if the process has more rights than its user.
inline std::string_view read_variable(const char* name) {
  const char* value = secure_getenv(name);
  return value ? value : "";
}

}  // namespace scoria
