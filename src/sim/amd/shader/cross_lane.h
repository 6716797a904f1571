#pragma once

#include "sim/amd/shader/wave.h"

namespace scoria::sim::amd {

// Gathers the first operand of a DPP instruction. Returns the lanes that go on to execute it.
LaneMask gather_dpp(const Wave& wave, const Step& step, Lanes& values);

}  // namespace scoria::sim::amd
