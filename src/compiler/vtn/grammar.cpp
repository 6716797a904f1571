#include "compiler/vtn/grammar.h"

#include <algorithm>

#include "compiler/vtn/grammar_lists.h"

namespace scoria::vtn {

#include "compiler/vtn/grammar_tables.inc"

static const Entry* find(std::span<const Entry> entries, uint32_t number) {
  const auto found = std::partition_point(
      entries.begin(), entries.end(), [&](const Entry& entry) { return entry.number < number; });
  return found != entries.end() && found->number == number ? &*found : nullptr;
}

Shape rare_shape_of(uint32_t opcode) {
  const Entry* entry = find_instruction(opcode);
  return entry ? kShapes[entry - kInstructions] : Shape{};
}

std::span<const OperandKind> Entry::operands() const {
  return {kOperands + first_operand, operand_count};
}

const Entry* find_instruction(uint32_t opcode) { return find(kInstructions, opcode); }
const Entry* find_glsl_instruction(uint32_t number) { return find(kGlslInstructions, number); }

const Entry* find_enumerant(Enum enumeration, uint32_t value) {
  return find(kEnums[static_cast<unsigned>(enumeration)], value);
}

std::span<const Entry> all_instructions() { return kInstructions; }
std::span<const Entry> all_glsl_instructions() { return kGlslInstructions; }
std::span<const Entry> all_enumerants(Enum enumeration) {
  return kEnums[static_cast<unsigned>(enumeration)];
}

std::string opcode_name(uint32_t opcode) {
  const Entry* entry = find_instruction(opcode);
  return entry ? entry->name : "opcode " + std::to_string(opcode);
}

std::string enumerant_name(Enum enumeration, uint32_t value) {
  const Entry* entry = find_enumerant(enumeration, value);
  return entry ? entry->name : std::to_string(value);
}

}  // namespace scoria::vtn
