// What the shader cores of all vendors have in common.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "util/random.h"

namespace scoria::sim {

// What registers and local memory hold until they are written: a NaN, and no small number or
// address.
constexpr uint32_t kPoison = 0x7fdead5b;

// Runs the waves of a workgroup in turns that the seed decides. A Wave has a `status`, of which
// `running` and `at_barrier` are values.
template <typename Wave>
class Interleaver {
 public:
  explicit Interleaver(uint64_t seed) : random_(seed) {}

  // Until all have ended. `take_turn` gets a wave and how many instructions it may run.
  void run(std::span<Wave> waves, auto&& take_turn) {
    for (Wave& wave : waves) ready_.push_back(&wave);
    while (!ready_.empty()) {
      Wave*& wave = ready_[random_.below(ready_.size())];
      take_turn(*wave, 1U << (ready_.size() == 1 ? kTurnExponents : random_.below(kTurnExponents)));
      if (wave->status == Wave::Status::running) continue;
      wave = ready_.back();
      ready_.pop_back();
      if (ready_.empty()) release_barrier(waves);
    }
  }

 private:
  // A turn lasts a power of two of instructions below this one: short turns land between
  // neighbouring instructions, and long ones let a wave run far ahead of the others.
  static constexpr uint32_t kTurnExponents = 11;

  // A barrier does not wait for waves that have ended.
  void release_barrier(std::span<Wave> waves) {
    for (Wave& wave : waves) {
      if (wave.status != Wave::Status::at_barrier) continue;
      wave.status = Wave::Status::running;
      ready_.push_back(&wave);
    }
  }

  Random random_;
  std::vector<Wave*> ready_;
};

}  // namespace scoria::sim
