// Lets the interpreter run shaders with images, inputs and outputs, which its caller models.
#pragma once

#include <vector>

#include "compiler/nir/interpreter.h"

namespace scoria::nir {

// The values of one invocation, zero-extended.
class LaneValues {
 public:
  LaneValues(std::span<std::vector<uint64_t>> registers, uint32_t lane_count, uint32_t lane)
      : registers_(registers), lane_count_(lane_count), lane_(lane) {}

  uint32_t lane() const { return lane_; }
  uint64_t& operator()(Value value, unsigned component = 0) const {
    return registers_[value][size_t{component} * lane_count_ + lane_];
  }

 private:
  std::span<std::vector<uint64_t>> registers_;
  uint32_t lane_count_;
  uint32_t lane_;
};

class Surroundings {
 public:
  // Runs an op of a stage's interface, an image op, or the descriptor of an image or a sampler.
  virtual void run(const Shader& shader, Value value, const LaneValues& lane) = 0;

  // An entry for each invocation of a graphics stage, which says whether it starts as a helper.
  // Four in a row are a quad.
  std::vector<bool> helpers;

 protected:
  ~Surroundings() = default;
};

void interpret(const Shader& shader, const InterpreterJob& job, Surroundings& surroundings);

}  // namespace scoria::nir
