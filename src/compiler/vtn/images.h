#pragma once

#include "compiler/vtn/handles.h"

namespace scoria::vtn {

// Those of Topic::image.
void translate_image(Context& context, Instruction instruction);

void translate_texel_pointer(Context& context, Instruction instruction);
// Emits a load, store or atomic of one word through a pointer into Space::texel.
Value access_texel(Context& context, const Pointer& pointer, nir::ImageOperation operation);

}  // namespace scoria::vtn
