#include "sim/amd/shader/float_mode.h"

#include <algorithm>
#include <cmath>

namespace scoria::sim::amd {
namespace {

constexpr int kFractionBits = 10;
constexpr uint32_t kImplicitOne = 1U << kFractionBits;
constexpr int kSmallestExponent = -14;
constexpr uint32_t kQuietNan16 = 0x7e00;

}  // namespace

double from_half(uint32_t bits, FloatMode mode) {
  bits = flush16(bits, mode.keeps_input_denormals16());
  const int exponent = static_cast<int>((bits & kExponent16) >> kFractionBits);
  const uint32_t fraction = bits % kImplicitOne;
  double magnitude = std::ldexp(exponent == 0 ? fraction : fraction + kImplicitOne,
                                std::max(exponent - 1, 0) + kSmallestExponent - kFractionBits);
  if ((bits & kExponent16) == kExponent16) magnitude = fraction == 0 ? INFINITY : NAN;
  return bits & kSign16 ? -magnitude : magnitude;
}

uint32_t to_half(double value, Rounding rounding, FloatMode mode) {
  const uint32_t sign = std::signbit(value) ? kSign16 : 0;
  if (std::isnan(value)) return sign | kQuietNan16;
  if (std::isinf(value)) return sign | kExponent16;

  const int exponent = std::max(std::ilogb(value), kSmallestExponent);
  const double steps = std::ldexp(std::fabs(value), kFractionBits - exponent);
  const auto whole = static_cast<uint32_t>(steps);
  const double rest = steps - whole;
  const bool nearest = rounding == Rounding::nearest_even;
  const bool outward = rounding == (sign != 0 ? Rounding::down : Rounding::up);
  const bool increment =
      nearest ? rest > 0.5 || (rest == 0.5 && whole % 2 != 0) : outward && rest > 0;
  // The implicit one, and any carry out of the fraction, add to the exponent field.
  const uint32_t magnitude = (exponent - kSmallestExponent) * kImplicitOne + whole + increment;
  const uint32_t largest = nearest || outward ? kExponent16 : kExponent16 - 1;
  return flush16(sign | std::min(magnitude, largest), mode.keeps_output_denormals16());
}

}  // namespace scoria::sim::amd
