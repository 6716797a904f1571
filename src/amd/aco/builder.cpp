#include "amd/aco/builder.h"

#include "util/error.h"

namespace scoria::aco {
namespace {

using isa::Format;
using isa::Property;

bool reads_scalar_data(const Instr& instr) {
  const isa::OpcodeInfo& opcode = info(instr);
  for (unsigned slot = 0; slot < instr.operand_count; ++slot) {
    const Operand operand = instr.operand(slot);
    const bool is_data = opcode.operands[slot].type != isa::Type::lane_mask;
    if (is_data && operand.is_temp() && operand.file() == File::scalar) return true;
  }
  return false;
}

// Whether it gets a shorter encoding if the result takes the register of the third operand.
bool gains_by_accumulating(const Program& program, const Instr& instr) {
  const Opcode opcode = opcode_of(instr);
  if (opcode == Opcode::v_fma_f32 || opcode == Opcode::v_fma_f16)
    return program.has(Opcode::v_fmac_f32);
  const auto is_literal = [](Operand operand) {
    return operand.is_constant() && !isa::inline_constant(operand.data, isa::Type::f32);
  };
  return opcode == Opcode::v_mad_f32 && !is_literal(instr.operand(0)) &&
         !is_literal(instr.operand(1));
}

void prefer_register_of(Instr& instr, unsigned slot) {
  if (instr.operand(slot).is_temp() && instr.operand(slot).file() == instr.definition().file()) {
    instr.definition() = instr.definition().preferring_operand(slot);
  }
}

}  // namespace

Instr* Builder::emit(Opcode opcode, std::span<const Definition> definitions,
                     std::span<const Operand> operands, uint64_t payload) {
  Instr* instr = program_.create(number_of(opcode), definitions, operands);
  instr->payload = payload;
  instr->location = location;
  instr->removable = !has_side_effects(*instr);
  if (!definitions.empty() && definitions[0].is_temp()) constrain(*instr);
  track_scc(*instr);
  append(instr);
  return instr;
}

Instr* Builder::branch(Operand condition, BranchFields fields) {
  Instr* instr = program_.create(number_of(kBranch), {}, {condition});
  instr->set_fields(fields);
  instr->location = location;
  track_scc(*instr);
  return instr;
}

Instr* Builder::else_branch(BranchFields fields) {
  Instr* instr = program_.create(number_of(kBranch), 0, 0);
  instr->set_fields(fields);
  instr->location = location;
  return instr;
}

// Liveness does not see scc, so whatever writes it for a reader must stay.
void Builder::track_scc(Instr& instr) {
  if (reads_scc(instr)) {
    SCORIA_ASSERT(scc_writer_);
    scc_writer_->removable = false;
  }
  if (writes_scc(instr)) scc_writer_ = &instr;
}

void Builder::constrain(Instr& instr) const {
  const isa::OpcodeInfo& opcode = info(instr);
  Definition& result = instr.definition();
  if (opcode.has(Property::reads_result)) {
    result = result.tied_to(instr.operand_count - 1);
  } else if (returns_in_data(opcode)) {
    result = result.tied_to(isa::kData);
  } else if (gains_by_accumulating(program_, instr)) {
    prefer_register_of(instr, 2);
  }
  if (opcode.has(Property::reads_vcc)) {
    Operand& mask = instr.operands().back();
    mask = mask.fixed_at(position_of(isa::kVcc));
  }

  Definition& last = instr.definitions().back();
  if (opcode.results[instr.definition_count - 1].type == isa::Type::lane_mask && last.is_temp()) {
    if (!last.is_fixed()) last = last.preferring_register(position_of(isa::kVcc));
    // On units of 32 lanes a wave64 runs as two halves, and the second reads its scalars after the
    // first has written.
    last.early_clobber =
        program_.wave_size == 64 && program_.gpu->can.has_wave32 && reads_scalar_data(instr);
  }
}

}  // namespace scoria::aco
