; run:
; No fragment shader, so no varyings. An invariant position is exact.
layout(location = 0) in vec4 position;
layout(location = 0) out float unread;
invariant gl_Position;
void main() {
  gl_Position.x = position.x * 1.0 + position.y;
  unread = position.z;
}
; expect:
nir 1 vs
%1 = load_attribute [0.x]
%2 = exact fmul %1, 1.0
%3 = load_attribute [0.y]
%4 = exact fadd %2, %3
store_output %4 [position.x]
store_output 0 [position.y]
store_output 0 [position.z]
store_output 0x3f800000 [position.w]
; frag_coord=0 barycentrics=0 writes_memory=false discards=false needs_quads=false
; 0 locations, 0 interpolated
