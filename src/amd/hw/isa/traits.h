// What the instructions of a generation can hold, beyond what the opcode table says. Each
// generation has its own in hw/isa_traits.h.
#pragma once

#include <cstdint>

#include "amd/hw/gpu.h"

namespace scoria::amd::isa {

struct Traits {
  // Registers and operands.
  uint8_t sgprs;
  uint8_t constant_bus_limit;  // Scalar registers and literals that one VALU instruction reads.
  bool has_null;
  bool has_flat_scratch_sgprs;  // kFlatScratch, in place of a hardware register.
  bool has_vop3_literals;

  // Encodings.
  bool has_sdwa;
  bool has_dpp8;             // Also Dpp::fetch_inactive.
  bool has_dpp_row_share;    // And row_xmask.
  bool has_dpp_across_rows;  // The broadcasts, and shifts of the whole wave.
  bool has_vop3_dpp;
  // A short encoding reaches only v0 to v127 in its 16-bit slots, and op_sel picks their halves.
  bool has_register_halves;
  bool has_dual_issue;  // In wave32.

  // Memory.
  bool has_dlc;
  uint8_t global_offset_bits;  // Signed, and the same for SCRATCH. FLAT has one fewer, unsigned.
  bool has_scratch_without_address;
  bool has_scratch_with_both_addresses;
  uint8_t max_lgkm_count;

  // Images. Without the dimension, the code only tells arrays and cubes from the rest, and the
  // descriptor decides how many coordinates there are.
  bool has_image_dimension;
  uint8_t max_image_address_ranges;  // 1 without NSA. The last holds all that are left.

  // Exports. A bit for each target.
  uint64_t export_targets;
  bool has_export_flags;  // ExportFields::compressed and valid_mask.
};

extern const Traits kTraitsByGeneration[kGenerationCount];

inline const Traits& traits(Generation generation) {
  return kTraitsByGeneration[static_cast<unsigned>(generation)];
}

}  // namespace scoria::amd::isa
