// Where the command processor hands a dispatch to the shader core.
#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include "adreno/hw/gpu.h"
#include "sim/adreno/shader/stage.h"

namespace scoria::sim {
class Job;
}

namespace scoria::sim::adreno {

// The compute registers and the dispatch packet, decoded.
struct Dispatch {
  static constexpr uint8_t kNoRegister = 0xfc;

  Stage stage;

  // Which registers get system values, numbered by component. All but the last take three.
  uint8_t workgroup_id_register = kNoRegister;
  uint8_t workgroup_size_register = kNoRegister;
  uint8_t workgroup_offset_register = kNoRegister;
  uint8_t local_id_register = kNoRegister;
  uint8_t local_index_register = kNoRegister;

  std::array<uint32_t, 3> workgroup_size = {};
  std::array<uint32_t, 3> workgroups = {};
  bool tiles_fibers = false;  // Otherwise the fibers take the invocations in their order.
};

// The shader core as one queue sees it. It keeps decoded shaders between dispatches.
class ComputeUnit {
 public:
  explicit ComputeUnit(const scoria::adreno::Gpu& gpu);
  ~ComputeUnit();

  // Runs every workgroup to its end, or throws the job's Fault.
  void run(const Dispatch& dispatch, Job& job);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace scoria::sim::adreno
