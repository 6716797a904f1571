// Runs PM4 on one ring. Packets take effect one after the other, each before the next is read.
#pragma once

#include <span>

#include "sim/amd/compute.h"
#include "sim/core/clock.h"
#include "sim/core/statistics.h"

namespace scoria::sim::amd {

constexpr uint32_t kCommandAlignment = 32;  // Of the address and the size of an IB, in bytes.

constexpr uint32_t kRenderBackendsPerEngine = 4;

// The clock that timestamps read.
constexpr uint32_t kCounterKilohertz = 100'000;
inline uint64_t read_counter() { return monotonic_nanoseconds() / (1'000'000 / kCounterKilohertz); }

enum class Ring : uint8_t { graphics, compute };

// An indirect buffer, or IB.
struct CommandBuffer {
  uint64_t address;
  uint32_t dwords;
};

struct GraphicsUnit;

// What outlasts a submission.
struct RingHardware {
  const scoria::amd::Gpu& gpu;
  Ring ring;
  Statistics& statistics;
  ComputeUnit compute_unit;
  bool counts_invocations = true;
  uint64_t compute_invocations = 0;
  uint64_t samples_passed = 0;
  std::shared_ptr<GraphicsUnit> graphics_unit = nullptr;  // Made by the first draw.
};

class CommandProcessor {
 public:
  CommandProcessor(const scoria::amd::Gpu& gpu, Ring ring, Statistics& statistics)
      : hardware_{gpu, ring, statistics, ComputeUnit(gpu)} {}

  // Runs one submission to its end, or throws the job's Fault. No register is set at its start,
  // since on a real ring another process may have run just before.
  void run(std::span<const CommandBuffer> buffers, Job& job);

 private:
  RingHardware hardware_;
};

}  // namespace scoria::sim::amd
