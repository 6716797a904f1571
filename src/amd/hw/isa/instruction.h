// One machine instruction as plain data, and its binary form. The data is alike for all
// generations: only encode and decode know that gfx11 swaps m0 and null, or where s_waitcnt has its
// counts.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "amd/hw/isa/immediates.h"
#include "amd/hw/isa/opcode.h"

namespace scoria::amd::isa {

// The first register of a result or operand, or a constant, numbered as in a 9-bit source field.
using Code = uint16_t;

constexpr unsigned kSgprCount = 106;  // The most of any generation.
constexpr unsigned kVgprCount = 256;

constexpr Code kFlatScratch = 102;  // A pair, with Traits::has_flat_scratch_sgprs.
constexpr Code kVcc = 106;
constexpr Code kVccHi = 107;
constexpr Code kM0 = 124;
constexpr Code kNull = 125;
constexpr Code kExec = 126;
constexpr Code kExecHi = 127;
constexpr Code kZero = 128;  // The first inline constant.
constexpr Code kVccZero = 251;
constexpr Code kExecZero = 252;
constexpr Code kScc = 253;
constexpr Code kLiteral = 255;
constexpr Code kFirstVgpr = 256;
constexpr Code kOff = 512;  // An empty slot.

constexpr Code sgpr(unsigned index) { return static_cast<Code>(index); }
constexpr Code vgpr(unsigned index) { return static_cast<Code>(kFirstVgpr + index); }
constexpr bool is_vgpr(Code code) { return code >= kFirstVgpr && code < kOff; }
constexpr bool is_scalar_register(Code code) { return code < kZero; }

// The code that gives an operand of this type these bits without a literal, if there is one.
std::optional<Code> inline_constant(uint64_t bits, Type type);
// The reverse. Nothing if the code is no inline constant.
std::optional<uint64_t> inline_constant_bits(Code code, Type type);

// `native` is the opcode's own format. From vop3 to dpp8 they are for VOP1, VOP2 and VOPC opcodes;
// the next two also for VOP3 and VOP3P. `dual` is VOPD.
enum class Encoding : uint8_t { native, vop3, sdwa, dpp16, dpp8, vop3_dpp16, vop3_dpp8, dual };

constexpr bool is_dpp16(Encoding encoding) {
  return encoding == Encoding::dpp16 || encoding == Encoding::vop3_dpp16;
}
constexpr bool is_dpp8(Encoding encoding) {
  return encoding == Encoding::dpp8 || encoding == Encoding::vop3_dpp8;
}
constexpr bool is_dpp(Encoding encoding) { return is_dpp16(encoding) || is_dpp8(encoding); }
constexpr bool is_vop3_dpp(Encoding encoding) {
  return encoding == Encoding::vop3_dpp16 || encoding == Encoding::vop3_dpp8;
}

enum class OutputModifier : uint8_t { none, times2, times4, half };

// The masks have a bit for each operand.
struct Modifiers {
  uint8_t neg = 0;
  uint8_t abs = 0;        // In VOP3P, unless of mixed precision, it negates the high half.
  uint8_t op_sel = 0;     // But for VOP3P, bit 3 is for the result.
  uint8_t op_sel_hi = 0;  // VOP3P only.
  OutputModifier omod = OutputModifier::none;
  bool clamp = false;

  bool operator==(const Modifiers&) const = default;
};

enum class SdwaSelect : uint8_t { byte0, byte1, byte2, byte3, word0, word1, dword };
enum class SdwaUnused : uint8_t { pad, sign_extend, preserve };

struct Sdwa {
  SdwaSelect result = SdwaSelect::dword;
  SdwaUnused unused = SdwaUnused::pad;
  std::array<SdwaSelect, 2> operands = {SdwaSelect::dword, SdwaSelect::dword};
  uint8_t sign_extend = 0;  // A bit for each operand.

  bool operator==(const Sdwa&) const = default;
};

// DPP16 controls. Those below 0x100 permute quads, with two bits for each lane.
constexpr uint32_t kDppRowShiftLeft = 0x100;  // These three: plus 1 to 15.
constexpr uint32_t kDppRowShiftRight = 0x110;
constexpr uint32_t kDppRowRotateRight = 0x120;
constexpr uint32_t kDppWaveShiftLeft = 0x130;  // These four: by one lane.
constexpr uint32_t kDppWaveRotateLeft = 0x134;
constexpr uint32_t kDppWaveShiftRight = 0x138;
constexpr uint32_t kDppWaveRotateRight = 0x13c;
constexpr uint32_t kDppRowMirror = 0x140;
constexpr uint32_t kDppRowHalfMirror = 0x141;
constexpr uint32_t kDppRowBroadcast15 = 0x142;  // The last lane of each row, to the next row.
constexpr uint32_t kDppRowBroadcast31 = 0x143;  // Lane 31, to the last two rows.
constexpr uint32_t kDppRowShare = 0x150;        // These two: plus 0 to 15.
constexpr uint32_t kDppRowXorMask = 0x160;

struct Dpp {
  uint32_t control = 0;  // For DPP8, three bits for each lane.
  uint8_t row_mask = 0xf;
  uint8_t bank_mask = 0xf;
  bool bound_control = false;  // A lane without a source reads zero instead of being disabled.
  bool fetch_inactive = false;

  bool operator==(const Dpp&) const = default;
};

// The second operation of VOPD, whose slots are as in an instruction of its own. It shares the
// literal. One of the two results must be an even register and the other odd.
struct DualFields {
  Opcode opcode = kNoOpcode;
  Code result = kOff;
  std::array<Code, 3> operands = {kOff, kOff, kOff};

  bool operator==(const DualFields&) const = default;
};

struct MemoryFields {
  // In bytes. SMEM has 21 signed bits, DS 16, MUBUF 12; Traits has the others.
  int32_t offset = 0;
  uint8_t offset1 = 0;  // With two_offsets, both have 8 bits and count elements.
  uint8_t format = 0;   // MTBUF: the generation's format; on gfx9, dfmt | nfmt << 4.
  bool glc = false;     // Makes a buffer, image, flat or global atomic return the old value.
  bool slc = false;
  bool dlc = false;
  bool offen = false;
  bool idxen = false;

  bool operator==(const MemoryFields&) const = default;
};

enum class Dimension : uint8_t { d1, d2, d3, cube, d1_array, d2_array, d2_msaa, d2_msaa_array };

constexpr bool has_layers(Dimension dimension) {
  return dimension >= Dimension::cube && dimension != Dimension::d2_msaa;
}

constexpr unsigned kMaxImageAddresses = 12;

// MIMG. Its cache flags are in MemoryFields.
struct ImageFields {
  // The components that the data registers hold, without gaps. A gather picks one. An atomic has a
  // bit for each data register.
  uint8_t dmask = 0;
  // Without Traits::has_image_dimension, decode gives d1 or d1_array.
  Dimension dimension = Dimension::d1;
  bool unnormalized = false;
  bool a16 = false;  // Coordinates, level and bias have 16 bits. All but the bias lie in pairs.
  bool d16 = false;  // The data has 16 bits, in pairs.
  // NSA: the second and later address registers. All 0 if they follow the first. Those beyond
  // Traits::max_image_address_ranges are listed too, and each must follow the one before.
  std::array<Code, kMaxImageAddresses - 1> more_addresses = {};

  bool is_scattered() const { return more_addresses[0] != 0; }
  bool operator==(const ImageFields&) const = default;
};

// The targets of an export. Each that has a count is the first of so many.
constexpr uint8_t kExportColor = 0;  // 8
constexpr uint8_t kExportDepth = 8;
constexpr uint8_t kExportNull = 9;
constexpr uint8_t kExportPosition = 12;  // 4
constexpr uint8_t kExportPrimitive = 20;
constexpr uint8_t kExportDualSource = 21;  // 2
constexpr uint8_t kExportParameter = 32;   // 32

constexpr uint64_t export_targets(unsigned first, unsigned count = 1) {
  return ((uint64_t{1} << count) - 1) << first;
}
constexpr uint64_t kCommonExportTargets = export_targets(kExportColor, 8) |
                                          export_targets(kExportDepth) |
                                          export_targets(kExportPosition, 4);

// EXP. An operand that is kOff is not exported.
struct ExportFields {
  uint8_t target = 0;
  bool compressed = false;  // The first two operands hold two 16-bit components each.
  bool done = false;        // The last export of its kind.
  bool valid_mask = false;  // exec tells which pixels are alive.

  bool operator==(const ExportFields&) const = default;
};

// An attribute at the first vertex, and its differences at the second and third.
enum class Parameter : uint8_t { p10, p20, p0 };

struct InterpolationFields {
  uint8_t attribute = 0;
  uint8_t channel = 0;
  Parameter parameter = Parameter::p10;  // What v_interp_mov_f32 reads.
  bool high = false;                     // 16 bits: of the channel's upper half.
  bool high_result = false;              // v_interp_p2_f16 writes the upper half.
  // VINTERP first waits until expcnt is at most this. LDSDIR does so for the VALU instructions in
  // flight. The largest values do not wait.
  uint8_t wait = 0;

  static constexpr uint8_t kNoExportWait = 7;
  static constexpr uint8_t kNoValuWait = 15;

  bool operator==(const InterpolationFields&) const = default;
};

// The operand slots of memory instructions. One that is absent is kOff.
constexpr unsigned kSmemBase = 0;
constexpr unsigned kSmemOffset = 1;    // May also be kNull.
constexpr unsigned kAddress = 0;       // All but SMEM.
constexpr unsigned kData = 1;          // A MUBUF or MIMG atomic returns its result there.
constexpr unsigned kSecondData = 2;    // DS.
constexpr unsigned kScalarBase = 2;    // A descriptor; saddr of GLOBAL and SCRATCH.
constexpr unsigned kScalarOffset = 3;  // MUBUF, MTBUF.
constexpr unsigned kSampler = 3;       // MIMG.

// Results and operands of ALU instructions are in the order of the assembly text. Where a short
// encoding implies vcc, the slot holds kVcc. A result that is also read has no operand slot.
struct Instruction {
  Opcode opcode = kNoOpcode;
  Encoding encoding = Encoding::native;
  std::array<Code, kMaxResults> results = {kOff, kOff};
  std::array<Code, kMaxOperands> operands = {kOff, kOff, kOff, kOff};
  uint16_t immediate = 0;  // SOPK and SOPP. A branch counts dwords from the next instruction.
  uint32_t literal = 0;    // The value of every operand that is kLiteral.
  Modifiers modifiers;
  Sdwa sdwa;
  Dpp dpp;
  MemoryFields memory;
  ImageFields image;
  ExportFields exported;
  InterpolationFields interpolation;
  DualFields dual;

  bool operator==(const Instruction&) const = default;
};

// The two operations of VOPD as instructions of their own, and the reverse.
std::array<Instruction, 2> split_dual(const Instruction& instruction);
Instruction join_dual(const Instruction& first, const Instruction& second);

// How many registers a slot of this instruction spans: 0 if it is absent. They differ from the
// opcode's types for addresses, for images and for atomics that return nothing. Of a scattered
// address, the slot spans only the first register.
unsigned result_dwords(const Instruction& instruction, const OpcodeInfo& opcode, unsigned slot,
                       unsigned wave_size);
unsigned operand_dwords(const Instruction& instruction, const OpcodeInfo& opcode, unsigned slot,
                        unsigned wave_size);

// How many registers the address and the data of an image instruction have in all.
unsigned image_address_dwords(const OpcodeInfo& opcode, const ImageFields& fields);
unsigned image_data_dwords(const OpcodeInfo& opcode, const ImageFields& fields);

constexpr unsigned kMaxInstructionDwords = 5;

// Writes up to kMaxInstructionDwords and returns how many. Slots that the opcode lacks are ignored.
// A value that does not fit its field is a CompileError.
unsigned encode(const Instruction& instruction, Generation generation, uint32_t* words);

// Returns how many dwords it read: 0 for an unknown opcode or mode, or if the code ends too soon.
unsigned decode(std::span<const uint32_t> code, Generation generation, Instruction& instruction);

}  // namespace scoria::amd::isa
