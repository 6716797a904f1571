#include "amd/aco/ir.h"

#include "util/error.h"

namespace scoria::aco {
namespace {

constexpr unsigned kLargestSgprAlignment = 4;

constexpr backend::RegisterRules kRules = {
    .max_alignment = {.vector = position_of(1), .scalar = position_of(kLargestSgprAlignment)},
    .half_alignment = position_of(1)};

}  // namespace

Program::Program(Arena& arena, const amd::Gpu& gpu, uint32_t wave_size)
    : backend::Program(arena, kRules),
      gpu(&gpu),
      wave_size(wave_size),
      spare_sgprs(isa::sgpr(gpu.can.addressable_sgprs - 2)) {}

Instr* Program::make(Opcode opcode, std::initializer_list<Definition> definitions,
                     std::initializer_list<Operand> operands) {
  Instr* instr = create(number_of(opcode), definitions, operands);
  instr->removable = !has_side_effects(*instr);
  return instr;
}

Opcode opposite_branch(Opcode opcode) {
  switch (opcode) {
    case Opcode::s_cbranch_scc0:
      return Opcode::s_cbranch_scc1;
    case Opcode::s_cbranch_scc1:
      return Opcode::s_cbranch_scc0;
    case Opcode::s_cbranch_execz:
      return Opcode::s_cbranch_execnz;
    default:
      SCORIA_ASSERT(opcode == Opcode::s_cbranch_execnz);
      return Opcode::s_cbranch_execz;
  }
}

bool has_side_effects(const Instr& instr) {
  using isa::Property;
  const isa::OpcodeInfo& opcode = info(instr);
  if (opcode.has(Property::writes_memory) || opcode.has(Property::writes_exec)) return true;
  if (opcode.has(Property::reads_memory)) return instr.fields<MemoryFields>().is_volatile;
  if (instr.definition_count == 0) return !opcode.has(Property::writes_scc);
  return instr.definition().is_special() && instr.definition().data != isa::kNull;
}

}  // namespace scoria::aco
