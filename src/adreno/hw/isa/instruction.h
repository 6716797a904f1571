// One machine instruction as plain data, and its binary form.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "adreno/hw/isa/opcode.h"

namespace scoria::adreno::isa {

// Registers and constants are numbered by component: r1.y is 5. Half registers 2n and 2n + 1 are
// the halves of full register n, and likewise from kFirstShared on.
constexpr unsigned kRegisterCount = 192;
constexpr unsigned kFirstShared = 192;  // r48.x
constexpr unsigned kSharedCount = 32;
constexpr unsigned kA0 = 244;  // Both are half registers.
constexpr unsigned kA1 = 245;
constexpr unsigned kFirstPredicate = 248;  // p0.x
constexpr unsigned kPredicateCount = 4;
constexpr unsigned kNoRegister = 252;  // r63.x

constexpr bool is_shared(unsigned number) { return number - kFirstShared < kSharedCount; }
constexpr bool is_predicate(unsigned number) { return number - kFirstPredicate < kPredicateCount; }

enum class Kind : uint8_t {
  none,
  reg,
  constant,
  // mov holds 32 bits; category 2, 11 signed bits; shift_mask, 12 bits; the others 8.
  immediate,
  table_float,   // Category 2: the value is from find_table_float.
  relative_reg,  // The value is added to a0.x: 10 signed bits, or 8 unsigned ones for a result.
  relative_constant,
};

struct Operand {
  Kind kind = Kind::none;
  // The sources of an ALU instruction all have one width, constants and immediates included; the
  // result may have the other. Where a type gives the width, encoding ignores this.
  bool half = false;
  bool neg = false;  // Negates a predicate, too.
  bool abs = false;
  bool advances = false;  // (r): each repeat takes the next one.
  int32_t value = 0;

  bool operator==(const Operand&) const = default;
};

constexpr Operand reg(unsigned number, bool half = false) {
  return {.kind = Kind::reg, .half = half, .value = static_cast<int32_t>(number)};
}
constexpr Operand constant(unsigned number, bool half = false) {
  return {.kind = Kind::constant, .half = half, .value = static_cast<int32_t>(number)};
}
constexpr Operand immediate(uint32_t bits, bool half = false) {
  return {.kind = Kind::immediate, .half = half, .value = static_cast<int32_t>(bits)};
}

struct TableFloat {
  const char* name;
  uint32_t full;
  uint16_t half;
};

constexpr TableFloat kFloatTable[] = {
    {"0.0", 0, 0},
    {"0.5", 0x3f000000, 0x3800},
    {"1.0", 0x3f800000, 0x3c00},
    {"2.0", 0x40000000, 0x4000},
    {"e", 0x402df854, 0x4170},
    {"pi", 0x40490fdb, 0x4248},
    {"1/pi", 0x3ea2f983, 0x3518},
    {"1/log2(e)", 0x3f317218, 0x398c},
    {"log2(e)", 0x3fb8aa3b, 0x3dc5},
    {"1/log2(10)", 0x3e9a209b, 0x34d1},
    {"log2(10)", 0x40549a78, 0x42a5},
    {"4.0", 0x40800000, 0x4400},
};

constexpr std::optional<int32_t> find_table_float(uint32_t bits, bool half) {
  int32_t index = 0;
  for (const TableFloat& entry : kFloatTable) {
    if (bits == (half ? entry.half : entry.full)) return index;
    ++index;
  }
  return std::nullopt;
}

enum class Type : uint8_t { f16, f32, u16, u32, s16, s32, u8, u8_32 };
enum class Rounding : uint8_t { zero, even, pos_infinity, neg_infinity };
enum class Condition : uint8_t { lt, le, gt, ge, eq, ne };
enum class Shuffle : uint8_t { butterfly = 1, up, down, rotate_up = 6, rotate_down };

// What the number of u8 means for an atomic on buffers. Its values take two registers each.
constexpr Type kWideAtomic = Type::u8;

constexpr bool is_half(Type type) { return static_cast<unsigned>(type) % 2 == 0; }
constexpr bool is_float(Type type) { return type <= Type::f32; }

// The source slots of categories 5 and 6. Each is the first of some consecutive registers.
//
// A texture instruction has two coordinates, or three with `three_d`, which a cube needs too; then
// the reference with `shadow`, the layer with `arrayed`, and the sample of isamm. From the fifth
// register on, samgq and samgpN have the coordinates' gradients in X and then in Y. The layer is a
// float, which is truncated, except for isam*. getsize has the level here, and rgetpos the sample.
constexpr unsigned kAddress = 0;
// What is stored. For an atomic it is the value, and for cmpxchg the new value and then the one to
// compare with. That of atomic.b has the result's register before these.
// stsc has the number of the first shared constant that it copies.
// shfl and quad_shuffle.brcst have their fiber here. A texture instruction has, with `offsets`, two
// integer offsets or for a 3D texture three, and then the level of saml and isaml or samb's bias.
constexpr unsigned kData = 1;
// An index into a set of descriptors. In category 5 a register is followed by the sampler's index.
constexpr unsigned kDescriptor = 2;
constexpr unsigned kIndex = 3;  // Of ldg.a and stg.a, in dwords; on a7xx in bytes.

// alias.tex makes the next texture instruction read its source where it names the result's
// register. alias.rt makes its source a component of a colour output: the result's number is four
// times the target plus the component. Their `type` is f16, f32, u16 or u32.
constexpr unsigned kMaxAliases = 16;

// How an instruction finds its descriptor and the data behind it.
struct Resource {
  bool bindless = false;
  uint8_t base = 0;         // Which bindless base.
  bool nonuniform = false;  // The index is a register whose value differs between fibers.
  bool typed = false;       // Converts by the descriptor's format.
  uint8_t dimensions = 1;   // How many coordinates an instruction of category 6 has.

  // Category 5 only.
  bool vector = false;  // isam.v: has one coordinate, and loads a texel for each component.
  // The sampler's base is a1.x & 7. With immediate indices a1.x >> 3 is the texture's, and the
  // operand is zero; on a7xx it is the sampler's, and the operand has 8 bits.
  bool uses_a1 = false;
  uint8_t sampler = 0;  // With an immediate index: 4 bits like it, or 8 with `uses_a1`.
  bool three_d = false;
  bool arrayed = false;
  bool offsets = false;
  bool shadow = false;
  bool projected = false;  // .p. dsxpp.1 and dsypp.1 are issued without it and then with it.

  bool operator==(const Resource&) const = default;
};

// The suffixes of bar and fence.
constexpr uint8_t kFenceWrites = 1 << 0;
constexpr uint8_t kFenceReads = 1 << 1;
constexpr uint8_t kFenceLocal = 1 << 2;
constexpr uint8_t kFenceGlobal = 1 << 3;

// Fields that the opcode lacks keep their defaults in what decode returns, and encode ignores them.
// Results and sources of categories 0 to 4 are in the order of the assembly text.
struct Instruction {
  Opcode opcode = kNoOpcode;
  bool sy = false;
  bool ss = false;
  bool jp = false;
  bool ul = false;  // The last use of a0.x.
  bool sat = false;
  // Category 2. It marks the last read of varyings, and makes add.u and add.s halve their sum.
  bool ei = false;
  bool eq = false;     // On a nop: ends the helper fibers.
  uint8_t repeat = 0;  // Up to 3, or 7 for nop. movmsk writes this many registers and one more.
  uint8_t nops = 0;    // Categories 2 and 3 without `repeat`: up to 3.

  std::array<Operand, kMaxResults> results;
  std::array<Operand, kMaxSources> sources;

  Type type = Type::u32;         // Of a move's result, and of the data in categories 5 and 6.
  Type source_type = Type::u32;  // Of a move. It prints as cov if the two differ.
  Rounding rounding = Rounding::zero;
  Condition condition = Condition::lt;

  // A branch: instructions from this one. ldg, stg, ldl, stl, ldp, stp: bytes, in 13 signed bits.
  // ldg.a, stg.a: dwords, in 2 bits. ldib, stib: elements, in 7 bits. isam.v: elements, in 8 bits.
  // ldc: the first component of the vec4 that kAddress counts. stc: the constant, in 8 bits.
  // On a7xx, ldg.a, stg.a: bytes, in 8 bits. ldg.k: as ldg. stsc: the constant, in 13 bits.
  int32_t offset = 0;
  // How many components a memory instruction moves; for ldc.k and ldg.k, how many vec4s. The size
  // of the clusters of brcst.active and getlast. For the first alias.tex, how many there are.
  uint16_t count = 1;
  uint8_t write_mask = 1;      // Category 5.
  uint8_t index_shift = 0;     // ldg.a and stg.a.
  uint8_t first_constant = 0;  // ldg.k, by component.
  bool adds_a1 = false;        // stc and ldg.k.
  bool mixed_signs = false;    // dp2acc and dp4acc: the first source is signed.
  bool high_halves = false;    // dp2acc. On a750's dp4acc, the second source is signed.
  Shuffle shuffle = Shuffle::butterfly;
  uint8_t fence = 0;
  Resource resource;

  bool operator==(const Instruction&) const = default;
};

constexpr bool is_fine_derivative(Opcode opcode) {
  return opcode == Opcode::dsxpp_1 || opcode == Opcode::dsypp_1;
}

// Whether an instruction of category 5 has a source in kData.
constexpr bool has_data(const Instruction& instruction, const OpcodeInfo& opcode) {
  const uint8_t slot = opcode.sources[kData];
  return (slot & holds::kNothing) != 0 ? instruction.resource.offsets : slot != 0;
}

// A value that does not fit its field is a CompileError.
uint64_t encode(Generation generation, const Instruction& instruction);

// False for an unknown opcode or mode, or if any bit is set that has no known meaning.
bool decode(Generation generation, uint64_t word, Instruction& instruction);

}  // namespace scoria::adreno::isa
