#version 460
#extension GL_EXT_demote_to_helper_invocation : require
// Helpers, demoted ones too, feed derivatives and write nothing.
layout(binding = 0) buffer Counts { uint total; uint marks[]; };
layout(location = 0) out vec4 slopes;

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  if ((pixel.x + 2 * pixel.y) % 5 == 0) demote;
  atomicAdd(total, 1);
  marks[16 * pixel.y + pixel.x] = 1;
  float value = pixel.x * pixel.y;
  float role = helperInvocationEXT() ? 1 : 0;
  slopes = vec4(dFdxFine(value), dFdyFine(value), abs(dFdxFine(role)), fwidthCoarse(3 * pixel.x - 5 * pixel.y));
}
