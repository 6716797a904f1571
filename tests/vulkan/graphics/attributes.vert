#version 460
// Stores what each vertex was given.
layout(location = 0) in vec4 of_vertex;
layout(location = 3) in uvec4 of_instance;
layout(binding = 0) writeonly buffer Results { uvec4 results[]; };

void main() {
  int slot = 2 * (16 * gl_InstanceIndex + gl_VertexIndex);
  results[slot] = floatBitsToUint(of_vertex);
  results[slot + 1] = of_instance;
  gl_Position = vec4(0, 0, 0, 1);
  gl_PointSize = 1;
}
