// Where the fields of each encoding lie. These functions hand every field to a codec, which
// either writes or reads it, so that encode and decode cannot disagree. Bits are numbered across
// both dwords.
#pragma once

#include "amd/hw/isa/instruction.h"

namespace scoria::amd::isa::layout {

// The bits that tell the formats apart, and the place of the opcode number.
struct Header {
  uint32_t mask;
  uint32_t bits;
  uint8_t number_first;
  uint8_t number_width;
  uint8_t dwords;
  uint8_t number_top = kNowhere;  // Where one more bit of the number lies.

  static constexpr uint8_t kNowhere = 64;
};

// By Format.
constexpr Header kHeaders[] = {
    {},
    {0xff800000, 0xbe800000, 8, 8, 1},       // sop1
    {0xc0000000, 0x80000000, 23, 7, 1},      // sop2
    {0xff800000, 0xbf000000, 16, 7, 1},      // sopc
    {0xf0000000, 0xb0000000, 23, 5, 1},      // sopk
    {0xff800000, 0xbf800000, 16, 7, 1},      // sopp
    {0xfc000000, 0xf4000000, 18, 8, 2},      // smem
    {0xfe000000, 0x7e000000, 9, 8, 1},       // vop1
    {0x80000000, 0x00000000, 25, 6, 1},      // vop2
    {0xfe000000, 0x7c000000, 17, 8, 1},      // vopc
    {0xfc000000, 0xd4000000, 16, 10, 2},     // vop3
    {0xff800000, 0xcc000000, 16, 7, 2},      // vop3p
    {0xfc000000, 0xc8000000, 16, 2, 1},      // vintrp
    {0xfc000000, 0xd4000000, 16, 10, 2},     // vintrp_long
    {0xfc000000, 0xf8000000, 0, 0, 2},       // exp
    {0xfc000000, 0xd8000000, 18, 8, 2},      // ds
    {0xfc000000, 0xe0000000, 18, 8, 2},      // mubuf
    {0xfc000000, 0xe8000000, 16, 3, 2, 53},  // mtbuf
    {0xfc000000, 0xf0000000, 18, 7, 2, 0},   // mimg
    {0xfc00c000, 0xdc000000, 18, 7, 2},      // flat
    {0xfc00c000, 0xdc008000, 18, 7, 2},      // global
    {0xfc00c000, 0xdc004000, 18, 7, 2},      // scratch
};

constexpr const Header& header(Format format) { return kHeaders[static_cast<unsigned>(format)]; }

// Added to the number of an opcode when it takes the VOP3 encoding.
constexpr unsigned vop3_offset(Format format) {
  if (format == Format::vop1) return 0x180;
  return format == Format::vop2 ? 0x100 : 0;
}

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

void scalar_alu(auto& codec, auto& instruction, const OpcodeInfo& opcode) {
  constexpr Place kDestination = {16, 7};
  const bool has_operand = opcode.operands[0].used();
  if (opcode.format == Format::sopk || opcode.format == Format::sopp) {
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
  codec.value(instruction.memory.dlc, 14, 1);
  codec.value(instruction.memory.glc, 16, 1);
  codec.signed_value(instruction.memory.offset, 32, 21);
  if (load) {
    codec.code_or_off(instruction.operands[kSmemOffset], {57, 7}, kNull);
  } else {
    codec.filler(57, 7, 0);
  }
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

void dpp(auto& codec, auto& instruction) {
  codec.code(instruction.operands[0], vgpr_at(32));
  if (instruction.encoding == Encoding::dpp8) {
    codec.filler(0, 9, instruction.dpp.fetch_inactive ? kDpp8FetchInactiveMarker : kDpp8Marker);
    codec.value(instruction.dpp.control, 40, 24);
    return;
  }
  codec.filler(0, 9, kDpp16Marker);
  codec.value(instruction.dpp.control, 40, 9);
  codec.value(instruction.dpp.fetch_inactive, 50, 1);
  codec.value(instruction.dpp.bound_control, 51, 1);
  neg_and_abs(codec, instruction.modifiers, 0, 52);
  neg_and_abs(codec, instruction.modifiers, 1, 54);
  codec.value(instruction.dpp.bank_mask, 56, 4);
  codec.value(instruction.dpp.row_mask, 60, 4);
}

// VOP1, VOP2 and VOPC, with or without a dword for SDWA or DPP.
void short_vector_alu(auto& codec, auto& instruction, const OpcodeInfo& opcode) {
  if (opcode.format != Format::vopc) {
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
      codec.code(instruction.operands[index], vgpr_at(9));
    }
  }
  if (instruction.encoding != Encoding::native) return dpp(codec, instruction);
  codec.code(instruction.operands[0], {0, 9}, opcode.operands[0].used());
}

// VOP3, VOP3B and VOP3P.
void long_vector_alu(auto& codec, auto& instruction, const OpcodeInfo& opcode) {
  auto& modifiers = instruction.modifiers;
  Place destination = vector_result_at(opcode, 0);
  destination.filler = kExec;
  codec.code(instruction.results[0], destination, opcode.results[0].used());
  codec.value(modifiers.clamp, 15, 1);
  for (unsigned index = 0; index < 3; ++index) {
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

void export_data(auto& codec, auto& instruction) {
  auto& fields = instruction.exported;
  codec.value(fields.target, 4, 6);
  codec.value(fields.compressed, 10, 1);
  codec.value(fields.done, 11, 1);
  codec.value(fields.valid_mask, 12, 1);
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

// How many dwords of address registers follow the first two.
constexpr Place kScatteredDwords = {1, 2};

void image(auto& codec, auto& instruction, const OpcodeInfo& opcode) {
  auto& fields = instruction.image;
  codec.value(fields.dimension, 3, 3);
  codec.value(instruction.memory.dlc, 7, 1);
  codec.value(fields.dmask, 8, 4);
  codec.value(fields.unnormalized, 12, 1);
  codec.value(instruction.memory.glc, 13, 1);
  codec.value(instruction.memory.slc, 25, 1);
  codec.code(instruction.operands[kAddress], vgpr_at(32));
  data_and_descriptor(codec, instruction, opcode);
  codec.code(instruction.operands[kSampler], {.first = 53, .width = 5, .shift = 2},
             opcode.operands[kSampler].used());
  codec.value(fields.a16, 62, 1);
  codec.value(fields.d16, 63, 1);
}

// MUBUF and MTBUF.
void buffer(auto& codec, auto& instruction, const OpcodeInfo& opcode) {
  auto& memory = instruction.memory;
  if (!opcode.operands[kScalarBase].used()) return codec.filler(32, 32, 0);
  codec.value(memory.offset, 0, 12);
  codec.value(memory.offen, 12, 1);
  codec.value(memory.idxen, 13, 1);
  codec.value(memory.glc, 14, 1);
  codec.value(memory.dlc, 15, 1);
  codec.value(memory.slc, 54, 1);
  if (opcode.format == Format::mtbuf) codec.value(memory.format, 19, 7);
  codec.code(instruction.operands[kAddress], vgpr_at(32), memory.offen || memory.idxen);
  data_and_descriptor(codec, instruction, opcode);
  codec.code(instruction.operands[kScalarOffset], {56, 8});
}

// FLAT, GLOBAL and SCRATCH.
void flat(auto& codec, auto& instruction, const OpcodeInfo& opcode) {
  constexpr Place kScalarAddress = {48, 7};
  constexpr Code kNoAddressAtAll = 0x7f;
  auto& memory = instruction.memory;
  auto& operands = instruction.operands;
  opcode.format == Format::flat ? codec.value(memory.offset, 0, 11)
                                : codec.signed_value(memory.offset, 0, 12);
  codec.value(memory.dlc, 12, 1);
  codec.value(memory.glc, 16, 1);
  codec.value(memory.slc, 17, 1);
  const bool scratch = opcode.format == Format::scratch;
  const bool no_address = operands[kAddress] == kOff && operands[kScalarBase] == kOff;
  if (opcode.format == Format::flat) {
    codec.holds(true, kScalarAddress, kNull);
    codec.code(operands[kAddress], vgpr_at(32));
  } else if (scratch && codec.holds(no_address, kScalarAddress, kNoAddressAtAll)) {
    codec.filler(32, 8, 0);
  } else {
    codec.code_or_off(operands[kScalarBase], kScalarAddress, kNull);
    codec.code(operands[kAddress], vgpr_at(32), !scratch || operands[kScalarBase] == kOff);
  }
  codec.code(operands[kData], vgpr_at(40), opcode.operands[kData].used());
  codec.code(instruction.results[0], vgpr_at(56),
             opcode.results[0].used() && (memory.glc || !opcode.is_atomic()));
}

// Everything but the header, the literal and scattered addresses.
void fields(auto& codec, auto& instruction, const OpcodeInfo& opcode) {
  switch (opcode.format) {
    case Format::smem:
      return scalar_memory(codec, instruction, opcode);
    case Format::vop1:
    case Format::vop2:
    case Format::vopc:
      if (instruction.encoding == Encoding::vop3)
        return long_vector_alu(codec, instruction, opcode);
      return short_vector_alu(codec, instruction, opcode);
    case Format::vop3:
    case Format::vop3p:
      return long_vector_alu(codec, instruction, opcode);
    case Format::ds:
      return local_data_share(codec, instruction, opcode);
    case Format::vintrp:
      return interpolation(codec, instruction, opcode);
    case Format::vintrp_long:
      return long_interpolation(codec, instruction, opcode);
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
