#include "sim/amd/formats.h"

#include <bit>

#include "util/half.h"

namespace scoria::sim::amd {
namespace {

using scoria::amd::pm4::TexelFormat;

class FormatTable {
 public:
  constexpr FormatTable() {
    add_plain();
    add_compressed();
  }

  constexpr const Format& operator[](TexelFormat format) const {
    return formats_[static_cast<unsigned>(format)];
  }

 private:
  using enum TexelFormat;
  using Bits = std::array<uint8_t, 4>;

  // The formats of one size follow each other in the order of Numeric.
  constexpr void add(TexelFormat format, Bits bits, Numeric first, Numeric last) {
    auto number = static_cast<unsigned>(format);
    for (auto kind = static_cast<unsigned>(first); kind <= static_cast<unsigned>(last); ++kind) {
      formats_[number++] =
          plain_format(static_cast<Numeric>(kind), bits[0], bits[1], bits[2], bits[3]);
    }
  }
  constexpr void add(TexelFormat format, Bits bits, Numeric only) { add(format, bits, only, only); }

  constexpr void add_plain() {
    using enum Numeric;
    add(r8_unorm, {8}, unorm, sint);
    add(r8g8_unorm, {8, 8}, unorm, sint);
    add(r8g8b8a8_unorm, {8, 8, 8, 8}, unorm, sint);
    add(r10g10b10a2_unorm, {10, 10, 10, 2}, unorm, sint);
    add(r16_unorm, {16}, unorm, floating);
    add(r16g16_unorm, {16, 16}, unorm, floating);
    add(r16g16b16a16_unorm, {16, 16, 16, 16}, unorm, floating);
    add(r32_uint, {32}, uint, floating);
    add(r32g32_uint, {32, 32}, uint, floating);
    add(r32g32b32_uint, {32, 32, 32}, uint, floating);
    add(r32g32b32a32_uint, {32, 32, 32, 32}, uint, floating);
    add(r11g11b10_float, {11, 11, 10}, floating);
    add(r8_srgb, {8}, srgb);
    add(r8g8_srgb, {8, 8}, srgb);
    add(r8g8b8a8_srgb, {8, 8, 8, 8}, srgb);
    add(r5g6b5_unorm, {5, 6, 5}, unorm);
    add(r5g5b5a1_unorm, {5, 5, 5, 1}, unorm);
    add(r1g5b5a5_unorm, {1, 5, 5, 5}, unorm);
    add(r4g4b4a4_unorm, {4, 4, 4, 4}, unorm);
    add(r4g4_unorm, {4, 4}, unorm);
    formats_[static_cast<unsigned>(r9g9b9e5_float)] = shared_exponent_format();
  }

  constexpr void add_compressed() {
    const auto add_pair = [&](TexelFormat format, Codec codec, Numeric second) {
      formats_[static_cast<unsigned>(format)] = block_format(codec, Numeric::unorm);
      formats_[static_cast<unsigned>(format) + 1] = block_format(codec, second);
    };
    add_pair(bc1_unorm, Codec::bc1, Numeric::srgb);
    add_pair(bc2_unorm, Codec::bc2, Numeric::srgb);
    add_pair(bc3_unorm, Codec::bc3, Numeric::srgb);
    add_pair(bc4_unorm, Codec::bc4, Numeric::snorm);
    add_pair(bc5_unorm, Codec::bc5, Numeric::snorm);
    add_pair(bc7_unorm, Codec::bc7, Numeric::srgb);
    formats_[static_cast<unsigned>(bc6_ufloat)] =
        block_format(Codec::bc6h_unsigned, Numeric::floating);
    formats_[static_cast<unsigned>(bc6_sfloat)] =
        block_format(Codec::bc6h_signed, Numeric::floating);
  }

  std::array<Format, 256> formats_ = {};
};

constexpr FormatTable kFormats;

}  // namespace

const Format& format_of(TexelFormat format) { return kFormats[format]; }

uint32_t narrow_component(Numeric numeric, uint32_t value) {
  if (numeric == Numeric::uint || numeric == Numeric::sint)
    return encode_channel({0, 16, numeric}, value);
  return float_to_half(std::bit_cast<float>(value), FloatRounding::toward_zero);
}

uint32_t widen_component(Numeric numeric, uint32_t bits) {
  const bool integer = numeric == Numeric::uint || numeric == Numeric::sint;
  return decode_channel({0, 16, integer ? numeric : Numeric::floating}, bits & UINT16_MAX);
}

}  // namespace scoria::sim::amd
