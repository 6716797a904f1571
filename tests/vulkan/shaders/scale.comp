#version 450
// The payload of tests that are about commands. The order of two dispatches shows in the result.
layout(local_size_x = 8) in;
layout(binding = 0) buffer Data { uint data[]; };
layout(push_constant) uniform Push { uint factor; uint addend; };

void main() { data[gl_GlobalInvocationID.x] = data[gl_GlobalInvocationID.x] * factor + addend; }
