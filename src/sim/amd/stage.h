// Reads the registers that every shader stage has, each in its own place.
#pragma once

#include "sim/amd/rules.h"

namespace scoria::sim::amd {

struct StageRegisters {
  // The addresses of registers.
  uint32_t address;
  uint32_t user_data;
  uint32_t border_colors;
  bool is_compute;

  // Fields, as they are encoded.
  bool wave32;
  uint32_t vgprs;
  uint32_t sgprs;
  uint32_t float_mode;
  bool dx10_clamp;
  uint32_t user_sgprs;
  bool scratch;
  uint32_t shared_vgprs;

  uint32_t lds_bytes;
};

template <typename Rsrc1, typename Rsrc2>
StageRegisters graphics_registers(uint32_t address, uint32_t user_data, bool wave32,
                                  const Rsrc1& rsrc1, const Rsrc2& rsrc2) {
  return {.address = address,
          .user_data = user_data,
          .border_colors = pm4::TaBcBaseAddr::kAddress,
          .is_compute = false,
          .wave32 = wave32,
          .vgprs = rsrc1.vgprs,
          .sgprs = rsrc1.sgprs,
          .float_mode = rsrc1.float_mode,
          .dx10_clamp = rsrc1.dx10_clamp,
          .user_sgprs = rsrc2.user_sgpr | uint32_t{rsrc2.user_sgpr_msb} << 5,
          .scratch = rsrc2.scratch_en,
          .shared_vgprs = rsrc2.shared_vgpr_cnt,
          .lds_bytes = 0};
}

Program read_program(const RingState& state, const StageRegisters& stage);

void reject_mode(const RingState& state, bool is_set, std::string_view name);

// Returns no more than `limit`, in case the job goes on.
uint32_t at_most(const RingState& state, uint32_t value, uint32_t limit, std::string_view what);

}  // namespace scoria::sim::amd
