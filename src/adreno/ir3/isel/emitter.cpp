#include "adreno/ir3/isel/emitter.h"

#include "util/error.h"

#include <algorithm>

namespace scoria::ir3::isel {

Emitter::Emitter(const nir::Shader& shader, const Facts& facts, std::span<const Step> steps,
                 Output& output)
    : shader_(shader),
      facts_(facts),
      steps_(steps),
      output_(output),
      builder_(output.builder),
      program_(builder_.program()),
      locations_(program_.arena().array<Location>(facts.size())),
      constructs_(program_.arena(), builder_, *this),
      if_phis_(program_.arena()) {}

void Emitter::run() {
  for (; steps_done_ < steps_.size(); ++steps_done_) {
    emit_step(steps_[steps_.size() - 1 - steps_done_]);
  }
  flush_constant_stores();
}

void Emitter::emit_step(const Step& step) {
  const Value value = step.result;
  if (value && value < shader_.size()) builder_.location = shader_.location(value);
  if (step.opcode == Opcode::stc) {
    emit_constant_store(step);
  } else if (step.opcode != isa::kNoOpcode) {
    emit_alu(step);
  } else if (info(shader_.op(value)).immediate == nir::Immediate::access) {
    emit_memory(step);
  } else if (info(shader_.op(value)).is(nir::kTraitImage)) {
    emit_image(step);
  } else if (info(shader_.op(value)).is(nir::kTraitMarker)) {
    emit_marker(step);
  } else if (info(shader_.op(value)).is(nir::kTraitSubgroup)) {
    emit_subgroup(step);
  } else {
    emit_other(step);
  }
}

void Emitter::emit_other(const Step& step) {
  const Value value = step.result;
  const nir::Instr& instr = shader_[value];
  Operand& location = locations_[value].operand;
  switch (instr.op) {
    case Op::extract:
    case Op::u2u:
    case Op::upper_word: {
      const Operand* parts = locations_[shader_.source(value, 0)].components;
      SCORIA_ASSERT(parts);
      location = parts[instr.op == Op::extract ? instr.immediate() : instr.op == Op::upper_word];
      break;
    }
    case Op::join_words:
    case Op::vec:
      emit_vec(value);
      break;
    case Op::local_id:
      location = output_.local_id[instr.immediate()];
      break;
    case Op::workgroup_id:
      location = output_.workgroup_id[instr.immediate()];
      break;
    case Op::buffer_size:
      emit_buffer_size(step);
      break;
    case Op::barrier:
      emit_barrier(instr.barrier());
      break;
    default:
      emit_graphics(step);
  }
}

bool Emitter::reads_halves(const Step& step) const {
  if (step.width != isa::Width::either) return step.width == isa::Width::half;
  return std::all_of(step.sources.begin(), step.sources.end(), [&](Source source) {
    return source.is_constant() || is_half(operand(source));
  });
}

// The second source of category 3 can be nothing else.
void Emitter::put_register_second(Opcode opcode, std::span<Source> sources) const {
  if (sources.size() != 3 || is_register(sources[1])) return;
  const bool is_sum = opcode == Opcode::sad_s32;
  if (is_register(sources[0]) && (is_sum || info(opcode).has(isa::Property::commutative))) {
    std::swap(sources[0], sources[1]);
  } else if (is_sum) {
    std::swap(sources[1], sources[2]);
  }
}

void Emitter::emit_alu(const Step& step) {
  const isa::OpcodeInfo& opcode = info(step.opcode);
  const unsigned count = slot_count(opcode);
  const bool half = reads_halves(step);
  std::array<Source, 3> sources = step.sources;
  put_register_second(step.opcode, {sources.data(), count});

  std::array<Operand, 3> operands;
  uint8_t allowed = UINT8_MAX;
  for (unsigned index = 0; index < count; ++index) {
    const uint8_t holds = opcode.sources[index] & allowed;
    operands[index] = alu_operand(sources[index], opcode, holds, half);
    // Category 2 has one port for an immediate, and one for a constant or a shared register.
    if (opcode.category() != isa::Category::alu) continue;
    if (operands[index].is_constant()) allowed &= ~isa::holds::kImmediate;
    if (is_constant_file(operands[index]) || is_shared(operands[index])) {
      allowed &= ~(isa::holds::kConstant | isa::holds::kShared);
    }
  }
  if (step.opcode == Opcode::mov && step.fields.type == step.fields.source_type) {
    locations_[step.result].operand = operands[0];
    return;
  }
  const Definition result = step.result ? define_temp(step.result) : predicate(step.predicate);
  builder_.emit(step.opcode, {&result, 1}, {operands.data(), count}, pack(step.fields));
}

}  // namespace scoria::ir3::isel
