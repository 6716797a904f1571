// Decodes each instruction when a wave first reaches it. As code memory is reused, each dispatch
// compares the words again, once, and checks them against its own registers and mappings.
#pragma once

#include <unordered_map>

#include "sim/amd/compute.h"
#include "sim/amd/shader/step.h"

namespace scoria::sim::amd {

// Holds code of one wave size.
class CodeCache {
 public:
  // Steps found before this call may be gone.
  void begin_dispatch();

  // It must be made ready before it runs.
  Step& find(uint64_t address);

  void make_ready(Step& step, const Dispatch& dispatch, Job& job) const {
    if (step.checked_for_dispatch != dispatch_number_) [[unlikely]] {
      refresh(step, dispatch, job);
    }
  }

 private:
  void refresh(Step& step, const Dispatch& dispatch, Job& job) const;

  std::unordered_map<uint64_t, Step> steps_;
  uint64_t dispatch_number_ = 0;
};

}  // namespace scoria::sim::amd
