#version 450
#extension GL_ARB_shader_clock : require
// Needs the ShaderClockKHR capability.
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data { uvec2 time; };

void main() { time = clock2x32ARB(); }
