// Where the fields of each encoding lie. These functions hand every field to a codec, which
// either writes or reads it, so that encode and decode cannot disagree. Bits are numbered across
// both dwords. Each generation has its Positions in hw/isa_positions.h.
#pragma once

#include "amd/hw/isa/instruction.h"
#include "amd/hw/isa/positions.h"

namespace scoria::amd::isa::layout {

// In the first source field, these announce a second dword.
constexpr Code kDpp8Marker = 233;
constexpr Code kDpp8FetchInactiveMarker = 234;
constexpr Code kSdwaMarker = 249;
constexpr Code kDpp16Marker = 250;

// A field that holds a register or constant. Unused, it holds `filler`.
struct Place {
  unsigned first;
  unsigned width;
  Code base = 0;
  unsigned shift = 0;
  Code filler = 0;
};

constexpr Place vgpr_at(unsigned first) { return {first, 8, kFirstVgpr}; }

constexpr Place vector_result_at(const OpcodeInfo& opcode, unsigned first) {
  return opcode.results[0].file == File::vgpr ? vgpr_at(first) : Place{first, 8};
}

// A flag that a generation may lack.
void optional_flag(auto& codec, auto& flag, unsigned position) {
  position == kNowhere ? codec.absent(flag) : codec.value(flag, position, 1);
}

void cache_flags(auto& codec, auto& memory, CacheFlags positions) {
  codec.value(memory.glc, positions.glc, 1);
  optional_flag(codec, memory.slc, positions.slc);
  optional_flag(codec, memory.dlc, positions.dlc);
}

void scalar_alu(auto& codec, auto& instruction, const OpcodeInfo& opcode) {
  constexpr Place kDestination = {16, 7};
  const bool has_operand = opcode.operands[0].used();
  if (opcode.format == Format::sopk || opcode.format == Format::sopp) {
    if (opcode.immediate == Immediate::wait_counts) return codec.wait_counts(instruction.immediate);
    codec.value(instruction.immediate, 0, 16);
    if (opcode.format == Format::sopp) return;
    if (opcode.operands[0].file == File::literal) {
      codec.implied(instruction.operands[0], kLiteral);
    } else {
      codec.code(has_operand ? instruction.operands[0] : instruction.results[0], kDestination);
    }
    return;
  }
  codec.code(instruction.operands[0], {0, 8}, has_operand);
  if (opcode.format != Format::sop1) codec.code(instruction.operands[1], {8, 8});
  if (opcode.format != Format::sopc) {
    codec.code(instruction.results[0], kDestination, opcode.results[0].used());
  }
}

void scalar_memory(auto& codec, auto& instruction, const OpcodeInfo& opcode) {
  const bool load = opcode.results[0].used();
  codec.code(instruction.operands[kSmemBase], {.first = 0, .width = 6, .shift = 1}, load);
  codec.code(instruction.results[0], {6, 7}, load);
  cache_flags(codec, instruction.memory, codec.kPositions.smem_flags);
  auto& offset = instruction.memory.offset;
  auto& scalar = instruction.operands[kSmemOffset];
  if (!load) return codec.filler(32, 32, 0);
  if (codec.kTraits.has_null) {
    codec.signed_value(offset, 32, 21);
    return codec.code_or_off(scalar, {57, 7}, kNull);
  }
  // Without null, two flags say which offsets there are. A lone register takes the number's place.
  const bool has_scalar = scalar != kOff && scalar != kNull;
  if (!codec.flag(!has_scalar || offset != 0, 17)) return codec.code(scalar, {32, 7});
  codec.signed_value(offset, 32, 21);
  if (codec.flag(has_scalar, 14)) codec.code(scalar, {57, 7});
}

void neg_and_abs(auto& codec, auto& modifiers, unsigned operand, unsigned first) {
  codec.bit(modifiers.neg, operand, first);
  codec.bit(modifiers.abs, operand, first + 1);
}

void sdwa(auto& codec, auto& instruction, const OpcodeInfo& opcode) {
  codec.filler(0, 9, kSdwaMarker);
  if (opcode.format != Format::vopc) {
    codec.value(instruction.sdwa.result, 40, 3);
    codec.value(instruction.sdwa.unused, 43, 2);
    codec.value(instruction.modifiers.clamp, 45, 1);
    codec.value(instruction.modifiers.omod, 46, 2);
  } else if (!opcode.results[0].used()) {
    codec.filler(40, 8, 0);
  } else if (codec.flag(instruction.results[0] != kVcc, 47)) {
    codec.code(instruction.results[0], {40, 7});
  } else {
    codec.implied(instruction.results[0], kVcc);
  }
  for (unsigned index = 0; index < 2 && opcode.operands[index].used(); ++index) {
    const unsigned first = 48 + 8 * index;
    codec.value(instruction.sdwa.operands[index], first, 3);
    codec.bit(instruction.sdwa.sign_extend, index, first + 3);
    neg_and_abs(codec, instruction.modifiers, index, first + 4);
    const bool scalar = codec.flag(!is_vgpr(instruction.operands[index]), first + 7);
    codec.code(instruction.operands[index],
               {index == 0 ? 32U : 9U, 8, scalar ? Code{} : kFirstVgpr});
  }
}

// A vector register of a short encoding. If it has halves, its top bit says which.
void short_register(auto& codec, auto& code, auto& op_sel, unsigned slot, unsigned first,
                    bool has_halves) {
  if (!has_halves) return codec.code(code, vgpr_at(first));
  codec.code(code, {first, 7, kFirstVgpr});
  codec.bit(op_sel, slot, first + 7);
}

constexpr unsigned kResultOpSel = 3;

bool has_halves(const auto& codec, const OpcodeInfo& opcode, Slot slot) {
  return codec.kTraits.has_register_halves && is_half(slot.type) && is_short_vector(opcode.format);
}

void dpp_marker(auto& codec, auto& instruction, unsigned first) {
  const Code dpp8 = instruction.dpp.fetch_inactive ? kDpp8FetchInactiveMarker : kDpp8Marker;
  codec.filler(first, 9, is_dpp8(instruction.encoding) ? dpp8 : kDpp16Marker);
}

// The dword of DPP, as if it were the second. After VOP3 it is the third.
void dpp(auto& codec, auto& instruction, const OpcodeInfo& opcode) {
  const bool is_long = is_vop3_dpp(instruction.encoding);
  short_register(codec, instruction.operands[0], instruction.modifiers.op_sel, 0, 32,
                 !is_long && has_halves(codec, opcode, opcode.operands[0]));
  if (is_dpp8(instruction.encoding)) return codec.value(instruction.dpp.control, 40, 24);
  codec.value(instruction.dpp.control, 40, 9);
  optional_flag(codec, instruction.dpp.fetch_inactive, codec.kTraits.has_dpp8 ? 50 : kNowhere);
  codec.value(instruction.dpp.bound_control, 51, 1);
  if (is_long) {
    codec.filler(52, 4, 0);
  } else {
    neg_and_abs(codec, instruction.modifiers, 0, 52);
    neg_and_abs(codec, instruction.modifiers, 1, 54);
  }
  codec.value(instruction.dpp.bank_mask, 56, 4);
  codec.value(instruction.dpp.row_mask, 60, 4);
}

void first_short_operand(auto& codec, auto& instruction, const OpcodeInfo& opcode) {
  auto& code = instruction.operands[0];
  if (!has_halves(codec, opcode, opcode.operands[0])) {
    codec.code(code, {0, 9}, opcode.operands[0].used());
  } else if (codec.flag(is_vgpr(code), 8)) {
    short_register(codec, code, instruction.modifiers.op_sel, 0, 0, true);
  } else {
    codec.code(code, {0, 8});
  }
}

// VOP1, VOP2 and VOPC, with or without a dword for SDWA or DPP.
void short_vector_alu(auto& codec, auto& instruction, const OpcodeInfo& opcode) {
  auto& op_sel = instruction.modifiers.op_sel;
  if (has_halves(codec, opcode, opcode.results[0])) {
    short_register(codec, instruction.results[0], op_sel, kResultOpSel, 17, true);
  } else if (opcode.format != Format::vopc) {
    codec.code(instruction.results[0], vector_result_at(opcode, 17), opcode.results[0].used());
  }
  if (opcode.results[1].used()) codec.implied(instruction.results[1], kVcc);
  if (opcode.operands[2].type == Type::lane_mask) codec.implied(instruction.operands[2], kVcc);
  if (instruction.encoding == Encoding::sdwa) return sdwa(codec, instruction, opcode);

  if (opcode.results[0].type == Type::lane_mask) codec.implied(instruction.results[0], kVcc);
  for (unsigned index = 1; index < 3; ++index) {
    const Slot slot = opcode.operands[index];
    if (slot.file == File::literal) {
      codec.implied(instruction.operands[index], kLiteral);
    } else if (slot.used() && slot.type != Type::lane_mask) {
      short_register(codec, instruction.operands[index], op_sel, index, 9,
                     has_halves(codec, opcode, slot));
    }
  }
  if (instruction.encoding == Encoding::native) {
    return first_short_operand(codec, instruction, opcode);
  }
  dpp_marker(codec, instruction, 0);
  dpp(codec, instruction, opcode);
}

// The sources of one operation of VOPD.
void dual_operands(auto& codec, auto& operands, const OpcodeInfo& opcode, unsigned first) {
  codec.code(operands[0], {first, 9});
  if (!opcode.operands[1].used()) codec.filler(first + 9, 8, 0);
  for (unsigned index = 1; index < 3; ++index) {
    const Slot slot = opcode.operands[index];
    if (slot.file == File::literal || slot.type == Type::lane_mask) {
      codec.implied(operands[index], slot.file == File::literal ? kLiteral : kVcc);
    } else if (slot.used()) {
      codec.code(operands[index], vgpr_at(first + 9));
    }
  }
}

constexpr Place kFirstDualNumber = {22, 4};
constexpr Place kSecondDualNumber = {17, 5};

void dual(auto& codec, auto& instruction, const OpcodeInfo& first, const OpcodeInfo& second) {
  codec.filler(kFirstDualNumber.first, kFirstDualNumber.width, first.dual_number);
  codec.filler(kSecondDualNumber.first, kSecondDualNumber.width, second.dual_number);
  dual_operands(codec, instruction.operands, first, 0);
  dual_operands(codec, instruction.dual.operands, second, 32);
  codec.code(instruction.results[0], vgpr_at(56));
  // The second result lacks its lowest bit, which is the opposite of the first's.
  const auto base = static_cast<Code>(kFirstVgpr + (~instruction.results[0] & 1));
  codec.code(instruction.dual.result, {.first = 49, .width = 7, .base = base, .shift = 1});
}

// VOP3, VOP3B, VOP3P and VINTERP.
void long_vector_alu(auto& codec, auto& instruction, const OpcodeInfo& opcode) {
  auto& modifiers = instruction.modifiers;
  Place destination = vector_result_at(opcode, 0);
  destination.filler = kExec;
  codec.code(instruction.results[0], destination, opcode.results[0].used());
  codec.value(modifiers.clamp, 15, 1);
  const bool has_dpp = codec.kTraits.has_vop3_dpp && is_vop3_dpp(instruction.encoding);
  if (has_dpp) dpp_marker(codec, instruction, 32);
  for (unsigned index = has_dpp; index < 3; ++index) {
    codec.code(instruction.operands[index], {32 + 9 * index, 9}, opcode.operands[index].used());
  }
  codec.value(modifiers.neg, 61, 3);
  if (opcode.format == Format::vop3p) {
    codec.value(modifiers.abs, 8, 3);
    codec.value(modifiers.op_sel, 11, 3);
    codec.bit(modifiers.op_sel_hi, 0, 59);
    codec.bit(modifiers.op_sel_hi, 1, 60);
    opcode.operands[2].used() ? codec.bit(modifiers.op_sel_hi, 2, 14) : codec.filler(14, 1, 1);
    return;
  }
  if (opcode.format == Format::vinterp) {
    codec.value(instruction.interpolation.wait, 8, 3);
    codec.absent(modifiers.abs);
    return codec.value(modifiers.op_sel, 11, 4);
  }
  codec.value(modifiers.omod, 59, 2);
  if (opcode.results[1].used()) return codec.code(instruction.results[1], {8, 7});
  codec.value(modifiers.abs, 8, 3);
  codec.value(modifiers.op_sel, 11, 4);
}

void local_data_share(auto& codec, auto& instruction, const OpcodeInfo& opcode) {
  const bool two_offsets = opcode.has(Property::two_offsets);
  codec.value(instruction.memory.offset, 0, two_offsets ? 8 : 16);
  if (two_offsets) codec.value(instruction.memory.offset1, 8, 8);
  for (unsigned index = 0; index < 3; ++index) {
    codec.code(instruction.operands[index], vgpr_at(32 + 8 * index), opcode.operands[index].used());
  }
  codec.code(instruction.results[0], vgpr_at(56), opcode.results[0].used());
}

void interpolation(auto& codec, auto& instruction, const OpcodeInfo& opcode) {
  auto& fields = instruction.interpolation;
  if (opcode.operands[0].used()) {
    codec.code(instruction.operands[0], vgpr_at(0));
  } else {
    codec.value(fields.parameter, 0, 2);
  }
  codec.value(fields.channel, 8, 2);
  codec.value(fields.attribute, 10, 6);
  codec.code(instruction.results[0], vgpr_at(18));
}

void long_interpolation(auto& codec, auto& instruction, const OpcodeInfo& opcode) {
  auto& fields = instruction.interpolation;
  codec.code(instruction.results[0], vgpr_at(0));
  if (opcode.results[0].type == Type::f16) codec.value(fields.high_result, 14, 1);
  codec.value(fields.attribute, 32, 6);
  codec.value(fields.channel, 38, 2);
  codec.value(fields.high, 40, 1);
  codec.code(instruction.operands[0], {41, 9});
  codec.code(instruction.operands[1], {50, 9}, opcode.operands[1].used());
}

void parameter_load(auto& codec, auto& instruction) {
  auto& fields = instruction.interpolation;
  codec.code(instruction.results[0], vgpr_at(0));
  codec.value(fields.channel, 8, 2);
  codec.value(fields.attribute, 10, 6);
  codec.value(fields.wait, 16, 4);
}

void export_data(auto& codec, auto& instruction) {
  auto& fields = instruction.exported;
  codec.value(fields.target, 4, 6);
  const bool has_flags = codec.kTraits.has_export_flags;
  optional_flag(codec, fields.compressed, has_flags ? 10 : kNowhere);
  codec.value(fields.done, 11, 1);
  optional_flag(codec, fields.valid_mask, has_flags ? 12 : kNowhere);
  // The mask has a bit for each component.
  const unsigned width = fields.compressed ? 2 : 1;
  for (unsigned slot = 0; slot < kMaxOperands; ++slot) {
    auto& operand = instruction.operands[slot];
    const bool enabled = slot * width < 4 && codec.holds(operand != kOff, {slot * width, width},
                                                         fields.compressed ? 0b11 : 1);
    codec.code(operand, vgpr_at(32 + 8 * slot), enabled);
  }
}

// The registers that MUBUF, MTBUF and MIMG read and write.
void data_and_descriptor(auto& codec, auto& instruction, const OpcodeInfo& opcode) {
  const bool has_data = opcode.operands[kData].used();
  codec.code(has_data ? instruction.operands[kData] : instruction.results[0], vgpr_at(40));
  if (opcode.is_atomic() && instruction.memory.glc) {
    codec.implied(instruction.results[0], instruction.operands[kData]);
  }
  codec.code(instruction.operands[kScalarBase], {.first = 48, .width = 5, .shift = 2});
}

void image(auto& codec, auto& instruction, const OpcodeInfo& opcode) {
  const ImagePositions& at = codec.kPositions.image;
  auto& fields = instruction.image;
  if (codec.kTraits.has_image_dimension) {
    codec.value(fields.dimension, at.dimension, 3);
  } else {
    const bool layered = codec.flag(has_layers(fields.dimension), at.dimension);
    codec.guess(fields.dimension, layered ? Dimension::d1_array : Dimension::d1);
  }
  cache_flags(codec, instruction.memory, at.flags);
  codec.value(fields.dmask, 8, 4);
  codec.value(fields.unnormalized, at.unnormalized, 1);
  codec.code(instruction.operands[kAddress], vgpr_at(32));
  data_and_descriptor(codec, instruction, opcode);
  codec.code(instruction.operands[kSampler], {.first = at.sampler, .width = 5, .shift = 2},
             opcode.operands[kSampler].used());
  codec.value(fields.a16, at.a16, 1);
  codec.value(fields.d16, at.d16, 1);
}

// MUBUF and MTBUF.
void buffer(auto& codec, auto& instruction, const OpcodeInfo& opcode) {
  auto& memory = instruction.memory;
  if (!opcode.operands[kScalarBase].used()) return codec.filler(32, 32, 0);
  codec.value(memory.offset, 0, 12);
  const Positions& at = codec.kPositions;
  codec.value(memory.offen, at.offen, 1);
  codec.value(memory.idxen, at.offen + 1, 1);
  cache_flags(codec, memory, opcode.format == Format::mtbuf ? at.mtbuf_flags : at.mubuf_flags);
  if (opcode.format == Format::mtbuf) codec.value(memory.format, 19, 7);
  codec.code(instruction.operands[kAddress], vgpr_at(32), memory.offen || memory.idxen);
  data_and_descriptor(codec, instruction, opcode);
  codec.code(instruction.operands[kScalarOffset], {56, 8});
}

constexpr Place kScalarAddress = {48, 7};

void scratch_address(auto& codec, auto& operands) {
  constexpr Code kNoAddressAtAll = 0x7f;
  const Traits& traits = codec.kTraits;
  const bool no_address = operands[kAddress] == kOff && operands[kScalarBase] == kOff;
  if (traits.has_scratch_without_address && !traits.has_scratch_with_both_addresses &&
      codec.holds(no_address, kScalarAddress, kNoAddressAtAll)) {
    return codec.filler(32, 8, 0);
  }
  // gfx11 still takes that value to mean no register, and RADV 22 writes it.
  if (!codec.holds(false, kScalarAddress, kNoAddressAtAll)) {
    codec.code_or_off(operands[kScalarBase], kScalarAddress, codec.kPositions.no_scalar_address);
  }
  const bool has_vector = traits.has_scratch_with_both_addresses
                              ? codec.flag(operands[kAddress] != kOff, 55)
                              : operands[kScalarBase] == kOff;
  if (!has_vector) codec.implied(operands[kAddress], kOff);
  codec.code(operands[kAddress], vgpr_at(32), has_vector);
}

// FLAT, GLOBAL and SCRATCH.
void flat(auto& codec, auto& instruction, const OpcodeInfo& opcode) {
  auto& memory = instruction.memory;
  auto& operands = instruction.operands;
  const unsigned offset_bits = codec.kTraits.global_offset_bits;
  opcode.format == Format::flat ? codec.value(memory.offset, 0, offset_bits - 1)
                                : codec.signed_value(memory.offset, 0, offset_bits);
  cache_flags(codec, memory, codec.kPositions.flat_flags);
  if (opcode.format == Format::scratch) {
    scratch_address(codec, operands);
  } else {
    if (opcode.format == Format::global) {
      codec.code_or_off(operands[kScalarBase], kScalarAddress, codec.kPositions.no_scalar_address);
    } else if (codec.kTraits.has_null) {
      codec.holds(true, kScalarAddress, kNull);
    }
    codec.code(operands[kAddress], vgpr_at(32));
  }
  codec.code(operands[kData], vgpr_at(40), opcode.operands[kData].used());
  codec.code(instruction.results[0], vgpr_at(56),
             opcode.results[0].used() && (memory.glc || !opcode.is_atomic()));
}

// Everything but the header, the literal, scattered addresses, VOPD, and DPP after VOP3.
void fields(auto& codec, auto& instruction, const OpcodeInfo& opcode) {
  switch (opcode.format) {
    case Format::smem:
      return scalar_memory(codec, instruction, opcode);
    case Format::vop1:
    case Format::vop2:
    case Format::vopc:
      if (instruction.encoding == Encoding::vop3 || is_vop3_dpp(instruction.encoding))
        return long_vector_alu(codec, instruction, opcode);
      return short_vector_alu(codec, instruction, opcode);
    case Format::vop3:
    case Format::vop3p:
    case Format::vinterp:
      return long_vector_alu(codec, instruction, opcode);
    case Format::ds:
      return local_data_share(codec, instruction, opcode);
    case Format::vintrp:
      return interpolation(codec, instruction, opcode);
    case Format::vintrp_long:
      return long_interpolation(codec, instruction, opcode);
    case Format::ldsdir:
      return parameter_load(codec, instruction);
    case Format::exp:
      return export_data(codec, instruction);
    case Format::mubuf:
    case Format::mtbuf:
      return buffer(codec, instruction, opcode);
    case Format::mimg:
      return image(codec, instruction, opcode);
    case Format::flat:
    case Format::global:
    case Format::scratch:
      return flat(codec, instruction, opcode);
    default:
      return scalar_alu(codec, instruction, opcode);
  }
}

}  // namespace scoria::amd::isa::layout
