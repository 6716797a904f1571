#pragma once

#include "amd/hw/pm4/pm4.h"
#include "sim/amd/shader/wave.h"

namespace scoria::sim::amd {

// From the four scalar registers of an operand.
inline scoria::amd::pm4::BufferDescriptor buffer_descriptor(const Wave& wave,
                                                            const Operand& operand) {
  return scoria::amd::pm4::BufferDescriptor::unpack(&wave.sgprs[operand.code]);
}

}  // namespace scoria::sim::amd
