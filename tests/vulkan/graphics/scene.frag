#version 460
// scene.cpp does the same on the host.
layout(constant_id = 0) const uint kShading = 0;

#ifdef SAMPLES
layout(location = 0) sample in vec4 smooth_color;
#else
layout(location = 0) in vec4 smooth_color;
#endif
layout(location = 1) noperspective in vec4 linear_color;
layout(location = 2) flat in vec4 flat_color;
layout(location = 3) centroid in vec4 centroid_color;

layout(location = 0) out vec4 color;
#ifdef DUAL
layout(location = 0, index = 1) out vec4 second;
#else
layout(location = 1) out vec4 second;
#endif
#ifdef EARLY
layout(early_fragment_tests) in;
#endif

// The cases are as in enum Shading.
vec4 shade() {
  switch (kShading) {
    case 1: return linear_color;
    case 2: return flat_color;
    case 3: return centroid_color;
    case 4: return gl_FragCoord / vec4(32, 32, 1, 2);
    case 5: return gl_FrontFacing ? flat_color : flat_color.wzyx;
    case 6: return vec4(gl_PointCoord, flat_color.zw);
    case 7: return 0.5 + 2 * vec4(dFdxFine(linear_color.xy), dFdyFine(linear_color.xy));
    case 8: if ((int(gl_FragCoord.x) + int(gl_FragCoord.y)) % 3 == 0) discard; break;
#ifdef SAMPLES
    case 9: return vec4(gl_SamplePosition * gl_SamplePosition, gl_SampleID == 1, gl_SampleMaskIn[0] / 16.0);
    case 10: return interpolateAtOffset(linear_color, vec2(0.25, -0.375));
    case 11: return interpolateAtSample(linear_color, 2);
#endif
  }
  return smooth_color;
}

void main() {
  color = shade();
  second = color.wzyx;
#ifdef DEPTH
  gl_FragDepth = flat_color.w;
  gl_SampleMask[0] = ~int(gl_FragCoord.x);
#endif
}
