// Floats of every size are computed as doubles and rounded once more. For sums, products, quotients
// and square roots of 16 and 32 bits that equals rounding once; the other cases have helpers.
#include "compiler/nir/evaluate.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numbers>

#include "util/bits.h"
#include "util/error.h"

namespace scoria::nir {
namespace {

constexpr int kHalfMantissaBits = 10;
constexpr int kHalfLeastExponent = -14;
constexpr uint64_t kHalfInfinity = 0x7c00;
constexpr uint64_t kHalfQuietNan = 0x7e00;

constexpr uint64_t sign_bit(unsigned bits) { return uint64_t{1} << (bits - 1); }
constexpr uint64_t as_unsigned(int64_t value) { return static_cast<uint64_t>(value); }

double half_to_double(uint64_t half) {
  const uint64_t magnitude = half & (sign_bit(16) - 1);
  const int field = static_cast<int>(magnitude >> kHalfMantissaBits);
  const uint64_t fraction = magnitude & low_mask(kHalfMantissaBits);
  const uint64_t mantissa = fraction + (field ? 1 << kHalfMantissaBits : 0);
  double value = std::ldexp(static_cast<double>(mantissa),
                            std::max(field, 1) - 1 + kHalfLeastExponent - kHalfMantissaBits);
  if (magnitude >= kHalfInfinity) value = fraction ? NAN : INFINITY;
  return half & sign_bit(16) ? -value : value;
}

uint64_t double_to_half(double value) {
  const uint64_t sign = std::signbit(value) ? sign_bit(16) : 0;
  if (!std::isfinite(value)) return sign | (std::isnan(value) ? kHalfQuietNan : kHalfInfinity);
  const int exponent = std::max(std::ilogb(value), kHalfLeastExponent);
  const double mantissa = std::nearbyint(std::ldexp(std::abs(value), kHalfMantissaBits - exponent));
  // The mantissa's leading one, and a carry from rounding, add into the exponent field.
  const uint64_t magnitude = (as_unsigned(exponent - kHalfLeastExponent) << kHalfMantissaBits) +
                             static_cast<uint64_t>(mantissa);
  return sign | std::min(magnitude, kHalfInfinity);
}

uint64_t multiply_high(uint64_t a, uint64_t b, unsigned bits) {
  return static_cast<uint64_t>(static_cast<__uint128_t>(a) * b >> bits);
}

uint64_t multiply_high(int64_t a, int64_t b, unsigned bits) {
  return static_cast<uint64_t>(static_cast<__int128_t>(a) * b >> bits);
}

uint64_t divide(int64_t a, int64_t b) {
  if (b == -1) return -as_unsigned(a);
  return b == 0 ? 0 : as_unsigned(a / b);
}

int64_t remainder_like_dividend(int64_t a, int64_t b) { return b == 0 || b == -1 ? 0 : a % b; }

int64_t remainder_like_divisor(int64_t a, int64_t b) {
  const int64_t remainder = remainder_like_dividend(a, b);
  return remainder != 0 && (remainder < 0) != (b < 0) ? remainder + b : remainder;
}

int64_t signed_field(int64_t value, unsigned offset, unsigned width) {
  return width == 0 ? 0 : sign_extend(as_unsigned(value >> offset), width);
}

uint64_t reverse_bits(uint64_t value, unsigned bits) {
  uint64_t reversed = 0;
  for_each_bit(value, [&](unsigned bit) { reversed |= sign_bit(bits) >> bit; });
  return reversed;
}

template <typename Byte>
uint64_t dot_product(uint64_t a, uint64_t b) {
  int64_t sum = 0;
  for (unsigned shift = 0; shift < 32; shift += 8) {
    sum += int64_t{static_cast<Byte>(a >> shift)} * static_cast<Byte>(b >> shift);
  }
  return as_unsigned(sum);
}

double fused_multiply_add(double a, double b, double c, unsigned bits) {
  if (bits != 32) return std::fma(a, b, c);
  return std::fma(static_cast<float>(a), static_cast<float>(b), static_cast<float>(c));
}

double minimum(double a, double b) {
  if (a == b) return std::signbit(a) ? a : b;
  return std::isnan(b) || a < b ? a : b;
}

double mantissa_of(double value) {
  int exponent = 0;
  return std::frexp(value, &exponent);
}

int exponent_of(double value) {
  return std::isfinite(value) && value != 0 ? std::ilogb(value) + 1 : 0;
}

// On a tie z wins over y, and y over x.
std::array<double, 4> cube_parts(double x, double y, double z) {
  if (std::abs(z) >= std::abs(x) && std::abs(z) >= std::abs(y)) {
    return {z < 0 ? 5.0 : 4.0, z < 0 ? -x : x, -y, 2 * z};
  }
  if (std::abs(y) >= std::abs(x)) return {y < 0 ? 3.0 : 2.0, x, y < 0 ? -z : z, 2 * y};
  return {x < 0 ? 1.0 : 0.0, x < 0 ? z : -z, -y, 2 * x};
}

template <typename Integer>
double integer_to_float(Integer value, unsigned bits) {
  return bits == 32 ? static_cast<float>(value) : static_cast<double>(value);
}

uint64_t float_to_unsigned(double value, unsigned bits) {
  if (value >= std::ldexp(1.0, static_cast<int>(bits))) return low_mask(bits);
  return value > 0 ? static_cast<uint64_t>(value) : 0;
}

uint64_t float_to_signed(double value, unsigned bits) {
  const auto limit = static_cast<double>(sign_bit(bits));
  if (std::abs(value) >= limit) return value < 0 ? sign_bit(bits) : sign_bit(bits) - 1;
  return std::isnan(value) ? 0 : as_unsigned(static_cast<int64_t>(value));
}

uint64_t in_mode(uint64_t value, unsigned bits, FloatMode mode) {
  if (mode.denormals(bits) != Denormals::flush) return value;
  return value & from_float(INFINITY, bits) ? value : value & sign_bit(bits);
}

}  // namespace

double to_float(uint64_t value, unsigned bits) {
  if (bits == 32) return std::bit_cast<float>(low_word(value));
  return bits == 64 ? std::bit_cast<double>(value) : half_to_double(value);
}

uint64_t from_float(double value, unsigned bits) {
  if (bits == 32) return std::bit_cast<uint32_t>(static_cast<float>(value));
  return bits == 64 ? std::bit_cast<uint64_t>(value) : double_to_half(value);
}

uint64_t identity_of(Op op, unsigned bits) {
  // clang-format off
  switch (op) {
    case Op::imul: return 1;
    case Op::imin: return sign_bit(bits) - 1;
    case Op::imax: return sign_bit(bits);
    case Op::umin:
    case Op::iand: return low_mask(bits);
    case Op::fmul: return from_float(1, bits);
    case Op::fmin: return from_float(INFINITY, bits);
    case Op::fmax: return from_float(-INFINITY, bits);
    default:       return 0;
  }
  // clang-format on
}

uint64_t evaluate(Op op, unsigned result_bits, unsigned bits, const uint64_t* sources,
                  FloatMode mode) {
  switch (op) {
#include "compiler/nir/evaluator_cases.inc"
    default:
      fail(ErrorKind::internal, "internal error: {} cannot be evaluated", info(op).name);
  }
}

}  // namespace scoria::nir
