// How many waves of a program share a SIMD. SGPRs limit that only before gfx10.
#pragma once

#include "amd/aco/ir.h"

namespace scoria::aco {

// What the hardware allocates for a wave that uses this many.
unsigned allocated_vgprs(const Program& program, unsigned vgprs);
// Likewise. It adds vcc, and flat_scratch if that is used.
unsigned allocated_sgprs(const Program& program, unsigned sgprs);

// Limited by these VGPRs, by Usage::sgprs, by LDS and by whole workgroups.
unsigned waves_per_simd(const Program& program, unsigned vgprs);

// The most VGPRs with which a whole workgroup is still resident at once.
unsigned most_vgprs(const Program& program);

// The most VGPRs that give the same occupancy as these, but no more than most_vgprs.
unsigned free_vgprs(const Program& program, unsigned vgprs);
// The most SGPRs that give the same occupancy as these do, beside those VGPRs.
unsigned free_sgprs(const Program& program, unsigned sgprs, unsigned vgprs = 1);

}  // namespace scoria::aco
