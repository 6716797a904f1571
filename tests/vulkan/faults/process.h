// What a test can learn of its own process, and do to it.
#pragma once

#include <cstddef>
#include <cstdio>
#include <string>

namespace scoria::test {

struct Footprint {
  size_t heap_bytes = 0;  // That malloc has given out.
  size_t resident_bytes = 0;
  size_t descriptors = 0;
  size_t mapped_buffers = 0;  // Of the simulator.
};

Footprint measure_footprint();

// How many threads beside this one would be handed the signal.
size_t count_other_threads_taking(int signal);

// Collects what is printed to `stderr`. A sanitizer writes to the descriptor, and is still heard.
// It must be made and destroyed while no other thread runs.
class CapturedErrors {
 public:
  CapturedErrors();
  CapturedErrors(const CapturedErrors&) = delete;
  CapturedErrors& operator=(const CapturedErrors&) = delete;
  ~CapturedErrors();

  std::string text();

 private:
  char* bytes_ = nullptr;
  size_t size_ = 0;
  std::FILE* saved_;
};

// Makes one of the driver's calls of operator new on this thread throw. They count from 0.
class FailingHeap {
 public:
  explicit FailingHeap(size_t failing);
  FailingHeap(const FailingHeap&) = delete;
  FailingHeap& operator=(const FailingHeap&) = delete;
  ~FailingHeap();

  bool has_failed() const { return count_ > failing_; }
  // Counts a call of operator new, if it is the driver's.
  bool refuses();

 private:
  size_t failing_;
  size_t count_ = 0;
  const char* driver_begin_ = nullptr;
  const char* driver_end_ = nullptr;
};

}  // namespace scoria::test
