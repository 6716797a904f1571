// The interpreter's images: the textures, storage image and texel buffers of scene.h.
#pragma once

#include "compiler/nir/surroundings.h"
#include "generated/scene.h"

namespace scoria::test {

// An image op, or a descriptor.
void run_image_op(const nir::Shader& shader, nir::Value value, const nir::LaneValues& lane,
                  Memory& memory);

}  // namespace scoria::test
