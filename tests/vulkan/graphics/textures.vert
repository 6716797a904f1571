#version 460
// As cover.vert, with the coordinates of textures.frag. The viewport is 128 pixels wide and high.
layout(push_constant) uniform Constants { vec2 step; };
layout(location = 0) out vec2 interpolated;

void main() {
  vec2 corner = vec2(gl_VertexIndex == 1, gl_VertexIndex == 2);
  gl_Position = vec4(corner * 2 - 1, 0, 1);
  interpolated = corner * 128 * step;
}
