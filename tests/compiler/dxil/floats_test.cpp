// The builder folds an expansion of constants to its result, so no interpreter is needed.
#include "compiler/dxil/lower/floats.h"

#include <cmath>
#include <limits>

#include "support/catch.h"
#include "util/error.h"
#include "util/half.h"
#include "util/random.h"

namespace scoria::dxil {
namespace {

using nir::Op;
using nir::Value;

constexpr nir::Type kDouble(64);

struct Folding {
  Value number(double value) { return builder.constant(kDouble, std::bit_cast<uint64_t>(value)); }

  uint64_t bits_of(Value value) const {
    SCORIA_ASSERT(shader.is_constant(value));
    return shader[value].bits();
  }

  bool gives(Value value, double expected) const {
    return bits_of(value) == std::bit_cast<uint64_t>(expected) ||
           (std::isnan(expected) && std::isnan(std::bit_cast<double>(bits_of(value))));
  }

  Arena arena;
  nir::Shader shader{arena, nir::Interface(arena)};
  nir::RewriteGate gate;
  nir::Builder builder{shader, gate};
};

bool is_near(double found, double expected) {
  return found == expected || std::abs(found / expected - 1) < 1e-6;
}

std::vector<double> doubles() {
  using Limits = std::numeric_limits<double>;
  std::vector<double> all = {0,
                             0.3,
                             0.5,
                             1.5,
                             2.5,
                             0x1p52,
                             0x1p52 - 0.5,
                             0x1p52 + 1,
                             1e-310,
                             Limits::denorm_min(),
                             Limits::min(),
                             Limits::max(),
                             Limits::infinity(),
                             0.49999999999999994};
  Random random(1);
  for (int i = 0; i < 200; ++i) {
    const double fraction = std::ldexp(static_cast<double>(random.next() >> 11), -53);
    all.push_back(std::ldexp(
        fraction, static_cast<int>(random.below(i % 2 ? 60 : 2000)) - (i % 2 ? 0 : 1000)));
  }
  for (size_t i = 0, count = all.size(); i < count; ++i) all.push_back(-all[i]);
  return all;
}

TEST_CASE_METHOD(Folding, "a float is rounded to the nearest half, around every tie") {
  unsigned wrong = 0;
  for (uint32_t half = 0; half < kExponent16; ++half) {
    const float next = half + 1 == kExponent16 ? 65536 : half_to_float(half + 1);
    const auto tie = std::bit_cast<uint32_t>((half_to_float(half) + next) / 2);
    for (const uint32_t magnitude : {tie - 1, tie, tie + 1}) {
      const auto value = std::bit_cast<float>(magnitude | half % 3 << 31);
      const float expected = half_to_float(float_to_half(value));
      wrong +=
          bits_of(round_to_half(builder, builder.f32(value))) != std::bit_cast<uint32_t>(expected);
    }
  }
  CHECK(wrong == 0);
  CHECK(round_to_half(builder, builder.f32(-3e38F)) == builder.f32(-INFINITY));
  CHECK(round_to_half(builder, builder.u32(0x7fffffff)) == builder.u32(0x7fffffff));
}

TEST_CASE_METHOD(Folding, "doubles are rounded to integers as the C library does") {
  for (const double value : doubles()) {
    CAPTURE(value);
    const Value source = number(value);
    const auto rounded = [&](Op op) {
      return lower_double_rounding(builder, {op, kDouble, {&source, 1}});
    };
    CHECK(gives(rounded(Op::ffloor), std::floor(value)));
    CHECK(gives(rounded(Op::fceil), std::ceil(value)));
    CHECK(gives(rounded(Op::ftrunc), std::trunc(value)));
    CHECK(gives(rounded(Op::fround_even), std::nearbyint(value)));
    CHECK(gives(rounded(Op::ffract), value - std::floor(value)));
  }
}

TEST_CASE_METHOD(Folding, "doubles are split and joined again, and their roots estimated") {
  for (const double value : doubles()) {
    CAPTURE(value);
    const Value source = number(value);
    const auto estimate = [&](Op op) {
      return std::bit_cast<double>(
          bits_of(estimate_double_root(builder, {op, kDouble, {&source, 1}})));
    };
    if (value >= 0) {
      CHECK(is_near(estimate(Op::fsqrt), std::sqrt(value)));
      CHECK(is_near(estimate(Op::frsq), 1 / std::sqrt(value)));
    }
    if (std::isinf(value)) continue;
    int exponent = 0;
    const auto [mantissa, power] = split_float(builder, source);
    CHECK(gives(mantissa, std::frexp(value, &exponent)));
    CHECK(power == builder.u32(exponent));
    CHECK(gives(scale_by_power_of_two(builder, mantissa, power), value));
  }
}

}  // namespace
}  // namespace scoria::dxil
