#version 460
layout(push_constant) uniform Constants { mat4 world_to_clip; };
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 coordinates;
layout(location = 3) in vec3 tint;

layout(location = 0) out vec3 out_position;
layout(location = 1) out vec3 out_normal;
layout(location = 2) out vec2 out_coordinates;
layout(location = 3) flat out vec3 out_tint;

void main() {
  gl_Position = world_to_clip * vec4(position, 1);
  out_position = position;
  out_normal = normal;
  out_coordinates = coordinates;
  out_tint = tint;
}
