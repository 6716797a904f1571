#version 450
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_8bit_storage : require
#extension GL_EXT_shader_16bit_storage : require
layout(local_size_x = 8) in;

layout(push_constant) uniform Pushed { int8_t bytes[8]; uint16_t shorts[8]; } pushed;
layout(binding = 0, scalar) uniform Block { uint8_t bytes[8]; int16_t shorts[8]; } block;
layout(binding = 1) writeonly buffer Results { ivec4 results[][2]; };

void main() {
  uint i = gl_LocalInvocationIndex;
  results[i][0] = ivec4(int(pushed.bytes[7]), uint(pushed.shorts[3]), uint(block.bytes[5]), int(block.shorts[1]));
  // A push constant's index must be uniform.
  uint group = gl_NumWorkGroups.x;
  results[i][1] = ivec4(int(pushed.bytes[group]), uint(pushed.shorts[group]), uint(block.bytes[i]), int(block.shorts[i]));
}
