#version 450
layout(local_size_x = 96) in;

struct Cells {
  uint sum, count, lowest, highest, all_bits, any_bits, parity, exchanged, product;
  int signed_lowest, signed_highest;
};

layout(binding = 0) readonly buffer Operands { uint operands[]; };
// The first is shared by all workgroups. Then comes a copy of each workgroup's shared memory.
layout(binding = 1) coherent buffer Totals { Cells totals[]; };
// What each invocation got back: a ticket and an exchanged value, from the buffer and from shared memory.
layout(binding = 2) writeonly buffer Returned { uvec4 returned[]; };

shared Cells local;

#define APPLY(cells, got)                                     \
  atomicAdd(cells.sum, value);                                \
  got.x = atomicAdd(cells.count, 1);                          \
  atomicMin(cells.lowest, value);                             \
  atomicMax(cells.highest, value);                            \
  atomicAnd(cells.all_bits, value | 0x0ff00ff0);              \
  atomicOr(cells.any_bits, value & 0x0ff00ff0);               \
  if (value % 3 == 0) atomicXor(cells.parity, value);         \
  got.y = atomicExchange(cells.exchanged, value);             \
  atomicMin(cells.signed_lowest, int(value));                 \
  atomicMax(cells.signed_highest, int(value));                \
  for (uint seen = 1; value % 8 == 0;) {                      \
    uint old = atomicCompSwap(cells.product, seen, seen * (value | 1)); \
    if (old == seen) break;                                   \
    seen = old;                                               \
  }

void main() {
  uint value = operands[gl_GlobalInvocationID.x];
  if (gl_LocalInvocationIndex == 0) local = totals[gl_WorkGroupID.x + 1];
  barrier();
  uvec4 got;
  APPLY(totals[0], got.xy)
  APPLY(local, got.zw)
  returned[gl_GlobalInvocationID.x] = got;
  barrier();
  if (gl_LocalInvocationIndex == 95) totals[gl_WorkGroupID.x + 1] = local;
}
