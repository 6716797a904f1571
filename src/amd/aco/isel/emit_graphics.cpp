// Interpolation, exports, and what a pixel shader does to its lanes.
#include <algorithm>
#include <bit>

#include "amd/aco/isel/emitter.h"
#include "amd/aco/isel/immediates.h"
#include "compiler/nir/io.h"
#include "util/error.h"

namespace scoria::aco::isel {

using enum isa::Opcode;
using nir::Op;
using nir::Value;

namespace {

constexpr unsigned kComponents = 4;

}  // namespace

void Emitter::emit_interpolation(Value value) {
  const nir::IoSlot slot = shader_[value].slot();
  isa::InterpolationFields fields = {.attribute = static_cast<uint8_t>(location_of(slot)),
                                     .channel = static_cast<uint8_t>(component_of(slot))};
  interpolates_ = true;
  const bool is_flat = shader_.op(value) == Op::load_flat;
  std::array<Operand, 2> weights;
  for (unsigned index = 0; index < weights.size() && !is_flat; ++index) {
    weights[index] = in_file(shader_.source(shader_.source(value, 0), index), File::vector);
  }
  if (program_.has(lds_param_load)) {
    emit_interpolation_in_registers(value, fields, {weights.data(), is_flat ? 0 : weights.size()});
  } else if (is_flat) {
    fields.parameter = isa::Parameter::p0;
    builder_.emit(v_interp_mov_f32, {define_temp(value)}, {}, Builder::pack(fields));
  } else {
    const Temp partial = program_.new_temp(vector_class(1));
    builder_.emit(v_interp_p1_f32, {partial}, {weights[0]}, Builder::pack(fields));
    builder_.emit(v_interp_p2_f32, {define_temp(value)}, {weights[1], partial},
                  Builder::pack(fields));
  }
}

// The parameters lie across the lanes of a quad. They can be an ordinary temp only while all of
// those are active: else the load would overwrite another path's values, and a copy would lose
// some.
void Emitter::emit_interpolation_in_registers(Value value, isa::InterpolationFields fields,
                                              std::span<const Operand> weights) {
  const Temp result = define_temp(value);
  const bool may_have_terminated =
      has_terminated_ || (!loops_.empty() && shader_.ops().contains(Op::terminate_if));
  if (divergent_depth_ != 0 || may_have_terminated) {
    builder_.emit(kInterpolate, std::array{Definition(result).clobbering_early()}, weights,
                  Builder::pack(fields));
    program_.whole_wave_vgprs = std::max(program_.whole_wave_vgprs, 1U);
    return;
  }
  const Temp loaded = program_.new_temp(vector_class(1));
  builder_.emit(lds_param_load, {loaded}, {}, Builder::pack(fields));
  if (weights.empty()) {
    builder_.emit(v_mov_b32, {result}, {loaded}, Builder::pack(AluFields{.dpp = Dpp::zero}));
    return;
  }
  const Temp partial = emit_scalar(v_interp_p10_f32, vector_class(1), {loaded, weights[0], loaded});
  builder_.emit(v_interp_p2_f32_inreg, {result}, {loaded, weights[1], partial});
}

// Exports wait for the end, so that no register that one still reads is needed for something else.
void Emitter::emit_export(Value value) {
  constexpr uint32_t kFieldBits = std::bit_cast<uint32_t>(Export{UINT8_MAX, true, true, true});
  SCORIA_ASSERT((shader_[value].immediate() & ~kFieldBits) == 0);  // A text may have any.
  const auto fields = std::bit_cast<Export>(shader_[value].immediate());
  if (fields.target >= isa::kExportParameter && program_.gpu->can.has_attribute_ring) {
    store_parameter(value, fields.target - isa::kExportParameter);
    return;
  }
  std::array<Operand, kComponents> components;
  for (unsigned index = 0; index < components.size(); ++index) {
    const Value source = shader_.source(value, index);
    components[index] = shader_.op(source) == Op::undef ? off() : in_file(source, File::vector);
  }
  Instr* instr = program_.create(number_of(exp), {}, components);
  instr->set_fields(fields);
  instr->location = builder_.location;
  if (fields.target == isa::kExportDualSource + 1 && !exports_.empty()) {
    pair_sources(*instr);
  } else {
    exports_.push_back(instr);
  }
}

// Joins it with the export before. A component that only one of them has stands for both.
void Emitter::pair_sources(const Instr& second) {
  constexpr Operand kEvenLanes = Operand::constant(0x55555555);
  std::array<Operand, 2 * kComponents + 1> operands;
  uint32_t vgprs = 0;
  for (unsigned index = 0; index < kComponents; ++index) {
    const Operand a = exports_.back()->operand(index);
    const Operand b = second.operand(index);
    operands[index] = a.is_temp() ? a : b;
    operands[kComponents + index] = b.is_temp() ? b : a;
    vgprs += a.is_temp() || b.is_temp() ? 2 : 0;
  }
  const Words even = {kEvenLanes, kEvenLanes};
  operands.back() = collect({even.data(), program_.lane_mask().word_count()}, File::scalar);
  Instr* both = exports_.back() = program_.create(number_of(kExportSources), {}, operands);
  both->payload = second.payload;
  both->location = second.location;
  program_.whole_wave_vgprs = std::max(program_.whole_wave_vgprs, vgprs);
}

void Emitter::emit_kill(Value value) {
  const Operand lanes = operand(shader_.source(value, 0), program_.lane_mask());
  builder_.emit(shader_.op(value) == Op::demote_if ? kDemote : kTerminate, {}, {lanes});
  has_terminated_ |= shader_.op(value) == Op::terminate_if;
  scc_ = nir::kNoValue;
}

void Emitter::emit_end() {
  // Only an export can tell the hardware which pixels were killed.
  if (exports_.empty() && program_.stage == HardwareStage::pixel &&
      (kills_ || rules_.pixels_need_export)) {
    const bool has_null = traits_.export_targets >> isa::kExportNull & 1;
    const Export null = {.target = has_null ? isa::kExportNull : isa::kExportColor,
                         .done = true,
                         .valid_mask = traits_.has_export_flags};
    builder_.emit(exp, {}, {off(), off(), off(), off()}, Builder::pack(null));
  }
  for (Instr* instr : exports_) builder_.append(instr);
  if (program_.is_ngg()) builder_.end_if({});
  builder_.emit(s_endpgm, {}, {});
}

}  // namespace scoria::aco::isel
