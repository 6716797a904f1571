#include "amd/aco/comparisons.h"

#include <string_view>

namespace scoria::aco {
namespace {

// The table lists every v_cmp, then every v_cmpx in the same order.
constexpr uint16_t kFirstCmp = number_of(Opcode::v_cmp_lt_f32);
constexpr uint16_t kFirstCmpx = number_of(Opcode::v_cmpx_lt_f32);

struct Opposites {
  std::string_view a;
  std::string_view b;
};

constexpr Opposites kIntegerOpposites[] = {{"lt", "ge"}, {"le", "gt"}, {"eq", "ne"}};
constexpr Opposites kFloatOpposites[] = {{"lt", "nlt"}, {"le", "nle"}, {"gt", "ngt"}, {"ge", "nge"},
                                         {"eq", "neq"}, {"lg", "nlg"}, {"o", "u"}};

// The parts of v_cmp_RELATION_TYPE. Opcode numbers follow no pattern that holds for all types.
struct Name {
  explicit Name(std::string_view text) {
    text.remove_prefix(std::string_view("v_cmp_").size());
    relation = text.substr(0, text.find('_'));
    type = text.substr(relation.size());
  }

  std::string_view relation;
  std::string_view type;
};

std::string_view opposite_of(std::string_view relation, std::span<const Opposites> pairs) {
  for (const Opposites& pair : pairs) {
    if (relation == pair.a) return pair.b;
    if (relation == pair.b) return pair.a;
  }
  return {};
}

std::optional<uint16_t> negation_of(const isa::OpcodeInfo& comparison) {
  const Name name(comparison.name);
  const isa::Type type = comparison.operands[0].type;
  const std::string_view relation = isa::is_float(type)
                                        ? opposite_of(name.relation, kFloatOpposites)
                                        : opposite_of(name.relation, kIntegerOpposites);
  for (uint16_t opcode = kFirstCmp; opcode < kFirstCmpx; ++opcode) {
    if (isa::kOpcodeTable[opcode].operands[0].type != type) continue;
    const Name other(isa::kOpcodeTable[opcode].name);
    if (other.relation == relation && other.type == name.type) return opcode;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Opcode> comparison_into_exec(Opcode comparison, bool result) {
  std::optional<uint16_t> opcode = number_of(comparison);
  if (*opcode < kFirstCmp || *opcode >= kFirstCmpx) return std::nullopt;
  if (!result) opcode = negation_of(isa::info(comparison));
  if (!opcode) return std::nullopt;
  return static_cast<Opcode>(*opcode - kFirstCmp + kFirstCmpx);
}

}  // namespace scoria::aco
