#include "sim/adreno/formats.h"

#include <bit>

#include "sim/core/floats.h"
#include "util/bits.h"

namespace scoria::sim::adreno {
namespace {

using Code = pm4::Format;
using enum Numeric;

// Formats of one shape have consecutive numbers, in one of three orders.
constexpr Numeric kByteOrder[] = {unorm, snorm, Numeric::uint, sint};
constexpr Numeric kHalfOrder[] = {unorm, snorm, floating, Numeric::uint, sint};
constexpr Numeric kWordOrder[] = {floating, Numeric::uint, sint};

class Table {
 public:
  constexpr Table() {
    add_arrays();
    add_packed();
    add_blocks();
  }

  constexpr const Format& operator[](Code code) const { return all_[static_cast<size_t>(code)]; }

 private:
  constexpr Format& at(Code code) { return all_[static_cast<size_t>(code)]; }

  constexpr void add_run(Code first, std::span<const Numeric> order, uint8_t bits, unsigned count) {
    const auto size = [&](unsigned index) -> uint8_t { return index < count ? bits : 0; };
    auto number = static_cast<size_t>(first);
    for (const Numeric numeric : order)
      all_[number++] = plain_format(numeric, bits, size(1), size(2), size(3));
  }

  constexpr void add_arrays() {
    add_run(Code::r8_unorm, kByteOrder, 8, 1);
    add_run(Code::rg8_unorm, kByteOrder, 8, 2);
    add_run(Code::rgb8_unorm, kByteOrder, 8, 3);
    add_run(Code::rgbx8_unorm, kByteOrder, 8, 4);
    at(Code::rgba8_unorm) = at(Code::rgbx8_unorm);
    at(Code::rgbx8_unorm).channels[3].bits = 0;
    add_run(Code::r16_unorm, kHalfOrder, 16, 1);
    add_run(Code::rg16_unorm, kHalfOrder, 16, 2);
    add_run(Code::rgb16_unorm, kHalfOrder, 16, 3);
    add_run(Code::rgba16_unorm, kHalfOrder, 16, 4);
    add_run(Code::r32_float, kWordOrder, 32, 1);
    add_run(Code::rg32_float, kWordOrder, 32, 2);
    add_run(Code::rgba32_float, kWordOrder, 32, 4);
    at(Code::rgb32_uint) = plain_format(Numeric::uint, 32, 32, 32);
    at(Code::rgb32_sint) = plain_format(sint, 32, 32, 32);
    at(Code::rgb32_float) = plain_format(floating, 32, 32, 32);
  }

  constexpr void add_packed() {
    at(Code::a8_unorm) = plain_format(unorm, 0, 0, 0, 8);
    at(Code::rgba4_unorm) = plain_format(unorm, 4, 4, 4, 4);
    at(Code::rgb5a1_unorm) = plain_format(unorm, 5, 5, 5, 1);
    at(Code::a1rgb5_unorm) = reordered(plain_format(unorm, 1, 5, 5, 5), {1, 2, 3, 0});
    at(Code::r5g6b5_unorm) = plain_format(unorm, 5, 6, 5);
    at(Code::rgb9e5_float) = shared_exponent_format();
    at(Code::rgb10a2_unorm) = at(Code::rgb10a2_unorm_dest) = plain_format(unorm, 10, 10, 10, 2);
    at(Code::rgb10a2_snorm) = plain_format(snorm, 10, 10, 10, 2);
    at(Code::rgb10a2_uint) = plain_format(Numeric::uint, 10, 10, 10, 2);
    at(Code::rgb10a2_sint) = plain_format(sint, 10, 10, 10, 2);
    at(Code::rg11b10_float) = plain_format(floating, 11, 11, 10);
    at(Code::z24_uint_s8_uint) = plain_format(Numeric::uint, 24, 8);
    at(Code::z24_unorm_s8_uint) = plain_format(unorm, 24, 8);
    at(Code::z24_unorm_s8_uint).channels[1].bits = 0;
  }

  constexpr void add_blocks() {
    at(Code::eac_rg11_unorm) = block_format(Codec::eac_rg, unorm);
    at(Code::eac_rg11_snorm) = block_format(Codec::eac_rg, snorm);
    at(Code::eac_r11_unorm) = block_format(Codec::eac_r, unorm);
    at(Code::eac_r11_snorm) = block_format(Codec::eac_r, snorm);
    at(Code::etc1) = at(Code::etc2_rgb8) = block_format(Codec::etc2_rgb, unorm);
    at(Code::etc2_rgba8) = block_format(Codec::etc2_rgba, unorm);
    at(Code::etc2_rgb8a1) = block_format(Codec::etc2_rgb_a1, unorm);
    at(Code::bc1) = block_format(Codec::bc1, unorm);
    at(Code::bc2) = block_format(Codec::bc2, unorm);
    at(Code::bc3) = block_format(Codec::bc3, unorm);
    at(Code::bc4_unorm) = block_format(Codec::bc4, unorm);
    at(Code::bc4_snorm) = block_format(Codec::bc4, snorm);
    at(Code::bc5_unorm) = block_format(Codec::bc5, unorm);
    at(Code::bc5_snorm) = block_format(Codec::bc5, snorm);
    at(Code::bc6h_ufloat) = block_format(Codec::bc6h_unsigned, floating);
    at(Code::bc6h_sfloat) = block_format(Codec::bc6h_signed, floating);
    at(Code::bc7) = block_format(Codec::bc7, unorm);
  }

  std::array<Format, 256> all_ = {};
};

constexpr Table kFormats;

// Each component keeps its size, and takes its turn in the swap's order.
Format swapped(Format format, pm4::Swap swap) {
  constexpr uint8_t kOrders[][4] = {{0, 1, 2, 3}, {2, 1, 0, 3}, {3, 0, 1, 2}, {3, 2, 1, 0}};
  uint8_t offset = 0;
  for (const uint8_t component : kOrders[static_cast<size_t>(swap)]) {
    format.channels[component].offset = offset;
    offset += format.channels[component].bits;
  }
  return format;
}

constexpr unsigned kDroppedFractionBits = 13;

}  // namespace

Format texel_format(Code code, pm4::Swap swap, bool is_srgb) {
  Format format = kFormats[code];
  if (code == Code::a1rgb5_unorm && swap == pm4::Swap::bgra) swap = pm4::Swap::abgr;
  if (swap != pm4::Swap::rgba && format.codec == Codec::plain) format = swapped(format, swap);
  if (!is_srgb) return format;
  if (format.numeric() != unorm || format.channels[0].bits != 8) return {};
  for (unsigned component = 0; component < 3; ++component)
    format.channels[component].numeric = srgb;
  return format;
}

uint32_t narrowed(uint32_t value, bool is_integer) {
  if (is_integer) return static_cast<uint16_t>(value);
  // A NaN keeps its payload, so that half floats can be copied.
  const uint32_t payload = (value & ~(kSign32 | kExponent32)) >> kDroppedFractionBits;
  if ((value & kExponent32) == kExponent32 && payload != 0)
    return (value & kSign32) >> 16 | kExponent16 | payload;
  return float_to_half(std::bit_cast<float>(value));
}

uint32_t widened(uint32_t value, Numeric numeric) {
  if (numeric == Numeric::uint) return value;
  if (numeric == sint) return static_cast<uint32_t>(sign_extend(value, 16));
  return std::bit_cast<uint32_t>(half_to_float(value));
}

}  // namespace scoria::sim::adreno
