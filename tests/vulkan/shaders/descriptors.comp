#version 450
// Set 1 is empty, and the binding numbers have gaps.
layout(local_size_x = 1) in;
layout(set = 0, binding = 1) readonly buffer Storage { uint word; } storage[3];
layout(set = 0, binding = 4) uniform Uniform { uint word; } uniforms[3];
layout(set = 0, binding = 5) uniform DynamicUniform { uint word; } dynamic_uniforms[2];
layout(set = 2, binding = 0) readonly buffer Sized { uvec3 head; uvec2 tail[]; } sized;
layout(set = 2, binding = 3) writeonly buffer DynamicResults { uint results[8]; };
layout(push_constant) uniform Push { uint index; };

void main() {
  results[0] = storage[0].word;
  results[1] = storage[index + 1].word;
  results[2] = uniforms[2].word;
  results[3] = uniforms[index].word;
  results[4] = dynamic_uniforms[0].word;
  results[5] = dynamic_uniforms[index].word;
  results[6] = sized.tail.length();
  results[7] = sized.tail[sized.tail.length() - 1].y;
}
