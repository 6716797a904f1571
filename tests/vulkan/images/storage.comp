#version 460
#extension GL_GOOGLE_include_directive : require
#include "probe.glsl"

// The test puts the real format in the place of this one.
layout(set = 1, binding = 0, FORMAT) uniform TYPE(image) target;

void main() {
  Probe probe = probes[gl_GlobalInvocationID.x];
  ivec4 place = ivec4(probe.coordinates);
  uvec4 result = uvec4(0);
  // As in enum Access.
  switch (kOperation) {
    case 0: result = bits(imageLoad(target, place.PLACE)); break;
    case 1: imageStore(target, place.PLACE, FROM_BITS(probe.data)); break;
    case 2: result = bits(imageSize(target)); break;
  }
  results[gl_GlobalInvocationID.x] = result;
}
