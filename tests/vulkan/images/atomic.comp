#version 460
#extension GL_GOOGLE_include_directive : require
#include "probe.glsl"

layout(set = 1, binding = 0, FORMAT) uniform TYPE(image) target;

#define OPERANDS target, ivec4(probe.coordinates).PLACE, FROM_BITS(probe.data).x

uvec4 operate(Probe probe) {
  // As in enum Atomic.
  switch (kOperation) {
    case 0: return bits(imageAtomicAdd(OPERANDS));
    case 1: return bits(imageAtomicMin(OPERANDS));
    case 2: return bits(imageAtomicMax(OPERANDS));
    case 3: return bits(imageAtomicAnd(OPERANDS));
    case 4: return bits(imageAtomicOr(OPERANDS));
    case 5: return bits(imageAtomicXor(OPERANDS));
    case 6: return bits(imageAtomicExchange(OPERANDS));
  }
  return bits(imageAtomicCompSwap(OPERANDS, FROM_BITS(probe.data).y));
}

void main() { results[gl_GlobalInvocationID.x] = operate(probes[gl_GlobalInvocationID.x]); }
