// Runs the waves of one stage, for as long as a dispatch or a draw lasts.
#pragma once

#include "sim/adreno/shader/program.h"
#include "sim/adreno/shader/wave.h"
#include "sim/core/job.h"

namespace scoria::sim::adreno {

class Runner {
 public:
  // Checks that the stage fits a core, with this many waves at once.
  Runner(const scoria::adreno::Gpu& gpu, const Stage& stage, unsigned workgroup_waves, Job& job,
         Programs& programs);

  // Makes `wave` a new one with these fibers.
  void reset(Wave& wave, unsigned index, Fibers fibers, const WaveOrigin& origin);

  // Gives a register a value before the wave starts. `value_of` takes a fiber.
  void preload(Wave& wave, Register reg, bool shared, auto value_of) const {
    if (!accepts_input(reg, shared)) return;
    wave.hazards.preload(reg, wave.running);
    for_each_fiber(shared ? 1 : wave.running,
                   [&](unsigned fiber) { wave.poke(reg, fiber, value_of(fiber)); });
  }

  // At most `length` instructions.
  void take_turn(Wave& wave, uint32_t length);
  void run_to_end(Wave& wave);

  // Of a wave that has ended. False if the register lies beyond the footprint, as the last ones of
  // a short vector may.
  bool check_output(Wave& wave, Register reg) const;

  // While it lives, reports name the shader, and the wave and its instruction if there are any.
  class Where final : public Place {
   public:
    // With an origin, the wave has yet to start.
    explicit Where(const Runner& runner, const WaveOrigin* origin = nullptr)
        : Place(runner.core.job), runner_(runner), origin_(origin) {}
    Where(const Runner& runner, const Wave& wave)
        : Place(runner.core.job), runner_(runner), origin_(&wave.origin), wave_(&wave) {}

    std::string describe() const override;
    std::unique_ptr<WaveView> view() const override;

   private:
    const Runner& runner_;
    const WaveOrigin* origin_;
    const Wave* wave_ = nullptr;
  };

  Core core;

 private:
  bool accepts_input(Register reg, bool shared) const;
  // Returns how many instructions ran.
  template <bool kTraced>
  uint32_t run(Wave& wave, uint32_t length);

  Programs& programs_;
};

}  // namespace scoria::sim::adreno
