// What planning hands to emission: machine instructions whose operands are still nir values.
#pragma once

#include <array>
#include <cstdint>

#include "adreno/ir3/ir.h"
#include "compiler/isel/memory_access.h"
#include "compiler/nir/shader.h"

namespace scoria::ir3::isel {

using nir::Op;
using nir::Value;
using scoria::isel::MemoryAccess;

constexpr uint32_t kLargestShiftMaskImmediate = 0xfff;

// A value that is neither a constant nor undef, or else the constant `bits`.
struct Source {
  Value value = nir::kNoValue;
  uint32_t bits = 0;
  uint8_t modifiers = 0;

  bool is_constant() const { return value == nir::kNoValue; }
  bool operator==(const Source&) const = default;
};

constexpr Source constant(uint32_t bits) { return {.bits = bits}; }

// The sources may be anywhere and of either width: emission copies those that the opcode refuses.
struct Step {
  // With no opcode, emission has its own code for the nir instruction `result`. The sources of an
  // access are its address, the constant for its offset field and the slot of its descriptor.
  Opcode opcode = isa::kNoOpcode;
  std::array<Source, 3> sources = {};
  AluFields fields = {};
  // Of the sources. Logic on booleans takes `either`.
  isa::Width width = isa::Width::full;
  Value result = nir::kNoValue;
  // Without a result, the predicate to write. For a branch, a bit for each one that it negates.
  uint8_t predicate = 0;
  Test test = Test::predicate;  // Of a branch.
};

}  // namespace scoria::ir3::isel
