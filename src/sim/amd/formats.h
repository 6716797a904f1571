// What the hardware's format numbers mean.
#pragma once

#include "amd/hw/pm4/pm4.h"
#include "sim/core/format.h"

namespace scoria::sim::amd {

// Not valid() if the number is unknown.
const Format& format_of(scoria::amd::pm4::TexelFormat format);

// Of a buffer's or an image's descriptor.
template <typename Descriptor>
Swizzle swizzle_of(const Descriptor& descriptor) {
  using enum Select;
  constexpr Select kSelects[] = {zero, one, zero, zero, x, y, z, w};
  const auto select = [&](auto field) { return kSelects[static_cast<unsigned>(field)]; };
  return {select(descriptor.x), select(descriptor.y), select(descriptor.z), select(descriptor.w)};
}

// A store undoes the swizzle. Of components that name one channel, the first counts.
inline Texel unswizzled(const Texel& texel, const Swizzle& swizzle) {
  Texel channels = {};
  for (unsigned index = 4; index-- != 0;) {
    if (swizzle[index] <= Select::w) channels[static_cast<unsigned>(swizzle[index])] = texel[index];
  }
  return channels;
}

// Between a component and its 16 bits in a register. Floats round toward zero; integers saturate.
uint32_t narrow_component(Numeric numeric, uint32_t value);
uint32_t widen_component(Numeric numeric, uint32_t bits);

}  // namespace scoria::sim::amd
