#version 450
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
// Neighbouring invocations write parts of the same words, in buffers and in shared memory.
layout(local_size_x = 72) in;

struct Record {
  uint8_t skipped;
  u8vec3 bytes;
  int8_t small;
  i16vec3 shorts;
  float16_t half_float;
};

layout(binding = 0, scalar) readonly buffer Source { Record source[]; };
layout(binding = 1, scalar) writeonly buffer Copy { Record copy[]; };
layout(binding = 2, scalar) writeonly buffer Triples { u8vec3 triples[]; };
layout(binding = 3) writeonly buffer Widened { ivec4 widened[]; };

shared int8_t smalls[gl_WorkGroupSize.x];
shared i16vec3 shorts[gl_WorkGroupSize.x];

void main() {
  uint self = gl_LocalInvocationIndex, other = gl_WorkGroupSize.x - 1 - self;
  smalls[other] = source[other].small;
  shorts[other] = source[other].shorts;
  barrier();
  copy[self].bytes = source[self].bytes;
  copy[self].small = smalls[self];
  copy[self].shorts = shorts[self];
  copy[self].half_float = float16_t(self);
  if (self % 3 != 1) triples[self] = source[self].bytes;
  widened[self] = ivec4(smalls[self], source[self].bytes[self % 3], source[self].shorts.y, source[3].shorts.z);
}
