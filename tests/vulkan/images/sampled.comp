#version 460
#extension GL_GOOGLE_include_directive : require
#include "probe.glsl"

#if defined(KIND_shadow)
layout(set = 1, binding = 0) uniform PASTE(TYPE(sampler), Shadow) source;
#else
layout(set = 1, binding = 0) uniform TYPE(sampler) source;
#endif

// The components of a gradient or an offset, and of the coordinates with their layer.
#if defined(SHAPE_1D) || defined(SHAPE_1DArray)
#define AXES x
#elif defined(SHAPE_2D) || defined(SHAPE_2DArray)
#define AXES xy
#define FLAT
#else
#define AXES xyz
#endif
#if defined(SHAPE_CubeArray)
#define WHERE xyzw
#else
#define WHERE PLACE
#endif
#if defined(SHAPE_Cube) || defined(SHAPE_CubeArray)
#define CUBE
#endif

const ivec3 kOffset = ivec3(-8, 7, 3);
const ivec2 kOffsets[4] = {{-1, 2}, {3, 0}, {-8, -5}, {7, 1}};

// The cases are as in enum Read.
uvec4 operate(Probe probe) {
  ivec4 place = ivec4(probe.coordinates);
  vec4 where = uintBitsToFloat(probe.coordinates);
#if defined(SHAPE_Buffer)
  return kOperation == 0 ? bits(texelFetch(source, place.x)) : bits(textureSize(source));
#elif defined(KIND_unnormalized)
  return bits(textureLod(source, where.xy, 0));
#elif defined(KIND_shadow)
#if defined(SHAPE_1D) || defined(SHAPE_2D)
  vec3 compared = vec3(where.xy, probe.reference);
#else
  vec4 compared = vec4(where.xyz, probe.reference);
#endif
  switch (kOperation) {
#if defined(SHAPE_1D) || defined(SHAPE_2D)
    case 3: return bits(textureLod(source, compared, probe.lod));
    case 4: return bits(textureLodOffset(source, compared, probe.lod, kOffset.AXES));
#endif
    case 5: return bits(textureGrad(source, compared, probe.dx.AXES, probe.dy.AXES));
#if !defined(SHAPE_1D)
    case 7: return bits(textureGather(source, where.WHERE, probe.reference));
#endif
  }
#else
  switch (kOperation) {
    case 1: return bits(textureSize(source, int(probe.lod))) + uvec4(0, 0, 0, textureQueryLevels(source));
    case 3: return bits(textureLod(source, where.WHERE, probe.lod));
    case 5: return bits(textureGrad(source, where.WHERE, probe.dx.AXES, probe.dy.AXES));
#if !defined(CUBE)
    case 0: return bits(texelFetch(source, place.PLACE, int(probe.lod)));
    case 2: return bits(texelFetchOffset(source, place.PLACE, int(probe.lod), kOffset.AXES));
    case 4: return bits(textureLodOffset(source, where.WHERE, probe.lod, kOffset.AXES));
    case 6: return bits(textureGradOffset(source, where.WHERE, probe.dx.AXES, probe.dy.AXES, kOffset.AXES));
#endif
#if defined(FLAT) || defined(CUBE)
    case 7: return bits(textureGather(source, where.WHERE));
    case 8: return bits(textureGather(source, where.WHERE, 3));
#endif
#if defined(FLAT)
    case 9: return bits(textureGatherOffset(source, where.WHERE, probe.offset, 1));
    case 10: return bits(textureGatherOffsets(source, where.WHERE, kOffsets, 2));
#endif
#if defined(SHAPE_2D)
    case 11: return bits(textureProjLod(source, vec3(where.xy * 4, 4), probe.lod));
#endif
  }
#endif
  return uvec4(0);
}

void main() { results[gl_GlobalInvocationID.x] = operate(probes[gl_GlobalInvocationID.x]); }
