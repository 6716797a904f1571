// Where the command processor hands a dispatch to the shader core.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>

#include "adreno/hw/gpu.h"

namespace scoria::sim {
class Job;
}

namespace scoria::sim::adreno {

// Where ldp and stp go.
struct PrivateMemory {
  uint64_t address = 0;
  uint32_t bytes_per_fiber = 0;
  uint32_t bytes_per_core = 0;
  bool per_wave_layout = false;
};

// The SP_CS_* and HLSQ_CS_* registers, the loaded state and the dispatch packet, decoded. The spans
// need last only while it runs.
struct Dispatch {
  static constexpr uint8_t kNoRegister = 0xfc;
  static constexpr unsigned kBindlessBases = 5;

  uint64_t program_address = 0;
  uint32_t program_bytes = 0;  // From the instruction length.
  uint32_t wave_size = 64;
  uint32_t full_vec4s = 0;  // The register footprints.
  uint32_t half_vec4s = 0;
  bool merged_registers = true;
  uint32_t branch_stack = 0;  // In entries: twice the register's field.
  uint32_t local_bytes = 0;
  PrivateMemory private_memory;

  // SP_MODE_CONTROL: a half-float source converts a 32-bit constant instead of reading half of one.
  bool constant_demotion = true;
  uint32_t constant_vec4s = 0;  // The constant length.
  // The constant file from c0.x. What lies beyond it, up to the length, was never loaded.
  std::span<const uint32_t> constants;
  std::span<const uint32_t> shared_constants;  // From c504.x; empty unless they are enabled.
  std::span<const uint64_t> uniform_buffers;   // The descriptors that are not bindless.
  std::array<uint64_t, kBindlessBases> bindless_bases = {};  // Without the descriptor size.

  // Which registers get system values, numbered by component. All but the last take three.
  uint8_t workgroup_id_register = kNoRegister;
  uint8_t workgroup_size_register = kNoRegister;
  uint8_t workgroup_offset_register = kNoRegister;
  uint8_t local_id_register = kNoRegister;
  uint8_t local_index_register = kNoRegister;

  std::array<uint32_t, 3> workgroup_size = {};
  std::array<uint32_t, 3> workgroups = {};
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
