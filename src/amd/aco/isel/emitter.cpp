#include "amd/aco/isel/emitter.h"

#include "amd/aco/isel/constant_bus.h"
#include "util/error.h"

namespace scoria::aco::isel {

using nir::Op;
using nir::Value;

namespace {

uint8_t modifiers_of(const Step& step, const isa::OpcodeInfo& opcode, unsigned index) {
  const auto flag = [&](uint8_t mask, uint8_t modifier) { return (mask >> index & 1) * modifier; };
  uint8_t modifiers = flag(step.neg, kNeg) | flag(step.abs, kAbs);
  if (opcode.has(isa::Property::sdwa)) return modifiers | flag(step.sign_extend, kSignExtend);
  const isa::SdwaSelect select = step.selects[index];
  if (select == isa::SdwaSelect::word1) modifiers |= kOpSel;
  const bool is_word =
      opcode.has(isa::Property::mixed_precision) && select == isa::SdwaSelect::dword;
  return opcode.format == isa::Format::vop3p && !is_word ? modifiers | kOpSelHi : modifiers;
}

bool uses_sdwa(const Step& step, const isa::OpcodeInfo& opcode) {
  return step.selects != kWholeWords && opcode.has(isa::Property::sdwa);
}

}  // namespace

Emitter::Emitter(const nir::Shader& shader, const Facts& facts, std::span<const Step> steps,
                 Program& program)
    : shader_(shader),
      facts_(facts),
      steps_(steps),
      remaining_(steps.size()),
      program_(program),
      rules_(selection_rules(*program.gpu)),
      traits_(program.traits()),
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
  if (program_.is_ngg()) begin_ngg();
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

Operand Emitter::vector_unit_operand(const Step& step, isa::Slot slot, unsigned index,
                                     ConstantBus& bus) {
  const Source source = step.sources[index];
  const RegClass scalar = scalar_class(isa::dwords(slot.type, program_.wave_size));
  Operand result = slot.file == isa::File::sgpr ? in_file(source, scalar) : operand(source, scalar);
  if (result.is_constant()) {
    const auto allows_literal = [&] { return (literal_slots(step) >> index & 1) != 0; };
    if (bus.take_constant(result.data, slot.type, allows_literal)) return result;
    if (!bus.is_full()) {
      const bool is_shared = source.is_constant() && scalar.word_count() == 1;
      result = is_shared ? shared_constant(source.bits()) : in_file(source, scalar);
    }
  }
  if (result.is_temp() && (result.file() == File::vector || bus.take_register(result.id()))) {
    return result;
  }
  return in_file(source, scalar.in(File::vector));
}

void Emitter::emit_alu(const Step& step) {
  if (!step.result && step.scc == scc_) return;
  if (isa::is_valu(info(step.opcode).format)) {
    emit_vector_alu(step);
  } else {
    emit_scalar_alu(step);
  }
}

unsigned Emitter::literal_slots(const Step& step) {
  const isa::OpcodeInfo& opcode = info(step.opcode, program_.gpu->generation);
  // Disassemblers take the literal of v_fma_mix for a half, so it gets none.
  if (uses_sdwa(step, opcode) || opcode.has(isa::Property::mixed_precision)) return 0;
  if (traits_.has_vop3_literals) return kAnySlot;
  unsigned registers = 0;
  for (unsigned index = 0; index < slot_count(opcode); ++index) {
    const RegClass scalar =
        scalar_class(isa::dwords(opcode.operands[index].type, program_.wave_size));
    registers |= !operand(step.sources[index], scalar).is_constant() << index;
  }
  return short_literal_slots(step, opcode, registers);
}

// A lane mask is the last operand, and must get its place on the bus.
void Emitter::emit_vector_alu(const Step& step) {
  const isa::OpcodeInfo& opcode = info(step.opcode, program_.gpu->generation);
  const bool is_mixed = opcode.has(isa::Property::mixed_precision);
  AluFields fields = {.clamp = step.clamp, .omod = step.omod};
  if (uses_sdwa(step, opcode)) {
    fields.sdwa = true;
    fields.selects = {step.selects[0], step.selects[1]};
  } else if (step.quad_lanes) {
    fields.dpp = Dpp::zero;
    fields.dpp_control = *step.quad_lanes;
  }
  unsigned count = slot_count(opcode);
  std::array<Operand, isa::kMaxOperands> operands;
  ConstantBus bus(opcode, traits_);
  for (unsigned index = count; index-- > 0;) {
    isa::Slot slot = opcode.operands[index];
    if (is_mixed) slot.type = isa::Type::f32;
    operands[index] = step.quad_lanes ? in_file(step.sources[index], vector_class(1))
                                      : vector_unit_operand(step, slot, index, bus);
    operands[index].modifiers = modifiers_of(step, opcode, index);
  }
  if (opcode.has(isa::Property::reads_result)) {
    operands[count++] = step.old_result ? Operand(in_file(step.old_result, File::vector))
                                        : Operand::undef(vector_class(1));
  }
  std::array<Definition, isa::kMaxResults> results = {define_result(step)};
  if (opcode.format == isa::Format::vopc && bus.has_literal() && !traits_.has_vop3_literals) {
    results[0] = results[0].fixed_at(position_of(isa::kVcc));
  }
  const bool has_carry = opcode.results[1].used();
  if (has_carry) results[1] = program_.new_temp(program_.lane_mask());
  builder_.emit(step.opcode, {results.data(), 1U + has_carry}, {operands.data(), count},
                Builder::pack(fields));
}

void Emitter::emit_scalar_alu(const Step& step) {
  const isa::OpcodeInfo& opcode = info(step.opcode);
  const unsigned count = slot_count(opcode);
  std::array<Operand, 2> operands;
  ConstantBus bus(opcode, traits_);  // For its limit of one literal.
  for (unsigned index = count; index-- > 0;) {
    const isa::Type type = opcode.operands[index].type;
    const RegClass scalar = scalar_class(isa::dwords(type, program_.wave_size));
    Operand& next = operands[index] = operand(step.sources[index], scalar);
    if (next.is_constant() ? !bus.take_constant(next.data, type, [] { return true; })
                           : next.file() == File::vector) {
      next = in_file(step.sources[index], scalar);
    }
  }
  const bool has_result = opcode.results[0].used();
  const Definition result = has_result ? define_result(step) : Definition();
  builder_.emit(step.opcode, {&result, has_result}, {operands.data(), count});
  if (opcode.has(isa::Property::writes_scc)) scc_ = step.scc;
}

Definition Emitter::define_result(const Step& step) {
  const isa::Slot slot = info(step.opcode).results[0];
  const File file = slot.file == isa::File::vgpr ? File::vector : File::scalar;
  const Temp result =
      program_.new_temp(RegClass::words(file, isa::dwords(slot.type, program_.wave_size)));
  if (step.result) locations_[step.result].operand = result;
  return result;
}

Temp Emitter::emit_scalar(Opcode opcode, RegClass result, std::initializer_list<Operand> operands) {
  const Temp temp = program_.new_temp(result);
  if (writes_scc(*builder_.emit(opcode, {temp}, operands))) scc_ = nir::kNoValue;
  return temp;
}

}  // namespace scoria::aco::isel
