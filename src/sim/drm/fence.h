// Fences, and the one lock under which all that waits for them is kept.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

namespace scoria::sim {

// How far a queue has come. It finishes its submissions in order, counting from 1.
using Progress = std::atomic<uint64_t>;

// Signalled once each of some queues has finished a given submission; if there are none, at once.
class Fence {
 public:
  Fence() = default;
  Fence(std::shared_ptr<const Progress> progress, uint64_t sequence)
      : parts_{{std::move(progress), sequence}} {}

  bool is_signalled() const;
  // Makes this one wait for `other` too.
  void merge(const Fence& other);

 private:
  struct Part {
    std::shared_ptr<const Progress> progress;
    uint64_t sequence;
  };
  std::vector<Part> parts_;
};

// Shared by all devices, as fences pass between them.
struct SyncDomain {
  std::mutex mutex;
  std::condition_variable changed;  // A queue has advanced, or a sync object has got a fence.

  // `deadline` is in nanoseconds of CLOCK_MONOTONIC. Returns whether `done` came true.
  template <typename Predicate>
  bool wait(std::unique_lock<std::mutex>& lock, int64_t deadline, Predicate done) {
    const std::chrono::steady_clock::time_point until{std::chrono::nanoseconds(deadline)};
    return changed.wait_until(lock, until, done);
  }
};

SyncDomain& sync_domain();

// Returns whether the fence was signalled in time.
bool wait_for(const Fence& fence, int64_t deadline);

}  // namespace scoria::sim
