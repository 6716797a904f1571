// What planning hands to emission: machine instructions whose operands are still nir values.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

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
  bool half = false;  // Of a constant.

  bool is_constant() const { return value == nir::kNoValue; }
  bool operator==(const Source&) const = default;
};

constexpr Source constant(uint32_t bits) { return {.bits = bits}; }

// If the value is a word of a 64-bit one, which of the two.
inline std::optional<unsigned> word_taken(const nir::Shader& shader, Value value) {
  if (shader.op(value) == Op::upper_word) return 1;
  if (shader.op(value) == Op::u2u && shader.type(shader.source(value, 0)).bits() == 64) return 0;
  return std::nullopt;
}

// Which lane a shuffle reads, given its second source.
enum class Exchange : uint8_t {
  any,        // That one.
  broadcast,  // Likewise, but it is uniform, as it is for the rest.
  butterfly,  // Its own, with those bits flipped.
  up,         // That many below its own.
  down,
};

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
  // Without a result, the predicate to write. Otherwise a bit for each one that it negates.
  uint8_t predicate = 0;
  Test test = Test::predicate;  // Of a branch.
  Exchange exchange = Exchange::any;
  uint8_t prefetch = 0;  // Of a sample: its number plus one, if it is prefetched.
  bool leaves = false;   // Of a terminate_if: its fibers must not go on as helpers.
};

}  // namespace scoria::ir3::isel
