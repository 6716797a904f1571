// How an instruction finds the descriptors of each fiber.
#pragma once

#include "sim/adreno/image.h"
#include "sim/adreno/shader/wave.h"

namespace scoria::sim::adreno {

uint64_t bindless_address(const Wave& wave, Slot slot);
TextureWords texture_words(const Wave& wave, Slot slot);
SamplerWords sampler_words(const Wave& wave, Slot slot);

// Reads an instruction's indices. Unless it says that they differ, all fibers use the first one's.
class Slots {
 public:
  Slots(Wave& wave, const Step& step);

  Slot resource(unsigned fiber) const { return at(resource_, 0, fiber); }
  Slot sampler(unsigned fiber) const { return at(sampler_, 1, fiber); }

 private:
  Slot at(Slot slot, unsigned component, unsigned fiber) const {
    if (nonuniform_) slot.index = wave_.peek(indices_ + component, fiber);
    return slot;
  }

  const Wave& wave_;
  Register indices_;
  bool nonuniform_;
  Slot resource_;
  Slot sampler_;
};

// Decodes a descriptor again only when a fiber names another.
class Images {
 public:
  Images(Wave& wave, const Step& step, Cache cache)
      : slots(wave, step), wave_(wave), cache_(cache) {}

  const Image& of(unsigned fiber) {
    const Slot slot = slots.resource(fiber);
    if (!image_ || slot != slot_)
      image_.emplace(texture_words(wave_, slot), wave_.core->gpu, wave_.job(), cache_);
    slot_ = slot;
    return *image_;
  }

  const Slots slots;

 private:
  const Wave& wave_;
  Cache cache_;
  Slot slot_;
  std::optional<Image> image_;
};

// A texel as an instruction of this type has it.
inline Texel in_registers(Texel texel, bool half, const Format& format) {
  if (!half) return texel;
  for (uint32_t& component : texel) component = narrowed(component, format.integer());
  return texel;
}

}  // namespace scoria::sim::adreno
