// Integer and bitwise arithmetic.
#include <algorithm>
#include <utility>

#include "sim/adreno/shader/kernel.h"
#include "sim/core/bit_operations.h"

namespace scoria::sim::adreno {
namespace {

using isa::Opcode;

constexpr uint32_t unsigned24(uint32_t value) { return value & 0xffffff; }
constexpr uint32_t signed24(int32_t value) {
  return static_cast<int32_t>(static_cast<uint32_t>(value) << 8) >> 8;
}

constexpr int64_t clamp_unsigned(Sources in, int64_t value) {
  return std::clamp<int64_t>(value, 0, ~0U >> in.missing_bits);
}

constexpr int64_t clamp_signed(Sources in, int64_t value) {
  const int64_t most = INT32_MAX >> in.missing_bits;
  return std::clamp(value, -most - 1, most);
}

auto adder(Behaviours& all, Domain domain) {
  return [&all, domain](Opcode opcode, unsigned sources, auto function) -> Behaviour& {
    return add_alu(all, opcode, domain, sources, kernel(function));
  };
}

void add_unsigned(Behaviours& all) {
  const auto add = adder(all, Domain::bits);
  Behaviour& sum = add(Opcode::add_u, 2, [](Sources in) { return in.a + in.b; });
  sum.saturating = kernel([](Sources in) { return clamp_unsigned(in, int64_t{in.a} + in.b); });
  sum.halving = kernel([](Sources in) { return (int64_t{in.a} + in.b) >> 1; });
  add(Opcode::sub_u, 2, [](Sources in) { return in.a - in.b; }).saturating =
      kernel([](Sources in) { return in.a - std::min(in.a, in.b); });
  add(Opcode::min_u, 2, [](Sources in) { return std::min(in.a, in.b); });
  add(Opcode::max_u, 2, [](Sources in) { return std::max(in.a, in.b); });
  add(Opcode::mull_u, 2, [](Sources in) { return (in.a & 0xffff) * (in.b & 0xffff); });
  add(Opcode::mul_u24, 2, [](Sources in) {
    return unsigned24(in.a) * unsigned24(in.b);
  }).wide_product = true;
  add(Opcode::mad_u24, 3, [](Sources in) { return unsigned24(in.a) * unsigned24(in.b) + in.c; });
  add(Opcode::madsh_m16, 3, [](Sources in) { return in.a * (in.b & 0xffff0000) + in.c; });
  const Kernel compare = comparison([](Sources in) { return std::pair(in.a, in.b); });
  add_alu(all, Opcode::cmps_u, Domain::bits, 2, compare).compares = true;
}

void add_signed(Behaviours& all) {
  const auto add = adder(all, Domain::integers);
  Behaviour& sum = add_alu(all, Opcode::add_s, Domain::integers, 2, all[Opcode::add_u].kernel);
  sum.saturating =
      kernel([](Sources in) { return clamp_signed(in, int64_t{in.signed_a()} + in.signed_b()); });
  sum.halving = kernel([](Sources in) { return (int64_t{in.signed_a()} + in.signed_b()) >> 1; });
  add_alu(all, Opcode::sub_s, Domain::integers, 2, all[Opcode::sub_u].kernel).saturating =
      kernel([](Sources in) { return clamp_signed(in, int64_t{in.signed_a()} - in.signed_b()); });
  add(Opcode::min_s, 2, [](Sources in) { return std::min(in.signed_a(), in.signed_b()); });
  add(Opcode::max_s, 2, [](Sources in) { return std::max(in.signed_a(), in.signed_b()); });
  add(Opcode::absneg_s, 1, [](Sources in) { return in.a; });
  add(Opcode::mul_s24, 2, [](Sources in) {
    return signed24(in.signed_a()) * signed24(in.signed_b());
  }).wide_product = true;
  add(Opcode::mad_s24, 3,
      [](Sources in) { return signed24(in.signed_a()) * signed24(in.signed_b()) + in.c; });
  all[Opcode::sad_s16] = add(Opcode::sad_s32, 3, [](Sources in) { return in.a + in.b + in.c; });
  const Kernel compare =
      comparison([](Sources in) { return std::pair(in.signed_a(), in.signed_b()); });
  add_alu(all, Opcode::cmps_s, Domain::integers, 2, compare).compares = true;
}

void add_bitwise(Behaviours& all) {
  const auto add = adder(all, Domain::bits);
  add(Opcode::and_b, 2, [](Sources in) { return in.a & in.b; });
  add(Opcode::or_b, 2, [](Sources in) { return in.a | in.b; });
  add(Opcode::xor_b, 2, [](Sources in) { return in.a ^ in.b; });
  add(Opcode::not_b, 1, [](Sources in) { return ~in.a; });
  add(Opcode::shl_b, 2, [](Sources in) { return in.a << in.shift(in.b); });
  add(Opcode::shr_b, 2, [](Sources in) { return in.a >> in.shift(in.b); });
  add(Opcode::ashr_b, 2, [](Sources in) { return in.signed_a() >> in.shift(in.b); });
  add(Opcode::shrm, 3, [](Sources in) { return in.b >> in.shift(in.a) & in.c; });
  add(Opcode::shlm, 3, [](Sources in) { return in.b << in.shift(in.a) & in.c; });
  add(Opcode::shrg, 3, [](Sources in) { return in.b >> in.shift(in.a) | in.c; });
  add(Opcode::shlg, 3, [](Sources in) { return in.b << in.shift(in.a) | in.c; });
  add(Opcode::andg, 3, [](Sources in) { return (in.b & in.a) | in.c; });
  all[Opcode::sel_b16] =
      add(Opcode::sel_b32, 3, [](Sources in) { return in.b != 0 ? in.a : in.c; });
  add(Opcode::bfrev_b, 1, [](Sources in) { return reverse_bits(in.a); }).takes_half = false;
  add(Opcode::clz_b, 1, [](Sources in) { return highest_one(in.a); }).takes_half = false;
  add(Opcode::clz_s, 1, [](Sources in) { return highest_unlike_sign(in.a); }).takes_half = false;
  add(Opcode::cbits_b, 1, [](Sources in) { return std::popcount(in.a); }).takes_full = false;
}

// Before a750 the second source's bytes are unsigned, and (sat) works only with mixed signs.
template <bool kSaturates>
void dot_product(const KernelArguments& arguments) {
  const bool mixed = arguments.instruction->mixed_signs;
  const bool complete = arguments.can->has_signed_dp4acc;
  const bool both_signed = complete && arguments.instruction->high_halves;
  for_each_lane(arguments, [=](Sources in) {
    int64_t sum = mixed ? sign_extend(in.c, 32) : in.c;
    for (unsigned shift = 0; shift < 32; shift += 8) {
      const uint8_t left = in.a >> shift;
      const uint8_t right = in.b >> shift;
      sum += (mixed ? sign_extend(left, 8) : left) * (both_signed ? sign_extend(right, 8) : right);
    }
    if (kSaturates && mixed) return clamp_signed(in, sum);
    return kSaturates && complete ? clamp_unsigned(in, sum) : sum;
  });
}

}  // namespace

void add_integers(Behaviours& all) {
  add_unsigned(all);
  add_signed(all);
  add_bitwise(all);
  add_alu(all, Opcode::dp4acc, Domain::bits, 3, dot_product<false>).saturating = dot_product<true>;
  for (const Opcode opcode : {Opcode::mad_u24, Opcode::mad_s24, Opcode::madsh_m16}) {
    all[opcode].multiplies_first = true;
    all[opcode].has_scalar_form = false;
  }
  all[Opcode::sad_s16].has_scalar_form = all[Opcode::sad_s32].has_scalar_form = false;
}

}  // namespace scoria::sim::adreno
