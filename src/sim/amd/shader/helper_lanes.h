// The derivative check. A pixel wave starts with the exact mask, which lacks the helper lanes, and
// s_wqm adds them. This follows which masks are the exact one or a part of it, and so which vector
// registers were computed without the helpers. Lanes that a branch turned off do not count, since a
// derivative there is the application's concern.
#pragma once

#include <bitset>

#include "sim/amd/shader/step.h"

namespace scoria::sim::amd {

class HelperLanes {
 public:
  void reset(LaneMask helpers) {
    lanes_ = helpers;
    if (helpers == 0) return;
    is_exact_.reset();
    is_exact_[isa::kExec] = true;
  }

  LaneMask lanes() const { return lanes_; }

  // After each instruction, if there are any.
  void follow(const Step& step);

  // For a derivative that reads these lanes of a register. With `needs_active`, it cannot read a
  // lane that is off.
  void check(const Wave& wave, isa::Code code, LaneMask sources, bool needs_active) const;

 private:
  bool gives_exact_mask(const Step& step) const;

  LaneMask lanes_ = 0;
  // By register: a mask that lacks the helpers, or a vector that was written under one.
  std::bitset<isa::kOff + 16> is_exact_;
};

// All lanes of each quad that has one of these.
constexpr LaneMask whole_quads(LaneMask lanes) {
  return ((lanes | lanes >> 1 | lanes >> 2 | lanes >> 3) & 0x1111111111111111) * 0xf;
}

}  // namespace scoria::sim::amd
