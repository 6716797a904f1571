#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(binding = 0) buffer Bytes { uint8_t bytes[]; };
layout(binding = 1) writeonly buffer Results { uint count; uint last; };

void main() {
  count = bytes.length();
  last = bytes[bytes.length() - 1];
  bytes[bytes.length() - 1] = uint8_t(0xee);
}
