#pragma once

#include <cstdint>
#include <ctime>

namespace scoria::sim {

// The clock of the kernel's deadlines, from which the GPUs' counters are derived too.
inline int64_t monotonic_nanoseconds() {
  timespec now = {};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return int64_t{now.tv_sec} * 1'000'000'000 + now.tv_nsec;
}

}  // namespace scoria::sim
