#version 460
#extension GL_EXT_multiview : require
layout(location = 0) out uint value;

void main() { value = 1000 * (gl_ViewIndex + 1) + 16 * uint(gl_FragCoord.y) + uint(gl_FragCoord.x); }
