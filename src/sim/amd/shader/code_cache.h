// Decodes each instruction when a wave first reaches it. As code memory is reused, each launch
// compares the words again, once, and checks them against its own registers and mappings.
#pragma once

#include <unordered_map>

#include "sim/amd/program.h"
#include "sim/amd/shader/step.h"

namespace scoria::sim::amd {

// A launch is a dispatch or a draw. Holds code of one wave size.
class CodeCache {
 public:
  // Steps found before this call may be gone.
  void begin_launch();

  // It must be made ready before it runs.
  Step& find(uint64_t address);

  void make_ready(Step& step, const Program& program, Job& job) const {
    if (step.checked_for_launch != launch_number_) [[unlikely]] {
      refresh(step, program, job);
    }
  }

 private:
  void refresh(Step& step, const Program& program, Job& job) const;

  std::unordered_map<uint64_t, Step> steps_;
  uint64_t launch_number_ = 0;
};

class CodeCaches {
 public:
  void begin_launch() {
    for (CodeCache& cache : caches_) cache.begin_launch();
  }
  CodeCache& of(unsigned wave_size) { return caches_[wave_size == 64]; }

 private:
  std::array<CodeCache, 2> caches_;
};

}  // namespace scoria::sim::amd
