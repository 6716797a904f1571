#version 460
// The first component of each of four samples.
layout(binding = 0) uniform sampler2DMS source;
layout(location = 0) out vec4 color;

void main() {
  color = vec4(0);
  for (int i = 0; i < textureSamples(source); i++) color[i] = texelFetch(source, ivec2(gl_FragCoord.xy), i).x;
}
