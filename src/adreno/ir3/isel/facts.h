// The first walk of selection: how each value is used, and which are in the constant file.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "compiler/nir/analysis/bounds.h"
#include "compiler/nir/analysis/preamble.h"

namespace scoria::ir3::isel {

// What passes from the preamble to the main shader. Each has one of the two spans at most,
// which give words of the constant file.
struct Slots {
  std::span<const uint16_t> stores;
  std::span<const uint16_t> loads;
};

// Planning sets all but the counts, which are final once it has passed the value's users.
struct ValueFacts {
  uint32_t uses = 0;
  uint32_t sum_uses = 0;  // Those by additions, each of which could take a product in.
  bool needed = false;    // Some instruction reads it whole. Of a begin_else: the arm has code.
  uint8_t extracted = 0;  // A bit for each component, or word of 64 bits, that is read by itself.
  // So are values of 8 and 16 bits; the upper half of a byte's register is not defined. A boolean
  // is 0 or 1 in a half register, unless a user that needs a full one clears this.
  bool half = false;

  bool is_read() const { return needed || extracted != 0; }
};

class Facts {
 public:
  Facts(const nir::Shader& shader, const Slots& slots);

  uint32_t size() const { return values_.size(); }
  ValueFacts& operator[](nir::Value value) { return values_[value]; }
  const ValueFacts& operator[](nir::Value value) const { return values_[value]; }
  // A value beyond the shader's, for what passes between the instructions of one op.
  nir::Value add(bool half);

  bool is_divergent(nir::Value value) const { return divergent_[value]; }
  uint32_t max(nir::Value value) const { return bounds_[value].max; }

  // What the preamble has computed counts as an argument, so that no pattern looks into it.
  nir::Op op(nir::Value value) const {
    return word_at(slots_.loads, value) ? nir::Op::argument : shader_.op(value);
  }
  // The word of the constant file that holds an argument.
  uint32_t argument_word(nir::Value value) const {
    return word_at(slots_.loads, value).value_or(shader_[value].immediate());
  }
  std::optional<uint32_t> stored_word(nir::Value value) const {
    return word_at(slots_.stores, value);
  }

 private:
  std::optional<uint32_t> word_at(std::span<const uint16_t> slots, nir::Value value) const {
    if (slots.empty() || slots[value] == nir::kNoSlot) return std::nullopt;
    return slots[value];
  }

  const nir::Shader& shader_;
  Slots slots_;
  std::span<const bool> divergent_;
  std::span<const nir::Bounds> bounds_;
  Vec<ValueFacts> values_;
};

}  // namespace scoria::ir3::isel
