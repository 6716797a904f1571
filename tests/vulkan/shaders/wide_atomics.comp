#version 450
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 72) in;

layout(binding = 0) readonly buffer Values { uint64_t values[]; };
layout(binding = 1) buffer Results { uint64_t sum, largest, swapped, shared_sum; int64_t shared_least; };

shared uint64_t total;
shared int64_t least;

void main() {
  uint self = gl_LocalInvocationIndex;
  if (self == 0) total = least = 0l;
  barrier();
  atomicAdd(sum, values[self]);
  atomicMax(largest, values[self]);
  // Only the comparison with zero in both words succeeds.
  atomicCompSwap(swapped, uint64_t(self ^ 5) << 32, values[self] | 1ul);
  atomicAdd(total, values[self]);
  atomicMin(least, int64_t(values[self]));
  barrier();
  if (self == 0) shared_sum = atomicExchange(total, 0ul);
  if (self == 1) shared_least = least;
}
