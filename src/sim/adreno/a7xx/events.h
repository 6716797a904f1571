#pragma once

#include "adreno/a7xx/hw/layouts.h"
#include "sim/adreno/packets.h"

namespace scoria::sim::adreno {

namespace a7xx = pm4::a7xx;

// Any form of CP_EVENT_WRITE7.
void execute_event(RingState& state, std::span<const uint32_t> body);

// What the event ccu_resolve does. Of that, only a clear of system memory is simulated.
void resolve(const RingState& state);

}  // namespace scoria::sim::adreno
