// What is known of each opcode without looking at an instruction. instructions.py is the source,
// with each generation's hw/isa_differences.py.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "amd/hw/isa/opcode_enum.h"
#include "amd/hw/isa/traits.h"

namespace scoria::amd::isa {

constexpr Opcode kNoOpcode{};
constexpr unsigned kMaxResults = 2;
constexpr unsigned kMaxOperands = 4;

// The shortest encoding of an opcode. VOP3B is vop3 with a second result.
enum class Format : uint8_t {
  none,
  sop1,
  sop2,
  sopc,
  sopk,
  sopp,
  smem,
  vop1,
  vop2,
  vopc,
  vop3,
  vop3p,
  vinterp,  // Interpolates what an ldsdir instruction has loaded into the lanes of each quad.
  vintrp,
  vintrp_long,  // Interpolation of 16-bit attributes, which borrows the header of VOP3.
  ldsdir,
  exp,
  ds,
  mubuf,
  mtbuf,
  mimg,
  flat,
  global,
  scratch,
};

constexpr bool is_salu(Format format) { return format >= Format::sop1 && format <= Format::sopp; }
constexpr bool is_valu(Format format) {
  return format >= Format::vop1 && format <= Format::vinterp;
}
constexpr bool is_short_vector(Format format) {
  return format >= Format::vop1 && format <= Format::vopc;
}
constexpr bool is_vmem(Format format) { return format >= Format::mubuf; }
constexpr bool is_buffer(Format format) {
  return format == Format::mubuf || format == Format::mtbuf;
}
constexpr bool is_interpolation(Format format) {
  return format == Format::vintrp || format == Format::vintrp_long;
}

enum class Type : uint8_t {
  none,
  b16,
  f16,
  f16x2,
  b32,
  f32,
  b64,  // Extends a literal with zeros.
  i64,  // Extends a literal with its sign.
  f64,  // Takes a literal as its high half.
  b96,
  b128,
  b256,
  b512,
  lane_mask,
};

constexpr bool is_float(Type type) {
  return type == Type::f16 || type == Type::f16x2 || type == Type::f32 || type == Type::f64;
}

constexpr bool is_half(Type type) { return type == Type::b16 || type == Type::f16; }

constexpr unsigned dwords(Type type, unsigned wave_size) {
  constexpr uint8_t kDwords[] = {0, 1, 1, 1, 1, 1, 2, 2, 2, 3, 4, 8, 16};
  return type == Type::lane_mask ? wave_size / 32 : kDwords[static_cast<unsigned>(type)];
}

// What a result or operand may be, in the most general encoding.
enum class File : uint8_t {
  any,
  scalar,  // A scalar register or a constant.
  sgpr,    // Special registers such as vcc included.
  vgpr,
  literal,
};

struct Slot {
  Type type = Type::none;
  File file = File::any;

  constexpr bool used() const { return type != Type::none; }
};

// What the 16 bits of a SOPK or SOPP instruction mean.
enum class Immediate : uint8_t {
  none,
  number,
  bits,
  branch,
  wait_counts,
  hardware_register,
  alu_delay
};

enum class Property : uint8_t {
  // Registers that no slot names.
  reads_scc,
  writes_scc,
  reads_vcc,
  reads_exec,
  writes_exec,
  reads_m0,
  reads_result,  // The first result is an operand too, or is written only in part.

  // The format says which memory. An atomic does both.
  reads_memory,
  writes_memory,

  // The encodings besides its own that an opcode has. A VOP3 or VOP3P opcode can only have DPP.
  vop3,
  sdwa,
  dpp,

  // The modifiers that it accepts.
  float_modifiers,  // Negation and absolute value of float operands; for v_cndmask, of both values.
  clamp,
  omod,
  op_sel,

  mixed_precision,  // op_sel_hi marks the operands that are 16 bits wide; the others have 32.
  one_scalar,       // Reads at most one scalar register or literal, where others may read two.
  cross_lane,
  transcendental,
  two_offsets,
  clears_upper_half,  // Of the register that gets its 16-bit result, unless SDWA preserves it.

  // The address of an image instruction, in its order. The coordinates come before the level.
  takes_offset,
  takes_bias,
  takes_reference,
  takes_gradients,
  takes_level,  // A mip level, a level of detail, or the least level of detail.
  half_gradients,
  a16_gradients,  // They have 16 bits if the coordinates do.
  no_coordinates,
  gathers,
  needs_quads,  // Takes derivatives between the lanes of a quad.
};

constexpr uint32_t bit(Property property) { return 1U << static_cast<unsigned>(property); }

struct OpcodeInfo {
  static constexpr uint16_t kAbsent = UINT16_MAX;
  static constexpr uint8_t kNotDual = UINT8_MAX;
  static constexpr uint8_t kFirstOnlySecondDual = 16;

  const char* name;
  uint32_t properties;
  // Gives the same with the first two operands swapped: itself, a twin or kNoOpcode.
  Opcode swapped;
  uint16_t number;
  uint8_t dual_number;
  Format format;
  Immediate immediate;
  Slot results[kMaxResults];
  Slot operands[kMaxOperands];

  constexpr bool exists() const { return number != kAbsent && format != Format::none; }
  constexpr bool can_be_first_dual() const { return dual_number < kFirstOnlySecondDual; }
  constexpr bool can_be_second_dual() const { return dual_number != kNotDual; }
  constexpr bool has(Property property) const { return properties & bit(property); }
  constexpr bool is_atomic() const {
    return has(Property::reads_memory) && has(Property::writes_memory);
  }
};

// The rows below kFirstOpcode are empty.
extern const OpcodeInfo kOpcodeTables[kGenerationCount][kOpcodeCount];
inline constexpr const auto& kOpcodeTable = kOpcodeTables[0];

// As the opcode is declared, whichever generations have it. Its name is that of the enumerator.
inline const OpcodeInfo& info(Opcode opcode) { return kOpcodeTable[static_cast<unsigned>(opcode)]; }

// A generation may change the mnemonic, the format, the encodings, the modifiers and the twin, and
// gfx9 gives v_cmpx a result. What an opcode computes is the same in all.
inline const OpcodeInfo& info(Opcode opcode, Generation generation) {
  return kOpcodeTables[static_cast<unsigned>(generation)][static_cast<unsigned>(opcode)];
}

inline bool has_opcode(Opcode opcode, Generation generation) {
  return info(opcode, generation).exists();
}

// By the name of its enumerator.
std::optional<Opcode> find_opcode(std::string_view name);
// By a generation's mnemonic, in lower case and without a suffix such as _e32, or else as above.
std::optional<Opcode> find_mnemonic(std::string_view name, Generation generation);

}  // namespace scoria::amd::isa
