// Launches the waves of each workgroup in turn, and interleaves them as the seed says.
#include "sim/adreno/compute.h"

#include <algorithm>

#include "adreno/hw/isa/assembly.h"
#include "sim/adreno/shader/program.h"
#include "sim/adreno/shader/wave.h"
#include "sim/core/job.h"
#include "util/float_environment.h"
#include "util/text.h"

namespace scoria::sim::adreno {
namespace {

using Extent = std::array<uint32_t, 3>;
using scoria::adreno::Gpu;

// A core hands out registers and branch stack entries to pairs of waves.
constexpr unsigned kWavesPerAllocation = 2;
constexpr unsigned kSingleWaveSize = 64;

uint32_t volume(const Extent& extent) { return extent[0] * extent[1] * extent[2]; }

unsigned resident_waves(const Gpu& gpu, const Dispatch& dispatch, unsigned footprint_vec4s) {
  const unsigned allocated = std::max(footprint_vec4s * dispatch.wave_size / kSingleWaveSize, 1U);
  const unsigned by_registers = gpu.register_file_vec4s / allocated;
  const unsigned by_stack = gpu.branch_stack_entries / std::max(dispatch.branch_stack, 1U);
  return std::min(gpu.max_waves, kWavesPerAllocation * std::min(by_registers, by_stack));
}

class Run final : public Place {
 public:
  Run(const Gpu& gpu, const Dispatch& dispatch, Job& job, Programs& programs)
      : Place(job),
        core_{.gpu = gpu, .dispatch = dispatch, .job = job},
        dispatch_(dispatch),
        programs_(programs),
        interleaver_(job.options().seed) {}

  // Returns how many waves a workgroup has.
  unsigned prepare() {
    Job& job = core_.job;
    if (!dispatch_.merged_registers)
      job.stop("register check: only the merged register file is simulated");
    const unsigned vec4s = std::max(dispatch_.full_vec4s, div_round_up(dispatch_.half_vec4s, 2));
    core_.footprint = std::min(4 * vec4s, isa::kRegisterCount);
    core_.workgroup_waves = div_round_up(volume(dispatch_.workgroup_size), dispatch_.wave_size);
    core_.resident_waves = resident_waves(core_.gpu, dispatch_, vec4s);
    if (core_.resident_waves == 0 || 4 * vec4s > isa::kRegisterCount) {
      job.report(Check::count, "no wave of {} fibers fits with {} vec4s and a branch stack of {}",
                 dispatch_.wave_size, vec4s, dispatch_.branch_stack);
    }
    if (core_.workgroup_waves * kMaxFibers > core_.gpu.fibers_per_core)
      job.stop("count check: a core has no room for a workgroup of {} waves",
               core_.workgroup_waves);
    core_.constants.assign(dispatch_.constants.begin(), dispatch_.constants.end());
    core_.constants.resize(size_t{4} * dispatch_.constant_vec4s, kPoison);
    programs_.begin_dispatch(dispatch_, job);
    return core_.workgroup_waves;
  }

  void run_workgroup(const Extent& id, std::span<Wave> waves) {
    current_ = nullptr;
    id_ = id;
    core_.local_memory.assign(dispatch_.local_bytes / 4, kPoison);
    for (unsigned index = 0; index < waves.size(); ++index) {
      reset(waves[index], index);
      load_system_values(waves[index]);
    }
    interleaver_.run(waves, [&](Wave& wave, uint32_t length) {
      // The other waves wait for a preamble.
      do take_turn(wave, length);
      while (core_.preamble == Core::Preamble::running);
    });
  }

  std::string describe() const override {
    std::string text = fmt::format("the shader at {:#x}", dispatch_.program_address);
    if (current_ == nullptr) return text;
    append(text, ", wave {} of workgroup ({}, {}, {}), at offset {:#x}", current_->index, id_[0],
           id_[1], id_[2], current_->position * sizeof(uint64_t));
    if (current_->step != nullptr) append(text, ": {}", isa::print(current_->step->instruction));
    return text;
  }

 private:
  void reset(Wave& wave, unsigned index) {
    wave.core = &core_;
    wave.index = index;
    wave.status = Wave::Status::running;
    wave.position = 0;
    wave.parked.clear();
    wave.predication = Wave::Predication::none;
    const uint32_t remaining = volume(dispatch_.workgroup_size) - index * dispatch_.wave_size;
    wave.running = first_fibers(std::min(remaining, dispatch_.wave_size));
    wave.active = 0;
    wave.set_active(wave.running);
    wave.hazards.reset(core_.job);
    for (unsigned number = 0; number < core_.footprint; ++number)
      wave.registers[number].fill(kPoison);
    for (unsigned number = 0; number < isa::kSharedCount; ++number)
      wave.registers[isa::kFirstShared + number][0] = kPoison;
  }

  // `value_of` takes a fiber and a component.
  void load_system_value(Wave& wave, unsigned first, unsigned count, bool shared,
                         auto value_of) const {
    if (first == Dispatch::kNoRegister) return;
    for (unsigned number = first; number < first + count; ++number) {
      if (shared ? !isa::is_shared(number) : number >= core_.footprint) {
        core_.job.report(Check::count, "a system value goes to {}, which is {}",
                         isa::register_name(number, false),
                         shared ? "not shared" : "beyond the footprint");
        return;
      }
      wave.hazards.preload({number}, wave.running);
      for_each_fiber(shared ? 1 : wave.running, [&](unsigned fiber) {
        wave.registers[number][fiber] =
            value_of(wave.index * dispatch_.wave_size + fiber, number - first);
      });
    }
  }

  void load_system_values(Wave& wave) const {
    const Extent& size = dispatch_.workgroup_size;
    const Extent strides = {1, size[0], size[0] * size[1]};
    load_system_value(wave, dispatch_.workgroup_id_register, 3, true,
                      [&](unsigned, unsigned axis) { return id_[axis]; });
    load_system_value(wave, dispatch_.workgroup_size_register, 3, true,
                      [&](unsigned, unsigned axis) { return size[axis]; });
    load_system_value(wave, dispatch_.workgroup_offset_register, 3, true,
                      [&](unsigned, unsigned axis) { return id_[axis] * size[axis]; });
    load_system_value(
        wave, dispatch_.local_id_register, 3, false,
        [&](unsigned fiber, unsigned axis) { return fiber / strides[axis] % size[axis]; });
    load_system_value(wave, dispatch_.local_index_register, 1, false,
                      [](unsigned fiber, unsigned) { return fiber; });
  }

  void take_turn(Wave& wave, uint32_t length) {
    current_ = &wave;
    uint32_t taken = 0;
    for (; taken < length && wave.status == Wave::Status::running; ++taken) {
      wave.step = nullptr;
      const Step& step = programs_.find(wave.position, core_.job);
      wave.step = &step;
      wave.next_position = wave.position + 1;
      wave.hazards.begin(step, wave.position);
      reconverge(wave);
      wave.computed = step.shared_result ? wave.active & -wave.active : wave.active;
      wave.first_lane = wave.computed != 0 ? first_fiber(wave.computed) : 0;
      wave.end_lane = wave.computed != 0 ? last_fiber(wave.computed) + 1 : 0;
      step.behaviour->run(wave, step);
      wave.hazards.end();
      wave.position = wave.next_position;
    }
    wave.step = nullptr;
    core_.job.spend(taken);
  }

  Core core_;
  const Dispatch& dispatch_;
  Programs& programs_;
  Interleaver<Wave> interleaver_;
  Extent id_ = {};
  const Wave* current_ = nullptr;
};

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
  Run run(state_->gpu, dispatch, job, state_->programs);
  const unsigned count = run.prepare();
  if (state_->waves.size() < count) state_->waves.resize(count);
  const Extent& end = dispatch.workgroups;
  for (uint32_t z = 0; z < end[2]; ++z) {
    for (uint32_t y = 0; y < end[1]; ++y) {
      for (uint32_t x = 0; x < end[0]; ++x)
        run.run_workgroup({x, y, z}, std::span(state_->waves).first(count));
    }
  }
}

}  // namespace scoria::sim::adreno
