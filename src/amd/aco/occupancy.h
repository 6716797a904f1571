// How many waves of a program share a SIMD. SGPRs never limit that from gfx10 on.
#pragma once

#include "amd/aco/ir.h"

namespace scoria::aco {

// What the hardware allocates for a wave that uses this many.
unsigned allocated_vgprs(const Program& program, unsigned vgprs);

// Limited by the VGPRs, by LDS and by whole workgroups.
unsigned waves_per_simd(const Program& program, unsigned vgprs);

// The most VGPRs with which a whole workgroup is still resident at once.
unsigned most_vgprs(const Program& program);

// The most VGPRs that give the same occupancy as these, but no more than most_vgprs.
unsigned free_vgprs(const Program& program, unsigned vgprs);

}  // namespace scoria::aco
