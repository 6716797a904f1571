#version 450
#extension GL_EXT_nonuniform_qualifier : require
// An inline uniform block, an immutable sampler and an array of variable size, in one set.
layout(binding = 0) uniform Inline { uvec4 head; uint tail; };
layout(binding = 1) uniform usampler2D picture;
layout(binding = 2) buffer Out { uint words[]; } outs[];

void main() {
  outs[2].words[0] = head.y;
  outs[2].words[1] = tail;
  outs[2].words[2] = textureLod(picture, vec2(1.25, 0.5), 0).r;
}
