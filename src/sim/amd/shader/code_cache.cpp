#include "sim/amd/shader/code_cache.h"

#include <algorithm>
#include <utility>

#include "amd/hw/isa/assembly.h"
#include "sim/core/job.h"
#include "sim/core/record.h"
#include "util/bits.h"

namespace scoria::sim::amd {
namespace {

constexpr size_t kMostSteps = 1 << 17;
constexpr uint64_t kCacheLineBytes = 64;

void check_prefetch(const Step& step, const Program& program, Job& job) {
  const uint64_t last_line =
      (step.end() - 1 + program.gpu->can.prefetch_bytes) / kCacheLineBytes * kCacheLineBytes;
  if (job.window(Cache::instruction, last_line, Access::execute).empty()) {
    job.report(Check::address, "the instruction prefetch reaches {:#x}, where no code is mapped",
               last_line);
  }
}

}  // namespace

void CodeCache::begin_launch() {
  if (steps_.size() > kMostSteps) steps_.clear();
  ++launch_number_;
}

Step& CodeCache::find(uint64_t address) {
  Step& step = steps_[address];
  step.address = address;
  return step;
}

void CodeCache::refresh(Step& step, const Program& program, Job& job) const {
  const unsigned known_dwords = std::exchange(step.dwords, 0);  // Reports must not show stale text.
  decltype(step.words) words = {job.load<uint32_t>(Cache::instruction, step.address)};
  const std::span<const std::byte> mapped =
      job.window(Cache::instruction, step.address, Access::execute);
  const bool is_whole = mapped.size() >= sizeof words;
  if (is_whole) std::memcpy(words.data(), mapped.data(), sizeof words);
  for (uint64_t index = 1; index < words.size() && !is_whole; ++index) {
    const uint64_t address = step.address + 4 * index;
    if (job.window(Cache::instruction, address, Access::execute).empty()) break;
    words[index] = job.load<uint32_t>(Cache::instruction, address);
  }
  step.dwords = known_dwords;
  if (known_dwords == 0 || words != step.words) {
    step.words = words;
    decode(step, program, job);
    if (is_recording())
      record_instruction(isa::print(step.instruction, program.gpu->generation, program.wave_size));
  }
  check_operands(step, program, job);
  check_prefetch(step, program, job);
  step.checked_for_launch = launch_number_;
}

}  // namespace scoria::sim::amd
