// How the generations differ for the passes that follow lower_pseudos. Each has its row in
// aco/late_rules.h of its folder.
#pragma once

#include "amd/aco/ir.h"

namespace scoria::aco {

struct LateRules {
  // Branches. Costs are the cycles of an instruction in a wave with no active lane.
  bool heeds_removal_flag;
  uint8_t vector_cost;
  uint8_t scalar_cost;

  // Waits. The first invalidation is of a cache that a workgroup shares, so only device scope
  // needs it. The second may be kNoOpcode.
  Opcode invalidate_outer_cache;
  Opcode invalidate_inner_cache;
  bool can_release_vgprs;  // By a message, while the last stores are under way.
  bool issues_in_turns;    // Any instruction, even a wait, takes the time of a simple VALU.

  // Assembly.
  uint8_t longest_clause;  // 0 without s_clause.
  bool clauses_mix_samples_and_loads;
  uint8_t cache_line_words;    // Padding, where it is needed, ends with a whole line.
  bool has_mask_write_hazard;  // In wave64.

  // Occupancy.
  uint16_t lds_granule_bytes;
  uint16_t sgprs_per_simd;  // Where they are allocated.

  // Null where the generation needs no such pass.
  void (*pair_instructions)(Program& program);
  void (*resolve_hazards)(Program& program);
  void (*insert_delays)(Program& program);
};

const LateRules& late_rules(const amd::Gpu& gpu);
inline const LateRules& late_rules(const Program& program) { return late_rules(*program.gpu); }

}  // namespace scoria::aco
