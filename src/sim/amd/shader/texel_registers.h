// Texels in vector registers: the chosen components without gaps, as words or as pairs of halves.
#pragma once

#include "sim/amd/formats.h"
#include "sim/amd/shader/wave.h"

namespace scoria::sim::amd {

struct TexelRegisters {
  isa::Code first;
  unsigned components;  // A bit for each.
  bool halves;
  Numeric numeric;
  bool from_upper_half = false;

  // The others are zero.
  Texel read(const Wave& wave, unsigned lane) const {
    Texel texel = {};
    unsigned index = from_upper_half;
    for_each_bit(components, [&](unsigned component) {
      const uint32_t word = wave.vector(first + (halves ? index / 2 : index))[lane];
      texel[component] = halves ? widen_component(numeric, word >> 16 * (index % 2)) : word;
      ++index;
    });
    return texel;
  }

  // For an instruction that writes every active lane in turn.
  void write(Wave& wave, unsigned lane, const Texel& texel) const {
    unsigned index = from_upper_half;
    for_each_bit(components, [&](unsigned component) {
      uint32_t& word =
          wave.writable_vector(first + (halves ? index / 2 : index), wave.exec())[lane];
      const Transfer half = {.part = index++ % 2 == 0 ? Transfer::low_half : Transfer::high_half};
      word = halves ? half.loaded(narrow_component(numeric, texel[component]), word)
                    : texel[component];
    });
  }
};

}  // namespace scoria::sim::amd
