// Decodes each instruction when a wave first reaches it. As code memory is reused, each dispatch or
// draw compares the word again, once.
#pragma once

#include <unordered_map>
#include <vector>

#include "sim/adreno/shader/stage.h"
#include "sim/adreno/shader/step.h"

namespace scoria::sim {
class Job;
}

namespace scoria::sim::adreno {

class Programs {
 public:
  // Steps found before this call may be gone.
  void begin_stage(const scoria::adreno::Gpu& gpu, const Stage& stage, Job& job);

  const Step& find(uint32_t position, Job& job) {
    if (position >= current_.size() || current_[position].checked_for_dispatch != dispatch_number_)
        [[unlikely]] {
      refresh(position, job);
    }
    return current_[position];
  }

 private:
  void refresh(uint32_t position, Job& job);

  std::unordered_map<uint64_t, std::vector<Step>> by_address_;
  size_t step_count_ = 0;
  const scoria::adreno::Gpu* gpu_ = nullptr;
  uint64_t address_ = 0;
  std::span<Step> current_;
  uint64_t dispatch_number_ = 0;
};

}  // namespace scoria::sim::adreno
