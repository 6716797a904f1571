// Launches the waves of each workgroup in turn, and interleaves them as the seed says.
#include "sim/amd/compute.h"

#include <algorithm>

#include "sim/amd/shader/runner.h"
#include "util/float_environment.h"

namespace scoria::sim::amd {
namespace {

using Extent = std::array<uint32_t, 3>;

// The fields of the scalar register that describes the workgroup.
constexpr unsigned kOrderedIdShift = 6;
constexpr unsigned kWaveIdShift = 20;
constexpr uint32_t kFirstWaveBit = 1U << 31;

constexpr unsigned kPackedIdBits = 10;

uint32_t volume(const Extent& extent) { return extent[0] * extent[1] * extent[2]; }

class Run final : public WaveRunner {
 public:
  Run(const Dispatch& dispatch, Job& job, CodeCaches& code, std::vector<Wave>& waves)
      : WaveRunner(dispatch.program, job, code),
        dispatch_(dispatch),
        waves_(waves),
        interleaver_(job.options().seed) {}

  void run_workgroup(const Extent& id) {
    start(id);
    interleaver_.run(workgroup_.waves,
                     [&](Wave& wave, uint32_t length) { take_turn(wave, length); });
  }

 private:
  void start(const Extent& id) {
    Extent size;
    for (unsigned axis = 0; axis < size.size(); ++axis) {
      const bool last = id[axis] + 1 == dispatch_.end_workgroup[axis];
      size[axis] = last ? dispatch_.last_workgroup_size[axis] : dispatch_.workgroup_size[axis];
    }
    const uint32_t count = div_round_up(volume(size), dispatch_.program.wave_size);
    if (waves_.size() < count) waves_.resize(count);
    workgroup_.id = id;
    launch(workgroup_, std::span(waves_).first(count));
    for (Wave& wave : workgroup_.waves) {
      wave.origin = {
          wave.job->options(), {id, dispatch_.workgroup_size, size}, wave.index, wave.size};
      load_scalar_registers(wave);
      load_local_ids(wave, size);
    }
  }

  void load_scalar_registers(Wave& wave) const {
    isa::Code next = load_user_data(wave, 0);
    for (unsigned axis = 0; axis < workgroup_.id.size(); ++axis) {
      if (dispatch_.workgroup_id_enabled[axis]) wave.set_scalar({next++, 1}, workgroup_.id[axis]);
    }
    if (dispatch_.workgroup_info_enabled) {
      wave.set_scalar({next++, 1}, workgroup_.waves.size() | wave.index << kOrderedIdShift |
                                       (dispatch_.gives_wave_id ? wave.index << kWaveIdShift : 0) |
                                       (wave.index == 0 ? kFirstWaveBit : 0));
    }
    load_scratch_offset(wave, next);
  }

  void load_local_ids(Wave& wave, const Extent& size) const {
    const uint32_t first = wave.index * wave.size;
    const uint32_t lanes = std::min(volume(size) - first, wave.size);
    wave.set_exec(low_mask(lanes));
    const bool packs = dispatch_.program.gpu->can.packs_local_ids;
    Extent id = {first % size[0], first / size[0] % size[1], first / size[0] / size[1]};
    for (uint32_t lane = 0; lane < lanes; ++lane) {
      uint32_t packed = 0;
      for (unsigned axis = 0; axis < dispatch_.local_id_dimensions; ++axis) {
        packed |= id[axis] << kPackedIdBits * axis;
        wave.writable_vector(isa::vgpr(packs ? 0 : axis), lane_bit(lane))[lane] =
            packs ? packed : id[axis];
      }
      for (unsigned axis = 0; axis < id.size() && ++id[axis] == size[axis]; ++axis) id[axis] = 0;
    }
  }

  const Dispatch& dispatch_;
  std::vector<Wave>& waves_;
  Interleaver<Wave> interleaver_;
  Workgroup workgroup_;
};

}  // namespace

struct ComputeUnit::State {
  CodeCaches code;
  std::vector<Wave> waves;
};

ComputeUnit::ComputeUnit(const scoria::amd::Gpu& /*gpu*/) : state_(std::make_unique<State>()) {}

ComputeUnit::~ComputeUnit() = default;

void ComputeUnit::run(const Dispatch& dispatch, Job& job) {
  const DefaultFloatEnvironment environment;
  state_->code.begin_launch();
  Run run(dispatch, job, state_->code, state_->waves);
  const Extent& first = dispatch.first_workgroup;
  const Extent& end = dispatch.end_workgroup;
  for (uint32_t z = first[2]; z < end[2]; ++z) {
    for (uint32_t y = first[1]; y < end[1]; ++y) {
      for (uint32_t x = first[0]; x < end[0]; ++x) run.run_workgroup({x, y, z});
    }
  }
}

}  // namespace scoria::sim::amd
