// What surrounds a kernel: repeats, modifiers and changes of width.
#include "sim/adreno/shader/kernel.h"
#include "sim/adreno/shader/wave.h"

namespace scoria::sim::adreno {
namespace {

void transform(const Wave& wave, const Lanes& from, Lanes& to, auto function) {
  for (size_t lane = wave.first_lane, end = wave.end_lane; lane < end; ++lane)
    to[lane] = function(from[lane]);
}

uint32_t widen_float(uint32_t bits) {
  return std::bit_cast<uint32_t>(half_to_float(flush16(bits)));
}

uint32_t narrow_float(uint32_t bits, FloatRounding rounding) {
  return flush16(float_to_half(std::bit_cast<float>(bits), rounding));
}

const Lanes& modified(const Wave& wave, const isa::Operand& operand, Domain domain,
                      const Lanes& read, Lanes& scratch) {
  const Lanes* values = &read;
  const auto change = [&](auto function) {
    transform(wave, *values, scratch, function);
    values = &scratch;
  };
  if (domain == Domain::floats && operand.half) change(widen_float);
  if (!operand.neg && !operand.abs) return *values;
  const uint32_t width = operand.half ? 0xffff : ~0U;
  if (domain == Domain::floats) {
    const uint32_t kept = operand.abs ? ~kSign32 : ~0U;
    const uint32_t flipped = operand.neg ? kSign32 : 0;
    change([=](uint32_t bits) { return (bits & kept) ^ flipped; });
  } else if (domain == Domain::bits) {
    change([=](uint32_t bits) { return bits ^ width; });
  } else {
    if (operand.abs) change([=](uint32_t bits) { return bits > width / 2 ? -bits & width : bits; });
    if (operand.neg) change([=](uint32_t bits) { return -bits & width; });
  }
  return *values;
}

// It is computed at the width of the sources, and then converted as cov would.
void finish(const Wave& wave, const Step& step, Lanes& values) {
  const Behaviour& behaviour = *step.behaviour;
  const bool from_half = step.instruction.sources[0].half;
  const bool to_half = step.instruction.results[0].half;
  const auto change = [&](auto function) { transform(wave, values, values, function); };
  if (behaviour.compares) return;
  if (behaviour.domain != Domain::floats) {
    if (!from_half || to_half || behaviour.wide_product) return;
    const uint32_t kept = behaviour.domain == Domain::integers ? ~0U : 0xffff;
    change([=](uint32_t bits) { return static_cast<int16_t>(bits) & kept; });
    return;
  }
  if (step.instruction.sat) {
    change([](uint32_t bits) {
      const auto value = std::bit_cast<float>(bits);
      return std::bit_cast<uint32_t>(value > 0 ? std::min(value, 1.0F) : 0.0F);
    });
  }
  const FloatRounding rounding =
      from_half ? FloatRounding::nearest_even : FloatRounding::toward_zero;
  if (from_half || to_half) change([=](uint32_t bits) { return narrow_float(bits, rounding); });
  if (from_half && !to_half) change(widen_float);
}

void run_alu(Wave& wave, const Step& step) {
  const isa::Instruction& instruction = step.instruction;
  const Behaviour& behaviour = *step.behaviour;
  Kernel kernel = instruction.ei ? behaviour.halving : behaviour.kernel;
  if (instruction.sat && behaviour.saturating != nullptr) kernel = behaviour.saturating;
  std::array<Lanes, 3> scratch;
  Lanes values;
  KernelArguments arguments = {.results = values.data() + wave.first_lane,
                               .count = wave.end_lane - wave.first_lane,
                               .instruction = &instruction,
                               .can = &wave.core->gpu.can};
  for (unsigned repeat = 0; repeat <= instruction.repeat; ++repeat) {
    // The repeats of category 4 fill no slots, but each still reads a cycle after the one before.
    const unsigned lateness = step.unit == Unit::other ? repeat : 0;
    for (unsigned slot = 0; slot < arguments.sources.size(); ++slot) {
      if (slot >= behaviour.source_count) {
        arguments.sources[slot] = arguments.sources[0];
        continue;
      }
      const isa::Operand& operand = instruction.sources[slot];
      const Lanes& read = wave.read_source(operand, repeat, behaviour.domain, scratch[slot],
                                           slot == 2 ? step.third_source_lateness : lateness);
      arguments.sources[slot] =
          modified(wave, operand, behaviour.domain, read, scratch[slot]).data() + wave.first_lane;
    }
    kernel(arguments);
    finish(wave, step, values);
    wave.write_result(instruction.results[0], repeat, values);
  }
  wave.hazards.pass(instruction.nops);
}

}  // namespace

Behaviour& add_alu(Behaviours& all, isa::Opcode opcode, Domain domain, unsigned source_count,
                   Kernel kernel) {
  return all[opcode] = {.run = run_alu,
                        .kernel = kernel,
                        .domain = domain,
                        .source_count = static_cast<uint8_t>(source_count)};
}

}  // namespace scoria::sim::adreno
