// The attributes of a pixel. Up to gfx10.3 an interpolation reads them itself; from gfx11 a load
// spreads them over the lanes of each quad, where another instruction finds them.
#include <cmath>

#include "sim/amd/shader/graphics.h"
#include "sim/amd/shader/wave.h"
#include "sim/core/job.h"

namespace scoria::sim::amd {
namespace {

using enum isa::Opcode;
using isa::Parameter;

// `function` takes a lane and the words of its primitive's channel, and returns the lane's result.
template <typename Function>
void interpolate(Wave& wave, const Step& step, LaneMask active, Function function) {
  if (wave.graphics == nullptr || wave.graphics->stage != GraphicsPort::Stage::pixel) {
    wave.job->stop("opcode check: only a pixel wave has attributes");
  }
  const GraphicsPort& port = *wave.graphics;
  const isa::InterpolationFields& fields = step.instruction.interpolation;
  if (wave.sgprs[isa::kM0] != port.primitive_mask) {
    wave.job->report(Check::undefined, "m0 does not hold the wave's primitive mask");
  }
  if (fields.attribute >= port.attribute_count) {
    return wave.job->report(Check::count, "SPI_PS_IN_CONTROL declares only {} attributes",
                            port.attribute_count);
  }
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
  interpolate(wave, step, wave.exec(), [&](unsigned lane, const auto& words) {
    return multiply_add(parameter<kHalf>(step, words, Parameter::p10), as_float(i[lane]),
                        parameter<kHalf>(step, words, Parameter::p0), wave.mode);
  });
}

void second_step(Wave& wave, const Step& step) {
  const Lanes& j = wave.vector(step.operands[0].code);
  const Lanes& partial = wave.vector(step.results[0].code);
  interpolate(wave, step, wave.exec(), [&](unsigned lane, const auto& words) {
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
  interpolate(wave, step, wave.exec(), [&](unsigned lane, const auto& words) {
    const double value = double{parameter<true>(step, words, Parameter::p20)} * as_float(j[lane]) +
                         as_float(partial[lane]);
    const uint32_t bits = float_to_half(value, wave.mode.rounding16());
    return half.loaded(flush16(bits, wave.mode.keeps_output_denormals16()), old[lane]);
  });
}

void move_parameter(Wave& wave, const Step& step) {
  const auto which = static_cast<unsigned>(step.instruction.interpolation.parameter);
  interpolate(wave, step, wave.exec(),
              [&](unsigned /*lane*/, const auto& words) { return words[which]; });
}

// The lanes of a quad that hold each parameter. The fourth holds nothing.
constexpr unsigned kP0Lane = 0;
constexpr unsigned kP10Lane = 1;
constexpr unsigned kP20Lane = 2;

void load_parameters(Wave& wave, const Step& step) {
  const LaneMask quads = whole_quads(wave.exec());
  wave.check_not_in_flight(step.results[0].range(), quads, Queue::parameter_load);
  interpolate(wave, step, quads, [](unsigned lane, const auto& words) {
    constexpr Parameter kByLane[] = {Parameter::p0, Parameter::p10, Parameter::p20};
    const unsigned place = lane % kQuadLanes;
    return place <= kP20Lane ? words[static_cast<unsigned>(kByLane[place])] : kPoison;
  });
  wave.scoreboard.issue(Queue::parameter_load, {step.results[0].range(), quads, step.address});
}

// An operand of VINTERP, whether that lane is active or not.
double source_in(const Wave& wave, const Step& step, unsigned slot, unsigned lane) {
  const isa::Modifiers& modifiers = step.instruction.modifiers;
  const uint32_t bits = wave.vector(step.operands[slot].code)[lane];
  const float value = step.operands[slot].type == isa::Type::f16
                          ? from_half(modifiers.op_sel >> slot & 1 ? bits >> 16 : bits, wave.mode)
                          : as_float(flush32(bits, wave.mode.keeps_input_denormals32()));
  return modifiers.neg >> slot & 1 ? -value : value;
}

uint32_t narrowed(double value, bool truncates) {
  const auto nearest = static_cast<float>(value);
  return std::bit_cast<uint32_t>(nearest) - (truncates && std::abs(nearest) > std::abs(value));
}

// The first step multiplies P10 and adds P0; the second multiplies P20 and adds its own lane's sum.
template <unsigned kFactorLane, bool kTruncates = false>
void interpolate_in_quad(Wave& wave, const Step& step) {
  constexpr unsigned kResultOpSel = 8;
  const isa::Modifiers& modifiers = step.instruction.modifiers;
  const LaneMask active = wave.exec();
  wave.scoreboard.wait({.exp = step.instruction.interpolation.wait});
  wave.check_not_in_flight(step.results[0].range(), active, Queue::none);
  for (const RegisterRange range : step.read()) wave.check_not_in_flight(range, active);
  wave.helpers.check(wave, step.operands[0].code, whole_quads(active), false);

  const Transfer half = {.part = modifiers.op_sel & kResultOpSel ? Transfer::high_half
                                                                 : Transfer::low_half};
  const Rounding rounding = kTruncates ? Rounding::toward_zero : wave.mode.rounding16();
  Lanes values = wave.vector(step.results[0].code);
  for_each_bit(active, [&](unsigned lane) {
    const unsigned quad = lane / kQuadLanes * kQuadLanes;
    double value = source_in(wave, step, 0, quad + kFactorLane) * source_in(wave, step, 1, lane) +
                   source_in(wave, step, 2, kFactorLane == kP10Lane ? quad + kP0Lane : lane);
    if (modifiers.clamp) value = value > 0 ? std::min(value, 1.0) : 0;
    if (step.results[0].type == isa::Type::f16) {
      const uint32_t bits =
          flush16(float_to_half(value, rounding), wave.mode.keeps_output_denormals16());
      values[lane] = half.loaded(bits, values[lane]);
    } else {
      values[lane] = flush32(narrowed(value, kTruncates), wave.mode.keeps_output_denormals32());
    }
  });
  wave.set_vector(step.results[0].code, values, active);
}

}  // namespace

void define_interpolation(Behaviours& table) {
  table[v_interp_p1_f32] = {.run = first_step<false>, .reads_m0 = true};
  table[v_interp_p2_f32] = {.run = second_step, .reads_m0 = true};
  table[v_interp_mov_f32] = {.run = move_parameter, .reads_m0 = true};
  table[v_interp_p1ll_f16] = {.run = first_step<true>, .reads_m0 = true};
  table[v_interp_p2_f16] = {.run = second_step_of_half, .reads_m0 = true};
  table[lds_param_load] = {.run = load_parameters,
                           .queue = Queue::parameter_load,
                           .reads_m0 = true,
                           .picks_own_lanes = true};
  const auto in_quad = [](Handler run) { return Behaviour{.run = run, .picks_own_lanes = true}; };
  table[v_interp_p10_f32] = table[v_interp_p10_f16_f32] = in_quad(interpolate_in_quad<kP10Lane>);
  table[v_interp_p2_f32_inreg] = table[v_interp_p2_f16_f32] =
      in_quad(interpolate_in_quad<kP20Lane>);
  table[v_interp_p10_rtz_f16_f32] = in_quad(interpolate_in_quad<kP10Lane, true>);
  table[v_interp_p2_rtz_f16_f32] = in_quad(interpolate_in_quad<kP20Lane, true>);
}

}  // namespace scoria::sim::amd
