// What is known of each opcode without looking at an instruction. instructions.py is the source.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "adreno/hw/gpu.h"
#include "adreno/hw/isa/opcode_enum.h"

namespace scoria::adreno::isa {

constexpr Opcode kNoOpcode{};
constexpr unsigned kMaxResults = 4;
constexpr unsigned kMaxSources = 4;

// Opcodes of one format have the same fields and the same syntax. In the order of the categories.
enum class Format : uint8_t {
  none,
  flow,
  branch,
  move,
  multi_move,
  move_mask,
  alu,
  compare,
  varying,
  ternary,
  shift_mask,
  dot,
  special,
  texture,
  texture_query,  // Has no sampler.
  pixel,          // Has no texture either.
  broadcast,
  quad,
  load_global,
  store_global,
  load,
  store,
  store_constant,
  copy_global,
  copy_shared,
  atomic,
  load_uniform,
  copy_uniform,
  resource,
  identify,
  shuffle,
  barrier,
  alias,
};

// The top three bits of an instruction, which also say what unit runs it.
enum class Category : uint8_t { flow, move, alu, ternary, special, texture, memory, barrier };

constexpr Category category(Format format) {
  if (format < Format::move) return Category::flow;
  if (format < Format::alu) return Category::move;
  if (format < Format::ternary) return Category::alu;
  if (format < Format::special) return Category::ternary;
  if (format < Format::texture) return Category::special;
  if (format < Format::load_global) return Category::texture;
  return format < Format::barrier ? Category::memory : Category::barrier;
}

// What a slot may hold. These limits cut across slots:
//  - Category 2 takes at most one immediate, and at most one constant or shared register.
//  - With a shared result, categories 2 to 4 run on the scalar ALU. Every register source must then
//    be shared, the second of category 3 too, and a constant may stand beside a shared register.
//  - Category 4 reads a shared register only for a shared result.
//  - A move to a shared register from one that is not shared cannot convert floats.
//  - A result and a source cannot both be relative.
namespace holds {
constexpr uint8_t kRegister = 1 << 0;
constexpr uint8_t kShared = 1 << 1;
constexpr uint8_t kConstant = 1 << 2;
constexpr uint8_t kImmediate = 1 << 3;
constexpr uint8_t kRelative = 1 << 4;
constexpr uint8_t kPredicate = 1 << 5;
constexpr uint8_t kAddress = 1 << 6;
constexpr uint8_t kNothing = 1 << 7;  // The operand may be of Kind::none.
}  // namespace holds

// What `neg` and `abs` do to a source. Category 3 has no `abs`; sad negates only its second source.
enum class Modifiers : uint8_t {
  none,
  float_source,     // Its immediates come from the float table.
  signed_source,    // Two's complement.
  inverted_source,  // `neg` inverts every bit.
};

// Of the sources, where the opcode fixes it.
enum class Width : uint8_t { either, half, full };

// The flag that must precede a use of the result. A shared result needs (ss) besides.
enum class Sync : uint8_t { none, ss, sy };

// `buffer` is global memory. Whether an access through a descriptor is to an image is not the
// opcode's to say.
enum class Memory : uint8_t { none, local, private_memory, buffer };

enum class Property : uint8_t {
  reads_memory,  // An atomic does both.
  writes_memory,
  writes_constants,
  reads_fibers,  // What it does depends on which fibers are active.
  writes_fibers,
  reads_result,       // Some fibers keep the result register's old value.
  commutative,        // In its first two sources.
  repeats,            // Takes (rptN).
  late_third_source,  // Reads it two cycles after the others.
  reads_quad,         // In a fragment shader it needs the helper fibers.
};

constexpr uint16_t bit(Property property) { return 1U << static_cast<unsigned>(property); }

// A mask of that generation and the later ones.
constexpr uint8_t since(Generation first) {
  return static_cast<uint8_t>(~0U << static_cast<unsigned>(first));
}

struct OpcodeInfo {
  const char* name;
  uint16_t number;
  uint16_t properties;
  Format format;
  Modifiers modifiers;
  Width width;
  Sync sync;
  Memory memory;
  uint8_t results[kMaxResults];  // Masks of `holds`; zero for a slot that it lacks.
  uint8_t sources[kMaxSources];
  uint8_t generations;

  constexpr bool exists_in(Generation generation) const {
    return (generations >> static_cast<unsigned>(generation) & 1) != 0;
  }
  constexpr bool has(Property property) const { return properties & bit(property); }
  constexpr Category category() const { return isa::category(format); }
  constexpr bool is_alu() const { return format >= Format::move && format < Format::special; }
  constexpr bool is_atomic() const {
    return has(Property::reads_memory) && has(Property::writes_memory);
  }
  // For the others, a nop has to carry the flag.
  constexpr bool takes_ss() const { return format < Format::texture || format >= Format::barrier; }
};

// The rows below kFirstOpcode are empty.
extern const OpcodeInfo kOpcodeTable[kOpcodeCount];

inline const OpcodeInfo& info(Opcode opcode) { return kOpcodeTable[static_cast<unsigned>(opcode)]; }

// By mnemonic, in lower case and without suffixes such as a type or a condition.
std::optional<Opcode> find_opcode(std::string_view name);

}  // namespace scoria::adreno::isa
