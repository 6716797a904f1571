// Integer arithmetic, on the vector and on the scalar unit.
#include <utility>

#include "amd/aco/isel/planner.h"
#include "util/bits.h"

namespace scoria::aco::isel {

using enum isa::Opcode;

namespace {

constexpr uint32_t kShiftMask = 31;

struct Units {
  Opcode scalar = isa::kNoOpcode;
  Opcode vector = isa::kNoOpcode;
};

// The instructions that take the op's sources as they are; but the VALU shifts its second operand.
constexpr Units plain_opcodes(Op op) {
  switch (op) {
    case Op::iadd:
      return {s_add_u32, v_add_nc_u32};
    case Op::isub:
      return {s_sub_u32, v_sub_nc_u32};
    case Op::imul:
      return {s_mul_i32, v_mul_lo_u32};
    case Op::umul_high:
      return {s_mul_hi_u32, v_mul_hi_u32};
    case Op::imul_high:
      return {s_mul_hi_i32, v_mul_hi_i32};
    case Op::iabs:
      return {s_abs_i32};
    case Op::imin:
      return {s_min_i32, v_min_i32};
    case Op::imax:
      return {s_max_i32, v_max_i32};
    case Op::umin:
      return {s_min_u32, v_min_u32};
    case Op::umax:
      return {s_max_u32, v_max_u32};
    case Op::ishl:
      return {s_lshl_b32, v_lshlrev_b32};
    case Op::ushr:
      return {s_lshr_b32, v_lshrrev_b32};
    case Op::ishr:
      return {s_ashr_i32, v_ashrrev_i32};
    case Op::iand:
      return {s_and_b32, v_and_b32};
    case Op::ior:
      return {s_or_b32, v_or_b32};
    case Op::ixor:
      return {s_xor_b32, v_xor_b32};
    case Op::inot:
      return {s_not_b32, v_not_b32};
    case Op::bit_select:
      return {.vector = v_bfi_b32};
    case Op::ubfe:
      return {s_bfe_u32, v_bfe_u32};
    case Op::ibfe:
      return {s_bfe_i32, v_bfe_i32};
    case Op::bit_reverse:
      return {s_brev_b32, v_bfrev_b32};
    case Op::bit_count:
      return {s_bcnt1_i32_b32, v_bcnt_u32_b32};
    case Op::find_lsb:
      return {s_ff1_i32_b32, v_ffbl_b32};
    case Op::ufind_msb:
      return {s_flbit_i32_b32, v_ffbh_u32};
    case Op::ifind_msb:
      return {s_flbit_i32, v_ffbh_i32};
    case Op::udot4x8:
      return {.vector = v_dot4_u32_u8};
    case Op::idot4x8:
      return {.vector = v_dot4_i32_i8};
    default:
      return {};
  }
}

struct Extremum {
  Opcode of_three;
  Opcode median;
  Opcode after_opposite;
  Op opposite;
  bool is_min;
  bool is_signed;
};

constexpr Extremum extremum(Op op) {
  switch (op) {
    case Op::imin:
      return {v_min3_i32, v_med3_i32, v_maxmin_i32, Op::imax, true, true};
    case Op::imax:
      return {v_max3_i32, v_med3_i32, v_minmax_i32, Op::imin, false, true};
    case Op::umin:
      return {v_min3_u32, v_med3_u32, v_maxmin_u32, Op::umax, true, false};
    default:
      return {v_max3_u32, v_med3_u32, v_minmax_u32, Op::umin, false, false};
  }
}

}  // namespace

Step Planner::match_vector_integer(Value value) {
  const Op op = shader_.op(value);
  const Opcode opcode = plain_opcodes(op).vector;
  const Value first = source(value, 0);
  if (size_of(value) == 64) return match_wide_shift(value);
  switch (op) {
    case Op::u2u:
    case Op::i2i:
      return match_extension(value);
    case Op::iadd:
      return match_vector_add(value);
    case Op::imul:
      return match_vector_multiply(value);
    case Op::iand:
    case Op::ior:
    case Op::ixor:
    case Op::inot:
      return match_vector_logic(value);
    case Op::imin:
    case Op::imax:
    case Op::umin:
    case Op::umax:
      return match_min_max(value);
    case Op::ishl:
      if (can_absorb(first, Op::iadd)) {
        const Step step = {v_add_lshl_u32, {source(first, 0), source(first, 1), source(value, 1)}};
        if (fits_constant_bus(step)) return step;
      }
      [[fallthrough]];
    case Op::ushr:
    case Op::ishr:
      return {opcode, {source(value, 1), first}};
    case Op::iabs:
      return {v_max_i32, {first, push_temporary({v_sub_nc_u32, {kZero, first}})}};
    case Op::bit_count:
      return {opcode, {first, kZero}};
    case Op::idot4x8: {
      Step step = direct(has(opcode) ? opcode : v_dot4_i32_iu8, value);
      if (step.opcode != opcode) step.neg = 0b011;  // There it marks the signed factors.
      return step;
    }
    case Op::ufind_msb:
    case Op::ifind_msb:
      return match_find_msb(value);
    default:
      return direct(opcode, value);
  }
}

bool Planner::has_24_bit_sources(Value value) const {
  return (facts_.max(source(value, 0)) | facts_.max(source(value, 1))) <= low_mask(24);
}

bool Planner::has_signed_24_bit_sources(Value value) const {
  const auto fits = [&](Value factor) {
    const BitField field = field_of(factor);
    return size_of(factor) == 32 && field.width + !field.is_signed <= 24;
  };
  return fits(source(value, 0)) && fits(source(value, 1));
}

Step Planner::match_vector_add(Value value) {
  if (const std::optional<Step> step = match_increment(value)) return *step;
  if (const std::optional<Step> step = fuse(value, Op::ishl, v_lshl_add_u32)) return *step;
  for (unsigned index = 0; index < 2; ++index) {
    const Value product = source(value, index);
    if (!can_absorb_in_sum(product, Op::imul) || !has_24_bit_sources(product)) continue;
    const Step step = {v_mad_u32_u24,
                       {source(product, 0), source(product, 1), source(value, 1 - index)}};
    if (fits_constant_bus(step)) return step;
  }
  if (const std::optional<Step> step = fuse(value, Op::iadd, v_add3_u32)) return *step;
  if (const std::optional<Step> step = fuse(value, Op::ixor, v_xad_u32)) return *step;
  if (const std::optional<Nested> count = find_nested(value, Op::bit_count)) {
    return {v_bcnt_u32_b32, {source(count->inner, 0), count->other}};
  }
  return direct(v_add_nc_u32, value);
}

// A full product takes four times as long as the other forms.
Step Planner::match_vector_multiply(Value value) {
  if (has_24_bit_sources(value) && gate_.allow()) return direct(v_mul_u32_u24, value);
  if (has_signed_24_bit_sources(value) && gate_.allow()) return direct(v_mul_i32_i24, value);
  const std::optional<uint32_t> factor = constant(source(value, 1));
  if (factor && std::has_single_bit(*factor - 1) && gate_.allow()) {
    const Source shift = Source::constant(std::countr_zero(*factor - 1));
    return {v_lshl_add_u32, {source(value, 0), shift, source(value, 0)}};
  }
  return direct(v_mul_lo_u32, value);
}

Step Planner::match_vector_logic(Value value) {
  const Op op = shader_.op(value);
  std::optional<Step> step;
  if (op == Op::inot) {
    if (has(v_xnor_b32) && can_absorb(source(value, 0), Op::ixor))
      step = direct(v_xnor_b32, source(value, 0));
  } else if (const std::optional<Nested> inverted = find_nested(value, Op::inot)) {
    const Value bits = source(inverted->inner, 0);
    if (op == Op::iand) return {v_bfi_b32, {bits, kZero, inverted->other}};
    if (op == Op::ior) return {v_bfi_b32, {bits, inverted->other, kAllOnes}};
    if (has(v_xnor_b32)) return {v_xnor_b32, {bits, inverted->other}};
  } else if (op == Op::iand) {
    step = match_masked_shift(value);
  } else if (op == Op::ixor) {
    step = fuse(value, Op::ixor, v_xor3_b32);
  } else {
    step = match_packing(value);
    if (!step) step = fuse(value, Op::ishl, v_lshl_or_b32);
    if (!step) step = fuse(value, Op::iand, v_and_or_b32);
    if (!step) step = fuse(value, Op::ior, v_or3_b32);
  }
  return step ? *step : direct(plain_opcodes(op).vector, value);
}

// (a >> offset) & a mask of the lowest bits.
std::optional<Step> Planner::match_masked_shift(Value value) {
  const Value shifted = source(value, 0);
  const std::optional<uint32_t> mask = constant(source(value, 1));
  if (!mask || !std::has_single_bit(*mask + 1) || !can_absorb(shifted, Op::ushr)) return {};
  const uint32_t width = std::popcount(*mask);
  if (in_vgpr(value)) {
    return Step{v_bfe_u32, {source(shifted, 0), source(shifted, 1), Source::constant(width)}};
  }
  const std::optional<uint32_t> offset = constant(source(shifted, 1));
  if (!offset) return std::nullopt;
  return Step{s_bfe_u32, {source(shifted, 0), scalar_field(*offset, width)}};
}

Step Planner::match_min_max(Value value) {
  const Op op = shader_.op(value);
  const Extremum kind = extremum(op);
  if (const std::optional<Step> step = fuse(value, op, kind.of_three)) return *step;
  if (const std::optional<Step> step = match_median(value)) return *step;
  if (const std::optional<Step> step = fuse(value, kind.opposite, kind.after_opposite))
    return *step;
  return direct(plain_opcodes(op).vector, value);
}

std::optional<Step> Planner::match_median(Value value) {
  const Extremum kind = extremum(shader_.op(value));
  const Value inner = source(value, 0);
  const std::optional<uint32_t> outer_limit = constant(source(value, 1));
  if (outer_limit && can_absorb(inner, kind.opposite)) {
    if (const std::optional<uint32_t> inner_limit = constant(source(inner, 1))) {
      const auto number = [&](uint32_t bits) {
        return kind.is_signed ? sign_extend(bits, 32) : bits;
      };
      const bool ascending = number(*inner_limit) <= number(*outer_limit);
      const Step step = {kind.median, {source(inner, 0), source(inner, 1), source(value, 1)}};
      if (ascending == kind.is_min && fits_constant_bus(step)) return step;
    }
  }
  return std::nullopt;
}

// The hardware counts from the top, and gives -1 for no bit. 31 - count is count ^ 31, which turns
// only that -1 into a lower number.
Step Planner::match_find_msb(Value value) {
  const auto opcode = [&](Op op) {
    return in_vgpr(value) ? plain_opcodes(op).vector : plain_opcodes(op).scalar;
  };
  const Value count = push_temporary(direct(opcode(shader_.op(value)), value));
  const Value index = push_temporary({opcode(Op::ixor), {Source::constant(31), count}});
  return {opcode(Op::imax), {kAllOnes, index}};
}

Step Planner::match_extension(Value value) {
  const Value narrow = source(value, 0);
  const unsigned bits = size_of(narrow);
  if (shader_.op(value) == Op::u2u) {
    return {in_vgpr(value) ? v_and_b32 : s_and_b32,
            {Source::constant(low_word(low_mask(bits))), narrow}};
  }
  if (in_vgpr(value)) return {v_bfe_i32, {narrow, kZero, Source::constant(bits)}};
  return {bits == 8 ? s_sext_i32_i8 : s_sext_i32_i16, {narrow}};
}

Step Planner::match_wide_shift(Value value) {
  const Op op = shader_.op(value);
  Units shift;
  if (op == Op::ishl) shift = {s_lshl_b64, v_lshlrev_b64};
  if (op == Op::ushr) shift = {s_lshr_b64, v_lshrrev_b64};
  if (op == Op::ishr) shift = {s_ashr_i64, v_ashrrev_i64};
  Step step = direct(in_vgpr(value) ? shift.vector : shift.scalar, value);
  if (in_vgpr(value)) std::swap(step.sources[0], step.sources[1]);
  return step;
}

Step Planner::match_lane_id() {
  const Step low = {v_mbcnt_lo_u32_b32, {kAllOnes, kZero}};
  if (wave_size_ == 32) return low;
  return {v_mbcnt_hi_u32_b32, {kAllOnes, push_temporary(low)}};
}

Step Planner::match_scalar_integer(Value value) {
  const Op op = shader_.op(value);
  if (size_of(value) == 64) return match_wide_shift(value);
  switch (op) {
    case Op::u2u:
    case Op::i2i:
      return match_extension(value);
    case Op::iadd:
      return match_scalar_add(value);
    case Op::iand:
      if (const std::optional<Step> step = match_masked_shift(value)) return *step;
      [[fallthrough]];
    case Op::ior:
    case Op::ixor:
    case Op::inot: {
      Step logic = match_scalar_logic(value, bitwise_opcodes(32));
      logic.scc = value;
      return logic;
    }
    case Op::bit_select: {
      const Value mask = source(value, 0);
      const Value set = push_temporary({s_and_b32, {source(value, 1), mask}});
      const Value clear = push_temporary({s_andn2_b32, {source(value, 2), mask}});
      return {s_or_b32, {set, clear}};
    }
    case Op::ubfe:
    case Op::ibfe:
      return match_scalar_field(value);
    case Op::ufind_msb:
    case Op::ifind_msb:
      return match_find_msb(value);
    default:
      return direct(plain_opcodes(op).scalar, value);
  }
}

Step Planner::match_scalar_add(Value value) {
  constexpr std::array kShiftAndAdd = {s_lshl1_add_u32, s_lshl2_add_u32, s_lshl3_add_u32,
                                       s_lshl4_add_u32};
  if (const std::optional<Step> step = match_increment(value)) return *step;
  for (unsigned index = 0; index < 2; ++index) {
    const Value shifted = source(value, index);
    if (!can_absorb_in_sum(shifted, Op::ishl)) continue;
    const uint32_t count = constant(source(shifted, 1)).value_or(0);
    if (count >= 1 && count <= kShiftAndAdd.size()) {
      return {kShiftAndAdd[count - 1], {source(shifted, 0), source(value, 1 - index)}};
    }
  }
  return direct(s_add_u32, value);
}

Step Planner::match_scalar_field(Value value) {
  const Opcode opcode = plain_opcodes(shader_.op(value)).scalar;
  const std::optional<uint32_t> offset = constant(source(value, 1));
  const std::optional<uint32_t> width = constant(source(value, 2));
  if (offset && width) return {opcode, {source(value, 0), scalar_field(*offset, *width)}};
  // The hardware takes the offset modulo 32, but reads seven bits of the width.
  Source short_width = Source::constant(width.value_or(0) & kShiftMask);
  if (!width) {
    short_width = push_temporary({s_and_b32, {source(value, 2), Source::constant(kShiftMask)}});
  }
  const Step pack = {s_pack_ll_b32_b16, {source(value, 1), short_width}};
  return {opcode, {source(value, 0), push_temporary(pack)}};
}

}  // namespace scoria::aco::isel
