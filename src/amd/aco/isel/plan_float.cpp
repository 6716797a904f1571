// Float arithmetic and conversions. Signs and saturation are exact, so any instruction may take
// them in as modifiers. Fusing, output scaling and medians are for inexact ops only.
#include <bit>

#include "amd/aco/isel/planner.h"

namespace scoria::aco::isel {

using enum isa::Opcode;

namespace {

constexpr uint32_t kSignBit = 0x80000000;

// The ops with one instruction whose float result can be scaled and saturated.
constexpr Opcode arithmetic_opcode(Op op) {
  switch (op) {
    case Op::fadd:
      return v_add_f32;
    case Op::fmul:
      return v_mul_f32;
    case Op::ffma:
      return v_fma_f32;
    case Op::fmin:
      return v_min_f32;
    case Op::fmax:
      return v_max_f32;
    case Op::ffloor:
      return v_floor_f32;
    case Op::fceil:
      return v_ceil_f32;
    case Op::ftrunc:
      return v_trunc_f32;
    case Op::fround_even:
      return v_rndne_f32;
    case Op::ffract:
      return v_fract_f32;
    case Op::frcp:
      return v_rcp_f32;
    case Op::fsqrt:
      return v_sqrt_f32;
    case Op::frsq:
      return v_rsq_f32;
    case Op::fexp2:
      return v_exp_f32;
    case Op::flog2:
      return v_log_f32;
    case Op::fsin_turns:
      return v_sin_f32;
    case Op::fcos_turns:
      return v_cos_f32;
    case Op::ldexp:
      return v_ldexp_f32;
    default:
      return isa::kNoOpcode;
  }
}

constexpr Opcode conversion_opcode(Op op) {
  switch (op) {
    case Op::frexp_mantissa:
      return v_frexp_mant_f32;
    case Op::frexp_exponent:
      return v_frexp_exp_i32_f32;
    case Op::i2f:
      return v_cvt_f32_i32;
    case Op::f2u:
      return v_cvt_u32_f32;
    case Op::f2i:
      return v_cvt_i32_f32;
    case Op::f2f:
      return v_mov_b32;
    case Op::unpack_low_half:
      return v_cvt_f32_f16;
    default:
      return isa::kNoOpcode;
  }
}

constexpr isa::OutputModifier output_modifier(float factor) {
  if (factor == 2.0F) return isa::OutputModifier::times2;
  if (factor == 4.0F) return isa::OutputModifier::times4;
  return factor == 0.5F ? isa::OutputModifier::half : isa::OutputModifier::none;
}

}  // namespace

Planner::Stripped Planner::strip_sign(Value value) {
  Stripped stripped = {value};
  if (shader_.op(stripped.value) == Op::fneg && gate_.allow()) {
    stripped = {.value = source(stripped.value, 0), .negated = true};
  }
  if (shader_.op(stripped.value) == Op::fabs && gate_.allow()) {
    stripped.value = source(stripped.value, 0);
    stripped.absolute = true;
  }
  return stripped;
}

// The sources must be values of the shader.
Step Planner::with_modifiers(Step step) {
  const isa::OpcodeInfo& opcode = info(step.opcode);
  for (unsigned index = 0; index < step.sources.size(); ++index) {
    const bool takes_sign = opcode.operands[index].type == isa::Type::f32 ||
                            (step.opcode == v_cndmask_b32 && index < 2);
    if (!takes_sign || !step.sources[index].is_value()) continue;
    const Stripped stripped = strip_sign(step.sources[index].value());
    step.sources[index] = stripped.value;
    step.neg ^= stripped.negated << index;
    step.abs |= stripped.absolute << index;
  }
  return step;
}

Step Planner::match_float(Value value) {
  const Op op = shader_.op(value);
  switch (op) {
    case Op::fneg:
    case Op::fabs:
      return match_sign_change(value);
    case Op::fsat: {
      std::optional<Step> step = absorb_arithmetic(source(value, 0));
      if (!step) step = with_modifiers({v_add_f32, {kZero, source(value, 0)}});
      step->clamp = true;
      return *step;
    }
    case Op::fmul:
      if (const std::optional<Step> step = match_output_modifier(value)) return *step;
      return match_float_arithmetic(value);
    case Op::u2f:
      return match_unsigned_to_float(value);
    case Op::pack_halves:
      return match_pack_halves(value);
    default:
      if (arithmetic_opcode(op) != isa::kNoOpcode) return match_float_arithmetic(value);
      return with_modifiers(direct(conversion_opcode(op), value));
  }
}

// The step of a value that only a modifier of its result uses.
std::optional<Step> Planner::absorb_arithmetic(Value value) {
  const Op op = shader_.op(value);
  if (arithmetic_opcode(op) == isa::kNoOpcode || !can_absorb(value, op)) return std::nullopt;
  return match_float_arithmetic(value);
}

// The hardware scales only while denormals are flushed, and loses the sign of a zero.
std::optional<Step> Planner::match_output_modifier(Value value) {
  const float factor = std::bit_cast<float>(constant(source(value, 1)).value_or(0));
  const isa::OutputModifier omod = output_modifier(factor);
  const Value scaled = source(value, 0);
  if (omod == isa::OutputModifier::none || shader_[value].exact || shader_[scaled].exact) return {};
  std::optional<Step> step = absorb_arithmetic(scaled);
  if (step) step->omod = omod;
  return step;
}

Step Planner::match_float_arithmetic(Value value) {
  const Op op = shader_.op(value);
  if (op == Op::fadd) return match_float_add(value);
  if (op == Op::fmin || op == Op::fmax) {
    if (const std::optional<Step> step = match_float_min_max(value)) return with_modifiers(*step);
  }
  return with_modifiers(direct(arithmetic_opcode(op), value));
}

std::optional<Step> Planner::match_float_min_max(Value value) {
  const Op op = shader_.op(value);
  const bool is_min = op == Op::fmin;
  if (std::optional<Step> step = fuse(value, op, is_min ? v_min3_f32 : v_max3_f32)) return step;
  const Value inner = source(value, 0);
  const std::optional<uint32_t> outer_limit = constant(source(value, 1));
  if (!outer_limit || shader_[value].exact || shader_[inner].exact) return std::nullopt;
  if (!can_absorb(inner, is_min ? Op::fmax : Op::fmin)) return std::nullopt;
  const std::optional<uint32_t> inner_limit = constant(source(inner, 1));
  if (!inner_limit) return std::nullopt;
  const auto low = std::bit_cast<float>(is_min ? *inner_limit : *outer_limit);
  const auto high = std::bit_cast<float>(is_min ? *outer_limit : *inner_limit);
  const Step step = {v_med3_f32, {source(inner, 0), source(inner, 1), source(value, 1)}};
  return low <= high && fits_constant_bus(step) ? std::optional(step) : std::nullopt;
}

Step Planner::match_float_add(Value value) {
  // Of two products, the one with fewer users is likelier to go away.
  const unsigned first = facts_[source(value, 1)].uses < facts_[source(value, 0)].uses;
  for (const unsigned index : {first, 1 - first}) {
    const Stripped term = strip_sign(source(value, index));
    if (shader_[value].exact || shader_[term.value].exact || term.absolute) continue;
    if (!can_absorb_in_sum(term.value, Op::fmul)) continue;
    const Step step = with_modifiers(
        {.opcode = v_fma_f32,
         .sources = {source(term.value, 0), source(term.value, 1), source(value, 1 - index)},
         .neg = term.negated});
    if (fits_constant_bus(step)) return step;
  }
  Step step = with_modifiers(direct(v_add_f32, value));
  // A subtraction has a short encoding, which a modifier has not.
  if (step.neg == 0b01 || step.neg == 0b10) {
    step.opcode = step.neg == 0b10 ? v_sub_f32 : v_subrev_f32;
    step.neg = 0;
  }
  return step;
}

Step Planner::match_sign_change(Value value) {
  const bool vector = in_vgpr(value);
  const Value operand = source(value, 0);
  if (shader_.op(value) == Op::fabs) {
    return {vector ? v_and_b32 : s_and_b32, {Source::constant(~kSignBit), operand}};
  }
  if (can_absorb(operand, Op::fmul)) {
    Step step = match_float_arithmetic(operand);
    step.neg ^= 1;
    return step;
  }
  if (can_absorb(operand, Op::fabs)) {
    return {vector ? v_or_b32 : s_or_b32, {Source::constant(kSignBit), source(operand, 0)}};
  }
  return {vector ? v_xor_b32 : s_xor_b32, {Source::constant(kSignBit), operand}};
}

// One byte of a word converts directly.
Step Planner::match_unsigned_to_float(Value value) {
  constexpr std::array kFromByte = {v_cvt_f32_ubyte0, v_cvt_f32_ubyte1, v_cvt_f32_ubyte2,
                                    v_cvt_f32_ubyte3};
  const Value integer = source(value, 0);
  const Op op = shader_.op(integer);
  std::optional<uint32_t> offset;
  if (op == Op::iand && constant(source(integer, 1)) == UINT8_MAX) offset = 0;
  if (op == Op::ushr && constant(source(integer, 1)) == 24U) offset = 24;
  if (op == Op::ubfe && constant(source(integer, 2)) == 8U) offset = constant(source(integer, 1));
  if (offset && *offset % 8 == 0 && *offset < 32 && can_absorb(integer, op)) {
    return {kFromByte[*offset / 8], {source(integer, 0)}};
  }
  return direct(v_cvt_f32_u32, value);
}

// v_cvt_pkrtz would do it alone, but rounds towards zero.
Step Planner::match_pack_halves(Value value) {
  Step step = {v_pack_b32_f16};
  for (unsigned index = 0; index < 2; ++index) {
    step.sources[index] = push_temporary(with_modifiers({v_cvt_f16_f32, {source(value, index)}}));
  }
  return step;
}

}  // namespace scoria::aco::isel
