// What SPIR-V's grammar says of each opcode and enumerant. generate_grammar.py fills the tables.
#pragma once

#include <cstdint>
#include <span>
#include <spirv/unified1/spirv.hpp>
#include <string>

namespace scoria::vtn {

constexpr uint32_t kHeaderWords = 5;

constexpr uint32_t opcode_of(uint32_t first_word) { return first_word & spv::OpCodeMask; }
constexpr uint32_t word_count_of(uint32_t first_word) { return first_word >> spv::WordCountShift; }

// Which part of the translator takes an instruction.
enum class Topic : uint8_t {
  other,
  annotation,
  arithmetic,
  atomic,
  barrier,
  composite,
  constant,
  control,
  debug,
  derivative,
  image,
  memory,
  subgroup,
  type,
};

// All zero for an opcode that the grammar lacks.
struct alignas(4) Shape {
  uint8_t least_words;
  uint8_t result_word;  // 0 without a result, 2 where a result type comes first, or else 1.
  Topic topic;
};

constexpr uint32_t kCommonOpcodes = 512;
extern const Shape kCommonShapes[kCommonOpcodes];
Shape rare_shape_of(uint32_t opcode);

inline Shape shape_of(uint32_t opcode) {
  return opcode < kCommonOpcodes ? kCommonShapes[opcode] : rare_shape_of(opcode);
}

// The kinds of operand that have named values, spelled as in the specification.
enum class Enum : uint8_t {
#include "compiler/vtn/grammar_enums.inc"
};

enum class Form : uint8_t { id, result, number, string, value, bits, opcode, extended_instruction };

struct OperandKind {
  Form form;
  Enum enumeration;  // Of a value or of bits.
  bool repeats;      // The operands that repeat come last, and take turns.
};

// An instruction or an enumerant.
struct Entry {
  const char* name;
  uint32_t number;
  uint16_t first_operand;
  uint16_t operand_count;

  std::span<const OperandKind> operands() const;
};

// These return null for a number that the grammar lacks.
const Entry* find_instruction(uint32_t opcode);
const Entry* find_glsl_instruction(uint32_t number);
const Entry* find_enumerant(Enum enumeration, uint32_t value);

// For messages: the name, or else the number.
std::string opcode_name(uint32_t opcode);
std::string enumerant_name(Enum enumeration, uint32_t value);

}  // namespace scoria::vtn
