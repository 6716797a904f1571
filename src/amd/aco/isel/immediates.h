// The immediates of the nir ops that only AMD's lowering makes.
#pragma once

#include <cstdint>

#include "amd/hw/isa/instruction.h"

namespace scoria::aco {

// Of load_formatted.
struct FormattedLoad {
  uint16_t offset = 0;  // In the element.
  uint8_t format = 0;   // As the instruction has it.
  uint8_t unused = 0;
};

// Of export_vector, which leaves out its undef sources.
using Export = amd::isa::ExportFields;

}  // namespace scoria::aco
