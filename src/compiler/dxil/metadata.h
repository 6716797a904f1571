#pragma once

#include "compiler/dxil/requirements.h"

namespace scoria::dxil {

// Gives the module its data layout and the named metadata: versions, resources and entry point.
void add_metadata(Program& program, std::span<const Feature> features);

}  // namespace scoria::dxil
