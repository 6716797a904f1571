#version 460
#extension GL_EXT_nonuniform_qualifier : require
// Each invocation chooses a descriptor of its own from an array of each type.
layout(local_size_x = 64) in;

const int kCount = 4;
layout(binding = 0) buffer Results { uint results[]; };
layout(binding = 1) uniform Uniforms { uint word; } uniforms[kCount];
layout(binding = 2) buffer Storage { uint word; } storage[kCount];
layout(binding = 3) uniform utextureBuffer uniform_texels[kCount];
layout(binding = 4, r32ui) uniform uimageBuffer storage_texels[kCount];
layout(binding = 5, r32ui) uniform uimage2D storage_images[kCount];
layout(binding = 6) uniform utexture2D textures[kCount];
layout(binding = 7) uniform sampler samplers[kCount];
layout(binding = 8) uniform usampler2D combined[kCount];

void main() {
  uint id = gl_GlobalInvocationID.x;
  uint first = results[8 * id] % kCount;
  uint second = results[8 * id + 1] % kCount;
  // Each sampler's wrap mode makes something else of this place.
  const vec2 outside = vec2(-0.375, 0.5);
  results[8 * id] = uniforms[nonuniformEXT(first)].word;
  results[8 * id + 1] = storage[nonuniformEXT(second)].word;
  results[8 * id + 2] = texelFetch(uniform_texels[nonuniformEXT(first)], 1).x;
  results[8 * id + 3] = imageLoad(storage_texels[nonuniformEXT(second)], 2).x;
  results[8 * id + 4] = imageLoad(storage_images[nonuniformEXT(first)], ivec2(1, 0)).x;
  results[8 * id + 5] = textureLod(nonuniformEXT(usampler2D(textures[nonuniformEXT(first)], samplers[nonuniformEXT(second)])), outside, 0).x;
  results[8 * id + 6] = textureLod(combined[nonuniformEXT(second)], outside, 0).x;
  if (id % 3 != 0) imageAtomicAdd(storage_images[nonuniformEXT(second)], ivec2(3, 0), id);
}
