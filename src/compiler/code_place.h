#pragma once

#include <cstdint>

namespace scoria {

// Where a machine instruction lies in the code, in bytes, and where it came from in the SPIR-V.
struct CodePlace {
  uint32_t offset;
  uint32_t location;
};

}  // namespace scoria
