// The outcome of measuring one pipeline.
#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace scoria::pipestat {

struct Statistic {
  std::string name;  // "STAGE:the driver's own name"
  std::string value;
};

struct Result {
  std::string status = "ok";  // ok, skipped, invalid, failed, crashed or timeout
  std::string detail;
  std::string specialization;  // ID=VALUE, with spaces between.
  std::size_t spirv_instructions = 0;
  double first_us = 0;
  double min_us = 0;
  long peak_kib = 0;
  std::vector<Statistic> statistics;
};

// Ends the work on one pipeline and becomes its row's status and detail.
struct Rejection : std::runtime_error {
  Rejection(std::string row_status, const std::string& detail)
      : std::runtime_error(detail), status(std::move(row_status)) {}
  std::string status;
};

}  // namespace scoria::pipestat
