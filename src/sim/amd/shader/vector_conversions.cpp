// Conversions to, from and between floats.
#include <algorithm>
#include <cmath>

#include "sim/amd/shader/kernel.h"

namespace scoria::sim::amd {
namespace {

using enum isa::Opcode;

// Cuts the fraction off, and gives 0 for a NaN.
template <typename Integer>
Integer saturate(double value) {
  using Limits = std::numeric_limits<Integer>;
  return std::isnan(value)
             ? 0
             : static_cast<Integer>(std::clamp<double>(value, Limits::min(), Limits::max()));
}

uint32_t to_unorm16(double value) { return saturate<uint16_t>(std::nearbyint(value * UINT16_MAX)); }

uint32_t to_snorm16(double value) {
  return static_cast<uint16_t>(
      saturate<int16_t>(std::nearbyint(std::clamp(value, -1.0, 1.0) * INT16_MAX)));
}

void define_single_values(Behaviours& table) {
  table[v_cvt_f32_i32] = alu([](int32_t a) { return static_cast<float>(a); });
  table[v_cvt_f32_u32] = alu([](uint32_t a) { return static_cast<float>(a); });
  table[v_cvt_f32_ubyte0] = alu([](uint32_t a) { return static_cast<float>(a & 0xff); });
  table[v_cvt_f32_ubyte1] = alu([](uint32_t a) { return static_cast<float>(a >> 8 & 0xff); });
  table[v_cvt_f32_ubyte2] = alu([](uint32_t a) { return static_cast<float>(a >> 16 & 0xff); });
  table[v_cvt_f32_ubyte3] = alu([](uint32_t a) { return static_cast<float>(a >> 24); });
  table[v_cvt_off_f32_i4] = alu([](int32_t a) { return static_cast<float>(a << 28 >> 28) / 16; });
  table[v_cvt_i32_f32] = alu([](float a) { return saturate<int32_t>(a); });
  table[v_cvt_u32_f32] = alu([](float a) { return saturate<uint32_t>(a); });
  table[v_cvt_flr_i32_f32] = alu([](float a) { return saturate<int32_t>(std::floor(a)); });
  table[v_cvt_rpi_i32_f32] = alu([](float a) { return saturate<int32_t>(std::floor(a + 0.5)); });
  table[v_cvt_f16_f32] = alu([](float a) { return Half{a}; });
  table[v_cvt_f32_f16] = alu([](Half a) { return static_cast<float>(a.value); });
  table[v_cvt_f16_u16] = alu([](uint16_t a) { return Half{static_cast<double>(a)}; });
  table[v_cvt_f16_i16] = alu([](int16_t a) { return Half{static_cast<double>(a)}; });
  table[v_cvt_u16_f16] = alu([](Half a) { return saturate<uint16_t>(a); });
  table[v_cvt_i16_f16] = alu([](Half a) { return saturate<int16_t>(a); });
  table[v_cvt_f64_i32] = alu([](int32_t a) { return static_cast<double>(a); });
  table[v_cvt_f64_u32] = alu([](uint32_t a) { return static_cast<double>(a); });
  table[v_cvt_f64_f32] = alu([](float a) { return static_cast<double>(a); });
  table[v_cvt_f32_f64] = alu([](double a) { return static_cast<float>(a); });
  table[v_cvt_i32_f64] = alu([](double a) { return saturate<int32_t>(a); });
  table[v_cvt_u32_f64] = alu([](double a) { return saturate<uint32_t>(a); });
}

void define_packing(Behaviours& table) {
  table[v_cvt_pknorm_u16_f16] =
      alu([](Half a, Half b) { return to_unorm16(a) | to_unorm16(b) << 16; });
  table[v_cvt_pknorm_i16_f16] =
      alu([](Half a, Half b) { return to_snorm16(a) | to_snorm16(b) << 16; });
  table[v_cvt_pknorm_u16_f32] =
      alu([](float a, float b) { return to_unorm16(a) | to_unorm16(b) << 16; });
  table[v_cvt_pknorm_i16_f32] =
      alu([](float a, float b) { return to_snorm16(a) | to_snorm16(b) << 16; });
  table[v_cvt_pkrtz_f16_f32] = alu([](float a, float b, FloatMode mode) {
    const auto convert = [&](float value) {
      return flush16(float_to_half(value, Rounding::toward_zero), mode.keeps_output_denormals16());
    };
    return convert(a) | convert(b) << 16;
  });
  table[v_cvt_pk_u8_f32] = alu([](float a, uint32_t byte, uint32_t others) {
    const unsigned shift = byte % 4 * 8;
    return (others & ~(0xffU << shift)) | uint32_t{saturate<uint8_t>(std::nearbyint(a))} << shift;
  });
  table[v_pack_b32_f16] = alu([](uint16_t a, uint16_t b, FloatMode mode) {
    return flush16(a, mode.keeps_input_denormals16()) | flush16(b, mode.keeps_input_denormals16())
                                                            << 16;
  });
}

}  // namespace

void define_vector_conversions(Behaviours& table) {
  define_single_values(table);
  define_packing(table);
}

}  // namespace scoria::sim::amd
