// Finds the work that is the same for a whole dispatch, for a target that can do it once
// beforehand.
//
// It needs a lowered shader without dead code, in which no `argument` changes during a dispatch.
// Its descriptors are vecs of two words, and a load_uniform reads the row that its offset counts.
// Work leaves its ifs and loops where that is harmless: arithmetic always, and a load if its
// descriptor is constant, which the hardware must check against its bounds.
#pragma once

#include <array>
#include <optional>
#include <span>

#include "compiler/nir/gate.h"
#include "compiler/nir/shader.h"

namespace scoria::nir {

constexpr uint16_t kNoSlot = UINT16_MAX;

// Slots hold 32 bits. A boolean is stored as 0 or 1.
struct PreambleRoom {
  uint32_t first;
  uint32_t stored_end;  // What the preamble computes lies below this, and copies below `end`.
  uint32_t end;
};

// Rows of four words from a uniform buffer, which go into slots as they are. Both ends of the copy
// are aligned to kCopiedRows.
struct UniformCopy {
  static constexpr uint32_t kCopiedRows = 4;

  std::array<uint32_t, 2> descriptor;
  uint32_t first_row;
  uint32_t rows;
  uint32_t first_slot;
};

struct Preamble {
  // Without control flow. It runs after the copies, and reads them as arguments. What no store
  // needs is dead.
  std::optional<Shader> shader;
  // For each of its values, the slot to put it in. They ascend without gaps.
  std::span<const uint16_t> stores;
  std::span<const UniformCopy> copies;
  std::span<const uint16_t> loads;  // For each value of the main shader, the slot that has it.
  uint32_t end = 0;                 // Of the slots in use.
};

// Nothing if too little would be gained.
std::optional<Preamble> find_preamble(const Shader& shader, const PreambleRoom& room,
                                      RewriteGate& gate);

}  // namespace scoria::nir
