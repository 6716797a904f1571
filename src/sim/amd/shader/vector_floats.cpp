// Float arithmetic. Transcendental results are rounded from doubles, so they are at least as
// accurate as the hardware's but not always the same.
#include <algorithm>
#include <cfloat>
#include <cmath>
#include <numbers>

#include "sim/amd/shader/float_extremes.h"
#include "sim/amd/shader/kernel.h"
#include "util/bits.h"

namespace scoria::sim::amd {
namespace {

using enum isa::Opcode;

template <typename T>
T median(T a, T b, T c) {
  if (std::isnan(a) || std::isnan(b) || std::isnan(c)) return minimum(minimum(a, b), c);
  return maximum(minimum(a, b), minimum(maximum(a, b), c));
}

// Whatever the host's rounding is.
template <typename T>
T nearest_even(T value) {
  const T whole = std::trunc(value);
  const T rest = std::fabs(value - whole);
  const bool is_odd = std::trunc(whole / 2) * 2 != whole;
  return rest > 0.5F || (rest == 0.5F && is_odd) ? whole + std::copysign(T{1}, value) : whole;
}

float flushed(float value) {
  return std::bit_cast<float>(flush32(std::bit_cast<uint32_t>(value), false));
}

// The hardware's reciprocals and roots of doubles are only as accurate as a float.
double coarse(double value) {
  constexpr unsigned kLostBits = DBL_MANT_DIG - FLT_MANT_DIG - 1;
  return std::bit_cast<double>(std::bit_cast<uint64_t>(value) & ~low_mask(kLostBits));
}

Behaviour transcendental(auto function) {
  return {.run = run_vector_alu, .kernel = kernel(function), .transcendental = true};
}

// For 32 bits, these flush denormals in every mode.
template <typename Function>
void define_transcendental(Behaviours& table, std::string_view name, Function /*function*/) {
  table.define({name, "_f32"}, transcendental([](float a) {
                 return flushed(static_cast<float>(Function{}(flushed(a))));
               }));
  table.define({name, "_f16"}, transcendental([](Half a) { return Half{Function{}(a)}; }));
}

// Folds the angle into a quarter turn around zero, so that the zeros are exact.
double sine_of_turns(double turns) {
  if (turns == 0) return turns;
  double reduced = turns - std::round(turns);
  if (std::fabs(reduced) > 0.25) reduced = std::copysign(0.5, reduced) - reduced;
  return std::sin(2 * std::numbers::pi * reduced);
}

double cosine_of_turns(double turns) { return sine_of_turns(turns - std::round(turns) + 0.25); }

// The steps of a correctly rounded division, on floats or doubles.
template <typename T>
struct Division {
  using Limits = std::numeric_limits<T>;
  using Wider = std::conditional_t<sizeof(T) == 4, double, long double>;
  static constexpr int kBias = Limits::max_exponent - 1;
  static constexpr int kScale = sizeof(T) == 4 ? 64 : 128;
  static constexpr int kLargeQuotient = Limits::max_exponent / 4 * 3;  // As an exponent.
  static constexpr int kSmallNumerator = sizeof(T) == 4 ? 23 : 53;

  static int biased_exponent(T value) {
    return std::isfinite(value) ? std::max(std::ilogb(value), -kBias) + kBias : 2 * kBias + 1;
  }

  // Scales `value`, which is one of the other two, so that no step meets a denormal. The flag says
  // that only one of them is scaled, which v_div_fmas must undo.
  static Flagged<T> scale(T value, T denominator, T numerator) {
    if (numerator == 0 || denominator == 0) return {NAN, false};
    const T larger = std::ldexp(value, kScale);
    const T smaller = std::ldexp(value, -kScale);
    const bool tiny_reciprocal = std::fabs(Wider{1} / denominator) < Limits::min();
    const bool tiny_quotient = std::fabs(Wider{numerator} / denominator) < Limits::min();
    if (biased_exponent(numerator) - biased_exponent(denominator) >= kLargeQuotient)
      return {value == denominator ? larger : value, true};
    if (biased_exponent(denominator) == 0) return {larger, false};
    if (tiny_reciprocal)
      return {!tiny_quotient || value == denominator ? smaller : value, tiny_quotient};
    if (tiny_quotient) return {value == numerator ? larger : value, true};
    return {biased_exponent(numerator) <= kSmallNumerator ? larger : value, false};
  }

  static T finish(T a, T b, T c, bool scaled) {
    if (!scaled) return std::fma(a, b, c);
    const int scale = biased_exponent(c) > kBias ? kScale : -kScale;
    return static_cast<T>(std::ldexp(std::fma(Wider{a}, Wider{b}, Wider{c}), scale));
  }

  static T fix_up(T quotient, T denominator, T numerator) {
    const bool ordinary = std::isfinite(numerator) && std::isfinite(denominator) &&
                          numerator != 0 && denominator != 0;
    if (!ordinary) return numerator / denominator;
    T magnitude = std::isnan(quotient) ? INFINITY : quotient;
    if (biased_exponent(numerator) - biased_exponent(denominator) < 1 - kBias - Limits::digits)
      magnitude = 0;
    return std::copysign(magnitude,
                         std::signbit(numerator) != std::signbit(denominator) ? T{-1} : 1);
  }

  static void define(Behaviours& table, std::string_view type) {
    table.define({"v_div_scale_", type}, alu([](T a, T b, T c) { return scale(a, b, c); }));
    Behaviour last_step = alu([](T a, T b, T c, bool vcc) { return finish(a, b, c, vcc); });
    last_step.reads_vcc = true;
    table.define({"v_div_fmas_", type}, last_step);
    table.define({"v_div_fixup_", type}, alu([](T a, T b, T c) { return fix_up(a, b, c); }));
  }
};

// The face of a cube that a direction meets, and where.
struct CubeFace {
  float id;
  float s;
  float t;
  float major;
};

CubeFace cube_face(float x, float y, float z) {
  if (std::fabs(z) >= std::fabs(x) && std::fabs(z) >= std::fabs(y)) {
    return z < 0 ? CubeFace{5, -x, -y, z} : CubeFace{4, x, -y, z};
  }
  if (std::fabs(y) >= std::fabs(x)) return y < 0 ? CubeFace{3, x, -z, y} : CubeFace{2, x, z, y};
  return x < 0 ? CubeFace{1, z, -y, x} : CubeFace{0, -z, -y, x};
}

// What a T is computed in.
template <typename T>
using Real = std::conditional_t<std::is_same_v<T, float>, float, double>;

template <typename T>
void define_arithmetic(Behaviours& table, std::string_view type) {
  const auto define = [&](std::string_view name, const Behaviour& behaviour) {
    define_plain_and_packed(table, name, type, behaviour);
  };
  define("add_", alu([](T a, T b) { return T{a + b}; }));
  define("mul_", alu([](T a, T b) { return T{a * b}; }));
  define("min_", alu([](T a, T b) { return minimum(a, b); }));
  define("max_", alu([](T a, T b) { return maximum(a, b); }));
  Behaviour fused =
      alu([](T a, T b, T c) { return T{std::fma(Real<T>{a}, Real<T>{b}, Real<T>{c})}; });
  for (const std::string_view name : {"fma_", "fmaak_", "fmamk_"}) define(name, fused);
  fused.result_is_last_operand = true;
  define("fmac_", fused);
  if constexpr (!std::is_same_v<T, double>) {
    define("sub_", alu([](T a, T b) { return T{a - b}; }));
    define("subrev_", alu([](T a, T b) { return T{b - a}; }));
    define("min3_", alu([](T a, T b, T c) { return minimum(minimum(a, b), c); }));
    define("max3_", alu([](T a, T b, T c) { return maximum(maximum(a, b), c); }));
    define("minmax_", alu([](T a, T b, T c) { return maximum(minimum(a, b), c); }));
    define("maxmin_", alu([](T a, T b, T c) { return minimum(maximum(a, b), c); }));
    define("med3_", alu([](T a, T b, T c) { return median(a, b, c); }));
  }
}

// The operations that take a float apart or put one together. T has kDigits significant bits.
template <typename T, typename Exponent, int kDigits>
void define_parts(Behaviours& table, std::string_view type) {
  static constexpr Real<T> kBelowOne = 1 - 1 / static_cast<Real<T>>(uint64_t{1} << kDigits);
  table.define({"v_trunc_", type}, alu([](T a) { return T{std::trunc(Real<T>{a})}; }));
  table.define({"v_ceil_", type}, alu([](T a) { return T{std::ceil(Real<T>{a})}; }));
  table.define({"v_floor_", type}, alu([](T a) { return T{std::floor(Real<T>{a})}; }));
  table.define({"v_rndne_", type}, alu([](T a) { return T{nearest_even(Real<T>{a})}; }));
  table.define({"v_fract_", type},
               alu([](T a) { return T{std::min(a - std::floor(Real<T>{a}), kBelowOne)}; }));
  table.define({"v_ldexp_", type}, alu([](T a, Exponent exponent) {
                 // A half must not leave the range of the double that holds it.
                 constexpr int kLimit = std::is_same_v<T, Half> ? 64 : INT32_MAX;
                 return T{std::ldexp(Real<T>{a}, std::clamp<int>(exponent, -kLimit, kLimit))};
               }));
  table.define({"v_frexp_mant_", type}, alu([](T a) {
                 int exponent = 0;
                 return T{std::frexp(Real<T>{a}, &exponent)};
               }));
  table.define({"v_frexp_exp_", sizeof(Exponent) == 2 ? "i16_" : "i32_", type}, alu([](T operand) {
                 const Real<T> a = operand;
                 return static_cast<Exponent>(std::isfinite(a) && a != 0 ? std::ilogb(a) + 1 : 0);
               }));
}

void define_transcendentals(Behaviours& table) {
  define_transcendental(table, "v_rcp", [](double a) { return 1 / a; });
  define_transcendental(table, "v_sqrt", [](double a) { return std::sqrt(a); });
  define_transcendental(table, "v_rsq", [](double a) { return 1 / std::sqrt(a); });
  define_transcendental(table, "v_exp", [](double a) { return std::exp2(a); });
  define_transcendental(table, "v_log", [](double a) { return std::log2(a); });
  table[v_rcp_iflag_f32] = table[v_rcp_f32];
  table[v_rcp_f64] = transcendental([](double a) { return coarse(1 / a); });
  table[v_sqrt_f64] = transcendental([](double a) { return coarse(std::sqrt(a)); });
  table[v_rsq_f64] = transcendental([](double a) { return coarse(1 / std::sqrt(a)); });
  table[v_sin_f32] = transcendental([](float a) { return static_cast<float>(sine_of_turns(a)); });
  table[v_cos_f32] = transcendental([](float a) { return static_cast<float>(cosine_of_turns(a)); });
  table[v_sin_f16] = transcendental([](Half a) { return Half{sine_of_turns(a)}; });
  table[v_cos_f16] = transcendental([](Half a) { return Half{cosine_of_turns(a)}; });
}

void define_special_arithmetic(Behaviours& table) {
  table[v_mul_legacy_f32] = alu([](float a, float b) { return a == 0 || b == 0 ? 0 : a * b; });
  table[v_fma_legacy_f32] =
      alu([](float a, float b, float c) { return a == 0 || b == 0 ? 0 + c : std::fma(a, b, c); });
  table[v_fmac_legacy_f32] = table[v_fma_legacy_f32];
  table[v_fmac_legacy_f32].result_is_last_operand = true;
  table[v_cubeid_f32] = alu([](float x, float y, float z) { return cube_face(x, y, z).id; });
  table[v_cubesc_f32] = alu([](float x, float y, float z) { return cube_face(x, y, z).s; });
  table[v_cubetc_f32] = alu([](float x, float y, float z) { return cube_face(x, y, z).t; });
  table[v_cubema_f32] = alu([](float x, float y, float z) { return 2 * cube_face(x, y, z).major; });
  table[v_dot2_f32_f16] = {
      .run = run_half_dot_product,
      .kernel = kernel([](uint32_t a, uint32_t b, float c) {
        return static_cast<float>(double{half_to_float(a)} * half_to_float(b) +
                                  double{half_to_float(a >> 16)} * half_to_float(b >> 16) + c);
      })};
  table[v_dot2c_f32_f16] = table[v_dot2_f32_f16];
  table[v_dot2c_f32_f16].result_is_last_operand = true;
  table[v_fma_mix_f32] = {.run = run_mixed_fma, .kernel = table[v_fma_f32].kernel};
  table[v_fma_mixlo_f16] = table[v_fma_mixhi_f16] = {
      .run = run_mixed_fma,
      .kernel = kernel([](float a, float b, float c) { return Half{std::fma(a, b, c)}; })};
}

void define_unfused(Behaviours& table, std::string_view type, Kernel multiply_add) {
  Behaviour unfused = {.run = run_flushing_alu, .kernel = multiply_add, .keeps_upper_half = true};
  for (const std::string_view name : {"v_mad_", "v_madak_", "v_madmk_"})
    table.define({name, type}, unfused);
  unfused.result_is_last_operand = true;
  table.define({"v_mac_", type}, unfused);
}

// They round the product, and flush it like their operands and their result.
void define_unfused_arithmetic(Behaviours& table) {
  define_unfused(table, "f32",
                 kernel([](float a, float b, float c) { return flushed(a * b) + c; }));
  define_unfused(table, "f16", kernel([](Half a, Half b, Half c, FloatMode mode) {
                   return Half{from_half(round_to_half(a * b, mode.rounding16()), mode) + c};
                 }));
  table[v_mad_legacy_f32] = {.run = run_flushing_alu,
                             .kernel = kernel([](float a, float b, float c) {
                               return (a == 0 || b == 0 ? 0 : flushed(a * b)) + c;
                             })};
  table[v_mad_mix_f32] = {.run = run_mixed_mad, .kernel = table[v_mad_f32].kernel};
  table[v_mad_mixlo_f16] = table[v_mad_mixhi_f16] = {
      .run = run_mixed_mad,
      .kernel = kernel([](float a, float b, float c) { return Half{flushed(a * b) + c}; })};
}

}  // namespace

void define_vector_floats(Behaviours& table) {
  define_arithmetic<Half>(table, "f16");
  define_arithmetic<float>(table, "f32");
  define_arithmetic<double>(table, "f64");
  define_parts<Half, int16_t, 11>(table, "f16");
  define_parts<float, int32_t, FLT_MANT_DIG>(table, "f32");
  define_parts<double, int32_t, DBL_MANT_DIG>(table, "f64");
  Division<float>::define(table, "f32");
  Division<double>::define(table, "f64");
  define_transcendentals(table);
  define_special_arithmetic(table);
  define_unfused_arithmetic(table);
}

}  // namespace scoria::sim::amd
