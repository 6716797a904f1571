// A triangle that is drawn by hand on any AMD GPU, for tests to change one thing of.
#pragma once

#include <map>
#include <string>

#include "amd/hw/gpu.h"
#include "sim/stream.h"

namespace scoria::sim::amd {

constexpr uint64_t kCommands = 0x10000;
constexpr uint64_t kVertexCode = kCommands + 0x1000;
constexpr uint64_t kPixelCode = kCommands + 0x2000;  // Also that of dispatches.
constexpr uint64_t kCounts = kCommands + 0x3000;
constexpr uint64_t kPixels = kCommands + 0x4000;  // 8 by 8 floats, with rows 256 bytes apart.
constexpr uint64_t kRing = 0x20000;               // Of attributes, or of scratch.
constexpr uint64_t kEnd = kRing + 0x60000;

using Setting = std::pair<uint32_t, uint32_t>;

template <typename Register>
Setting setting(const Register& value) {
  return {Register::kAddress, value.word()};
}

// The triangle covers the upper left half of the viewport, and its pixels get 0.25 + y.
struct Scene {
  explicit Scene(std::string_view name = "gfx1030");

  void set(std::initializer_list<Setting> settings);
  // Replaces the first `good` in the vertex shader (0) or the pixel shader (1).
  void edit(int stage, const std::string& good, const std::string& bad);
  // In place of the draw, runs one workgroup with `kPixels` in s[0:1].
  void dispatch(const std::string& shader, std::array<uint32_t, 3> threads);
  // Returns the report of the fault, or nothing.
  std::string run();

  uint32_t& at(uint64_t address) { return memory.at((address - kCommands) / 4); }

  const scoria::amd::Gpu& gpu;
  std::string shaders[2];
  std::map<uint32_t, uint32_t> registers;
  bool clears_state = true;
  test::Stream before;  // What comes between the registers and the work.
  test::Stream work;
  std::vector<uint32_t> memory = std::vector<uint32_t>((kEnd - kCommands) / 4);
};

}  // namespace scoria::sim::amd
