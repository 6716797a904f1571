#include "adreno/ir3/ir.h"

namespace scoria::ir3 {
namespace {

// Half registers have as many numbers as full ones, so they reach the lower half of each file.
constexpr backend::RegisterRules kRules = {
    .half_limit = {.vector = isa::kRegisterCount, .scalar = isa::kSharedCount}};

}  // namespace

Program::Program(Arena& arena, const adreno::Gpu& target)
    : backend::Program(arena, kRules), gpu(&target) {}

Instr* Program::make(Opcode opcode, std::initializer_list<Definition> definitions,
                     std::initializer_list<Operand> operands, uint64_t payload) {
  Instr* instr = create(number_of(opcode), definitions, operands);
  instr->payload = payload;
  return instr;
}

bool has_side_effects(const Instr& instr) {
  if (instr.definition_count == 0 || instr.definition().is_special()) return true;
  const isa::OpcodeInfo& opcode = info(instr);
  return opcode.has(isa::Property::writes_memory) || opcode_of(instr) == kStoreConstants ||
         (opcode.format >= isa::Format::texture && instr.fields<MemoryFields>().is_volatile);
}

}  // namespace scoria::ir3
