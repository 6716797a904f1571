// Float arithmetic and conversions. Signs and saturation are exact, so any instruction may take
// them in as modifiers. Fusing, output scaling and medians are for inexact ops only.
#include <bit>

#include "amd/aco/isel/planner.h"
#include "compiler/nir/evaluate.h"

namespace scoria::aco::isel {

using enum isa::Opcode;

namespace {

constexpr uint32_t kFloatSign = 0x80000000;

struct BySize {
  Opcode f16 = isa::kNoOpcode;
  Opcode f32 = isa::kNoOpcode;
  Opcode f64 = isa::kNoOpcode;

  constexpr Opcode operator[](unsigned bits) const {
    return bits == 16 ? f16 : bits == 32 ? f32 : f64;
  }
};

// The ops with one instruction whose float result can be scaled and saturated.
constexpr BySize arithmetic_opcodes(Op op) {
  switch (op) {
    case Op::fadd:
      return {v_add_f16, v_add_f32, v_add_f64};
    case Op::fmul:
      return {v_mul_f16, v_mul_f32, v_mul_f64};
    case Op::ffma:
      return {v_fma_f16, v_fma_f32, v_fma_f64};
    case Op::fmin:
      return {v_min_f16, v_min_f32, v_min_f64};
    case Op::fmax:
      return {v_max_f16, v_max_f32, v_max_f64};
    case Op::ffloor:
      return {v_floor_f16, v_floor_f32, v_floor_f64};
    case Op::fceil:
      return {v_ceil_f16, v_ceil_f32, v_ceil_f64};
    case Op::ftrunc:
      return {v_trunc_f16, v_trunc_f32, v_trunc_f64};
    case Op::fround_even:
      return {v_rndne_f16, v_rndne_f32, v_rndne_f64};
    case Op::ffract:
      return {v_fract_f16, v_fract_f32, v_fract_f64};
    case Op::frcp:
      return {v_rcp_f16, v_rcp_f32, v_rcp_f64};
    case Op::fsqrt:
      return {v_sqrt_f16, v_sqrt_f32, v_sqrt_f64};
    case Op::frsq:
      return {v_rsq_f16, v_rsq_f32, v_rsq_f64};
    case Op::fexp2:
      return {v_exp_f16, v_exp_f32};
    case Op::flog2:
      return {v_log_f16, v_log_f32};
    case Op::fsin_turns:
      return {isa::kNoOpcode, v_sin_f32};
    case Op::fcos_turns:
      return {isa::kNoOpcode, v_cos_f32};
    case Op::ldexp:
      return {isa::kNoOpcode, v_ldexp_f32, v_ldexp_f64};
    case Op::cube_face:
      return {.f32 = v_cubeid_f32};
    case Op::cube_s:
      return {.f32 = v_cubesc_f32};
    case Op::cube_t:
      return {.f32 = v_cubetc_f32};
    case Op::cube_major:
      return {.f32 = v_cubema_f32};
    default:
      return {};
  }
}

constexpr bool is_arithmetic(Op op) { return arithmetic_opcodes(op).f32 != isa::kNoOpcode; }

// By the size of the float; for f2f, of the one that has not 32 bits.
constexpr BySize conversion_opcodes(Op op, bool from_word) {
  switch (op) {
    case Op::frexp_mantissa:
      return {.f32 = v_frexp_mant_f32, .f64 = v_frexp_mant_f64};
    case Op::frexp_exponent:
      return {.f32 = v_frexp_exp_i32_f32, .f64 = v_frexp_exp_i32_f64};
    case Op::u2f:
      return {.f32 = v_cvt_f32_u32, .f64 = v_cvt_f64_u32};
    case Op::i2f:
      return {.f32 = v_cvt_f32_i32, .f64 = v_cvt_f64_i32};
    case Op::f2u:
      return {.f32 = v_cvt_u32_f32, .f64 = v_cvt_u32_f64};
    case Op::f2i:
      return {.f32 = v_cvt_i32_f32, .f64 = v_cvt_i32_f64};
    case Op::f2f:
      return from_word ? BySize{.f16 = v_cvt_f16_f32, .f64 = v_cvt_f64_f32}
                       : BySize{.f16 = v_cvt_f32_f16, .f64 = v_cvt_f32_f64};
    case Op::unpack_low_half:
      return {.f32 = v_cvt_f32_f16};
    default:
      return {};
  }
}

constexpr std::optional<isa::Type> float_type(unsigned bits) {
  if (bits < 16) return std::nullopt;
  return bits == 16 ? isa::Type::f16 : bits == 32 ? isa::Type::f32 : isa::Type::f64;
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

Opcode Planner::sized(Op op, Value value) const { return arithmetic_opcodes(op)[size_of(value)]; }

// For a product and a sum that may or may not be fused. The unfused one has the short encodings
// where it exists, but flushes denormals.
Opcode Planner::multiply_add(Value value) const {
  const bool keeps = shader_.interface.float_mode.denormals(32) == nir::Denormals::preserve;
  return has(v_mad_f32) && size_of(value) == 32 && !keeps ? v_mad_f32 : sized(Op::ffma, value);
}

// The sources must be values of the shader.
Step Planner::with_modifiers(Step step) {
  const isa::OpcodeInfo& opcode = info(step.opcode);
  for (unsigned index = 0; index < step.sources.size(); ++index) {
    if (!step.sources[index].is_value()) continue;
    // The sign must be where the instruction looks for it.
    const isa::Type type =
        step.opcode == v_cndmask_b32 ? isa::Type::f32 : opcode.operands[index].type;
    if (type != float_type(size_of(step.sources[index].value()))) continue;
    // One instruction for all users of the source costs less than a move for each one's literal.
    if (!traits_.has_vop3_literals && is_widely_used(step.sources[index].value()) &&
        !can_spare_literal(step))
      continue;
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
      if (!step) step = with_modifiers({sized(Op::fadd, value), {kZero, source(value, 0)}});
      step->clamp = true;
      return *step;
    }
    case Op::fadd: {
      Step step = match_float_add(value);
      if (step.opcode == v_sub_f32) absorb_quad_swizzle(value, step);
      return step;
    }
    case Op::fmul:
      if (const std::optional<Step> step = match_output_modifier(value)) return *step;
      return match_float_arithmetic(value);
    case Op::u2f:
      return match_unsigned_to_float(value);
    case Op::f2f:
      return size_of(value) == 16 ? match_narrowing(value) : match_conversion(value);
    case Op::pack_halves:
      return match_pack_halves(value);
    case Op::pack_halves_toward_zero:
      return with_modifiers(direct(v_cvt_pkrtz_f16_f32, value));
    default:
      return is_arithmetic(op) ? match_float_arithmetic(value) : match_conversion(value);
  }
}

Step Planner::match_conversion(Value value) {
  const unsigned from = size_of(source(value, 0));
  const BySize opcodes = conversion_opcodes(shader_.op(value), from == 32);
  return with_modifiers(direct(opcodes[from == 32 ? size_of(value) : from], value));
}

// The step of a value that only a modifier of its result uses.
std::optional<Step> Planner::absorb_arithmetic(Value value) {
  const Op op = shader_.op(value);
  if (!is_arithmetic(op) || !can_absorb(value, op)) return std::nullopt;
  return match_float_arithmetic(value);
}

// The hardware scales only while denormals are flushed, and loses the sign of a zero.
std::optional<Step> Planner::match_output_modifier(Value value) {
  const nir::Denormals denormals = shader_.interface.float_mode.denormals(32);
  if (size_of(value) != 32 || denormals == nir::Denormals::preserve) return std::nullopt;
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
  if ((op == Op::fmin || op == Op::fmax) && size_of(value) != 64) {
    if (const std::optional<Step> step = match_float_min_max(value)) return with_modifiers(*step);
  }
  const bool may_round_twice = op == Op::ffma && !shader_[value].exact;
  return with_modifiers(direct(may_round_twice ? multiply_add(value) : sized(op, value), value));
}

std::optional<Step> Planner::match_float_min_max(Value value) {
  const Op op = shader_.op(value);
  const bool is_min = op == Op::fmin;
  const Value inner = source(value, 0);
  if (shader_[value].exact || shader_[inner].exact || shader_[source(value, 1)].exact) return {};
  const unsigned bits = size_of(value);
  const BySize of_three = is_min ? BySize{v_min3_f16, v_min3_f32} : BySize{v_max3_f16, v_max3_f32};
  if (std::optional<Step> step = fuse(value, op, of_three[bits])) return step;
  if (std::optional<Step> step = match_float_median(value)) return step;
  const BySize after_opposite =
      is_min ? BySize{v_maxmin_f16, v_maxmin_f32} : BySize{v_minmax_f16, v_minmax_f32};
  return fuse(value, is_min ? Op::fmax : Op::fmin, after_opposite[bits]);
}

std::optional<Step> Planner::match_float_median(Value value) {
  const bool is_min = shader_.op(value) == Op::fmin;
  const Value inner = source(value, 0);
  const unsigned bits = size_of(value);
  const std::optional<uint32_t> outer_limit = constant(source(value, 1));
  if (!outer_limit) return std::nullopt;
  if (!can_absorb(inner, is_min ? Op::fmax : Op::fmin)) return std::nullopt;
  const std::optional<uint32_t> inner_limit = constant(source(inner, 1));
  if (!inner_limit) return std::nullopt;
  const double low = nir::to_float(is_min ? *inner_limit : *outer_limit, bits);
  const double high = nir::to_float(is_min ? *outer_limit : *inner_limit, bits);
  const Step step = {BySize{v_med3_f16, v_med3_f32}[bits],
                     {source(inner, 0), source(inner, 1), source(value, 1)}};
  return low <= high && fits_constant_bus(step) ? std::optional(step) : std::nullopt;
}

Step Planner::match_float_add(Value value) {
  // Of two products, the one with fewer users is likelier to go away.
  const unsigned first = facts_[source(value, 1)].uses < facts_[source(value, 0)].uses;
  for (const unsigned index : {first, 1 - first}) {
    const Stripped term = strip_sign(source(value, index));
    if (shader_[value].exact || shader_[term.value].exact || term.absolute) continue;
    if (!can_absorb_in_sum(term.value, Op::fmul)) continue;
    Step step = with_modifiers(
        {.opcode = multiply_add(value),
         .sources = {source(term.value, 0), source(term.value, 1), source(value, 1 - index)},
         .neg = term.negated});
    const std::optional<uint32_t> factor = constant(step.sources[1].value());
    if (step.opcode == v_mad_f32 && step.neg == 0b001 && step.abs == 0 && factor &&
        !can_spare_literal(step)) {
      step.sources[1] = Source::constant(*factor ^ kFloatSign);
      step.neg = 0;
    }
    if (fits_constant_bus(step)) return step;
  }
  Step step = with_modifiers(direct(sized(Op::fadd, value), value));
  // A subtraction has a short encoding, which a modifier has not.
  if ((step.neg == 0b01 || step.neg == 0b10) && size_of(value) != 64) {
    const Opcode subtract = BySize{v_sub_f16, v_sub_f32}[size_of(value)];
    step.opcode = step.neg == 0b10 ? subtract : info(subtract).swapped;
    step.neg = 0;
  }
  return step;
}

// The difference of a derivative reads one of its two lanes itself, if the same lanes are active.
void Planner::absorb_quad_swizzle(Value value, Step& step) {
  constexpr uint32_t kFarthest = 4;
  const Value swizzled = step.sources[0].value();
  if (value - swizzled > kFarthest || !in_vgpr(step.sources[1].value())) return;
  if (shader_.op(swizzled) != Op::quad_swizzle || !in_vgpr(source(swizzled, 0))) return;
  for (const Value between : values_between(swizzled, value)) {
    if (info(shader_.op(between)).writes) return;
  }
  if (!can_absorb(swizzled, Op::quad_swizzle)) return;
  step.sources[0] = source(swizzled, 0);
  step.quad_lanes = static_cast<uint8_t>(shader_[swizzled].immediate());
}

Step Planner::match_sign_change(Value value) {
  const bool vector = in_vgpr(value);
  const uint32_t sign = 1U << (size_of(value) - 1);
  const Value operand = source(value, 0);
  if (shader_.op(value) == Op::fabs) {
    return {vector ? v_and_b32 : s_and_b32, {Source::constant(sign - 1), operand}};
  }
  if (can_absorb(operand, Op::fmul)) {
    Step step = match_float_arithmetic(operand);
    step.neg ^= 1;
    return step;
  }
  if (can_absorb(operand, Op::fabs)) {
    return {vector ? v_or_b32 : s_or_b32, {Source::constant(sign), source(operand, 0)}};
  }
  return {vector ? v_xor_b32 : s_xor_b32, {Source::constant(sign), operand}};
}

// One byte of a word converts directly.
Step Planner::match_unsigned_to_float(Value value) {
  constexpr std::array kFromByte = {v_cvt_f32_ubyte0, v_cvt_f32_ubyte1, v_cvt_f32_ubyte2,
                                    v_cvt_f32_ubyte3};
  const BitField field = field_of(source(value, 0));
  const bool is_byte = field.width == 8 && field.offset % 8 == 0 && !field.is_signed;
  if (size_of(value) == 32 && is_byte && gate_.allow()) {
    return {kFromByte[field.offset / 8], {field.word}};
  }
  return match_conversion(value);
}

// From 32 to 16 bits. A float holds any 16-bit integer, so that is rounded only once either way.
Step Planner::match_narrowing(Value value) {
  const Value real = source(value, 0);
  if (std::optional<Step> step = narrow_arithmetic(real, shader_[value].exact)) return *step;
  if (can_absorb(real, Op::u2f) || can_absorb(real, Op::i2f)) {
    const Value integer = source(real, 0);
    const BitField field = field_of(integer);
    if (facts_.max(integer) <= UINT16_MAX) return {v_cvt_f16_u16, {integer}};
    if (shader_.op(real) == Op::i2f && field.is_signed && field.width <= 16) {
      return {v_cvt_f16_i16, {integer}};
    }
  }
  return match_conversion(value);
}

// v_cvt_pkrtz would do it alone, but rounds towards zero.
Step Planner::match_pack_halves(Value value) {
  const Value low = push_temporary(with_modifiers({v_cvt_f16_f32, {source(value, 0)}}));
  if (has(v_fma_mixhi_f16))
    return narrow_into_upper_half(source(value, 1), shader_[value].exact, low);
  const Value high = push_temporary(with_modifiers({v_cvt_f16_f32, {source(value, 1)}}));
  return {v_pack_b32_f16, {low, high}};
}

}  // namespace scoria::aco::isel
