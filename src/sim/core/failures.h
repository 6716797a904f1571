// SCORIA_SIM's `fail`: calls to the kernel that are refused although nothing is wrong with them.
#pragma once

#include <cstdint>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

namespace scoria::sim {

constexpr std::string_view kFailOption = "fail";
constexpr std::string_view kFailSyntax = "CALL:ERROR[:FIRST[-[LAST]]]";

struct Failure {
  std::string_view call;
  int error = 0;
  // Calls of that name count from 1 in each open file.
  uint64_t first = 1;
  uint64_t last = UINT64_MAX;
};

// Returns why the text is not a failure, or nothing.
std::string parse_failure(std::string_view text, Failure& failure);

// The failures of one open file. Thread-safe.
class Failures {
 public:
  // Takes the well-formed `fail` items of a setting, and passes over the rest.
  explicit Failures(std::string_view setting);

  // Counts the call. Returns the errno that it gets, or 0 if it may go ahead.
  int error_for(std::string_view call);

 private:
  struct Counted {
    Failure failure;
    uint64_t calls = 0;
  };

  std::mutex mutex_;
  std::vector<Counted> failures_;
};

}  // namespace scoria::sim
