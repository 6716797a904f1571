; run: points red
; Cull distances follow those that clip, and reach the fragment shader as varyings.
layout(location = 0) in vec4 position;
out float gl_ClipDistance[2];
out float gl_CullDistance[1];
void main() {
  gl_ClipDistance[1] = position.x;
  gl_CullDistance[0] = position.y;
}
// fragment
in float gl_CullDistance[1];
layout(location = 0) out vec4 color;
void main() { color = vec4(gl_CullDistance[0] + gl_PointCoord.y); }
; expect:
nir 1 vs
distances 2 1
%1 = load_attribute [0.x]
%2 = load_attribute [0.y]
store_output %2 [0.x]
store_output 0 [position.x]
store_output 0 [position.y]
store_output 0 [position.z]
store_output 0x3f800000 [position.w]
store_output 0x3f800000 [point_size.x]
store_output 0 [distances0.x]
store_output %1 [distances0.y]
store_output %2 [distances0.z]
; frag_coord=0 barycentrics=0 writes_memory=false discards=false needs_quads=false
; 1 locations, 1 interpolated
nir 1 fs
%1:32x2 = barycentrics [center]
%2 = load_varying %1 [0.x]
%3 = point_coord [1]
%4 = fadd %2, %3
store_output %4 [0.x]
; frag_coord=0 barycentrics=1 writes_memory=false discards=false needs_quads=false
