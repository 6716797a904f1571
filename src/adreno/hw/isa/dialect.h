// How a generation encodes the instructions that it has in common with the others.
#pragma once

#include "adreno/hw/gpu.h"

namespace scoria::adreno::isa {

// The defaults are those of a6xx.
struct Dialect {
  bool indexes_bytes = false;     // ldg.a and stg.a neither shift their index nor scale it.
  bool a1_holds_sampler = false;  // And the instruction the texture. Otherwise it is the reverse.
  bool has_wide_atomics = false;
};

const Dialect& dialect(Generation generation);

}  // namespace scoria::adreno::isa
