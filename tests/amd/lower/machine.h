// Runs one workgroup of compiled code on the simulator's shader core, with no driver between.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "amd/lower/compile.h"

namespace scoria::test {

// The layout of every shader that runs here: a storage buffer at set 0, binding 0.
PipelineKey one_buffer_key(uint32_t subgroup_size);

// Returns what the buffer holds afterwards. A failed check of the simulator throws.
std::vector<uint32_t> run_on_simulator(const amd::Gpu& gpu, const amd::CompiledShader& shader,
                                       std::span<const uint32_t> buffer,
                                       std::span<const uint32_t> push_constants);

}  // namespace scoria::test
