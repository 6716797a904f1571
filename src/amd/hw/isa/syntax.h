// What the printer and the assembler agree on.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "amd/hw/isa/instruction.h"

namespace scoria::amd::isa::syntax {

struct NamedCode {
  std::string_view name;
  Code code;
  unsigned dwords;  // 0 for any size.
};

constexpr NamedCode kNamedCodes[] = {
    {"vcc", kVcc, 2},
    {"vcc_lo", kVcc, 1},
    {"vcc_hi", kVccHi, 1},
    {"exec", kExec, 2},
    {"exec_lo", kExec, 1},
    {"exec_hi", kExecHi, 1},
    {"m0", kM0, 1},
    {"null", kNull, 0},
    {"src_scc", kScc, 0},
    {"src_vccz", kVccZero, 0},
    {"src_execz", kExecZero, 0},
    {"off", kOff, 0},
};

constexpr NamedCode kFlatScratchCodes[] = {
    {"flat_scratch", kFlatScratch, 2},
    {"flat_scratch_lo", kFlatScratch, 1},
    {"flat_scratch_hi", kFlatScratch + 1, 1},
};

struct NamedNumber {
  std::string_view name;
  uint32_t number;
};

constexpr NamedNumber kHardwareRegisters[] = {
    {"HW_REG_MODE", HardwareRegister::kMode},
    {"HW_REG_FLAT_SCR_LO", HardwareRegister::kFlatScratchLo},
    {"HW_REG_FLAT_SCR_HI", HardwareRegister::kFlatScratchHi},
};

constexpr NamedNumber kDppFixedControls[] = {
    {"row_mirror", kDppRowMirror},        {"row_half_mirror", kDppRowHalfMirror},
    {"row_bcast:15", kDppRowBroadcast15}, {"row_bcast:31", kDppRowBroadcast31},
    {"wave_shl:1", kDppWaveShiftLeft},    {"wave_rol:1", kDppWaveRotateLeft},
    {"wave_shr:1", kDppWaveShiftRight},   {"wave_ror:1", kDppWaveRotateRight},
};

// The DPP16 controls that take an amount.
constexpr NamedNumber kDppRowControls[] = {
    {"row_shl", kDppRowShiftLeft}, {"row_shr", kDppRowShiftRight}, {"row_ror", kDppRowRotateRight},
    {"row_share", kDppRowShare},   {"row_xmask", kDppRowXorMask},
};

// By the value of the enumeration.
constexpr std::array<std::string_view, 7> kEncodingSuffixes = {
    "_e32", "_e64", "_sdwa", "_dpp", "_dpp", "_e64_dpp", "_e64_dpp"};
constexpr std::array<std::string_view, 12> kDelays = {
    "NO_DEP",        "VALU_DEP_1",    "VALU_DEP_2",    "VALU_DEP_3",        "VALU_DEP_4",
    "TRANS32_DEP_1", "TRANS32_DEP_2", "TRANS32_DEP_3", "FMA_ACCUM_CYCLE_1", "SALU_CYCLE_1",
    "SALU_CYCLE_2",  "SALU_CYCLE_3"};
constexpr std::array<std::string_view, 6> kDelaySkips = {"SAME",   "NEXT",   "SKIP_1",
                                                         "SKIP_2", "SKIP_3", "SKIP_4"};
constexpr std::array<std::string_view, 4> kOutputModifiers = {"mul:1", "mul:2", "mul:4", "div:2"};
constexpr std::array<std::string_view, 7> kSdwaSelects = {"BYTE_0", "BYTE_1", "BYTE_2", "BYTE_3",
                                                          "WORD_0", "WORD_1", "DWORD"};
constexpr std::array<std::string_view, 3> kSdwaUnused = {"UNUSED_PAD", "UNUSED_SEXT",
                                                         "UNUSED_PRESERVE"};

constexpr std::array<std::string_view, 8> kDimensions = {
    "SQ_RSRC_IMG_1D",      "SQ_RSRC_IMG_2D",           "SQ_RSRC_IMG_3D",
    "SQ_RSRC_IMG_CUBE",    "SQ_RSRC_IMG_1D_ARRAY",     "SQ_RSRC_IMG_2D_ARRAY",
    "SQ_RSRC_IMG_2D_MSAA", "SQ_RSRC_IMG_2D_MSAA_ARRAY"};
constexpr std::array<std::string_view, 3> kParameters = {"p10", "p20", "p0"};
constexpr std::string_view kDualPrefix = "v_dual_";
constexpr std::string_view kUpperHalf = ".h";
constexpr std::string_view kLowerHalf = ".l";
constexpr std::string_view kChannels = "xyzw";
constexpr std::string_view kHighResult = "op_sel:[0,0,0,1]";

inline std::string export_target(unsigned target) {
  if (target >= kExportParameter) return "param" + std::to_string(target - kExportParameter);
  if (target >= kExportDualSource)
    return "dual_src_blend" + std::to_string(target - kExportDualSource);
  if (target == kExportPrimitive) return "prim";
  if (target >= kExportPosition) return "pos" + std::to_string(target - kExportPosition);
  if (target >= kExportDepth) return target == kExportDepth ? "mrtz" : "null";
  return "mrt" + std::to_string(target);
}

// One of the items that follow the mnemonic, separated by commas.
struct Item {
  enum Kind { result, operand, immediate, attribute, parameter } kind;
  unsigned slot = 0;
};

// `returns` tells whether a flat or global atomic has a result.
inline std::vector<Item> items(const OpcodeInfo& opcode, Encoding encoding, bool returns) {
  std::vector<Item> list;
  if (opcode.format == Format::ldsdir) return {{Item::result}, {Item::attribute}};
  const bool has_descriptor = is_buffer(opcode.format) || opcode.format == Format::mimg;
  if (has_descriptor && opcode.operands[kScalarBase].used()) {
    list.push_back(opcode.operands[kData].used() ? Item{Item::operand, kData} : Item{Item::result});
    for (const unsigned slot : {kAddress, kScalarBase, kScalarOffset}) {
      if (opcode.operands[slot].used()) list.push_back({Item::operand, slot});
    }
    return list;
  }
  if (is_interpolation(opcode.format)) {
    list.push_back({Item::result});
    list.push_back({opcode.operands[0].used() ? Item::operand : Item::parameter});
    list.push_back({Item::attribute});
    if (opcode.operands[1].used()) list.push_back({Item::operand, 1});
    return list;
  }
  const bool silent = is_vmem(opcode.format) && opcode.is_atomic() && !returns;
  for (unsigned slot = 0; slot < kMaxResults && !silent; ++slot) {
    if (opcode.results[slot].used()) list.push_back({Item::result, slot});
  }
  if (opcode.immediate == Immediate::hardware_register) list.push_back({Item::immediate});
  for (unsigned slot = 0; slot < kMaxOperands; ++slot) {
    const bool implied =
        encoding == Encoding::dual && opcode.operands[slot].type == Type::lane_mask;
    if (opcode.operands[slot].used() && !implied) list.push_back({Item::operand, slot});
  }
  if (opcode.immediate != Immediate::none && opcode.immediate != Immediate::hardware_register) {
    list.push_back({Item::immediate});
  }
  return list;
}

inline unsigned operand_count(const OpcodeInfo& opcode) {
  unsigned count = 0;
  while (count < kMaxOperands && opcode.operands[count].used()) ++count;
  return count;
}

// Packed operations list their negations after the operands.
inline bool is_packed(const OpcodeInfo& opcode) {
  return opcode.format == Format::vop3p && !opcode.has(Property::mixed_precision);
}

inline uint8_t default_op_sel_hi(const OpcodeInfo& opcode) {
  return is_packed(opcode) ? (1U << operand_count(opcode)) - 1 : 0;
}

// A short encoding has op_sel in the names of its registers.
inline bool names_halves(const OpcodeInfo& opcode, Encoding encoding) {
  return is_short_vector(opcode.format) && encoding != Encoding::vop3 && !is_vop3_dpp(encoding);
}

// The bits of op_sel in the order of the text. A permlane keeps two flags there.
inline std::vector<unsigned> op_sel_bits(const OpcodeInfo& opcode) {
  if (opcode.has(Property::cross_lane) && opcode.format == Format::vop3) return {0, 1};
  std::vector<unsigned> bits = {0, 1, 2};
  bits.resize(operand_count(opcode) - (opcode.operands[2].type == Type::lane_mask));
  if (opcode.format != Format::vop3p && opcode.format != Format::vopc) bits.push_back(3);
  return bits;
}

}  // namespace scoria::amd::isa::syntax
