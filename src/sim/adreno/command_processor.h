// Runs PM4 for one submit queue. Packets take effect one after the other, each before the next is
// read.
#pragma once

#include <span>

#include "sim/adreno/compute.h"
#include "sim/core/clock.h"
#include "sim/core/statistics.h"

namespace scoria::sim::adreno {

// The clock that timestamps read. It runs at 19.2 MHz.
inline uint64_t read_counter() { return static_cast<uint64_t>(monotonic_nanoseconds()) * 12 / 625; }

// An indirect buffer, or IB.
struct CommandBuffer {
  uint64_t address;
  uint32_t dwords;
};

struct GraphicsUnit;

// What outlasts a submission.
struct RingHardware {
  const scoria::adreno::Gpu& gpu;
  Statistics& statistics;
  ComputeUnit compute_unit;
  bool counts_invocations = false;
  uint64_t compute_invocations = 0;
  std::unique_ptr<GraphicsUnit> graphics_unit;  // From the first draw on.
  uint64_t samples_passed = 0;
};

class CommandProcessor {
 public:
  CommandProcessor(const scoria::adreno::Gpu& gpu, Statistics& statistics);
  ~CommandProcessor();

  // Runs one submission to its end, or throws the job's Fault. No register is set and no state is
  // loaded at its start, since on a real ring another process may have run just before.
  void run(std::span<const CommandBuffer> buffers, Job& job);

 private:
  RingHardware hardware_;
};

}  // namespace scoria::sim::adreno
