// Launches the waves of each workgroup in turn, and interleaves them as the seed says.
#include "sim/adreno/compute.h"

#include <algorithm>
#include <numeric>

#include "sim/adreno/shader/runner.h"
#include "util/float_environment.h"

namespace scoria::sim::adreno {
namespace {

using Extent = std::array<uint32_t, 3>;
using scoria::adreno::Gpu;

uint32_t volume(const Extent& extent) { return extent[0] * extent[1] * extent[2]; }

// The local index of each fiber of a workgroup. A tile is 4 by 4 invocations in squares of 2 by 2.
// What silicon does where the workgroup's edge cuts a tile is not known; here the rest close up.
std::vector<uint16_t> order_of_fibers(const Dispatch& dispatch) {
  const Extent& size = dispatch.workgroup_size;
  std::vector<uint16_t> order(volume(size));
  std::iota(order.begin(), order.end(), 0);
  if (!dispatch.tiles_fibers) return order;
  std::ranges::sort(order, {}, [&](uint32_t index) {
    const uint32_t x = index % size[0];
    const uint32_t y = index / size[0] % size[1];
    return std::array{index / (size[0] * size[1]), y / 4, x / 4, y / 2, x / 2, y, x};
  });
  return order;
}

void load_system_values(const Runner& runner, const Dispatch& dispatch, const uint16_t* order,
                        const Extent& id, Wave& wave) {
  // `value_of` takes a fiber's local index, and a component.
  const auto load = [&](unsigned first, unsigned count, bool shared, auto value_of) {
    for (unsigned axis = 0; axis < count && first != Dispatch::kNoRegister; ++axis) {
      runner.preload(wave, {first + axis}, shared, [&](unsigned fiber) {
        return value_of(order[wave.index * dispatch.stage.wave_size + fiber], axis);
      });
    }
  };
  const Extent& size = dispatch.workgroup_size;
  const Extent strides = {1, size[0], size[0] * size[1]};
  load(dispatch.workgroup_id_register, 3, true, [&](unsigned, unsigned axis) { return id[axis]; });
  load(dispatch.workgroup_size_register, 3, true,
       [&](unsigned, unsigned axis) { return size[axis]; });
  load(dispatch.workgroup_offset_register, 3, true,
       [&](unsigned, unsigned axis) { return id[axis] * size[axis]; });
  load(dispatch.local_id_register, 3, false,
       [&](unsigned fiber, unsigned axis) { return fiber / strides[axis] % size[axis]; });
  load(dispatch.local_index_register, 1, false, [](unsigned fiber, unsigned) { return fiber; });
}

void run_workgroup(Runner& runner, const Dispatch& dispatch, const uint16_t* order,
                   const Extent& id, Interleaver<Wave>& interleaver, std::span<Wave> waves) {
  const uint32_t wave_size = dispatch.stage.wave_size;
  const Extent& size = dispatch.workgroup_size;
  runner.core.local_memory.assign(dispatch.stage.local_bytes / 4, kPoison);
  for (unsigned index = 0; index < waves.size(); ++index) {
    const uint32_t remaining = volume(size) - index * wave_size;
    runner.reset(waves[index], index, first_fibers(std::min(remaining, wave_size)),
                 {runner.core.job.options(), {id, size, size, order}, index, wave_size});
    load_system_values(runner, dispatch, order, id, waves[index]);
  }
  interleaver.run(waves, [&](Wave& wave, uint32_t length) {
    // The other waves wait for a preamble.
    do runner.take_turn(wave, length);
    while (runner.core.preamble == Core::Preamble::running);
  });
}

}  // namespace

struct ComputeUnit::State {
  const Gpu& gpu;
  Programs programs;
  std::vector<Wave> waves;
};

ComputeUnit::ComputeUnit(const Gpu& gpu) : state_(new State{gpu}) {}

ComputeUnit::~ComputeUnit() = default;

void ComputeUnit::run(const Dispatch& dispatch, Job& job) {
  const DefaultFloatEnvironment environment;
  const unsigned count = div_round_up(volume(dispatch.workgroup_size), dispatch.stage.wave_size);
  Runner runner(state_->gpu, dispatch.stage, count, job, state_->programs);
  Interleaver<Wave> interleaver(job.options().seed);
  if (state_->waves.size() < count) state_->waves.resize(count);
  const std::vector<uint16_t> order = order_of_fibers(dispatch);
  const Extent& end = dispatch.workgroups;
  for (uint32_t z = 0; z < end[2]; ++z) {
    for (uint32_t y = 0; y < end[1]; ++y) {
      for (uint32_t x = 0; x < end[0]; ++x) {
        run_workgroup(runner, dispatch, order.data(), {x, y, z}, interleaver,
                      std::span(state_->waves).first(count));
      }
    }
  }
}

}  // namespace scoria::sim::adreno
