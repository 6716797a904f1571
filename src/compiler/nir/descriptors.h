// Where the memory ops take their descriptors.
#pragma once

#include "compiler/nir/image.h"

namespace scoria::nir {

// How many of its first sources are descriptors.
inline unsigned descriptor_count(Op op) {
  using enum Op;
  if (info(op).is(kTraitImage)) return takes_sampler(op) ? 2 : 1;
  return op == load_buffer || op == store_buffer || op == atomic_buffer ||
         op == compare_swap_buffer || op == load_uniform || op == buffer_size;
}

}  // namespace scoria::nir
