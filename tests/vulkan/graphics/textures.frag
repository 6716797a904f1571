#version 460
// Lookups with an implicit level. Each pixel is `step` further in the texture.
layout(constant_id = 0) const uint kLookup = 0;
layout(binding = 0) uniform sampler2D source;
layout(push_constant) uniform Constants { vec2 step; };
layout(location = 0) in vec2 interpolated;
layout(location = 0) out vec4 color;

void main() {
  vec2 where = gl_FragCoord.xy * step;
  switch (kLookup) {
    case 0: color = texture(source, where); break;
    case 1: color = texture(source, where, 1.0); break;
    case 2: color = textureProjOffset(source, vec3(where * 2, 2), ivec2(3, -2)); break;
    // These two can start before the shader does.
    case 3: color = texture(source, interpolated); break;
    case 4: color = texture(source, interpolated) + vec4(interpolated - where, 0, 0); break;
    default: color = vec4(textureQueryLod(source, where), 0, 0); break;
  }
}
