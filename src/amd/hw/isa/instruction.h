// One machine instruction as plain data, and its binary form.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "amd/hw/isa/opcode.h"

namespace scoria::amd::isa {

// The first register of a result or operand, or a constant, numbered as in a 9-bit source field.
using Code = uint16_t;

constexpr unsigned kSgprCount = 106;
constexpr unsigned kVgprCount = 256;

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

// `native` is the opcode's own format. The others are for VOP1, VOP2 and VOPC opcodes only.
enum class Encoding : uint8_t { native, vop3, sdwa, dpp16, dpp8 };

enum class OutputModifier : uint8_t { none, times2, times4, half };

// The masks have a bit for each operand.
struct Modifiers {
  uint8_t neg = 0;
  uint8_t abs = 0;        // In VOP3P, unless of mixed precision, it negates the high half.
  uint8_t op_sel = 0;     // In VOP3, bit 3 is for the result.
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
constexpr uint32_t kDppRowMirror = 0x140;
constexpr uint32_t kDppRowHalfMirror = 0x141;
constexpr uint32_t kDppRowShare = 0x150;  // These two: plus 0 to 15.
constexpr uint32_t kDppRowXorMask = 0x160;

struct Dpp {
  uint32_t control = 0;  // For DPP8, three bits for each lane.
  uint8_t row_mask = 0xf;
  uint8_t bank_mask = 0xf;
  bool bound_control = false;  // A lane without a source reads zero instead of being disabled.
  bool fetch_inactive = false;

  bool operator==(const Dpp&) const = default;
};

struct MemoryFields {
  // In bytes. SMEM has 21 signed bits, DS 16, MUBUF 12, FLAT 11, GLOBAL and SCRATCH 12 signed.
  int32_t offset = 0;
  uint8_t offset1 = 0;  // With two_offsets, both have 8 bits and count elements.
  uint8_t format = 0;   // MTBUF: a pm4::TexelFormat, which replaces the descriptor's.
  bool glc = false;     // Makes a buffer, image, flat or global atomic return the old value.
  bool slc = false;
  bool dlc = false;
  bool offen = false;
  bool idxen = false;

  bool operator==(const MemoryFields&) const = default;
};

enum class Dimension : uint8_t { d1, d2, d3, cube, d1_array, d2_array, d2_msaa, d2_msaa_array };

constexpr unsigned kMaxImageAddresses = 12;

// MIMG. Its cache flags are in MemoryFields.
struct ImageFields {
  // The components that the data registers hold, without gaps. A gather picks one. An atomic has a
  // bit for each data register.
  uint8_t dmask = 0;
  Dimension dimension = Dimension::d1;
  bool unnormalized = false;
  bool a16 = false;  // Coordinates, level and bias have 16 bits. All but the bias lie in pairs.
  bool d16 = false;  // The data has 16 bits, in pairs.
  // NSA: the second and later address registers. All 0 if they follow the first.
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
constexpr uint8_t kExportParameter = 32;  // 32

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

  bool operator==(const InterpolationFields&) const = default;
};

// For s_sendmsg in an NGG shader. m0 holds the primitives from bit 12 and the vertices below.
constexpr uint16_t kMessageAllocate = 9;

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

  bool operator==(const Instruction&) const = default;
};

// How many registers a slot of this instruction spans: 0 if it is absent. They differ from the
// opcode's types for addresses, for images and for atomics that return nothing. Of a scattered
// address, the slot spans only the first register.
unsigned result_dwords(const Instruction& instruction, unsigned slot, unsigned wave_size);
unsigned operand_dwords(const Instruction& instruction, unsigned slot, unsigned wave_size);

// How many registers the address and the data of an image instruction have in all.
unsigned image_address_dwords(const OpcodeInfo& opcode, const ImageFields& fields);
unsigned image_data_dwords(const OpcodeInfo& opcode, const ImageFields& fields);

constexpr unsigned kMaxInstructionDwords = 5;

// Writes up to kMaxInstructionDwords and returns how many. Slots that the opcode lacks are ignored.
// A value that does not fit its field is a CompileError.
unsigned encode(const Instruction& instruction, uint32_t* words);

// Returns how many dwords it read: 0 for an unknown opcode or mode, or if the code ends too soon.
unsigned decode(std::span<const uint32_t> code, Instruction& instruction);

// The operand of s_waitcnt: how many operations may stay outstanding. The defaults never wait.
struct WaitCounts {
  static constexpr uint8_t kMaxVm = 63;
  static constexpr uint8_t kMaxExp = 7;
  static constexpr uint8_t kMaxLgkm = 63;
  static constexpr uint8_t kMaxVs = 63;  // Of s_waitcnt_vscnt.

  uint8_t vm = kMaxVm;
  uint8_t exp = kMaxExp;
  uint8_t lgkm = kMaxLgkm;

  constexpr uint16_t pack() const {
    return static_cast<uint16_t>((vm & 0xf) | exp << 4 | lgkm << 8 | (vm >> 4) << 14);
  }
  static constexpr WaitCounts unpack(uint16_t bits) {
    return {.vm = static_cast<uint8_t>((bits & 0xf) | (bits >> 14) << 4),
            .exp = static_cast<uint8_t>(bits >> 4 & kMaxExp),
            .lgkm = static_cast<uint8_t>(bits >> 8 & kMaxLgkm)};
  }
};

// The operand of s_getreg and s_setreg: some bits of a hardware register.
struct HardwareRegister {
  static constexpr uint8_t kMode = 1;
  static constexpr uint8_t kFlatScratchLo = 20;
  static constexpr uint8_t kFlatScratchHi = 21;

  uint8_t id = 0;
  uint8_t offset = 0;
  uint8_t size = 32;

  constexpr uint16_t pack() const {
    return static_cast<uint16_t>(id | offset << 6 | (size - 1) << 11);
  }
  static constexpr HardwareRegister unpack(uint16_t bits) {
    return {.id = static_cast<uint8_t>(bits & 0x3f),
            .offset = static_cast<uint8_t>(bits >> 6 & 0x1f),
            .size = static_cast<uint8_t>((bits >> 11) + 1)};
  }
};

}  // namespace scoria::amd::isa
