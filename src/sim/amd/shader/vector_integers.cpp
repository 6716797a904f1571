// Integer arithmetic and bit operations of the vector unit.
#include <algorithm>
#include <cstdlib>
#include <limits>

#include "sim/amd/shader/kernel.h"
#include "sim/core/bit_operations.h"
#include "util/bits.h"

namespace scoria::sim::amd {
namespace {

using enum isa::Opcode;
using Word = uint32_t;

template <typename T>
T saturate(int64_t exact) {
  return static_cast<T>(
      std::clamp<int64_t>(exact, std::numeric_limits<T>::min(), std::numeric_limits<T>::max()));
}

int64_t signed_product24(Word a, Word b) { return sign_extend(a, 24) * sign_extend(b, 24); }
int64_t unsigned_product24(Word a, Word b) { return int64_t{a & 0xffffff} * (b & 0xffffff); }

// An operation whose exact result wraps, or with clamp saturates, to a T.
template <typename T, typename Exact, typename... Parameters>
Behaviour clampable_as(int64_t (Exact::* /*call*/)(Parameters...) const) {
  return alu([](Parameters... operands) { return static_cast<T>(Exact{}(operands...)); },
             [](Parameters... operands) { return saturate<T>(Exact{}(operands...)); });
}

template <typename T, typename Exact>
Behaviour clampable(Exact /*exact*/) {
  return clampable_as<T, Exact>(&Exact::operator());
}

// The same, with a bit that tells whether the result is out of range.
template <typename Exact, typename... Parameters>
Behaviour carrying_as(int64_t (Exact::* /*call*/)(Parameters...) const) {
  return alu(
      [](Parameters... operands) {
        const int64_t exact = Exact{}(operands...);
        return Flagged<Word>{low_word(exact), high_word(exact) != 0};
      },
      [](Parameters... operands) {
        const int64_t exact = Exact{}(operands...);
        return Flagged<Word>{saturate<Word>(exact), high_word(exact) != 0};
      });
}

template <typename Exact>
Behaviour carrying(Exact /*exact*/) {
  return carrying_as<Exact>(&Exact::operator());
}

Word permute_bytes(uint64_t bytes, Word selectors) {
  constexpr unsigned kFirstSign = 8;  // 8 to 11 repeat the top bit of a 16-bit part.
  constexpr unsigned kZeros = 12;
  Word result = 0;
  for (unsigned shift = 0; shift < 32; shift += 8) {
    const unsigned selector = selectors >> shift & 0xff;
    Word byte = selector == kZeros ? 0 : 0xff;
    if (selector < kFirstSign) {
      byte = bytes >> 8 * selector & 0xff;
    } else if (selector < kZeros) {
      byte *= bytes >> (16 * (selector - kFirstSign) + 15) & 1;
    }
    result |= byte << shift;
  }
  return result;
}

// Leaves out the bytes whose reference is zero.
int64_t masked_byte_differences(Word bytes, Word references) {
  int64_t sum = 0;
  for (unsigned shift = 0; shift < 32; shift += 8) {
    const int64_t reference = references >> shift & 0xff;
    if (reference != 0) sum += std::abs((bytes >> shift & 0xff) - reference);
  }
  return sum;
}

template <typename Part>
int64_t dot_product(Word a, Word b) {
  int64_t sum = 0;
  for (unsigned shift = 0; shift < 32; shift += 8 * sizeof(Part))
    sum += int64_t{static_cast<Part>(a >> shift)} * static_cast<Part>(b >> shift);
  return sum;
}

template <typename Part, typename Sum>
Behaviour accumulating_dot_product() {
  return clampable<Sum>([](Word a, Word b, Sum c) { return dot_product<Part>(a, b) + c; });
}

// `signs` has a bit for each of the two.
int64_t mixed_dot_product(Word a, Word b, Word signs) {
  const auto widen = [](Word byte, bool is_signed) -> int64_t {
    return is_signed ? sign_extend(byte, 8) : byte & 0xff;
  };
  int64_t sum = 0;
  for (unsigned shift = 0; shift < 32; shift += 8)
    sum += widen(a >> shift, signs & 1) * widen(b >> shift, signs & 2);
  return sum;
}

uint64_t join(Word high, Word low) { return uint64_t{high} << 32 | low; }

void define_sums(Behaviours& table) {
  table[v_add_nc_u32] = clampable<Word>([](Word a, Word b) { return int64_t{a} + b; });
  table[v_sub_nc_u32] = clampable<Word>([](Word a, Word b) { return int64_t{a} - b; });
  table[v_subrev_nc_u32] = clampable<Word>([](Word a, Word b) { return int64_t{b} - a; });
  table[v_add_nc_i32] = clampable<int32_t>([](int32_t a, int32_t b) { return int64_t{a} + b; });
  table[v_sub_nc_i32] = clampable<int32_t>([](int32_t a, int32_t b) { return int64_t{a} - b; });
  table[v_sad_u32] =
      clampable<Word>([](Word a, Word b, Word c) { return int64_t{a > b ? a - b : b - a} + c; });
  table[v_msad_u8] =
      clampable<Word>([](Word a, Word b, Word c) { return masked_byte_differences(a, b) + c; });
  table[v_add_co_u32] = carrying([](Word a, Word b) { return int64_t{a} + b; });
  table[v_sub_co_u32] = carrying([](Word a, Word b) { return int64_t{a} - b; });
  table[v_subrev_co_u32] = carrying([](Word a, Word b) { return int64_t{b} - a; });
  table[v_add_co_ci_u32] =
      carrying([](Word a, Word b, Word carry) { return int64_t{a} + b + carry; });
  table[v_sub_co_ci_u32] =
      carrying([](Word a, Word b, Word borrow) { return int64_t{a} - b - borrow; });
  table[v_subrev_co_ci_u32] =
      carrying([](Word a, Word b, Word borrow) { return int64_t{b} - a - borrow; });
  table[v_add3_u32] = alu([](Word a, Word b, Word c) { return a + b + c; });
  table[v_xad_u32] = alu([](Word a, Word b, Word c) { return (a ^ b) + c; });
  table[v_lshl_add_u32] = alu([](Word a, Word b, Word c) { return (a << b % 32) + c; });
  table[v_add_lshl_u32] = alu([](Word a, Word b, Word c) { return (a + b) << c % 32; });
}

void define_products(Behaviours& table) {
  table[v_mul_lo_u32] = alu([](Word a, Word b) { return a * b; });
  table[v_mul_hi_u32] = alu([](Word a, Word b) { return high_word(uint64_t{a} * b); });
  table[v_mul_hi_i32] = alu([](int32_t a, int32_t b) { return high_word(int64_t{a} * b); });
  table[v_mul_i32_i24] = clampable<int32_t>([](Word a, Word b) { return signed_product24(a, b); });
  table[v_mul_u32_u24] = clampable<Word>([](Word a, Word b) { return unsigned_product24(a, b); });
  table[v_mul_hi_i32_i24] = alu([](Word a, Word b) { return high_word(signed_product24(a, b)); });
  table[v_mul_hi_u32_u24] = alu([](Word a, Word b) { return high_word(unsigned_product24(a, b)); });
  table[v_mad_i32_i24] =
      clampable<int32_t>([](Word a, Word b, int32_t c) { return signed_product24(a, b) + c; });
  table[v_mad_u32_u24] =
      clampable<Word>([](Word a, Word b, Word c) { return unsigned_product24(a, b) + c; });
  table[v_mad_u32_u16] = alu([](uint16_t a, uint16_t b, Word c) { return Word{a} * b + c; });
  table[v_mad_i32_i16] =
      alu([](int16_t a, int16_t b, Word c) { return static_cast<Word>(a * b) + c; });
  table[v_mad_u64_u32] = alu([](Word a, Word b, uint64_t c) {
    const uint64_t sum = uint64_t{a} * b + c;
    return Flagged<uint64_t>{sum, sum < c};
  });
  // The flag is bit 64 of the exact sum.
  table[v_mad_i64_i32] = alu([](int32_t a, int32_t b, int64_t c) {
    int64_t sum = 0;
    const bool overflowed = __builtin_add_overflow(int64_t{a} * b, c, &sum);
    return Flagged<int64_t>{sum, (sum < 0) != overflowed};
  });
}

template <typename T>
void define_short_arithmetic(Behaviours& table, std::string_view type) {
  const Behaviour add = clampable<T>([](T a, T b) { return int64_t{a} + b; });
  const Behaviour subtract = clampable<T>([](T a, T b) { return int64_t{a} - b; });
  for (const std::string_view name : {"add_", "add_nc_"})
    define_plain_and_packed(table, name, type, add);
  for (const std::string_view name : {"sub_", "sub_nc_"})
    define_plain_and_packed(table, name, type, subtract);
  define_plain_and_packed(table, "mad_", type,
                          clampable<T>([](T a, T b, T c) { return int64_t{a} * b + c; }));
}

void define_narrow_arithmetic(Behaviours& table) {
  define_short_arithmetic<int16_t>(table, "i16");
  define_short_arithmetic<uint16_t>(table, "u16");
  define_plain_and_packed(table, "mul_lo_", "u16",
                          alu([](Word a, Word b) { return static_cast<uint16_t>(a * b); }));
  table[v_dot2_i32_i16] = accumulating_dot_product<int16_t, int32_t>();
  table[v_dot2_u32_u16] = accumulating_dot_product<uint16_t, Word>();
  table[v_dot4_i32_i8] = accumulating_dot_product<int8_t, int32_t>();
  table[v_dot4_u32_u8] = accumulating_dot_product<uint8_t, Word>();
  table[v_dot4_i32_iu8] = clampable<int32_t>(
      [](Word a, Word b, int32_t c, Word signs) { return mixed_dot_product(a, b, signs) + c; });
  table[v_dot4_i32_iu8].run = run_byte_dot_product;
  table[v_subrev_u16] = clampable<uint16_t>([](uint16_t a, uint16_t b) { return int64_t{b} - a; });
  table[v_cvt_u32_u16] = alu([](uint16_t a) { return Word{a}; });
  table[v_cvt_i32_i16] = alu([](int16_t a) { return int32_t{a}; });
  table[v_dot4c_i32_i8] = {
      .run = run_vector_alu, .kernel = table[v_dot4_i32_i8].kernel, .result_is_last_operand = true};
}

void define_bit_operations(Behaviours& table) {
  table[v_mov_b32] = table[v_mov_b16] = alu([](Word a) { return a; });
  table[v_cndmask_b32] = table[v_cndmask_b16] =
      alu([](Word a, Word b, Word second) { return second != 0 ? b : a; });
  table[v_not_b32] = table[v_not_b16] = alu([](Word a) { return ~a; });
  table[v_and_b32] = table[v_and_b16] = alu([](Word a, Word b) { return a & b; });
  table[v_or_b32] = table[v_or_b16] = alu([](Word a, Word b) { return a | b; });
  table[v_xor_b32] = table[v_xor_b16] = alu([](Word a, Word b) { return a ^ b; });
  table[v_xnor_b32] = alu([](Word a, Word b) { return ~(a ^ b); });
  table[v_or3_b32] = alu([](Word a, Word b, Word c) { return a | b | c; });
  table[v_xor3_b32] = alu([](Word a, Word b, Word c) { return a ^ b ^ c; });
  table[v_and_or_b32] = alu([](Word a, Word b, Word c) { return (a & b) | c; });
  table[v_lshl_or_b32] = alu([](Word a, Word b, Word c) { return a << b % 32 | c; });
  table[v_bfi_b32] = alu([](Word mask, Word b, Word c) { return (mask & b) | (~mask & c); });
  table[v_bfm_b32] =
      alu([](Word width, Word offset) { return ((1U << width % 32) - 1) << offset % 32; });
  table[v_bfe_u32] = alu(
      [](Word a, Word offset, Word width) { return a >> offset % 32 & ((1U << width % 32) - 1); });
  table[v_bfe_i32] = alu([](int32_t a, Word offset, Word width) {
    return width % 32 == 0 ? 0 : low_word(sign_extend(a >> offset % 32, width % 32));
  });
  table[v_bfrev_b32] = alu([](Word a) { return reverse_bits(a); });
  table[v_ffbl_b32] = alu([](Word a) { return lowest_one(a); });
  table[v_ffbh_u32] = alu([](Word a) { return highest_one(a); });
  table[v_ffbh_i32] = alu([](Word a) { return highest_unlike_sign(a); });
  table[v_bcnt_u32_b32] = alu([](Word a, Word b) { return std::popcount(a) + b; });
  table[v_alignbit_b32] =
      alu([](Word a, Word b, Word c) { return low_word(join(a, b) >> c % 32); });
  table[v_alignbyte_b32] =
      alu([](Word a, Word b, Word c) { return low_word(join(a, b) >> c % 4 * 8); });
  table[v_perm_b32] = alu([](Word a, Word b, Word c) { return permute_bytes(join(a, b), c); });
  table[v_cvt_pk_u16_u32] =
      alu([](Word a, Word b) { return saturate<uint16_t>(a) | Word{saturate<uint16_t>(b)} << 16; });
  table[v_cvt_pk_i16_i32] = alu([](int32_t a, int32_t b) {
    return static_cast<uint16_t>(saturate<int16_t>(a)) | static_cast<Word>(saturate<int16_t>(b))
                                                             << 16;
  });
}

template <typename Unsigned>
void define_shifts(Behaviours& table, std::string_view bits) {
  using Signed = std::make_signed_t<Unsigned>;
  static constexpr unsigned kBits = 8 * sizeof(Unsigned);
  const auto define = [&](std::string_view name, Behaviour behaviour) {
    if (kBits == 64) behaviour.most_scalar_operands = 1;
    define_plain_and_packed(table, name, bits, behaviour);
  };
  define("lshlrev_b", alu([](Word by, Unsigned a) -> Unsigned { return a << by % kBits; }));
  define("lshrrev_b", alu([](Word by, Unsigned a) -> Unsigned { return a >> by % kBits; }));
  define("ashrrev_i", alu([](Word by, Signed a) -> Signed { return a >> by % kBits; }));
}

template <typename T>
void define_extremes(Behaviours& table, std::string_view type) {
  define_plain_and_packed(table, "min_", type, alu([](T a, T b) { return std::min(a, b); }));
  define_plain_and_packed(table, "max_", type, alu([](T a, T b) { return std::max(a, b); }));
  table.define({"v_min3_", type}, alu([](T a, T b, T c) { return std::min(std::min(a, b), c); }));
  table.define({"v_max3_", type}, alu([](T a, T b, T c) { return std::max(std::max(a, b), c); }));
  if constexpr (sizeof(T) == sizeof(Word)) {
    table.define({"v_minmax_", type},
                 alu([](T a, T b, T c) { return std::max(std::min(a, b), c); }));
    table.define({"v_maxmin_", type},
                 alu([](T a, T b, T c) { return std::min(std::max(a, b), c); }));
  }
  table.define({"v_med3_", type},
               alu([](T a, T b, T c) { return std::clamp(c, std::min(a, b), std::max(a, b)); }));
}

}  // namespace

void define_vector_integers(Behaviours& table) {
  define_sums(table);
  define_products(table);
  define_narrow_arithmetic(table);
  define_bit_operations(table);
  define_shifts<uint16_t>(table, "16");
  define_shifts<uint32_t>(table, "32");
  define_shifts<uint64_t>(table, "64");
  define_extremes<int16_t>(table, "i16");
  define_extremes<uint16_t>(table, "u16");
  define_extremes<int32_t>(table, "i32");
  define_extremes<uint32_t>(table, "u32");
}

}  // namespace scoria::sim::amd
