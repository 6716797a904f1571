// Exports, messages and interpolation.
#include "sim/amd/shader/graphics.h"

#include "sim/amd/shader/wave.h"
#include "sim/core/job.h"

namespace scoria::sim::amd {
namespace {

using enum isa::Opcode;
using isa::Parameter;
using Stage = GraphicsPort::Stage;

GraphicsPort& port_of(const Wave& wave) {
  if (wave.graphics == nullptr)
    wave.job->stop("opcode check: a compute wave has no such instruction");
  return *wave.graphics;
}

void check_export(const Wave& wave, const GraphicsPort& port, unsigned target) {
  Job& job = *wave.job;
  const bool for_pixels = target <= isa::kExportNull;
  const bool is_primitive = target == isa::kExportPrimitive;
  if (for_pixels != (port.stage == Stage::pixel) || (is_primitive && port.stage != Stage::ngg)) {
    job.report(Check::opcode, "this stage cannot export to this target");
  }
  if (wave.exec() == 0 && !for_pixels) job.report(Check::opcode, "it exports with no lane active");
  if (port.done && target < isa::kExportPrimitive) {
    job.report(Check::opcode, "an earlier export was marked as the last of its kind");
  }
  if (port.stage == Stage::ngg && target < isa::kExportParameter && !port.allocation) {
    job.report(Check::opcode, "it exports before s_sendmsg has allocated the room");
  }
}

void export_data(Wave& wave, const Step& step) {
  GraphicsPort& port = port_of(wave);
  const isa::ExportFields& fields = step.instruction.exported;
  check_export(wave, port, fields.target);
  GraphicsPort::Export& data = port.exports[fields.target];
  data.lanes = wave.exec();
  data.compressed = fields.compressed;
  for (unsigned slot = 0; slot < data.values.size(); ++slot) {
    const Operand& operand = step.operands[slot];
    if (operand.dwords == 0) {
      data.values[slot].fill(kPoison);
    } else {
      data.values[slot] = wave.vector(operand.code);
    }
  }
  port.exported |= uint64_t{1} << fields.target;
  port.done |= fields.done && fields.target < isa::kExportPrimitive;
  if (fields.valid_mask) port.alive = wave.exec();
  wave.scoreboard.issue_export(step.instruction.operands, wave.exec(), step.address);
}

void send_message(Wave& wave, const Step& step) {
  constexpr unsigned kPrimitivesShift = 12;
  GraphicsPort& port = port_of(wave);
  if (step.instruction.immediate != isa::kMessageAllocate || port.stage != Stage::ngg) {
    wave.job->stop("opcode check: this message is not simulated in this stage");
  }
  wave.check_written({isa::kM0, 1});
  const uint32_t counts = wave.sgprs[isa::kM0];
  port.allocation = {low_word(counts & low_mask(kPrimitivesShift)), counts >> kPrimitivesShift};
}

// `function` takes a lane and the words of its primitive's channel, and returns the lane's result.
template <typename Function>
void interpolate(Wave& wave, const Step& step, Function function) {
  const GraphicsPort& port = port_of(wave);
  const isa::InterpolationFields& fields = step.instruction.interpolation;
  if (port.stage != Stage::pixel) wave.job->stop("opcode check: only a pixel wave has attributes");
  if (wave.sgprs[isa::kM0] != port.primitive_mask) {
    wave.job->report(Check::undefined, "m0 does not hold the wave's primitive mask");
  }
  if (fields.attribute >= port.attribute_count) {
    return wave.job->report(Check::count, "SPI_PS_IN_CONTROL declares only {} attributes",
                            port.attribute_count);
  }
  const LaneMask active = wave.exec();
  Lanes& result = wave.writable_vector(step.results[0].code, active);
  for (unsigned first = 0; first < wave.size; first += kQuadLanes) {
    const unsigned quad = active >> first & low_mask(kQuadLanes);
    if (quad == 0) continue;
    const std::array<uint32_t, 3> words =
        port.attributes[first / kQuadLanes][fields.attribute][fields.channel];
    for (unsigned lane = first; lane < first + kQuadLanes; ++lane) {
      if (quad >> (lane - first) & 1) result[lane] = function(lane, words);
    }
  }
}

float as_float(uint32_t bits) { return std::bit_cast<float>(bits); }

template <bool kHalf>
float parameter(const Step& step, const std::array<uint32_t, 3>& words, Parameter which) {
  const uint32_t word = words[static_cast<unsigned>(which)];
  return kHalf ? half_to_float(step.instruction.interpolation.high ? word >> 16 : word)
               : as_float(word);
}

// The product is exact in a double, so this is all but fused.
uint32_t multiply_add(float a, float b, float c, FloatMode mode) {
  return flush32(std::bit_cast<uint32_t>(static_cast<float>(double{a} * b + c)),
                 mode.keeps_output_denormals32());
}

template <bool kHalf>
void first_step(Wave& wave, const Step& step) {
  const Lanes& i = wave.vector(step.operands[0].code);
  interpolate(wave, step, [&](unsigned lane, const auto& words) {
    return multiply_add(parameter<kHalf>(step, words, Parameter::p10), as_float(i[lane]),
                        parameter<kHalf>(step, words, Parameter::p0), wave.mode);
  });
}

void second_step(Wave& wave, const Step& step) {
  const Lanes& j = wave.vector(step.operands[0].code);
  const Lanes& partial = wave.vector(step.results[0].code);
  interpolate(wave, step, [&](unsigned lane, const auto& words) {
    return multiply_add(parameter<false>(step, words, Parameter::p20), as_float(j[lane]),
                        as_float(partial[lane]), wave.mode);
  });
}

void second_step_of_half(Wave& wave, const Step& step) {
  const Lanes& j = wave.vector(step.operands[0].code);
  const Lanes& partial = wave.vector(step.operands[1].code);
  const Lanes& old = wave.vector(step.results[0].code);
  const Transfer half = {.part = step.instruction.interpolation.high_result ? Transfer::high_half
                                                                            : Transfer::low_half};
  interpolate(wave, step, [&](unsigned lane, const auto& words) {
    const double value = double{parameter<true>(step, words, Parameter::p20)} * as_float(j[lane]) +
                         as_float(partial[lane]);
    const uint32_t bits = float_to_half(value, wave.mode.rounding16());
    return half.loaded(flush16(bits, wave.mode.keeps_output_denormals16()), old[lane]);
  });
}

void move_parameter(Wave& wave, const Step& step) {
  const auto which = static_cast<unsigned>(step.instruction.interpolation.parameter);
  interpolate(wave, step, [&](unsigned /*lane*/, const auto& words) { return words[which]; });
}

}  // namespace

void define_graphics(Behaviours& table) {
  table[isa::Opcode::exp] = {export_data};
  table[s_sendmsg] = {.run = send_message, .reads_m0 = true};
  table[v_interp_p1_f32] = {.run = first_step<false>, .reads_m0 = true};
  table[v_interp_p2_f32] = {.run = second_step, .reads_m0 = true};
  table[v_interp_mov_f32] = {.run = move_parameter, .reads_m0 = true};
  table[v_interp_p1ll_f16] = {.run = first_step<true>, .reads_m0 = true};
  table[v_interp_p2_f16] = {.run = second_step_of_half, .reads_m0 = true};
}

}  // namespace scoria::sim::amd
