#pragma once

#include <optional>
#include <string>

#include "compiler/nir/shader.h"

namespace scoria::nir {

struct Violation {
  Value value;
  std::string cause;
};

// The first place where the shader breaks a rule of shader.h or a signature of ops.py.
std::optional<Violation> validate(const Shader& shader);

}  // namespace scoria::nir
