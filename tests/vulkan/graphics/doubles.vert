#version 460
// Stores what each vertex was given. The first attribute takes two locations.
layout(location = 0) in dvec3 wide;
layout(location = 2) in double narrow;
layout(binding = 0) writeonly buffer Results { dvec4 results[]; };

void main() {
  results[gl_VertexIndex] = dvec4(wide, narrow);
  gl_Position = vec4(0, 0, 0, 1);
  gl_PointSize = 1;
}
