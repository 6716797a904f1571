#pragma once

#include <cstdint>
#include <string>

namespace scoria::test {

// The command line of compare_generated. options.cpp has the meaning of each.
struct Options {
  uint64_t devices = 0;
  uint64_t first_seed = 0;
  uint64_t count = 0;
  std::string shader;
  std::string features = "int8,int16,int64,float16,floats,bytes,halves,atomics,subgroups,pressure";
  uint64_t gpus_each = UINT64_MAX;
  uint64_t peer_period = 1;
  bool reduces = false;
  bool counts_remains = false;
  std::string folder;
};

// Throws std::runtime_error with the usage.
Options parse_options(int argc, char** argv);

}  // namespace scoria::test
