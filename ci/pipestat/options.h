// The command line.
#pragma once

#include <filesystem>
#include <span>
#include <vector>

namespace scoria::pipestat {

struct Options {
  unsigned runs = 5;
  unsigned device = 0;
  unsigned timeout_s = 120;
  unsigned threads = 0;  // 0 to measure each pipeline alone.
  bool robust = true;
  bool statistics = true;
  bool memory = false;
  bool help = false;
  std::filesystem::path listings;    // Empty for none.
  std::filesystem::path disk_cache;  // Likewise.
  std::vector<std::filesystem::path> inputs;
};

extern const char kUsage[];

// Throws std::runtime_error on a bad argument.
Options parse_options(std::span<char* const> arguments);

}  // namespace scoria::pipestat
