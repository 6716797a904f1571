// Starts and steps the waves of one program, of any stage.
#pragma once

#include "sim/amd/shader/code_cache.h"
#include "sim/amd/shader/wave.h"
#include "sim/core/job.h"

namespace scoria::sim::amd {

// While it lives, reports name the shader and its current instruction.
class WaveRunner : public Place {
 public:
  WaveRunner(const Program& program, Job& job, CodeCaches& code)
      : Place(job),
        program_(program),
        core_(core_rules(*program.gpu)),
        job_(job),
        code_(code.of(program.wave_size)) {}

  // Gives the workgroup fresh LDS, and its waves fresh registers of which none is written. Each
  // wave then needs its origin.
  void launch(Workgroup& workgroup, std::span<Wave> waves);

  // Returns the register after them.
  isa::Code load_user_data(Wave& wave, isa::Code first) const;
  void load_scratch_offset(Wave& wave, isa::Code code) const;

  // Runs at most so many instructions.
  void take_turn(Wave& wave, uint32_t length);
  // For the only wave of a workgroup.
  void run_to_end(Wave& wave);

  std::string describe() const final;
  std::unique_ptr<WaveView> view() const final;

 private:
  void reset(Wave& wave);
  // A plain wave has neither hazards nor shared registers.
  template <bool kPlain>
  void execute(Wave& wave, const Step& step) const;
  // Returns how many instructions ran.
  template <bool kTraced, bool kPlain>
  uint32_t run(Wave& wave, uint32_t length);
  void advance(Wave& wave, Step& step);

  const Program& program_;
  const CoreRules& core_;
  Job& job_;
  CodeCache& code_;
  const Wave* current_ = nullptr;
};

}  // namespace scoria::sim::amd
