// Arithmetic and logic on integers.
//
// There is no full multiplier. mull.u multiplies the low halves, madsh.m16 adds the product of the
// first source's low half and the second's high half to the third's high half, and the 24-bit forms
// extend the sign. The bounds of the factors say which of these a product needs.
#include "adreno/ir3/isel/planner.h"
#include "util/error.h"

namespace scoria::ir3::isel {

using enum isa::Opcode;

namespace {

constexpr uint32_t kLargestSigned24 = (1 << 23) - 1;
constexpr uint32_t kTopBit = 31;

}  // namespace

Step Planner::match_integer(Value value) {
  // Nothing is fused in half registers.
  const bool half = width_of(value) == isa::Width::half;
  // clang-format off
  switch (op(value)) {
    case Op::iadd:        return half ? direct(add_u, value) : match_add(value);
    case Op::isub:        return direct(sub_u, value);
    case Op::imul:        return half ? direct(mul_s24, value) : match_multiply(value);
    case Op::uhadd:       return {add_u, {source(value, 0), source(value, 1)}, AluFields{.ei = true}};
    case Op::iabs:        return match_absolute(value);
    case Op::imin:        return direct(min_s, value);
    case Op::imax:        return direct(max_s, value);
    case Op::umin:        return direct(min_u, value);
    case Op::umax:        return direct(max_u, value);
    case Op::scale_index:
    case Op::ishl:        return direct(shl_b, value);
    case Op::ushr:        return direct(shr_b, value);
    case Op::ishr:        return direct(ashr_b, value);
    case Op::iand:        return half ? direct(and_b, value) : match_and(value);
    case Op::ior:         return half ? direct(or_b, value) : match_or(value);
    case Op::ixor:        return direct(xor_b, value);
    case Op::inot:        return direct(not_b, value);
    case Op::bit_reverse: return direct(bfrev_b, value);
    case Op::bit_count:   return match_bit_count(value);
    case Op::find_lsb:    return {clz_b, {push_temporary(direct(bfrev_b, value))}};
    case Op::ufind_msb:
    case Op::ifind_msb:   return match_find_msb(value);
    case Op::u2u:
    case Op::i2i:         return match_resize(value);
    case Op::udot4x8:
    case Op::idot4x8:     return match_dot_product(value);
    default:
      fail(ErrorKind::internal, "no instruction for {}", info(op(value)).name);
  }
  // clang-format on
}

Step Planner::match_add(Value value) {
  for (unsigned index = 0; index < 2; ++index) {
    const std::optional<Step> fused =
        match_multiply_add(input(value, index), input(value, 1 - index));
    if (fused) return *fused;
  }
  if (!can_.has_sad) return direct(add_u, value);
  if (const std::optional<Nested> sum = find_nested(value, Op::iadd)) {
    return {sad_s32, {source(sum->inner, 0), source(sum->inner, 1), source(sum->other)}};
  }
  return direct(add_u, value);
}

// A shift by a constant is a product too.
std::optional<Step> Planner::match_multiply_add(Value product, Value addend) {
  if (op(product) != Op::imul && op(product) != Op::ishl) return std::nullopt;
  Source factor = source(product, 1);
  uint32_t largest_factor = facts_.max(input(product, 1));
  if (op(product) == Op::ishl) {
    if (!factor.is_constant()) return std::nullopt;
    largest_factor = factor.bits = 1U << (factor.bits & kTopBit);
  }
  if (facts_.max(input(product, 0)) > kLargestSigned24 || largest_factor > kLargestSigned24 ||
      !can_absorb_in_sum(product, op(product))) {
    return std::nullopt;
  }
  return Step{mad_s24, {source(product, 0), factor, source(addend)}};
}

Step Planner::match_absolute(Value value) {
  const Source number = source(value, 0);
  if (!number.is_constant())
    return {absneg_s, {{{number.value, 0, kAbs}}}, AluFields(), width_of(value)};
  return {max_s, {number, constant(-number.bits)}, AluFields(), width_of(value)};
}

// The low half of a factor needs no mask where mull.u reads no more.
Source Planner::low_half_of(Value value) {
  const bool is_masked = op(value) == Op::iand && is_constant(input(value, 1), UINT16_MAX);
  return is_masked && gate_.allow() ? source(value, 0) : source(value);
}

Step Planner::match_multiply(Value value) {
  const std::array factors = {input(value, 0), input(value, 1)};
  const uint32_t largest = std::max(facts_.max(factors[0]), facts_.max(factors[1]));
  const bool trusts_bounds = gate_.allow();
  if (trusts_bounds && largest > UINT16_MAX && largest <= kLargestSigned24) {
    return direct(mul_s24, value);
  }
  Step step = {mull_u, {low_half_of(factors[0]), low_half_of(factors[1])}};
  for (unsigned index = 0; index < 2; ++index) {
    if (trusts_bounds && facts_.max(factors[index]) <= UINT16_MAX) continue;
    const Source partial = push_temporary(step);
    step = {madsh_m16, {low_half_of(factors[1 - index]), source(factors[index]), partial}};
  }
  return step;
}

// These instructions cannot read the constant file, and a copy would undo the gain.
bool Planner::fits_shift_mask(Value value) const {
  const Source operand = source(value);
  return operand.is_constant() ? operand.bits <= kLargestShiftMaskImmediate
                               : op(value) != Op::argument;
}

// `outer` takes `inner` in, whose first source must stand in the middle.
std::optional<Step> Planner::fuse_shift_mask(Value outer, Op inner, Opcode opcode) {
  const std::optional<Nested> nested = find_nested(outer, inner);
  if (!nested || !fits_shift_mask(input(nested->inner, 1)) || !fits_shift_mask(nested->other)) {
    return std::nullopt;
  }
  return Step{opcode, {source(nested->inner, 1), source(nested->inner, 0), source(nested->other)}};
}

Step Planner::match_and(Value value) {
  if (const std::optional<Step> step = fuse_shift_mask(value, Op::ushr, shrm)) return *step;
  if (const std::optional<Step> step = fuse_shift_mask(value, Op::ishl, shlm)) return *step;
  return direct(and_b, value);
}

Step Planner::match_or(Value value) {
  if (const std::optional<Step> step = fuse_shift_mask(value, Op::ishl, shlg)) return *step;
  if (const std::optional<Step> step = fuse_shift_mask(value, Op::ushr, shrg)) return *step;
  if (const std::optional<Step> step = fuse_shift_mask(value, Op::iand, andg)) return *step;
  return direct(or_b, value);
}

// cbits.b counts 16 bits.
Step Planner::match_bit_count(Value value) {
  const auto count = [&](Source word) {
    const Source half = push_temporary(convert(word, isa::Type::u32, isa::Type::u16), true);
    return push_temporary({.opcode = cbits_b, .sources = {half}, .width = isa::Width::half}, true);
  };
  const Source low = count(source(value, 0));
  const Source high = count(push_temporary({shr_b, {source(value, 0), constant(16)}}));
  return {.opcode = add_u, .sources = {low, high}, .width = isa::Width::half};
}

// Where there is no such bit, clz gives -1 too.
Step Planner::match_find_msb(Value value) {
  const Source zeros = push_temporary(direct(op(value) == Op::ufind_msb ? clz_b : clz_s, value));
  const Source position = push_temporary({sub_u, {constant(kTopBit), zeros}});
  const Source found =
      push_temporary({cmps_s, {zeros, constant(0)}, AluFields{.condition = isa::Condition::ge}});
  return {sel_b32, {position, found, zeros}};
}

Step Planner::match_dot_product(Value value) {
  const bool is_signed = op(value) == Op::idot4x8;
  if (can_.has_dp4acc) return is_signed ? match_signed_dot_product(value) : direct(dp4acc, value);
  Step step;
  for (unsigned index = 0; index < sizeof(uint32_t); ++index) {
    const Source sum = index == 0 ? source(value, 2) : push_temporary(step);
    const Source first = byte_of(source(value, 0), index, is_signed);
    step = {mad_s24, {first, byte_of(source(value, 1), index, is_signed), sum}};
  }
  return step;
}

Source Planner::byte_of(Source word, unsigned index, bool is_signed) {
  constexpr uint32_t kTopByte = 24;
  const uint32_t shift = 8 * index;
  if (word.is_constant()) {
    const auto byte = static_cast<uint8_t>(word.bits >> shift);
    return constant(is_signed ? static_cast<uint32_t>(static_cast<int8_t>(byte)) : byte);
  }
  if (!is_signed) return push_temporary({shrm, {constant(shift), word, constant(UINT8_MAX)}});
  if (shift != kTopByte) word = push_temporary({shl_b, {word, constant(kTopByte - shift)}});
  return push_temporary({ashr_b, {word, constant(kTopByte)}});
}

// Where only the first source of dp4acc can be signed, 128 is added to each byte of the second.
Step Planner::match_signed_dot_product(Value value) {
  if (can_.has_signed_dp4acc) {
    Step step = direct(dp4acc, value);
    step.fields = AluFields{.mixed_signs = true, .high_halves = true};
    return step;
  }
  constexpr Source kBias = constant(0x80808080);
  constexpr AluFields kMixed = {.mixed_signs = true};
  const Source biased = push_temporary({xor_b, {source(value, 1), kBias}});
  const Source sum = push_temporary({dp4acc, {source(value, 0), biased, source(value, 2)}, kMixed});
  const Source excess = push_temporary({dp4acc, {source(value, 0), kBias, constant(0)}, kMixed});
  return {sub_u, {sum, excess}};
}

}  // namespace scoria::ir3::isel
