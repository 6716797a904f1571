// Float arithmetic and conversions. Transcendental results are rounded from doubles, so they are
// at least as accurate as the hardware's but not always the same.
#include <algorithm>
#include <cfloat>
#include <cmath>
#include <numbers>

#include "sim/amd/shader/kernel.h"

namespace scoria::sim::amd {
namespace {

using enum isa::Opcode;

// A NaN loses against a number, and -0 is less than +0.
template <typename T>
T minimum(T a, T b) {
  return std::isnan(b) || a < b || (a == b && std::signbit(a)) ? a : b;
}

template <typename T>
T maximum(T a, T b) {
  return std::isnan(b) || a > b || (a == b && !std::signbit(a)) ? a : b;
}

float median(float a, float b, float c) {
  if (std::isnan(a) || std::isnan(b) || std::isnan(c)) return minimum(minimum(a, b), c);
  return maximum(minimum(a, b), minimum(maximum(a, b), c));
}

float flushed(float value) {
  return std::bit_cast<float>(flush32(std::bit_cast<uint32_t>(value), false));
}

// These flush denormals in every mode.
template <typename Function>
Behaviour transcendental(Function /*function*/) {
  return alu([](float a) { return flushed(static_cast<float>(Function{}(flushed(a)))); });
}

// Folds the angle into a quarter turn around zero, so that the zeros are exact.
double sine_of_turns(double turns) {
  if (turns == 0) return turns;
  double reduced = turns - std::round(turns);
  if (std::fabs(reduced) > 0.25) reduced = std::copysign(0.5, reduced) - reduced;
  return std::sin(2 * std::numbers::pi * reduced);
}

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

constexpr int kExponentBias = 127;
constexpr int kDivisionScale = 64;

int biased_exponent(float value) {
  return static_cast<int>((std::bit_cast<uint32_t>(value) & kExponent32) >> 23);
}

// Scales `value`, which is one of the other two, so that no step of a division meets a denormal.
// The flag says that only one of them is scaled, which v_div_fmas must undo.
Flagged<float> scale_for_division(float value, float denominator, float numerator) {
  if (numerator == 0 || denominator == 0) return {NAN, false};
  const float larger = std::ldexp(value, kDivisionScale);
  const float smaller = std::ldexp(value, -kDivisionScale);
  const bool tiny_reciprocal = std::fabs(1.0 / denominator) < FLT_MIN;
  const bool tiny_quotient = std::fabs(double{numerator} / denominator) < FLT_MIN;
  if (biased_exponent(numerator) - biased_exponent(denominator) >= 96)
    return {value == denominator ? larger : value, true};
  if (biased_exponent(denominator) == 0) return {larger, false};
  if (tiny_reciprocal)
    return {!tiny_quotient || value == denominator ? smaller : value, tiny_quotient};
  if (tiny_quotient) return {value == numerator ? larger : value, true};
  return {biased_exponent(numerator) <= 23 ? larger : value, false};
}

float finish_division(float a, float b, float c, bool scaled) {
  if (!scaled) return std::fma(a, b, c);
  const int scale = biased_exponent(c) > kExponentBias ? kDivisionScale : -kDivisionScale;
  return static_cast<float>(std::ldexp(std::fma(double{a}, double{b}, double{c}), scale));
}

float fix_division(float quotient, float denominator, float numerator) {
  const bool ordinary =
      std::isfinite(numerator) && std::isfinite(denominator) && numerator != 0 && denominator != 0;
  if (!ordinary) return numerator / denominator;
  float magnitude = std::isnan(quotient) ? INFINITY : quotient;
  if (biased_exponent(numerator) - biased_exponent(denominator) < -150) magnitude = 0;
  return std::copysign(magnitude,
                       std::signbit(numerator) != std::signbit(denominator) ? -1.0F : 1.0F);
}

void define_arithmetic(Behaviours& table) {
  table[v_add_f32] = alu([](float a, float b) { return a + b; });
  table[v_sub_f32] = alu([](float a, float b) { return a - b; });
  table[v_subrev_f32] = alu([](float a, float b) { return b - a; });
  table[v_mul_f32] = alu([](float a, float b) { return a * b; });
  table[v_mul_legacy_f32] = alu([](float a, float b) { return a == 0 || b == 0 ? 0 : a * b; });
  table[v_fma_f32] = alu([](float a, float b, float c) { return std::fma(a, b, c); });
  table[v_fmac_f32] = table[v_fmaak_f32] = table[v_fmamk_f32] = table[v_fma_f32];
  table[v_fmac_f32].result_is_last_operand = true;
  table[v_fma_legacy_f32] =
      alu([](float a, float b, float c) { return a == 0 || b == 0 ? 0 + c : std::fma(a, b, c); });
  table[v_fmac_legacy_f32] = table[v_fma_legacy_f32];
  table[v_fmac_legacy_f32].result_is_last_operand = true;
  table[v_min_f32] = alu([](float a, float b) { return minimum(a, b); });
  table[v_max_f32] = alu([](float a, float b) { return maximum(a, b); });
  table[v_min3_f32] = alu([](float a, float b, float c) { return minimum(minimum(a, b), c); });
  table[v_max3_f32] = alu([](float a, float b, float c) { return maximum(maximum(a, b), c); });
  table[v_med3_f32] = alu([](float a, float b, float c) { return median(a, b, c); });
  table[v_div_scale_f32] =
      alu([](float a, float b, float c) { return scale_for_division(a, b, c); });
  table[v_div_fmas_f32] =
      alu([](float a, float b, float c, bool vcc) { return finish_division(a, b, c, vcc); });
  table[v_div_fmas_f32].reads_vcc = true;
  table[v_div_fixup_f32] = alu([](float a, float b, float c) { return fix_division(a, b, c); });
}

void define_functions(Behaviours& table) {
  table[v_trunc_f32] = alu([](float a) { return std::trunc(a); });
  table[v_ceil_f32] = alu([](float a) { return std::ceil(a); });
  table[v_floor_f32] = alu([](float a) { return std::floor(a); });
  table[v_rndne_f32] = alu(
      [](float a) { return std::isfinite(a) ? std::copysign(a - std::remainder(a, 1.0F), a) : a; });
  table[v_fract_f32] =
      alu([](float a) { return std::min(a - std::floor(a), 1 - FLT_EPSILON / 2); });
  table[v_ldexp_f32] = alu([](float a, int32_t exponent) { return std::ldexp(a, exponent); });
  table[v_frexp_mant_f32] = alu([](float a) {
    int exponent = 0;
    return std::frexp(a, &exponent);
  });
  table[v_frexp_exp_i32_f32] =
      alu([](float a) { return std::isfinite(a) && a != 0 ? std::ilogb(a) + 1 : 0; });
  table[v_rcp_f32] = table[v_rcp_iflag_f32] = transcendental([](double a) { return 1 / a; });
  table[v_sqrt_f32] = transcendental([](double a) { return std::sqrt(a); });
  table[v_rsq_f32] = transcendental([](double a) { return 1 / std::sqrt(a); });
  table[v_exp_f32] = transcendental([](double a) { return std::exp2(a); });
  table[v_log_f32] = transcendental([](double a) { return std::log2(a); });
  table[v_sin_f32] = alu([](float a) { return static_cast<float>(sine_of_turns(a)); });
  table[v_cos_f32] =
      alu([](float a) { return static_cast<float>(sine_of_turns(a - std::round(a) + 0.25)); });
}

void define_conversions(Behaviours& table) {
  table[v_cvt_f32_i32] = alu([](int32_t a) { return static_cast<float>(a); });
  table[v_cvt_f32_u32] = alu([](uint32_t a) { return static_cast<float>(a); });
  table[v_cvt_f32_ubyte0] = alu([](uint32_t a) { return static_cast<float>(a & 0xff); });
  table[v_cvt_f32_ubyte1] = alu([](uint32_t a) { return static_cast<float>(a >> 8 & 0xff); });
  table[v_cvt_f32_ubyte2] = alu([](uint32_t a) { return static_cast<float>(a >> 16 & 0xff); });
  table[v_cvt_f32_ubyte3] = alu([](uint32_t a) { return static_cast<float>(a >> 24); });
  table[v_cvt_i32_f32] = alu([](float a) { return saturate<int32_t>(a); });
  table[v_cvt_u32_f32] = alu([](float a) { return saturate<uint32_t>(a); });
  table[v_cvt_flr_i32_f32] = alu([](float a) { return saturate<int32_t>(std::floor(a)); });
  table[v_cvt_rpi_i32_f32] = alu([](float a) { return saturate<int32_t>(std::floor(a + 0.5)); });
  table[v_cvt_f16_f32] = alu([](float a) { return Half{a}; });
  table[v_cvt_f32_f16] = alu([](Half a) { return static_cast<float>(a.value); });
  table[v_cvt_f16_u16] = alu([](uint16_t a) { return Half{static_cast<double>(a)}; });
  table[v_cvt_f16_i16] = alu([](int16_t a) { return Half{static_cast<double>(a)}; });
  table[v_cvt_u16_f16] = alu([](Half a) { return saturate<uint16_t>(a.value); });
  table[v_cvt_i16_f16] = alu([](Half a) { return saturate<int16_t>(a.value); });
  table[v_cvt_pknorm_u16_f32] =
      alu([](float a, float b) { return to_unorm16(a) | to_unorm16(b) << 16; });
  table[v_cvt_pknorm_i16_f32] =
      alu([](float a, float b) { return to_snorm16(a) | to_snorm16(b) << 16; });
  table[v_cvt_pkrtz_f16_f32] = alu([](float a, float b, FloatMode mode) {
    return to_half(a, Rounding::toward_zero, mode) | to_half(b, Rounding::toward_zero, mode) << 16;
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

void define_halves(Behaviours& table) {
  const auto define = [&](std::string_view name, Kernel function) {
    table.define({"v_", name, "_f16"}, {.run = run_vector_alu, .kernel = function});
    table.define({"v_pk_", name, "_f16"}, {.run = run_packed_alu, .kernel = function});
  };
  define("add", kernel([](Half a, Half b) { return Half{a.value + b.value}; }));
  define("sub", kernel([](Half a, Half b) { return Half{a.value - b.value}; }));
  define("subrev", kernel([](Half a, Half b) { return Half{b.value - a.value}; }));
  define("mul", kernel([](Half a, Half b) { return Half{a.value * b.value}; }));
  define("min", kernel([](Half a, Half b) { return Half{minimum(a.value, b.value)}; }));
  define("max", kernel([](Half a, Half b) { return Half{maximum(a.value, b.value)}; }));
  define("fma", kernel([](Half a, Half b, Half c) { return Half{a.value * b.value + c.value}; }));
  table[v_fma_mix_f32] = {.run = run_mixed_fma, .kernel = table[v_fma_f32].kernel};
  table[v_fma_mixlo_f16] = table[v_fma_mixhi_f16] = {
      .run = run_mixed_fma,
      .kernel = kernel([](float a, float b, float c) { return Half{std::fma(a, b, c)}; })};
}

}  // namespace

void define_vector_floats(Behaviours& table) {
  define_arithmetic(table);
  define_functions(table);
  define_conversions(table);
  define_halves(table);
}

}  // namespace scoria::sim::amd
