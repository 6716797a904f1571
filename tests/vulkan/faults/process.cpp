#include "vulkan/faults/process.h"

#include <execinfo.h>
#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <new>
#include <stdexcept>
#include <utility>
#include <vector>

namespace scoria::test {
namespace {

thread_local FailingHeap* failing_heap = nullptr;

std::vector<std::string> lines_with(const std::string& path, std::string_view part) {
  std::ifstream file(path);
  std::vector<std::string> lines;
  for (std::string line; std::getline(file, line);) {
    if (line.find(part) != std::string::npos) lines.push_back(line);
  }
  return lines;
}

// The number after the colon, in one of the kernel's status files. A thread may just have ended.
uint64_t status_field(const std::string& path, std::string_view name, int base, uint64_t if_gone) {
  const std::vector<std::string> lines = lines_with(path, name);
  return lines.empty() ? if_gone : std::stoull(lines[0].substr(name.size()), nullptr, base);
}

}  // namespace

Footprint measure_footprint() {
  const struct mallinfo2 heap = mallinfo2();
  const std::filesystem::directory_iterator descriptors("/proc/self/fd");
  return {.heap_bytes = heap.uordblks + heap.hblkhd,
          .resident_bytes = status_field("/proc/self/status", "VmRSS:", 10, 0) << 10,
          .descriptors = static_cast<size_t>(std::distance(descriptors, {})),
          .mapped_buffers = lines_with("/proc/self/maps", "scoria-sim buffer").size()};
}

size_t count_other_threads_taking(int signal) {
  size_t count = 0;
  for (const auto& task : std::filesystem::directory_iterator("/proc/self/task")) {
    const uint64_t blocked = status_field(task.path() / "status", "SigBlk:", 16, UINT64_MAX);
    count += task.path().filename() != std::to_string(gettid()) && !(blocked >> (signal - 1) & 1);
  }
  return count;
}

CapturedErrors::CapturedErrors() : saved_(std::exchange(stderr, open_memstream(&bytes_, &size_))) {}

CapturedErrors::~CapturedErrors() {
  std::fclose(std::exchange(stderr, saved_));
  std::free(bytes_);
}

std::string CapturedErrors::text() {
  std::fflush(stderr);
  return {bytes_, size_};
}

FailingHeap::FailingHeap(size_t failing) : failing_(failing) {
  for (const std::string& line : lines_with("/proc/self/maps", "libvulkan_scoria")) {
    void* begin = nullptr;
    void* end = nullptr;
    std::sscanf(line.c_str(), "%p-%p", &begin, &end);
    if (!driver_begin_) driver_begin_ = static_cast<char*>(begin);
    driver_end_ = static_cast<char*>(end);
  }
  if (!driver_begin_) throw std::logic_error("the driver is not loaded");
  failing_heap = this;
}

FailingHeap::~FailingHeap() { failing_heap = nullptr; }

// The C++ library may stand between the driver and operator new.
bool FailingHeap::refuses() {
  if (has_failed()) return false;
  void* callers[6];
  const bool is_drivers =
      std::any_of(callers, callers + backtrace(callers, std::size(callers)),
                  [&](void* caller) { return caller >= driver_begin_ && caller < driver_end_; });
  return is_drivers && count_++ == failing_;
}

}  // namespace scoria::test

// These replace the C++ library's in the whole process. They are weak because Clang links
// ThreadSanitizer's own into the program.

[[gnu::weak]] void* operator new(size_t size) {
  scoria::test::FailingHeap* heap = scoria::test::failing_heap;
  void* memory = heap && heap->refuses() ? nullptr : std::malloc(size);
  if (!memory) throw std::bad_alloc();
  return memory;
}

[[gnu::weak]] void* operator new(size_t size, const std::nothrow_t& /*tag*/) noexcept {
  scoria::test::FailingHeap* heap = scoria::test::failing_heap;
  return heap && heap->refuses() ? nullptr : std::malloc(size);
}

[[gnu::weak]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::weak]] void operator delete(void* memory, size_t /*size*/) noexcept { std::free(memory); }
