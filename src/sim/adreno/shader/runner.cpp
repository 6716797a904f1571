#include "sim/adreno/shader/runner.h"

#include <algorithm>

#include "adreno/hw/isa/assembly.h"
#include "sim/adreno/shader/view.h"
#include "util/text.h"

namespace scoria::sim::adreno {
namespace {

using scoria::adreno::Gpu;

// A core hands out registers and branch stack entries to pairs of waves.
constexpr unsigned kWavesPerAllocation = 2;
constexpr unsigned kSingleWaveSize = 64;
constexpr uint32_t kLongTurn = 1 << 12;

unsigned resident_waves(const Gpu& gpu, const Stage& stage, unsigned footprint_vec4s) {
  const unsigned allocated = std::max(footprint_vec4s * stage.wave_size / kSingleWaveSize, 1U);
  const unsigned by_registers = gpu.register_file_vec4s / allocated;
  const unsigned by_stack = gpu.branch_stack_entries / std::max(stage.branch_stack, 1U);
  return std::min(gpu.max_waves, kWavesPerAllocation * std::min(by_registers, by_stack));
}

}  // namespace

Runner::Runner(const Gpu& gpu, const Stage& stage, unsigned workgroup_waves, Job& job,
               Programs& programs)
    : core{.gpu = gpu, .stage = stage, .job = job, .workgroup_waves = workgroup_waves},
      programs_(programs) {
  const Where where(*this);
  if (!stage.merged_registers)
    job.stop("register check: only the merged register file is simulated");
  const unsigned vec4s = std::max(stage.full_vec4s, div_round_up(stage.half_vec4s, 2));
  core.footprint = std::min(4 * vec4s, isa::kRegisterCount);
  core.resident_waves = resident_waves(gpu, stage, vec4s);
  if (core.resident_waves == 0 || 4 * vec4s > isa::kRegisterCount) {
    job.report(Check::count, "no wave of {} fibers fits with {} vec4s and a branch stack of {}",
               stage.wave_size, vec4s, stage.branch_stack);
  }
  if (workgroup_waves * kMaxFibers > gpu.fibers_per_core)
    job.stop("count check: a core has no room for a workgroup of {} waves", workgroup_waves);
  core.constants.assign(stage.constants.begin(), stage.constants.end());
  core.constants.resize(size_t{4} * stage.constant_vec4s, kPoison);
  programs.begin_stage(gpu, stage, job);
}

void Runner::reset(Wave& wave, unsigned index, Fibers fibers, const WaveOrigin& origin) {
  wave.origin = origin;
  wave.trace = {};
  wave.core = &core;
  wave.index = index;
  wave.footprint = core.footprint;
  wave.lock = Wave::Lock::none;
  wave.aliases.size = 0;
  wave.aliases.after_output.reset();
  wave.status = Wave::Status::running;
  wave.step = nullptr;
  wave.position = 0;
  wave.parked.clear();
  wave.predication = Wave::Predication::none;
  wave.running = fibers;
  wave.active = 0;
  wave.set_active(fibers);
  wave.pixels = {};
  wave.hazards.reset(core.job, timing_of(core.gpu), core.footprint);
  for (unsigned number = 0; number < core.footprint; ++number) wave.registers[number].fill(kPoison);
  for (unsigned number = 0; number < isa::kSharedCount; ++number)
    wave.registers[isa::kFirstShared + number][0] = kPoison;
}

bool Runner::accepts_input(Register reg, bool shared) const {
  if (shared ? isa::is_shared(reg.number) : reg.first_half() / 2 < core.footprint) return true;
  const Where where(*this);
  core.job.report(Check::count, "a system value or an input goes to {}, which is {}",
                  isa::register_name(reg.number, reg.half),
                  shared ? "not shared" : "beyond the footprint");
  return false;
}

void Runner::take_turn(Wave& wave, uint32_t length) {
  const Where where(*this, wave);
  core.job.spend(wave.origin.traced() != 0 ? run<true>(wave, length) : run<false>(wave, length));
}

template <bool kTraced>
uint32_t Runner::run(Wave& wave, uint32_t length) {
  uint32_t taken = 0;
  uint32_t last_position = wave.position;
  for (; taken < length && wave.status == Wave::Status::running; ++taken) {
    wave.step = nullptr;
    const Step& step = programs_.find(wave.position, core.job);
    wave.step = &step;
    last_position = wave.position;
    wave.next_position = wave.position + 1;
    wave.hazards.begin(step, wave.position);
    if (step.instruction.jp || !wave.parked.empty()) reconverge(wave);
    const bool spends_aliases =
        wave.aliases.size != 0 && step.instruction.opcode != isa::Opcode::alias_tex;
    if (spends_aliases) check_aliases(wave);
    wave.set_computed(step.shared_result ? wave.active & -wave.active : wave.active);
    if constexpr (kTraced) {
      const View view(wave);
      TracedStep traced(core.job, view, wave.trace);
      step.behaviour->run(wave, step);
      traced.print();
    } else {
      step.behaviour->run(wave, step);
    }
    if (spends_aliases) wave.aliases.size = 0;
    wave.hazards.end();
    core.job.shader_instructions += 1 + step.instruction.repeat + step.instruction.nops;
    wave.position = wave.next_position;
  }
  // Later reports name the instruction that comes next, or else the one that ended the wave.
  if (wave.status == Wave::Status::ended) wave.position = last_position;
  wave.step = nullptr;
  wave.step = &programs_.find(wave.position, core.job);
  return taken;
}

void Runner::run_to_end(Wave& wave) {
  while (wave.status != Wave::Status::ended) {
    wave.status = Wave::Status::running;
    take_turn(wave, kLongTurn);
  }
}

bool Runner::check_output(Wave& wave, Register reg) const {
  if (reg.first_half() / 2 >= core.footprint) return false;
  const Where where(*this, wave);
  wave.hazards.check_output(reg, wave.running & ~wave.pixels.helpers);
  return true;
}

std::string Runner::Where::describe() const {
  constexpr std::string_view kKinds[] = {"", "vertex ", "fragment "};
  const Stage& stage = runner_.core.stage;
  std::string text = fmt::format("the {}shader at {:#x}", kKinds[static_cast<size_t>(stage.kind)],
                                 stage.program_address);
  if (origin_ != nullptr) append(text, ", {}", origin_->name());
  if (wave_ == nullptr) return text;
  append(text, ", at offset {:#x}", wave_->position * sizeof(uint64_t));
  if (wave_->step != nullptr)
    append(text, ": {}", isa::print(runner_.core.gpu.generation, wave_->step->instruction));
  return text;
}

std::unique_ptr<WaveView> Runner::Where::view() const {
  return wave_ != nullptr ? std::make_unique<View>(*wave_) : nullptr;
}

}  // namespace scoria::sim::adreno
