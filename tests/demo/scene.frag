#version 460
// One warm point light with a highlight, a cold light from the sky, and haze in the distance.
layout(binding = 0) uniform sampler2D tiles;
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 coordinates;
layout(location = 3) flat in vec3 tint;
layout(location = 0) out vec4 color;

// As in scene.cpp.
const vec3 kEye = vec3(0, 2.2, 4.4);
const vec3 kHaze = vec3(0.01, 0.012, 0.02);
const vec3 kLamp = vec3(-2, 3.5, 2.5);

void main() {
  vec3 up = normalize(normal);
  vec3 to_lamp = normalize(kLamp - position);
  vec3 halfway = normalize(to_lamp + normalize(kEye - position));
  vec3 lamp = vec3(18, 16, 13) / dot(kLamp - position, kLamp - position);
  vec3 sky = vec3(0.05, 0.07, 0.12) * (1.2 + up.y);

  vec3 surface = tint * texture(tiles, coordinates).rgb;
  vec3 lit = surface * (sky + lamp * max(dot(up, to_lamp), 0)) + 0.4 * lamp * pow(max(dot(up, halfway), 0), 60);
  color = vec4(mix(lit, kHaze, smoothstep(4, 13, distance(kEye, position))), 1);
}
