#version 450
// Loads and stores that may be the same word, so that a compiler must not reorder or reuse them.
layout(local_size_x = 80) in;
// Eight words for each invocation.
layout(binding = 0) coherent buffer Words { uint words[]; };
layout(binding = 1) writeonly buffer Results { uvec4 results[]; };

void main() {
  uint self = gl_GlobalInvocationID.x, base = self * 8;
  uint before = words[base + 1];
  words[base + (before & 3)] = 100;
  uint after = words[base + 1];
  words[base + 4] = before;
  uint between = words[base + 4 + (after & 1)];
  words[base + 5] = after;
  atomicAdd(words[base + 4], between);
  words[base + 6] = words[base + 4];
  // The first invocation's word changes under a load from a uniform address.
  uint first = words[7];
  memoryBarrierBuffer();
  barrier();
  words[base + 7] = self + 1;
  memoryBarrierBuffer();
  barrier();
  results[self] = uvec4(first, words[7], words[(79 - self) * 8 + 6], words[(79 - self) * 8 + 7]);
}
