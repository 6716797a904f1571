#version 450
// Workgroups outside the dispatch's range leave their part of the results untouched.
layout(local_size_x_id = 0, local_size_y_id = 1, local_size_z_id = 2) in;
layout(binding = 0) writeonly buffer Results { uvec4 results[]; };
layout(push_constant) uniform Push { uvec3 grid; };

void main() {
  uvec3 size = grid * gl_WorkGroupSize;
  uvec3 id = gl_GlobalInvocationID;
  uint first = ((id.z * size.y + id.y) * size.x + id.x) * 3;
  results[first] = uvec4(gl_LocalInvocationID, gl_LocalInvocationIndex);
  results[first + 1] = uvec4(gl_WorkGroupID, 0);
  results[first + 2] = uvec4(gl_NumWorkGroups, 0).wzyx;
}
