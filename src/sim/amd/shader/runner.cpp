#include "sim/amd/shader/runner.h"

#include "amd/hw/isa/assembly.h"
#include "sim/amd/shader/view.h"
#include "util/text.h"

namespace scoria::sim::amd {
namespace {

constexpr uint32_t kLongTurn = 4096;

void check_waits(const Wave& wave, const Step& step) {
  for (unsigned index = 0; index < step.touched_count; ++index) {
    const RegisterRange range = step.touched[index];
    if (!wave.scoreboard.is_busy(range)) continue;
    if (step.behaviour->picks_own_lanes && isa::is_vgpr(range.first)) continue;
    const bool writes = index < step.written_count;
    wave.check_not_in_flight(range, wave.exec(), writes ? step.behaviour->queue : Queue::exports);
  }
}

}  // namespace

void WaveRunner::launch(Workgroup& workgroup, std::span<Wave> waves) {
  current_ = nullptr;
  if (program_.scratch_enabled && program_.scratch_waves < waves.size()) {
    job_.stop("a workgroup has {} waves, but scratch has room for {}", waves.size(),
              program_.scratch_waves);
  }
  workgroup.waves = waves;
  workgroup.lds.assign(program_.lds_bytes / 4, kPoison);
  workgroup.last_stores.assign(program_.lds_bytes / 4, {});
  workgroup.has_unfinished_stores = false;
  for (unsigned index = 0; index < waves.size(); ++index) {
    waves[index].index = index;
    waves[index].workgroup = &workgroup;
    reset(waves[index]);
  }
}

void WaveRunner::reset(Wave& wave) {
  wave.size = program_.wave_size;
  wave.program = &program_;
  wave.core = &core_;
  wave.graphics = nullptr;
  wave.trace = {};
  wave.job = &job_;
  wave.status = Wave::Status::running;
  wave.step = &code_.find(program_.address);
  for (unsigned vgpr = 0; vgpr < program_.vgprs + program_.shared_vgprs; ++vgpr)
    wave.vgprs[vgpr].fill(kPoison);
  wave.written_lanes.fill(0);
  wave.last_written_lanes = 0;
  wave.sgprs.fill(kPoison);
  wave.written_sgprs.reset();
  wave.scc = wave.scc_written = false;
  wave.mode = {program_.float_mode | (program_.dx10_clamp ? FloatMode::kDx10Clamp : 0)};
  wave.flat_scratch = {};
  wave.scoreboard.reset(core_.most_lds_operations);
  if (core_.make_hazards != nullptr && !wave.hazards) wave.hazards = core_.make_hazards();
  if (wave.hazards) wave.hazards->reset();
  wave.helpers.reset(0);
  wave.last_lds_store = wave.lds_issued_at_barrier = 0;
}

isa::Code WaveRunner::load_user_data(Wave& wave, isa::Code first) const {
  for_each_bit(program_.user_data_written & low_mask(program_.user_sgpr_count),
               [&](unsigned index) {
                 wave.set_scalar({isa::sgpr(first + index), 1}, program_.user_data[index]);
               });
  return isa::sgpr(first + program_.user_sgpr_count);
}

void WaveRunner::load_scratch_offset(Wave& wave, isa::Code code) const {
  if (!program_.scratch_enabled) return;
  // The last slots are the ones that a scratch buffer which is too small lacks.
  const uint64_t slot = program_.scratch_waves - 1 - wave.index;
  const uint64_t offset = slot * program_.scratch_bytes_per_wave;
  if (!program_.gpu->can.sets_up_scratch) return wave.set_scalar({code, 1}, offset);
  const uint64_t address = program_.scratch_base + offset;
  wave.flat_scratch = {low_word(address), high_word(address)};
}

template <bool kPlain>
inline void WaveRunner::execute(Wave& wave, const Step& step) const {
  if (wave.scoreboard.has_busy_registers()) check_waits(wave, step);
  if (!kPlain && wave.hazards) wave.hazards->issue(wave, step);
  step.behaviour->run(wave, step);
  if (!kPlain && program_.shared_vgprs != 0) wave.mirror_shared_registers();
  if (wave.helpers.lanes() != 0) wave.helpers.follow(step);
}

void WaveRunner::take_turn(Wave& wave, uint32_t length) {
  current_ = &wave;
  if (wave.origin.traced() != 0) return job_.spend(run<true, false>(wave, length));
  const bool plain = !wave.hazards && program_.shared_vgprs == 0;
  job_.spend(plain ? run<false, true>(wave, length) : run<false, false>(wave, length));
}

template <bool kTraced, bool kPlain>
uint32_t WaveRunner::run(Wave& wave, uint32_t length) {
  uint32_t taken = 0;
  for (; taken < length && wave.status == Wave::Status::running; ++taken) {
    Step& step = *wave.step;
    code_.make_ready(step, program_, job_);
    if constexpr (kTraced) {
      const View view(wave);
      TracedStep traced(job_, view, wave.trace);
      execute<kPlain>(wave, step);
      traced.print();
    } else {
      execute<kPlain>(wave, step);
    }
    if (wave.status != Wave::Status::ended) advance(wave, step);
  }
  job_.shader_instructions += taken;
  code_.make_ready(*wave.step, program_, job_);  // For the watchdog's report.
  return taken;
}

void WaveRunner::run_to_end(Wave& wave) {
  while (wave.status != Wave::Status::ended) {
    wave.status = Wave::Status::running;  // At a barrier it has nobody to wait for.
    take_turn(wave, kLongTurn);
  }
}

inline void WaveRunner::advance(Wave& wave, Step& step) {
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

std::string WaveRunner::describe() const {
  std::string text = fmt::format("the shader at {:#x}", program_.address);
  if (current_ == nullptr) return text;
  const Step& step = *current_->step;
  append(text, ", {}, at offset {:#x}", current_->origin.name(), step.address - program_.address);
  if (step.dwords != 0)
    append(text, ": {}",
           isa::print(step.instruction, program_.gpu->generation, program_.wave_size));
  return text;
}

std::unique_ptr<WaveView> WaveRunner::view() const {
  return current_ != nullptr ? std::make_unique<View>(*current_) : nullptr;
}

}  // namespace scoria::sim::amd
