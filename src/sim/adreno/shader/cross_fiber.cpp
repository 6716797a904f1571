// Instructions that move values between the fibers of a wave.
#include "sim/adreno/shader/wave.h"
#include "sim/core/job.h"

namespace scoria::sim::adreno {
namespace {

using isa::Opcode;

// Gives each fiber the value of the one that `source_of` names. What an inactive one gives is not
// known.
void exchange(Wave& wave, const Step& step, auto source_of) {
  if (step.instruction.write_mask != 1)
    wave.job().stop("opcode check: it moves one component only");
  Lanes scratch;
  const Lanes& source = wave.read(register_of(step.instruction.sources[0]), scratch);
  Lanes values;
  for_each_fiber(wave.active, [&](unsigned fiber) {
    const unsigned other = source_of(fiber);
    values[fiber] = other < kMaxFibers && has_fiber(wave.active, other) ? source[other] : kPoison;
  });
  wave.write(register_of(step.instruction.results[0]), values);
}

// The distance is that of the first fiber.
void shuffle(Wave& wave, const Step& step) {
  Lanes scratch;
  const Lanes& distances = wave.read_deciding(step.instruction.sources[isa::kData], scratch);
  const unsigned size = wave.stage().wave_size;
  exchange(wave, step, [&](unsigned fiber) {
    const uint32_t distance = distances[wave.first_lane];
    switch (step.instruction.shuffle) {
      case isa::Shuffle::butterfly:
        return fiber ^ distance;
      case isa::Shuffle::up:
        return fiber - distance;
      case isa::Shuffle::down:
        return fiber + distance;
      case isa::Shuffle::rotate_up:
        return (fiber - distance) % size;
      default:
        return (fiber + distance) % size;
    }
  });
}

void check_helpers(const Wave& wave) {
  if (wave.stage().kind == Stage::Kind::fragment) check_quads(wave, kAllFibers);
}

template <unsigned kFlipped>
void swap_in_quad(Wave& wave, const Step& step) {
  check_helpers(wave);
  exchange(wave, step, [](unsigned fiber) { return fiber ^ kFlipped; });
}

void broadcast_in_quad(Wave& wave, const Step& step) {
  check_helpers(wave);
  Lanes scratch;
  const Lanes& chosen = wave.read_deciding(step.instruction.sources[isa::kData], scratch);
  exchange(wave, step, [&](unsigned fiber) { return (fiber & ~3U) | (chosen[fiber] & 3); });
}

// The upper half of each cluster gets the value of the last active fiber of the lower half.
void broadcast_active(Wave& wave, const Step& step) {
  const Register result = register_of(step.instruction.results[0]);
  const unsigned size = step.instruction.count;
  Lanes scratch;
  const Lanes& source = wave.read(register_of(step.instruction.sources[0]), scratch);
  Lanes values;
  Lanes old_scratch;
  const Lanes& old = wave.read(result, old_scratch);
  for_each_fiber(wave.active, [&](unsigned fiber) {
    const Fibers lower = wave.active & first_fibers(size / 2) << (fiber - fiber % size);
    values[fiber] = fiber % size >= size / 2 && lower != 0 ? source[last_fiber(lower)] : old[fiber];
  });
  wave.write(result, values);
}

void get_fiber_id(Wave& wave, const Step& step) {
  Lanes values;
  for (unsigned lane = wave.first_lane; lane < wave.end_lane; ++lane) values[lane] = lane;
  wave.write(register_of(step.instruction.results[0]), values);
}

}  // namespace

void add_cross_fiber(Behaviours& all) {
  all[Opcode::shfl] = {.run = shuffle, .wait = Wait::ss, .reads_until_ss = true};
  all[Opcode::getfiberid] = {.run = get_fiber_id, .wait = Wait::ss};
  all[Opcode::brcst_active] = {.run = broadcast_active, .wait = Wait::sy};
  all[Opcode::quad_shuffle_brcst] = {.run = broadcast_in_quad, .wait = Wait::sy};
  all[Opcode::quad_shuffle_horiz] = {.run = swap_in_quad<1>, .wait = Wait::sy};
  all[Opcode::quad_shuffle_vert] = {.run = swap_in_quad<2>, .wait = Wait::sy};
  all[Opcode::quad_shuffle_diag] = {.run = swap_in_quad<3>, .wait = Wait::sy};
}

}  // namespace scoria::sim::adreno
