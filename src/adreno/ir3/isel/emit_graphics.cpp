// The inputs and outputs of vertex and fragment shaders, derivatives, and the endings of fibers.
#include "adreno/ir3/isel/emitter.h"
#include "util/error.h"

namespace scoria::ir3::isel {

using enum isa::Opcode;

void Emitter::emit_graphics(const Step& step) {
  const Value value = step.result;
  const nir::Instr& instr = shader_[value];
  const Operand location = immediate(instr.immediate());
  switch (instr.op) {
    case Op::lane_argument:
      SCORIA_ASSERT(instr.immediate() < output_.arguments.size());
      return define_vector(value, output_.arguments[instr.immediate()].temp());
    case Op::store_output: {
      // One copy serves all outputs, so that equal ones can be told.
      const Operand data = operand(shader_.source(value, 0));
      return output_.set_output(instr.slot(),
                                is_constant_file(data) ? in_register(data) : copyable(data));
    }
    case Op::load_varying:
      builder_.emit(bary_f, {define_temp(value)},
                    {location, in_registers(shader_.source(value, 0))});
      return;
    case Op::load_flat:
      builder_.emit(flat_b, {define_temp(value)}, {location, location});
      return;
    case Op::ddx_coarse:
      return emit_derivative(dsx, value);
    case Op::ddy_coarse:
      return emit_derivative(dsy, value);
    case Op::ddx_fine:
      return emit_derivative(dsxpp_1, value);
    case Op::ddy_fine:
      return emit_derivative(dsypp_1, value);
    case Op::demote_if:
    case Op::terminate_if:
      builder_.emit(step.leaves ? kTerminate : kill, {}, {predicate()});
      return;
    default:
      fail(ErrorKind::internal, "no instruction for {}", info(instr.op).name);
  }
}

void Emitter::emit_derivative(Opcode opcode, Value value) {
  builder_.emit(opcode, {define_temp(value)}, {in_registers(shader_.source(value, 0))},
                pack(MemoryFields{.type = isa::Type::f32}));
}

}  // namespace scoria::ir3::isel
