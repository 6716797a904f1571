// Puts image ops into the form of the texture unit's instructions.
#pragma once

#include "compiler/nir/builder.h"

namespace scoria::adreno {

// In what this leaves, marked as `lowered`:
//  - The texture unit has no 1D form, so all but image_load, image_store and the atomics have at
//    least two axes, in their coordinates, gradients and offsets.
//  - No sample has a `min_lod`, or gradients and a comparison in a cube array.
//  - A layer that is a float is truncated.
//  - A read-only image_load has become an image_fetch, and one of level 0 has no `lod`.
//  - image_size with a `lod` gives width, height, depth and layers. Without, it gives the extents
//    and then the layers of a storage image, which counts a cube's faces.
//  - image_query_lod gives fixed-point integers.
nir::Value lower_image(nir::Builder& builder, const nir::Operation& operation);

}  // namespace scoria::adreno
