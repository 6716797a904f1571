// The instructions that only a fragment shader has: varyings, derivatives and kill.
#include "sim/adreno/formats.h"
#include "sim/adreno/shader/access.h"
#include "sim/core/floats.h"

namespace scoria::sim::adreno {
namespace {

using isa::Opcode;

void check_stage(const Wave& wave, std::string_view what) {
  if (wave.stage().kind != Stage::Kind::fragment)
    wave.job().stop("opcode check: only a fragment shader has {}", what);
}

uint32_t result_bits(float value, bool half) {
  const uint32_t bits = flush32(std::bit_cast<uint32_t>(value));
  return half ? flush16(narrowed(bits, false)) : bits;
}

// Runs the repeats. `compute` gets a location and fills in the active fibers' values.
void read_varyings(Wave& wave, const Step& step, auto compute) {
  check_stage(wave, "varyings");
  if (wave.pixels.varyings_released)
    wave.job().report(Check::opcode, "(ei) has released the varyings");
  const isa::Instruction& instruction = step.instruction;
  const isa::Operand& first = instruction.sources[0];
  for (unsigned repeat = 0; repeat <= instruction.repeat; ++repeat) {
    if (instruction.results[0].value == isa::kNoRegister) {
      wave.hazards.pass(1);
      continue;
    }
    const uint32_t location = first.value + (first.advances ? repeat : 0);
    Lanes values;
    if (check_varying(wave, location)) {
      compute(location, repeat, values);
    } else {
      values.fill(kPoison);
    }
    wave.write_result(instruction.results[0], repeat, values);
  }
  wave.hazards.pass(instruction.nops);
  wave.pixels.varyings_released |= instruction.ei;
}

void interpolate(Wave& wave, const Step& step) {
  const isa::Operand& weights = step.instruction.sources[1];
  if (weights.half) wave.job().stop("opcode check: half barycentrics are not simulated");
  const bool half = step.instruction.results[0].half;
  read_varyings(wave, step, [&](uint32_t location, unsigned repeat, Lanes& values) {
    const Register first = register_of(weights) + (weights.advances ? repeat : 0);
    std::array<Lanes, 2> scratch;
    const Lanes& i = wave.read(first, scratch[0]);
    const Lanes& j = wave.read(first + 1, scratch[1], 1);  // A cycle after I.
    for (unsigned fiber = wave.first_lane; fiber < wave.end_lane; ++fiber) {
      const Varying& varying = wave.pixels.varyings[fiber / 4][location];
      values[fiber] = result_bits(
          varying.at(std::bit_cast<float>(i[fiber]), std::bit_cast<float>(j[fiber])), half);
    }
  });
}

void read_flat(Wave& wave, const Step& step) {
  read_varyings(wave, step, [&](uint32_t location, unsigned /*repeat*/, Lanes& values) {
    if (!wave.core->flat_varyings[location])
      wave.job().report(Check::reg, "VPC_VARYING_INTERP_MODE does not make varying {} flat",
                        location);
    for (unsigned fiber = wave.first_lane; fiber < wave.end_lane; ++fiber)
      values[fiber] = wave.pixels.varyings[fiber / 4][location].base;
  });
}

// `kStep` leads to the neighbour along the axis. A coarse derivative is that of the quad's first
// row or column.
template <unsigned kStep, bool kFine>
void differentiate(Wave& wave, const Step& step) {
  check_quads(wave, kFine ? kAllFibers : in_every_quad(1 | 1 << kStep));
  const Register first = register_of(step.instruction.sources[0]);
  const unsigned mask = step.instruction.write_mask;
  for_each_bit(mask, [&](unsigned component) {
    Lanes scratch;
    wave.read(first + component, scratch);
  });
  load_components(wave, step, mask, [&](unsigned fiber, unsigned component) {
    const auto value = [&](unsigned from) {
      const uint32_t bits = wave.peek(first + component, from);
      return first.half ? half_to_float(bits) : std::bit_cast<float>(bits);
    };
    const unsigned origin = fiber & ~(kFine ? kStep : 3U);
    return result_bits(value(origin + kStep) - value(origin), step.instruction.results[0].half);
  });
}

// Compilers always issue both forms. Here each serves one row or column of the quad.
template <unsigned kStep>
void differentiate_finely(Wave& wave, const Step& step) {
  const Fibers first_half = in_every_quad(1 | 1 << kStep);
  wave.run_for(step.instruction.resource.projected ? ~first_half : first_half,
               differentiate<kStep, true>, step);
}

// From the pixel's centre.
void get_sample_position(Wave& wave, const Step& step) {
  check_stage(wave, "samples");
  Lanes scratch;
  const Lanes& samples = wave.read(register_of(step.instruction.sources[0]), scratch);
  const auto& offsets = wave.core->sample_offsets;
  load_components(wave, step, step.instruction.write_mask, [&](unsigned fiber, unsigned axis) {
    if (axis >= 2) return kPoison;
    return result_bits(offsets[samples[fiber] % offsets.size()][axis],
                       step.instruction.results[0].half);
  });
}

// A killed fiber goes on as a helper, for as long as its quad has one that is not.
void kill(Wave& wave, const Step& step) {
  check_stage(wave, "kill");
  if (wave.predication != Wave::Predication::none)
    wave.job().stop("opcode check: kill while predication is on");
  if (wave.core->has_varyings && !wave.pixels.varyings_released)
    wave.job().report(Check::opcode, "kill comes before the varyings are released by (ei)");
  Pixels& pixels = wave.pixels;
  const Fibers chosen = wave.test(step.instruction.sources[0], wave.running);
  wave.hazards.pass(1);
  pixels.killed |= chosen;
  pixels.helpers |= chosen;
  end_fibers(wave, ~whole_quads(pixels.alive & ~pixels.helpers));
}

}  // namespace

void check_quads(const Wave& wave, Fibers needed) {
  check_stage(wave, "derivatives");
  const Pixels& pixels = wave.pixels;
  const Fibers missing = whole_quads(wave.active & ~pixels.helpers) & needed & ~pixels.alive;
  if (missing == 0) return;
  wave.job().report(Check::derivative, "it reads fiber {}, a helper that {}", first_fiber(missing),
                    has_fiber(pixels.helpers, first_fiber(missing))
                        ? "(eq) has ended"
                        : "SP_FS_CTRL_REG0 did not launch, or SP_FS_PREFETCH_CNTL ended");
}

bool check_varying(const Wave& wave, uint32_t location) {
  const auto& enabled = wave.core->enabled_varyings;
  if (location < enabled.size() && enabled[location]) return true;
  wave.job().report(Check::count, "varying {} is beyond VPC_CNTL_0's count, or is disabled",
                    location);
  return false;
}

void add_pixels(Behaviours& all) {
  all[Opcode::bary_f].run = interpolate;
  all[Opcode::flat_b].run = read_flat;
  all[Opcode::kill].run = kill;
  all[Opcode::dsx] = {.run = differentiate<1, false>, .wait = Wait::sy};
  all[Opcode::dsy] = {.run = differentiate<2, false>, .wait = Wait::sy};
  all[Opcode::dsxpp_1] = {.run = differentiate_finely<1>, .wait = Wait::sy};
  all[Opcode::dsypp_1] = {.run = differentiate_finely<2>, .wait = Wait::sy};
  all[Opcode::rgetpos] = {.run = get_sample_position, .wait = Wait::sy};
}

}  // namespace scoria::sim::adreno
