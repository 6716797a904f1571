// Launches the waves of each workgroup in turn, and interleaves them as the seed says.
#include "sim/amd/compute.h"

#include <algorithm>

#include "amd/hw/isa/assembly.h"
#include "sim/amd/shader/code_cache.h"
#include "sim/amd/shader/wave.h"
#include "sim/core/job.h"
#include "util/float_environment.h"
#include "util/text.h"

namespace scoria::sim::amd {
namespace {

using Extent = std::array<uint32_t, 3>;

// The fields of the scalar register that describes the workgroup.
constexpr unsigned kOrderedIdShift = 6;
constexpr unsigned kWaveIdShift = 20;
constexpr uint32_t kFirstWaveBit = 1U << 31;

uint32_t volume(const Extent& extent) { return extent[0] * extent[1] * extent[2]; }

void check_waits(const Wave& wave, const Step& step) {
  for (unsigned index = 0; index < step.touched_count; ++index) {
    const RegisterRange range = step.touched[index];
    if (!wave.scoreboard.is_busy(range)) continue;
    if (step.behaviour->picks_own_lanes && isa::is_vgpr(range.first)) continue;
    wave.check_not_in_flight(range, wave.exec(),
                             index < step.written_count ? step.behaviour->queue : Queue::none);
  }
}

class Run final : public Place {
 public:
  Run(const Dispatch& dispatch, Job& job, CodeCache& code, std::vector<Wave>& waves)
      : Place(job),
        dispatch_(dispatch),
        job_(job),
        code_(code),
        waves_(waves),
        interleaver_(job.options().seed) {}

  void run_workgroup(const Extent& id) {
    launch(id);
    interleaver_.run(workgroup_.waves,
                     [&](Wave& wave, uint32_t length) { take_turn(wave, length); });
  }

  std::string describe() const override {
    std::string text = fmt::format("the shader at {:#x}", dispatch_.program_address);
    if (current_ == nullptr) return text;
    const Step& step = *current_->step;
    append(text, ", wave {} of workgroup ({}, {}, {}), at offset {:#x}", current_->index,
           workgroup_.id[0], workgroup_.id[1], workgroup_.id[2],
           step.address - dispatch_.program_address);
    if (step.dwords != 0) append(text, ": {}", isa::print(step.instruction, dispatch_.wave_size));
    return text;
  }

 private:
  void launch(const Extent& id) {
    current_ = nullptr;
    Extent size;
    for (unsigned axis = 0; axis < size.size(); ++axis) {
      const bool last = id[axis] + 1 == dispatch_.end_workgroup[axis];
      size[axis] = last ? dispatch_.last_workgroup_size[axis] : dispatch_.workgroup_size[axis];
    }
    const uint32_t count = div_round_up(volume(size), dispatch_.wave_size);
    if (dispatch_.scratch_enabled && dispatch_.scratch_waves < count) {
      job_.stop("a workgroup has {} waves, but scratch has room for {}", count,
                dispatch_.scratch_waves);
    }
    if (waves_.size() < count) waves_.resize(count);
    workgroup_.id = id;
    workgroup_.waves = std::span(waves_).first(count);
    workgroup_.lds.assign(dispatch_.lds_bytes / 4, kPoison);
    workgroup_.last_stores.assign(dispatch_.lds_bytes / 4, {});
    workgroup_.has_unfinished_stores = false;
    for (uint32_t index = 0; index < count; ++index) {
      Wave& wave = waves_[index];
      reset(wave, index);
      load_scalar_registers(wave);
      load_local_ids(wave, size);
    }
  }

  void reset(Wave& wave, unsigned index) {
    wave.size = dispatch_.wave_size;
    wave.index = index;
    wave.workgroup = &workgroup_;
    wave.dispatch = &dispatch_;
    wave.job = &job_;
    wave.status = Wave::Status::running;
    wave.step = &code_.find(dispatch_.program_address);
    for (unsigned vgpr = 0; vgpr < dispatch_.vgprs + dispatch_.shared_vgprs; ++vgpr)
      wave.vgprs[vgpr].fill(kPoison);
    wave.written_lanes.fill(0);
    wave.last_written_lanes = 0;
    wave.sgprs.fill(kPoison);
    wave.written_sgprs.reset();
    wave.scc = wave.scc_written = false;
    wave.mode = {dispatch_.float_mode | (dispatch_.dx10_clamp ? FloatMode::kDx10Clamp : 0)};
    wave.flat_scratch = {};
    wave.scoreboard.reset();
    wave.last_lds_store = wave.lds_issued_at_barrier = 0;
  }

  void load_scalar_registers(Wave& wave) const {
    isa::Code next = 0;
    for (; next < dispatch_.user_sgpr_count; ++next) {
      if (dispatch_.user_data_written >> next & 1)
        wave.set_scalar({next, 1}, dispatch_.user_data[next]);
    }
    for (unsigned axis = 0; axis < workgroup_.id.size(); ++axis) {
      if (dispatch_.workgroup_id_enabled[axis]) wave.set_scalar({next++, 1}, workgroup_.id[axis]);
    }
    if (dispatch_.workgroup_info_enabled) {
      wave.set_scalar({next++, 1}, workgroup_.waves.size() | wave.index << kOrderedIdShift |
                                       wave.index << kWaveIdShift |
                                       (wave.index == 0 ? kFirstWaveBit : 0));
    }
    if (dispatch_.scratch_enabled) {
      // The last slots are the ones that a scratch buffer which is too small lacks.
      const uint64_t slot = dispatch_.scratch_waves - 1 - wave.index;
      wave.set_scalar({next, 1}, slot * dispatch_.scratch_bytes_per_wave);
    }
  }

  void load_local_ids(Wave& wave, const Extent& size) const {
    const uint32_t first = wave.index * wave.size;
    const uint32_t lanes = std::min(volume(size) - first, wave.size);
    wave.set_exec(low_mask(lanes));
    Extent id = {first % size[0], first / size[0] % size[1], first / size[0] / size[1]};
    for (uint32_t lane = 0; lane < lanes; ++lane) {
      for (unsigned axis = 0; axis < dispatch_.local_id_dimensions; ++axis) {
        wave.writable_vector(isa::vgpr(axis), lane_bit(lane))[lane] = id[axis];
      }
      for (unsigned axis = 0; axis < id.size() && ++id[axis] == size[axis]; ++axis) id[axis] = 0;
    }
  }

  void take_turn(Wave& wave, uint32_t length) {
    current_ = &wave;
    uint32_t taken = 0;
    for (; taken < length && wave.status == Wave::Status::running; ++taken) {
      Step& step = *wave.step;
      code_.make_ready(step, dispatch_, job_);
      if (wave.scoreboard.has_busy_registers()) check_waits(wave, step);
      step.behaviour->run(wave, step);
      if (dispatch_.shared_vgprs != 0) wave.mirror_shared_registers();
      if (wave.status != Wave::Status::ended) advance(wave, step);
    }
    job_.spend(taken);
  }

  void advance(Wave& wave, Step& step) {
    if (wave.status == Wave::Status::jumping) {
      if (step.jump == nullptr || step.jump->address != wave.jump_address)
        step.jump = &code_.find(wave.jump_address);
      wave.step = step.jump;
      wave.status = Wave::Status::running;
      return;
    }
    if (step.next == nullptr) step.next = &code_.find(step.end());
    wave.step = step.next;
  }

  const Dispatch& dispatch_;
  Job& job_;
  CodeCache& code_;
  std::vector<Wave>& waves_;
  Interleaver<Wave> interleaver_;
  Workgroup workgroup_;
  const Wave* current_ = nullptr;
};

}  // namespace

struct ComputeUnit::State {
  CodeCache wave32_code;
  CodeCache wave64_code;
  std::vector<Wave> waves;
};

ComputeUnit::ComputeUnit(const scoria::amd::Gpu& /*gpu*/) : state_(std::make_unique<State>()) {}

ComputeUnit::~ComputeUnit() = default;

void ComputeUnit::run(const Dispatch& dispatch, Job& job) {
  const DefaultFloatEnvironment environment;
  CodeCache& code = dispatch.wave_size == 32 ? state_->wave32_code : state_->wave64_code;
  code.begin_dispatch();
  Run run(dispatch, job, code, state_->waves);
  if (dispatch.ieee_mode) job.stop("opcode check: the IEEE float mode is not modelled");
  const Extent& first = dispatch.first_workgroup;
  const Extent& end = dispatch.end_workgroup;
  for (uint32_t z = first[2]; z < end[2]; ++z) {
    for (uint32_t y = first[1]; y < end[1]; ++y) {
      for (uint32_t x = first[0]; x < end[0]; ++x) run.run_workgroup({x, y, z});
    }
  }
}

}  // namespace scoria::sim::amd
