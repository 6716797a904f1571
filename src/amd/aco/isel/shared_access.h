// The DS instructions that load and store whole words.
#pragma once

#include <array>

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

}  // namespace scoria::aco::isel
