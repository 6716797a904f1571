#pragma once

#include <atomic>
#include <cstdint>

namespace scoria::sim {

// What the queues of one open device have done, for SCORIA_SIM=stats.
struct Statistics {
  std::atomic<uint64_t> submissions = 0;
  std::atomic<uint64_t> dispatches = 0;
  std::atomic<uint64_t> steps = 0;
};

}  // namespace scoria::sim
