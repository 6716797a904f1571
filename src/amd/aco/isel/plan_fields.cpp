// Parts of registers. A chain of shifts, masks and resizings that picks some bits of a word becomes
// one instruction, or none where its user can select those bits itself: by SDWA, by op_sel, or as a
// half that v_fma_mix widens. All of that keeps every bit of the result. v_mad_mix would not, as
// it flushes 16-bit denormals, so it is never used.
#include <algorithm>

#include "amd/aco/isel/planner.h"
#include "util/bits.h"

namespace scoria::aco::isel {

using enum isa::Opcode;
using isa::SdwaSelect;

namespace {

constexpr unsigned kLongestChain = 4;
constexpr Source kFloatOne = Source::constant(0x3f800000);

// In the selector of v_perm_b32, which numbers the bytes of its second operand first.
constexpr uint8_t kZeroByte = 0x0c;
constexpr uint8_t kBytesPerWord = 4;

// The bits from `offset` on of a value that is the field `inner`, if they are a field of its word.
std::optional<BitField> within(BitField inner, unsigned offset, unsigned width, bool is_signed) {
  if (offset + width <= inner.width) {
    return BitField{inner.word, inner.offset + offset, width, is_signed};
  }
  if (offset >= inner.width || (inner.is_signed && !is_signed)) return std::nullopt;
  return BitField{inner.word, inner.offset + offset, inner.width - offset, inner.is_signed};
}

SdwaSelect select_of(BitField field) {
  if ((field.width != 8 && field.width != 16) || field.offset % field.width != 0) {
    return SdwaSelect::dword;
  }
  const SdwaSelect first = field.width == 8 ? SdwaSelect::byte0 : SdwaSelect::word0;
  return static_cast<SdwaSelect>(static_cast<unsigned>(first) + field.offset / field.width);
}

// A sum or a product of 32-bit floats as a * b + c. Adding -0 changes no product.
std::optional<Step> as_mixed(Step step) {
  if (step.omod != isa::OutputModifier::none) return std::nullopt;
  if (step.opcode == v_mul_f32) {
    step.sources[2] = kZero;
    step.neg |= 0b100;
  } else if (step.opcode == v_add_f32 || step.opcode == v_sub_f32 || step.opcode == v_subrev_f32) {
    step.sources = {kFloatOne, step.sources[0], step.sources[1]};
    step.neg = step.neg << 1 ^ (step.opcode == v_subrev_f32) << 1 ^ (step.opcode == v_sub_f32) << 2;
    step.abs <<= 1;
  } else if (step.opcode != v_fma_f32) {
    return std::nullopt;
  }
  step.opcode = v_fma_mix_f32;
  return step;
}

}  // namespace

// Which bits of its first source the op picks, if that is all that it does.
std::optional<BitField> Planner::picked_bits(Value value) const {
  constexpr nir::OpSet kPicking = {Op::u2u,  Op::i2i,  Op::ushr, Op::ishr,
                                   Op::iand, Op::ubfe, Op::ibfe};
  const Op op = shader_.op(value);
  if (!kPicking.contains(op)) return std::nullopt;
  const Value word = source(value, 0);
  const unsigned size = size_of(word);
  if (size == 1 || size == 64 || size_of(value) == 64) return std::nullopt;
  if (op == Op::u2u || op == Op::i2i) {
    return BitField{word, 0, std::min(size, size_of(value)), op == Op::i2i};
  }
  const std::optional<uint32_t> second = constant(source(value, 1));
  if (!second) return std::nullopt;
  if (op == Op::iand) {
    if (*second == 0 || !std::has_single_bit(*second + 1)) return std::nullopt;
    return BitField{word, 0, static_cast<unsigned>(std::popcount(*second))};
  }
  const unsigned offset = *second % size;
  if (op == Op::ushr || op == Op::ishr)
    return BitField{word, offset, size - offset, op == Op::ishr};
  const unsigned width = constant(source(value, 2)).value_or(0) % size;
  if (width == 0 || offset + width > size) return std::nullopt;
  return BitField{word, offset, width, op == Op::ibfe};
}

// Follows the chain as far as it goes. A value that starts none is all of itself.
BitField Planner::field_of(Value value) const {
  std::array<BitField, kLongestChain> chain;
  unsigned length = 0;
  for (; length < chain.size() && gate_.is_open(); ++length) {
    const std::optional<BitField> picked = picked_bits(value);
    if (!picked) break;
    chain[length] = *picked;
    value = picked->word;
  }
  BitField field = {value, 0, size_of(value)};
  while (length-- > 0) {
    const BitField& link = chain[length];
    field = within(field, link.offset, link.width, link.is_signed).value_or(link);
  }
  return field;
}

// Whether the value is in the register of the field's word as it is.
bool Planner::is_in_place(Value value, BitField field) const {
  if (value == field.word) return true;
  if (field.offset != 0) return false;
  if (field.width == size_of(value)) return true;
  // A narrow load has cleared the other bits.
  return !field.is_signed && field.width == size_of(field.word) &&
         info(shader_.op(field.word)).is(nir::kTraitLoad);
}

// The 16 bits that an instruction on halves reads of the value.
std::optional<BitField> Planner::upper_half(Value value) {
  const std::optional<BitField> half = within(field_of(value), 0, 16, false);
  if (!half || half->offset != 16 || half->width != 16 || !gate_.allow()) return std::nullopt;
  return half;
}

std::optional<Step> Planner::match_field(Value value) {
  const BitField field = field_of(value);
  if (field.word == value || field.word == source(value, 0) || field.width == 32 ||
      !gate_.allow()) {
    return std::nullopt;
  }
  const Source offset = Source::constant(field.offset);
  if (field.offset == 0 && !field.is_signed) {
    const Source mask = Source::constant(low_word(low_mask(field.width)));
    return Step{in_vgpr(value) ? v_and_b32 : s_and_b32, {mask, field.word}};
  }
  if (!in_vgpr(value)) {
    return Step{field.is_signed ? s_bfe_i32 : s_bfe_u32,
                {field.word, scalar_field(field.offset, field.width)}};
  }
  if (field.offset + field.width == 32) {
    return Step{field.is_signed ? v_ashrrev_i32 : v_lshrrev_b32, {offset, field.word}};
  }
  return Step{field.is_signed ? v_bfe_i32 : v_bfe_u32,
              {field.word, offset, Source::constant(field.width)}};
}

// Whether the step loses nothing by a form that has no literal.
bool Planner::can_spare_literal(const Step& step) const {
  const isa::OpcodeInfo& opcode = info(step.opcode);
  for (unsigned index = 0; index < step.sources.size(); ++index) {
    const Source used = step.sources[index];
    const isa::Type type =
        step.opcode == v_fma_mix_f32 ? isa::Type::f32 : opcode.operands[index].type;
    if (used.is_constant() && !isa::inline_constant(used.bits(), type)) return false;
    if (!is_of_shader(used) || is_widely_used(used.value())) continue;
    const std::optional<uint32_t> bits = constant(used.value());
    if (bits && !isa::inline_constant(*bits, type)) return false;
  }
  return true;
}

void Planner::select_parts(Step& step) {
  const isa::OpcodeInfo& opcode = info_here(step.opcode);
  if (!gate_.is_open() || !isa::is_valu(opcode.format) || step.quad_lanes) return;
  if (opcode.has(isa::Property::mixed_precision)) return;
  if (std::optional<Step> mixed = as_mixed(step);
      mixed && has(v_fma_mix_f32) && can_spare_literal(*mixed)) {
    if (widen_halves(*mixed)) step = *mixed;
    return;
  }
  const bool has_sdwa = opcode.has(isa::Property::sdwa) && !opcode.operands[2].used();
  if (!has_sdwa && !opcode.has(isa::Property::op_sel)) return;
  for (unsigned index = 0; index < step.sources.size(); ++index) {
    if (!is_of_shader(step.sources[index])) continue;
    const Value value = step.sources[index].value();
    if (facts_[value].needed || !picked_bits(value)) continue;
    const isa::Type type = opcode.operands[index].type;
    std::optional<BitField> field;
    if (isa::is_half(type)) field = upper_half(value);
    if (has_sdwa && (type == isa::Type::b32 || type == isa::Type::b16)) field = field_of(value);
    if (!field || select_of(*field) == SdwaSelect::dword || is_in_place(value, *field)) continue;
    if ((has_sdwa && !can_spare_literal(step)) || !gate_.allow()) continue;
    step.sources[index] = field->word;
    step.selects[index] = select_of(*field);
    step.sign_extend |= (has_sdwa && field->is_signed && type != isa::Type::f16) << index;
  }
}

// Takes in the conversions from 16 bits. Returns whether there were any.
bool Planner::widen_halves(Step& mixed) {
  bool found = false;
  for (unsigned index = 0; index < mixed.sources.size(); ++index) {
    if (!is_of_shader(mixed.sources[index])) continue;
    const Value wide = mixed.sources[index].value();
    const Op op = shader_.op(wide);
    const bool widens =
        op == Op::unpack_low_half || (op == Op::f2f && size_of(source(wide, 0)) == 16);
    if (!widens || facts_[wide].needed || shader_.is_constant(source(wide, 0)) || !gate_.allow()) {
      continue;
    }
    const Stripped half = op == Op::f2f ? strip_sign(source(wide, 0)) : Stripped{source(wide, 0)};
    if (!(mixed.abs >> index & 1)) mixed.neg ^= half.negated << index;
    mixed.abs |= half.absolute << index;
    const std::optional<BitField> upper = upper_half(half.value);
    mixed.sources[index] = upper ? upper->word : half.value;
    mixed.selects[index] = upper ? SdwaSelect::word1 : SdwaSelect::word0;
    found = true;
  }
  return found;
}

// The float, rounded into a half. Taking in a sum or a product is for inexact ones only, since it
// may be rounded once where the ops round twice.
std::optional<Step> Planner::narrow_arithmetic(Value real, bool exact) {
  const Op op = shader_.op(real);
  if (!has(v_fma_mixlo_f16)) return {};
  if (exact || shader_[real].exact || (op != Op::fadd && op != Op::fmul && op != Op::ffma))
    return {};
  const std::optional<Step> arithmetic = absorb_arithmetic(real);
  std::optional<Step> step = arithmetic ? as_mixed(*arithmetic) : std::nullopt;
  if (!step || !can_spare_literal(*step)) return std::nullopt;
  widen_halves(*step);
  step->opcode = v_fma_mixlo_f16;
  return step;
}

Step Planner::narrow_into_upper_half(Value real, bool exact, Value lower) {
  std::optional<Step> step = narrow_arithmetic(real, exact);
  if (!step) step = as_mixed(with_modifiers({v_mul_f32, {kFloatOne, real}}));
  step->opcode = v_fma_mixhi_f16;
  step->old_result = lower;
  return *step;
}

Planner::PlacedBytes Planner::placed_bytes(Value value) const {
  const uint32_t zeros = facts_.zeros(value);
  uint32_t shift = shader_.op(value) == Op::ishl ? constant(source(value, 1)).value_or(0) : 0;
  if (shift % 8 != 0 || shift >= 32) shift = 0;
  if (shift != 0) value = source(value, 0);
  BitField field = field_of(value);
  if ((field.offset | field.width) % 8 != 0 || (field.is_signed && shift + field.width < 32)) {
    field = {value, 0, 32};
  }
  PlacedBytes placed = {.word = field.word, .is_picked = !is_in_place(value, field)};
  for (unsigned bit = 0; bit < 32; bit += 8) {
    const bool is_zero =
        bit < shift || bit - shift >= field.width || (zeros >> bit & UINT8_MAX) == UINT8_MAX;
    placed.bytes[bit / 8] = is_zero ? kZeroByte : (field.offset + bit - shift) / 8;
  }
  return placed;
}

// An ior of whole bytes from two words.
std::optional<Step> Planner::match_packing(Value value) {
  if (size_of(value) != 32 || !gate_.is_open()) return std::nullopt;
  PlacedBytes low = placed_bytes(source(value, 0));
  PlacedBytes high = placed_bytes(source(value, 1));
  if (low.bytes[0] == kZeroByte) std::swap(low, high);
  uint32_t selector = 0;
  for (unsigned index = 0; index < kBytesPerWord; ++index) {
    const bool is_high = high.bytes[index] != kZeroByte;
    if (is_high && low.bytes[index] != kZeroByte) return std::nullopt;
    selector |= (is_high ? kBytesPerWord + high.bytes[index] : low.bytes[index]) << 8 * index;
  }
  constexpr uint32_t kLowHalves = 0x05040100;
  if (selector == kLowHalves && has(v_fma_mixhi_f16) && size_of(high.word) == 16 &&
      can_absorb(high.word, Op::f2f) && size_of(source(high.word, 0)) == 32) {
    return narrow_into_upper_half(source(high.word, 0), shader_[high.word].exact, low.word);
  }
  const Step step = {v_perm_b32, {high.word, low.word, Source::constant(selector)}};
  if (!(low.is_picked || high.is_picked) || !fits_constant_bus(step) || !gate_.allow()) return {};
  return step;
}

}  // namespace scoria::aco::isel
