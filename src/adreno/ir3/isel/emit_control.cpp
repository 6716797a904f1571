// Ifs, loops and their phis. The hardware parks and wakes fibers, so every phi is a vector one.
#include "adreno/ir3/isel/emitter.h"

namespace scoria::ir3::isel {

void Emitter::emit_marker(const Step& step) {
  const Value marker = step.result;
  switch (shader_.op(marker)) {
    case Op::begin_if:
      begin_if(step);
      break;
    case Op::begin_else:
      if (!constructs_.leave_then()) break;
      builder_.begin_else(facts_.is_divergent(marker) ? builder_.else_branch() : nullptr);
      break;
    case Op::end_if:
      end_if();
      break;
    case Op::begin_loop:
      constructs_.begin_loop(shader_.construct_of(marker));
      split_wide_phis(shader_.construct_of(marker).loop_phis);
      break;
    case Op::break_if:
      break_if(step);
      break;
    default:
      end_loop(marker);
  }
}

bool Emitter::is_live(Value phi) const {
  return facts_[phi].is_read() && facts_.op(phi) != Op::argument;
}

Operand Emitter::phi_source(Value phi, unsigned index) {
  const Value source = shader_.source(phi, index);
  if (!is_live(phi)) return Operand::undef(class_of(phi));
  if (operand(source).is_undef()) {
    // Logic works on all bits, so even an undefined boolean must be 0 or 1.
    return shader_.type(phi) == nir::kBool ? immediate(0, facts_[phi].half)
                                           : Operand::undef(class_of(phi));
  }
  if (shader_.type(phi).bits() == 64) return in_registers(source);
  return copyable(operand(source), facts_[phi].half);
}

// A phi of 64 bits is a pair of registers.
void Emitter::split_wide_phis(std::span<const Value> phis) {
  for (const Value phi : phis) {
    if (facts_[phi].extracted != 0) define_vector(phi, locations_[phi].operand.temp());
  }
}

Instr* Emitter::terminator(const Step& step, nir::Control control) {
  const BranchFields fields = {.test = step.test,
                               .flatten = control == nir::Control::remove,
                               .dont_flatten = control == nir::Control::keep};
  const auto tested = [&](unsigned index) {
    return with_modifiers(predicate(index), step.predicate >> index & 1 ? kNeg : 0);
  };
  if (step.test == Test::elected) return builder_.branch({}, fields);
  if (step.test != Test::both && step.test != Test::either)
    return builder_.branch({tested(0)}, fields);
  return builder_.branch({tested(0), tested(1)}, fields);
}

void Emitter::begin_if(const Step& step) {
  const nir::Construct& construct = shader_.construct_of(step.result);
  constructs_.enter_if(construct, true, facts_[construct.middle].needed);
  builder_.begin_if(terminator(step, construct.control), facts_.is_divergent(step.result));
}

void Emitter::end_if() {
  const scoria::isel::OpenIf open = constructs_.leave_if();
  if_phis_.clear();
  for (size_t index = 0; index < open.sources.size(); ++index) {
    const Value phi = open.construct->end_phis[index];
    if (is_live(phi)) if_phis_.push_back(open.phi(define_temp(phi), open.sources[index]));
  }
  builder_.end_if(if_phis_);
  split_wide_phis(open.construct->end_phis);
}

// A constant is moved before the break, as on the edge it would cost a block and a jump.
void Emitter::break_if(const Step& step) {
  constructs_.take_exit_sources([&](uint32_t /*exit*/, Value phi, uint32_t index) {
    const Operand source = phi_source(phi, index);
    return source.is_constant() ? copy(source, is_half(source)) : source;
  });
  builder_.break_if(terminator(step, nir::Control::none), facts_.is_divergent(step.result));
}

// The builder needs a break even in a loop that never ends.
void Emitter::end_loop(Value marker) {
  if (shader_.construct_of(marker).breaks.empty()) {
    emit_alu(
        {Opcode::cmps_s, {constant(0), constant(0)}, AluFields{.condition = isa::Condition::ne}});
    builder_.break_if(builder_.branch({predicate()}), false);
  }
  constructs_.end_loop();
  split_wide_phis(shader_.construct_of(marker).end_phis);
}

}  // namespace scoria::ir3::isel
