#pragma once

#include "compiler/nir/optimize.h"

namespace scoria::adreno {

// Fits a shader that demotes or terminates lanes to the hardware's kill:
//  - Every varying is loaded before the outermost if or loop around the first discard.
//  - Whether a lane is demoted is kept in a variable, so is_helper stands only at the start.
nir::Shader prepare_discards(const nir::Shader& shader, const nir::PassContext& context);

}  // namespace scoria::adreno
