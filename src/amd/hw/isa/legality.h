// What an instruction may hold, beyond fitting its fields. Both encode and decode ask.
#pragma once

#include <algorithm>
#include <bit>

#include "amd/hw/isa/instruction.h"

namespace scoria::amd::isa {

inline bool has_encoding(const OpcodeInfo& opcode, Encoding encoding, const Traits& traits) {
  switch (encoding) {
    case Encoding::native:
      return true;
    case Encoding::vop3:
      return opcode.has(Property::vop3) || opcode.format == Format::vop3;
    case Encoding::sdwa:
      return opcode.has(Property::sdwa);
    case Encoding::dpp16:
    case Encoding::dpp8:
      return opcode.has(Property::dpp) && is_short_vector(opcode.format) &&
             (encoding == Encoding::dpp16 || traits.has_dpp8);
    case Encoding::vop3_dpp16:
    case Encoding::vop3_dpp8:
      return traits.has_vop3_dpp && opcode.has(Property::dpp) &&
             (opcode.has(Property::vop3) || !is_short_vector(opcode.format));
    default:
      return false;
  }
}

inline bool is_legal(Code code, Slot slot, const Traits& traits) {
  if (code == kOff || !slot.used()) return true;
  const unsigned count = dwords(slot.type, 32);
  if (is_vgpr(code)) return slot.file == File::any || slot.file == File::vgpr;
  if (slot.file == File::vgpr) return false;
  // RADV lets descriptors and wide loads run on from the last SGPRs into vcc.
  if (std::has_single_bit(count) && count >= 4 && code + count == kVcc + 2U)
    return traits.sgprs == kVcc;
  if (traits.has_flat_scratch_sgprs && code >= kFlatScratch && code < kSgprCount) {
    return code % count == 0 && code + count <= kFlatScratch + 2U;
  }
  if (code < kSgprCount) return code % std::min(count, 4U) == 0 && code + count <= traits.sgprs;
  if (code == kVcc || code == kExec || (code == kNull && traits.has_null)) return count <= 2;
  if (code == kVccHi || code == kExecHi || code == kM0) return count == 1;
  if (slot.file == File::sgpr) return false;
  return code == kLiteral || (code >= kVccZero && code <= kScc) ||
         inline_constant_bits(code, slot.type);
}

inline bool has_literal(const Instruction& instruction, const OpcodeInfo& opcode) {
  for (unsigned index = 0; index < kMaxOperands; ++index) {
    if (instruction.operands[index] == kLiteral && opcode.operands[index].used()) return true;
  }
  return false;
}

inline bool has_legal_slots(const Instruction& instruction, const OpcodeInfo& opcode,
                            const Traits& traits) {
  for (unsigned index = 0; index < kMaxResults; ++index) {
    if (!is_legal(instruction.results[index], opcode.results[index], traits)) return false;
  }
  for (unsigned index = 0; index < kMaxOperands; ++index) {
    if (!is_legal(instruction.operands[index], opcode.operands[index], traits)) return false;
  }
  if (is_vop3_dpp(instruction.encoding) && opcode.operands[1].used() &&
      !is_vgpr(instruction.operands[1])) {
    return false;
  }
  const bool is_short = instruction.encoding == Encoding::native && is_short_vector(opcode.format);
  const bool is_long = is_valu(opcode.format) && instruction.encoding <= Encoding::vop3;
  const bool takes_literal =
      is_salu(opcode.format) || is_short || (is_long && traits.has_vop3_literals);
  return takes_literal || !has_literal(instruction, opcode);
}

inline bool is_dpp16_control(uint32_t control, const Traits& traits) {
  constexpr uint32_t kAmount = 0xf;
  if (control < kDppRowShiftLeft) return true;
  if (control <= kDppRowRotateRight + kAmount) return (control & kAmount) != 0;
  if (control == kDppRowMirror || control == kDppRowHalfMirror) return true;
  if (control < kDppRowMirror) return traits.has_dpp_across_rows && control % 4 == 0;
  if (control <= kDppRowBroadcast31) return traits.has_dpp_across_rows;
  return traits.has_dpp_row_share && control >= kDppRowShare && control <= kDppRowXorMask + kAmount;
}

inline unsigned negatable_operands(const OpcodeInfo& opcode) {
  if (!opcode.has(Property::float_modifiers)) return 0;
  unsigned mask = 0;
  for (unsigned index = 0; index < kMaxOperands; ++index)
    mask |= is_float(opcode.operands[index].type) << index;
  return mask != 0 ? mask : 0b11;  // v_cndmask and v_dot4_i32_iu8 have no float operand.
}

inline bool has_legal_image_fields(const ImageFields& fields, const OpcodeInfo& opcode) {
  const bool multisampled = fields.dimension >= Dimension::d2_msaa;
  const bool reads_level =
      opcode.has(Property::takes_level) && !opcode.has(Property::no_coordinates);
  if (multisampled && (opcode.operands[kSampler].used() || reads_level)) return false;
  if (opcode.has(Property::gathers)) return std::has_single_bit(fields.dmask);
  const bool loads_or_stores =
      opcode.has(Property::reads_memory) != opcode.has(Property::writes_memory);
  if (fields.d16 && !loads_or_stores) return false;
  if (!opcode.is_atomic()) return fields.dmask != 0;
  const bool compares = opcode.operands[kData].type == Type::b64;
  return fields.dmask == 0b11 || fields.dmask == (compares ? 0b1111 : 1);
}

// The bits of op_sel that a VOP1, VOP2 or VOPC opcode has: those of its 16-bit slots.
inline unsigned selectable_halves(const Instruction& instruction, const OpcodeInfo& opcode,
                                  bool is_short) {
  unsigned mask = is_half(opcode.results[0].type) << 3;
  for (unsigned index = 0; index < 3; ++index) {
    const bool fits = !is_short || is_vgpr(instruction.operands[index]);
    mask |= (fits && is_half(opcode.operands[index].type)) << index;
  }
  return mask;
}

inline bool has_legal_alu_modifiers(const Instruction& instruction, const OpcodeInfo& opcode) {
  const Modifiers& modifiers = instruction.modifiers;
  const Encoding encoding = instruction.encoding;
  const bool is_plain = encoding == Encoding::dpp8 ||
                        (encoding == Encoding::native && is_short_vector(opcode.format));
  if (is_plain && modifiers != Modifiers{.op_sel = modifiers.op_sel}) return false;
  if (modifiers.op_sel != 0 && is_short_vector(opcode.format)) {
    const bool is_short = is_plain || encoding == Encoding::dpp16;
    if ((modifiers.op_sel & ~selectable_halves(instruction, opcode, is_short)) != 0) return false;
  }
  const bool scaled = modifiers.omod != OutputModifier::none;
  if (encoding == Encoding::dpp16 && (scaled || modifiers.clamp)) return false;
  if (modifiers.abs != 0 && opcode.results[1].used()) return false;
  return ((modifiers.neg | modifiers.abs) & ~negatable_operands(opcode)) == 0 &&
         (opcode.has(Property::clamp) || !modifiers.clamp) &&
         (opcode.has(Property::omod) || !scaled) &&
         (opcode.has(Property::op_sel) || modifiers.op_sel == 0);
}

inline bool has_legal_modifiers(const Instruction& instruction, const OpcodeInfo& opcode,
                                const Traits& traits) {
  if (opcode.format == Format::exp) {
    return instruction.exported.target < 64 &&
           (traits.export_targets >> instruction.exported.target & 1);
  }
  if (opcode.format == Format::vintrp) return instruction.interpolation.parameter <= Parameter::p0;
  if (opcode.format == Format::mimg && !has_legal_image_fields(instruction.image, opcode)) {
    return false;
  }
  const Encoding encoding = instruction.encoding;
  if (is_dpp16(encoding) && !is_dpp16_control(instruction.dpp.control, traits)) return false;
  if (encoding == Encoding::sdwa) {
    const Sdwa& sdwa = instruction.sdwa;
    if (std::max({sdwa.result, sdwa.operands[0], sdwa.operands[1]}) > SdwaSelect::dword)
      return false;
    if (sdwa.unused > SdwaUnused::preserve) return false;
  }
  if (instruction.memory.dlc && opcode.is_atomic()) return false;
  return instruction.modifiers == Modifiers{} || has_legal_alu_modifiers(instruction, opcode);
}

}  // namespace scoria::amd::isa
