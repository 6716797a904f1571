#version 450
// Eight words for each invocation, which makes 32 KiB for 1,024. Each round, every invocation
// takes over the words of another.
layout(local_size_x_id = 0) in;
layout(binding = 0) buffer Data { uint data[]; };
layout(push_constant) uniform Push { uint rounds; };

const uint kSize = gl_WorkGroupSize.x;
shared uvec4 vectors[kSize];
shared uint words[4][kSize];

void main() {
  uint self = gl_LocalInvocationIndex;
  uint value = data[gl_GlobalInvocationID.x];
  for (uint i = 0; i < rounds; i++) {
    vectors[self] = value + uvec4(0, 1, 2, 3);
    for (uint row = 0; row < 4; row++) words[row][self] = value * (row + 2);
    barrier();
    uint other = (self * 5 + 67 + i) % kSize;
    if ((value & 1) != 0) value += vectors[other][value >> 1 & 3];
    value += vectors[kSize - 1 - self].z + words[value & 3][other] + words[3][kSize - 1];
    barrier();
  }
  data[gl_GlobalInvocationID.x] = value;
}
