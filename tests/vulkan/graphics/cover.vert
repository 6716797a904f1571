#version 460
// A triangle over the top left half of the viewport.
void main() { gl_Position = vec4(gl_VertexIndex == 1 ? 1 : -1, gl_VertexIndex == 2 ? 1 : -1, 0, 1); }
