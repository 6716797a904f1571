// What all image instructions share: the descriptor, and the registers of the address.
#pragma once

#include "sim/amd/descriptors.h"
#include "sim/amd/shader/texel_registers.h"
#include "sim/amd/surface.h"
#include "sim/core/sampler.h"

namespace scoria::sim::amd {

// The image that an instruction's descriptor shows. Layers count from the view's first.
class ImageView final : public Texture {
 public:
  ImageView(const Wave& wave, const Step& step);

  // It reads as zeros and drops stores.
  bool is_null() const { return !format.valid(); }
  const pm4::ImageDescriptor& descriptor() const { return descriptor_; }

  uint64_t address_of(const TexelPlace& place) const {
    return surface_.address_of(place.level, place.x, place.y, first_layer_ + place.z, place.sample);
  }
  void read(const TexelPlace& place, std::byte* bytes) const override;

 private:
  bool check_descriptor() const;
  void read_extent();

  Job& job_;
  ImageResource descriptor_;
  Surface surface_;
  uint32_t first_layer_ = 0;
};

// Hands out the parts of an address in their order.
class AddressReader {
 public:
  struct Part {
    isa::Code code = isa::kOff;
    uint8_t shift = 0;
    bool is_half = false;

    bool exists() const { return code != isa::kOff; }
    uint32_t integer(const Wave& wave, unsigned lane) const {
      if (!exists()) return 0;
      const uint32_t word = wave.vector(code)[lane];
      return is_half ? word >> shift & UINT16_MAX : word;
    }
    float real(const Wave& wave, unsigned lane) const {
      const uint32_t bits = integer(wave, lane);
      return is_half ? half_to_float(bits) : std::bit_cast<float>(bits);
    }
  };

  AddressReader(const Wave& wave, const Step& step) : wave_(wave), step_(step) {}

  Part next(bool is_half) {
    const unsigned index = halves_ / 2;
    const isa::ImageFields& fields = step_.instruction.image;
    const isa::Code code = index != 0 && fields.is_scattered()
                               ? fields.more_addresses[index - 1]
                               : step_.operands[isa::kAddress].code + index;
    if (index >= step_.operands[isa::kAddress].dwords && !fields.is_scattered())
      check_unlisted(code);
    const Part part = {code, static_cast<uint8_t>(halves_ % 2 * 16), is_half};
    halves_ += is_half ? 1 : 2;
    return part;
  }

  // What follows starts in a new register.
  void align() { halves_ += halves_ % 2; }

 private:
  // For a register that only the descriptor makes a part of the address.
  void check_unlisted(isa::Code code) const;

  const Wave& wave_;
  const Step& step_;
  unsigned halves_ = 0;
};

struct Coordinates {
  uint8_t axes;
  bool has_layer;  // Or the face of a cube.
  bool has_sample;
};

// As the instruction's `dim` says, or without that the descriptor.
Coordinates coordinates_of(const Wave& wave, const Step& step, const ImageView& view);

inline TexelRegisters image_registers(const Step& step, isa::Code first, const ImageView& view) {
  const isa::ImageFields& fields = step.instruction.image;
  return {first, fields.dmask, fields.d16, view.format.numeric()};
}

}  // namespace scoria::sim::amd
