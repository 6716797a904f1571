// A shader core with a little memory, which runs assembly.
#pragma once

#include <string>
#include <vector>

#include "drm/kernel.h"
#include "sim/amd/compute.h"
#include "sim/amd/shader/graphics.h"
#include "sim/core/options.h"

namespace scoria::sim::amd {

// A shader finds a raw descriptor of `data` in s[0:3], the address of `data` in s[4:5], that of
// `scratch` in s[6:7], then the workgroup's ids that are enabled, then the scratch offset.
struct Machine {
  static constexpr uint64_t kCodeAddress = 0x100000;
  static constexpr uint64_t kDataAddress = 0x2'0000'0000;
  static constexpr uint64_t kScratchAddress = 0x300000;
  static constexpr size_t kPageDwords = 1024;

  explicit Machine(uint32_t wave_size, uint32_t threads = 0, std::string_view gpu = "gfx1030");

  // Returns the report of the fault, or nothing if all went well.
  std::string run(const std::string& assembly);

  Dispatch dispatch;
  // Runs one wave of this stage in place of the dispatch. It has the same scalar registers, m0 set
  // for interpolation, and one attribute whose P0, P10 and P20 are 1, 2 and 4.
  std::optional<GraphicsPort::Stage> stage;
  Options options;
  std::vector<uint32_t> data = std::vector<uint32_t>(kPageDwords);
  std::vector<uint32_t> scratch = std::vector<uint32_t>(kPageDwords);
  ComputeUnit unit;
  std::string faulting_wave;  // Its code and registers.
  const drm::CodeNames* code_names = nullptr;
};

}  // namespace scoria::sim::amd
