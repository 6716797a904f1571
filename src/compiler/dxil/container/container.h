#pragma once

#include "compiler/dxil/requirements.h"

namespace scoria::dxil {

// The file that Direct3D 12 takes, with its hash. The module must have its metadata.
std::vector<uint32_t> write_container(const Program& program, std::span<const Feature> features);

}  // namespace scoria::dxil
