// Finds the work that is the same for a whole dispatch, for a target that can do it once
// beforehand.
//
// It needs a lowered shader without dead code, in which no `argument` changes during a dispatch.
// Work leaves its ifs and loops where that is harmless: arithmetic always, and a load if its
// descriptor is constant, which the hardware must check against its bounds.
#pragma once

#include <optional>
#include <span>

#include "compiler/nir/gate.h"
#include "compiler/nir/shader.h"

namespace scoria::nir {

constexpr uint16_t kNoSlot = UINT16_MAX;

// Slots hold 32 bits and count from 0. A boolean is stored as 0 or 1.
struct Preamble {
  Shader shader;                     // Without control flow. What no store needs is dead.
  std::span<const uint16_t> stores;  // For each of its values, the slot to put it in.
  std::span<const uint16_t> loads;   // For each value of the main shader, the slot that has it.
  uint32_t slot_count = 0;
};

// Nothing if too little would be gained.
std::optional<Preamble> find_preamble(const Shader& shader, uint32_t max_slots, RewriteGate& gate);

}  // namespace scoria::nir
