// Interpolation, exports, and what a pixel shader does to its lanes.
#include <bit>

#include "amd/aco/isel/emitter.h"
#include "amd/aco/isel/immediates.h"
#include "compiler/nir/io.h"

namespace scoria::aco::isel {

using enum isa::Opcode;
using nir::Op;
using nir::Value;

void Emitter::emit_interpolation(Value value) {
  const nir::IoSlot slot = shader_[value].slot();
  isa::InterpolationFields fields = {.attribute = static_cast<uint8_t>(location_of(slot)),
                                     .channel = static_cast<uint8_t>(component_of(slot))};
  interpolates_ = true;
  if (shader_.op(value) == Op::load_flat) {
    fields.parameter = isa::Parameter::p0;
    builder_.emit(v_interp_mov_f32, {define_temp(value)}, {}, Builder::pack(fields));
    return;
  }
  const Value weights = shader_.source(value, 0);
  const Temp i = in_file(shader_.source(weights, 0), File::vector);
  const Temp j = in_file(shader_.source(weights, 1), File::vector);
  const Temp partial = program_.new_temp(vector_class(1));
  builder_.emit(v_interp_p1_f32, {partial}, {i}, Builder::pack(fields));
  builder_.emit(v_interp_p2_f32, {define_temp(value)}, {j, partial}, Builder::pack(fields));
}

// Exports wait for the end, so that no register that one still reads is needed for something else.
void Emitter::emit_export(Value value) {
  std::array<Operand, 4> components;
  for (unsigned index = 0; index < components.size(); ++index) {
    const Value source = shader_.source(value, index);
    components[index] = shader_.op(source) == Op::undef ? off() : in_file(source, File::vector);
  }
  Instr* instr = program_.create(number_of(exp), {}, components);
  instr->set_fields(std::bit_cast<Export>(shader_[value].immediate()));
  instr->location = builder_.location;
  exports_.push_back(instr);
}

void Emitter::emit_kill(Value value) {
  const Operand lanes = operand(shader_.source(value, 0), program_.lane_mask());
  builder_.emit(shader_.op(value) == Op::demote_if ? kDemote : kTerminate, {}, {lanes});
  scc_ = nir::kNoValue;
}

void Emitter::emit_end() {
  // Only an export can tell the hardware which pixels were killed.
  if (exports_.empty() && kills_) {
    const Export null = {.target = isa::kExportNull, .done = true, .valid_mask = true};
    builder_.emit(exp, {}, {off(), off(), off(), off()}, Builder::pack(null));
  }
  for (Instr* instr : exports_) builder_.append(instr);
  builder_.emit(s_endpgm, {}, {});
}

}  // namespace scoria::aco::isel
