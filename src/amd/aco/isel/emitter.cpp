#include "amd/aco/isel/emitter.h"

#include "amd/aco/isel/constant_bus.h"
#include "util/error.h"

namespace scoria::aco::isel {

using nir::Op;
using nir::Value;

Emitter::Emitter(const nir::Shader& shader, const Facts& facts, std::span<const Step> steps,
                 Program& program)
    : shader_(shader),
      facts_(facts),
      steps_(steps),
      remaining_(steps.size()),
      program_(program),
      builder_(program),
      mask_(bitwise_opcodes(program.wave_size)),
      locations_(program.arena().array<Location>(facts.size())),
      arguments_{Vec<Temp>(program.arena()), Vec<Temp>(program.arena())},
      pointers_(program.arena()),
      open_regions_(program.arena(), 1, false),
      region_stack_(program.arena()),
      constructs_(program.arena(), builder_, *this),
      ifs_(program.arena()),
      loops_(program.arena()),
      if_phis_(program.arena()),
      exports_(program.arena()),
      kills_(shader.ops().has_any_with(nir::kTraitDiscard)) {
  // An offset that is all constant has no value, and where it needs a register, that holds zero.
  locations_[nir::kNoValue].operand = Operand::constant(0);
}

void Emitter::run() {
  open_region();
  while (remaining_ != 0) emit_step(take_step());
  emit_end();
  builder_.finish();
  emit_entry();
}

void Emitter::emit_step(const Step& step) {
  const Value value = step.result;
  if (value && value < shader_.size()) builder_.location = shader_.location(value);
  if (step.opcode != isa::kNoOpcode) {
    emit_alu(step);
    return;
  }
  if (!value) return;
  const nir::Instr& instr = shader_[value];
  if (info(instr.op).immediate == nir::Immediate::access) {
    emit_memory(step);
  } else if (info(instr.op).is(nir::kTraitMarker)) {
    emit_marker(step);
  } else if (info(instr.op).is(nir::kTraitAlu)) {
    emit_resizing(value);
  } else if (info(instr.op).is(nir::kTraitSubgroup) && info(instr.op).reads) {
    emit_subgroup(value);
  } else if (info(instr.op).is(nir::kTraitImage)) {
    emit_image(value);
  } else if (is_pointer(value)) {
    emit_pointer(value);
  } else {
    emit_other(value);
  }
}

void Emitter::emit_other(Value value) {
  const nir::Instr& instr = shader_[value];
  switch (instr.op) {
    case Op::extract: {
      const Location& vector = locations_[shader_.source(value, 0)];
      return define(value, vector.components ? vector.components[instr.immediate()]
                                             : Operand::undef(class_of(value)));
    }
    case Op::vec:
      return define(value, gather(shader_.sources(value), class_of(value).file()));
    case Op::argument:
      return emit_argument(value, File::scalar);
    case Op::local_id:
    case Op::lane_argument:
      return emit_argument(value, File::vector);
    case Op::barrier:
      return emit_barrier(instr.barrier());
    case Op::load_formatted:
      return emit_formatted_load(value);
    case Op::load_varying:
    case Op::load_flat:
      return emit_interpolation(value);
    case Op::export_vector:
      return emit_export(value);
    case Op::demote_if:
    case Op::terminate_if:
      return emit_kill(value);
    case Op::is_helper:
      return define(value, emit_scalar(kHelpers, program_.lane_mask(), {}));
    default:
      fail(ErrorKind::internal, "no instruction for {}", info(instr.op).name);
  }
}

Operand Emitter::vector_unit_operand(Source source, isa::Slot slot, ConstantBus& bus) {
  const RegClass scalar = scalar_class(isa::dwords(slot.type, program_.wave_size));
  Operand result = slot.file == isa::File::sgpr ? in_file(source, scalar) : operand(source, scalar);
  if (result.is_constant()) {
    if (bus.take_constant(result.data, slot.type)) return result;
    if (!bus.is_full()) result = in_file(source, scalar);
  }
  if (result.is_temp() && (result.file() == File::vector || bus.take_register(result.id()))) {
    return result;
  }
  return in_file(source, scalar.in(File::vector));
}

void Emitter::emit_alu(const Step& step) {
  if (!step.result && step.scc == scc_) return;
  const isa::OpcodeInfo& opcode = info(step.opcode);
  const bool is_vector = isa::is_valu(opcode.format);
  const unsigned count = slot_count(opcode);
  std::array<Operand, 3> operands;
  // The scalar unit has the same limit of one literal. A lane mask is last, and must get its place.
  ConstantBus bus(step.opcode);
  for (unsigned index = count; index-- > 0;) {
    const Source source = step.sources[index];
    const isa::Slot slot = opcode.operands[index];
    Operand& next = operands[index];
    if (is_vector) {
      next = vector_unit_operand(source, slot, bus);
      next.modifiers = (step.neg >> index & 1) * kNeg | (step.abs >> index & 1) * kAbs;
      if (opcode.format == isa::Format::vop3p) next.modifiers |= kOpSelHi;
      continue;
    }
    const RegClass scalar = scalar_class(isa::dwords(slot.type, program_.wave_size));
    next = operand(source, scalar);
    if (next.is_constant() ? !bus.take_constant(next.data, slot.type)
                           : next.file() == File::vector) {
      next = in_file(source, scalar);
    }
  }

  const isa::Slot slot = opcode.results[0];
  Definition result;
  if (slot.used()) {
    const File file = slot.file == isa::File::vgpr ? File::vector : File::scalar;
    result = program_.new_temp(RegClass::words(file, isa::dwords(slot.type, program_.wave_size)));
    if (step.result) locations_[step.result].operand = result;
  }
  const AluFields fields = {.clamp = step.clamp, .omod = step.omod};
  builder_.emit(step.opcode, {&result, slot.used()}, {operands.data(), count},
                is_vector ? Builder::pack(fields) : 0);
  if (opcode.has(isa::Property::writes_scc)) scc_ = step.scc;
}

Temp Emitter::emit_scalar(Opcode opcode, RegClass result, std::initializer_list<Operand> operands) {
  const Temp temp = program_.new_temp(result);
  if (writes_scc(*builder_.emit(opcode, {temp}, operands))) scc_ = nir::kNoValue;
  return temp;
}

}  // namespace scoria::aco::isel
