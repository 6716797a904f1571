// What selection must know of a generation, beyond its opcodes and isa::Traits. Each has its own in
// aco/selection_rules.h.
#pragma once

#include <cstdint>

#include "amd/hw/gpu.h"

namespace scoria::aco::isel {

struct SelectionRules {
  // The last word of a descriptor for words as they are, with bounds that are checked in bytes.
  uint32_t raw_buffer_word;
  // What a coherent access needs to reach the device's cache. A load always needs glc.
  bool coherent_loads_need_dlc;
  bool coherent_stores_need_glc;
  bool pixels_need_export;  // Even where none is killed.
};

const SelectionRules& selection_rules(const amd::Gpu& gpu);

}  // namespace scoria::aco::isel
