// The DS instructions that load and store whole words.
#pragma once

#include <array>
#include <optional>

#include "amd/hw/isa/opcode.h"

namespace scoria::aco::isel {

struct SharedForm {
  unsigned words;
  unsigned alignment;
  bool is_pair;  // Of two halves, each with an 8-bit offset that counts in `alignment`.
  amd::isa::Opcode read;
  amd::isa::Opcode write;
};

// The widest that takes at most `words`.
constexpr SharedForm shared_form(unsigned words, unsigned alignment) {
  using enum amd::isa::Opcode;
  constexpr std::array<SharedForm, 5> kWideForms = {{
      {4, 16, false, ds_read_b128, ds_write_b128},
      {4, 8, true, ds_read2_b64, ds_write2_b64},
      {3, 16, false, ds_read_b96, ds_write_b96},
      {2, 8, false, ds_read_b64, ds_write_b64},
      {2, 4, true, ds_read2_b32, ds_write2_b32},
  }};
  for (const SharedForm& form : kWideForms) {
    if (form.words <= words && form.alignment <= alignment) return form;
  }
  return {1, 4, false, ds_read_b32, ds_write_b32};
}

// One instruction for two accesses of one or two words that are not neighbours.
struct SharedPair {
  amd::isa::Opcode read;
  amd::isa::Opcode write;
  unsigned unit;  // Of its two offsets, in bytes.
};

constexpr uint32_t kLargestPairOffset = 0xff;

constexpr std::optional<SharedPair> shared_pair(unsigned words, uint32_t offset, uint32_t other) {
  using enum amd::isa::Opcode;
  constexpr std::array<std::array<SharedPair, 2>, 2> kPairs = {{
      {{{ds_read2_b32, ds_write2_b32, 4}, {ds_read2st64_b32, ds_write2st64_b32, 4 * 64}}},
      {{{ds_read2_b64, ds_write2_b64, 8}, {ds_read2st64_b64, ds_write2st64_b64, 8 * 64}}},
  }};
  for (const SharedPair& pair : kPairs[words - 1]) {
    const uint32_t both = offset | other;
    if (both % pair.unit == 0 && both / pair.unit <= kLargestPairOffset) return pair;
  }
  return std::nullopt;
}

}  // namespace scoria::aco::isel
