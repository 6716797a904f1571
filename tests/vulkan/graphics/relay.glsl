#version 460
// For any stage: stores a value somewhere, or notes the one that it finds. barriers_test.cpp names
// the actions.
#ifdef FRAGMENT
layout(early_fragment_tests) in;
layout(constant_id = 1) const uint kAction = 0;
layout(location = 0) out vec4 color;
#else
layout(constant_id = 0) const uint kAction = 0;
#endif
#ifdef VERTEX
layout(location = 0) in uint fetched;
#endif

layout(push_constant) uniform Push { uint value; };
layout(binding = 0) buffer Data { uint data[]; };
layout(binding = 1) buffer Seen { uint seen[]; };
layout(binding = 2) uniform Uniform { uint uniform_word; };
layout(binding = 3) uniform sampler2D sampled;
layout(binding = 4, rgba8) uniform writeonly image2D stored;

void note(uint found) { atomicMax(seen[value], found); }

void main() {
  if (kAction == 1) data[0] = data[1] = data[2] = data[3] = value;
  if (kAction == 2) imageStore(stored, ivec2(0), vec4(value / 255.0, 0, 0, 0));
  if (kAction == 3) note(data[0]);
  if (kAction == 4) note(uniform_word);
  if (kAction == 5) note(uint(round(255 * texelFetch(sampled, ivec2(0), 0).x)));
  if (kAction == 6) note(uint(round(65535 * texelFetch(sampled, ivec2(0), 0).x)));
  if (kAction == 7) note(value);
#if defined(VERTEX)
  if (kAction == 8) note(gl_InstanceIndex + 1);
  if (kAction == 9) note(gl_VertexIndex);
  if (kAction == 10) note(fetched);
  gl_Position = vec4(0, 0, value / 65535.0, 1);
  gl_PointSize = 1;
#elif defined(FRAGMENT)
  color = vec4(value / 255.0, 0, 0, 0);
#else
  if (kAction == 8) note(min(gl_WorkGroupID.x + 1, gl_NumWorkGroups.x));
#endif
}
