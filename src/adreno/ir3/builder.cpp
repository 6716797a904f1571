#include "adreno/ir3/builder.h"

namespace scoria::ir3 {
namespace {

void constrain(const Program& program, Instr& instr) {
  if (instr.definition_count == 0) return;
  const isa::OpcodeInfo& opcode = info(instr);
  Definition& result = instr.definition();
  if (opcode.has(isa::Property::reads_result) || (result.modifiers & kRelative)) {
    result = result.tied_to(instr.operand_count - 1);
  } else if (opcode.format == isa::Format::resource && opcode.is_atomic()) {
    result = result.tied_to(isa::kData);
  } else if (isa::is_fine_derivative(opcode_of(instr)) || is_sampled_by_fiber(program, instr)) {
    result = result.clobbering_early();  // It is issued more than once.
  }
}

}  // namespace

Instr* Builder::emit(Opcode opcode, std::span<const Definition> definitions,
                     std::span<const Operand> operands, uint64_t payload) {
  Instr* instr = program_.create(number_of(opcode), definitions, operands);
  instr->payload = payload;
  instr->location = location;
  instr->removable = !has_side_effects(*instr);
  constrain(program_, *instr);
  append(instr);
  return instr;
}

Instr* Builder::branch(std::initializer_list<Operand> predicates, BranchFields fields) {
  Instr* instr = program_.make(kBranch, {}, predicates, pack(fields));
  instr->location = location;
  return instr;
}

}  // namespace scoria::ir3
