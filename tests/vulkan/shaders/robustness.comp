#version 450
// Reads and writes far outside the bound ranges, at uniform and at divergent indices.
layout(local_size_x = 8) in;
layout(binding = 0) readonly buffer Source { uint source[]; };
layout(binding = 1) uniform Uniform { uvec4 vectors[1024]; };
layout(binding = 2) buffer Target { uint target[]; };
layout(binding = 3) writeonly buffer Results { uvec4 results[]; };
layout(binding = 4) readonly buffer Indices { uint indices[8]; };

void main() {
  uint self = gl_LocalInvocationIndex;
  uint divergent = indices[self], uniform_index = indices[gl_WorkGroupID.x];
  results[gl_GlobalInvocationID.x] = uvec4(source[divergent], source[uniform_index],
                                           vectors[divergent & 1023].x, vectors[uniform_index & 1023].x);
  target[divergent] = 1;
  atomicOr(target[uniform_index], 1);
}
