// Instruction selection, the only part of ir3 that sees nir.
#pragma once

#include "adreno/hw/prefetch.h"
#include "adreno/ir3/ir.h"
#include "compiler/nir/gate.h"
#include "compiler/nir/io.h"
#include "compiler/nir/shader.h"

namespace scoria::ir3 {

// Where a wave finds its ids, numbered by component. Each takes three registers.
constexpr uint8_t kLocalIdRegister = 0;
constexpr uint8_t kWorkgroupIdRegister = isa::kFirstShared;

// Vector registers that a wave starts with. The immediate of a lane_argument indexes these.
struct Input {
  uint16_t position;
  RegClass reg_class;
};

// What lowering has laid out.
struct Arguments {
  uint32_t constant_vec4s = 0;
  std::span<const Input> inputs;
  // The first input is the weights that prefetches use, and lies in r0.x.
  bool allows_prefetches = false;
  uint32_t push_vec4s = 0;  // Those of `constant_vec4s` that the preamble has to load.
};

// What the driver needs to know of the selected code.
struct Selection {
  uint32_t first_immediate_vec4 = 0;
  std::span<const uint32_t> immediates;
  nir::IoSlots outputs;  // `end` has an operand for each location that is written, in their order.
  adreno::Prefetches prefetches = {};
  uint8_t bindless_bases = 0;
  uint8_t plain_buffers = 0;  // A bit for each uniform buffer that is not bindless.
  bool reads_local_id = false;
  bool reads_workgroup_id = false;
  bool uses_uniform_buffers = false;
  bool uses_storage_buffers = false;
};

// Fills an empty program from a shader that adreno::Target has lowered, whose arguments take the
// first vec4s of the constant file. The results of the preamble and the immediates follow them.
// With a closed gate there is no preamble, and no instruction stands for more than one op.
Selection select_instructions(const nir::Shader& shader, const Arguments& arguments,
                              nir::RewriteGate& gate, Program& program);

}  // namespace scoria::ir3
