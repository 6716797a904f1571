; run:
; Unread, constant and repeated varyings cost nothing, and the flat ones follow the others.
layout(location = 0) in vec4 position;
layout(location = 1) in vec4 two_floats;
layout(location = 0) flat out int number;
layout(location = 1) out vec4 unread;
layout(location = 3) out Block { vec3 a; layout(location = 7, component = 2) float b; } block;
void main() {
  number = gl_VertexIndex;
  unread = position * position;
  block.a = two_floats.xzw;
  block.b = two_floats.x;
  gl_Position = position;
  gl_PointSize = position.x;
}
// fragment
layout(location = 0) flat in int number;
layout(location = 1) in vec4 unread;
layout(location = 3) in Block { vec3 a; layout(location = 7, component = 2) float b; } block;
layout(location = 0) out vec4 color;
layout(location = 1) out vec4 no_target;
void main() {
  color = vec4(block.a.xz, block.b, block.a.y * unread.x + number);
  no_target = unread;
}
; expect:
nir 1 vs
%1 = vertex_index
%2 = load_attribute [0.x]
%3 = load_attribute [0.y]
%4 = load_attribute [0.z]
%5 = load_attribute [0.w]
%6 = load_attribute [1.x]
store_output %6 [0.x]
store_output %1 [1.x]
store_output %2 [position.x]
store_output %3 [position.y]
store_output %4 [position.z]
store_output %5 [position.w]
; frag_coord=0 barycentrics=0 writes_memory=false discards=false needs_quads=false
; 2 locations, 1 interpolated
nir 1 fs
%1:32x2 = barycentrics [center]
%2 = load_varying %1 [0.x]
%3 = load_flat [1.x]
%4 = i2f %3
store_output %2 [0.x]
store_output 0x3f800000 [0.y]
store_output %2 [0.z]
store_output %4 [0.w]
; frag_coord=0 barycentrics=1 writes_memory=false discards=false needs_quads=false
