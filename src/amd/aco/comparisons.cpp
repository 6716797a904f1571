#include "amd/aco/comparisons.h"

namespace scoria::aco {
namespace {

// The table lists every v_cmp, then every v_cmpx in the same order.
constexpr uint16_t kFirstCmp = number_of(Opcode::v_cmp_lt_f32);
constexpr uint16_t kFirstCmpx = number_of(Opcode::v_cmpx_lt_f32);

// The low bits of an opcode's number say where it is true: less, equal, greater and unordered.
constexpr unsigned kIntegerRelations = 0x7;
constexpr unsigned kFloatRelations = 0xf;

std::optional<uint16_t> negation_of(const isa::OpcodeInfo& comparison) {
  if (comparison.swapped == isa::kNoOpcode) return std::nullopt;  // A test of a float's class.
  const bool is_float = isa::is_float(comparison.operands[0].type);
  const unsigned number = comparison.numbers[0] ^ (is_float ? kFloatRelations : kIntegerRelations);
  for (uint16_t opcode = kFirstCmp; opcode < kFirstCmpx; ++opcode) {
    if (isa::kOpcodeTable[opcode].numbers[0] == number) return opcode;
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
