// What a program needs of a device. The validator works this out too, and allows no difference.
#pragma once

#include "compiler/dxil/program.h"

namespace scoria::dxil {

struct Feature {
  std::string_view name;
  uint64_t shader_flags;  // In the entry point's metadata.
  uint64_t part_flags;    // In the container's part SFI0.
};

std::vector<Feature> find_features(const Program& program);

}  // namespace scoria::dxil
