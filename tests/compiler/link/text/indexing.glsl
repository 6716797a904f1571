; run: red
; An index picks among the elements of an input or output, and a matrix has a location a column.
layout(location = 2) in mat2 matrix;
layout(location = 0) out float picked[2];
void main() {
  picked[0] = picked[1] = 0.0;
  picked[gl_InstanceIndex] = matrix[gl_DrawID].y;
}
// fragment
layout(location = 0) in float picked[2];
layout(location = 0) out vec4 color;
void main() { color = vec4(picked[int(gl_FragCoord.y)]); }
; expect:
nir 1 vs
%1 = instance_index
%2 = draw_index
%3 = load_attribute [2.y]
%4:1 = ieq %2, 1
%5 = load_attribute [3.y]
%6 = select %4, %5, %3
%7:1 = ieq %1, 0
%8 = select %7, %6, 0
%9:1 = ieq %1, 1
%10 = select %9, %6, 0
store_output %8 [0.x]
store_output %10 [0.y]
store_output 0 [position.x]
store_output 0 [position.y]
store_output 0 [position.z]
store_output 0x3f800000 [position.w]
; frag_coord=0 barycentrics=0 writes_memory=false discards=false needs_quads=false
; 1 locations, 1 interpolated
nir 1 fs
%1 = frag_coord [1]
%2 = f2i %1
%3:32x2 = barycentrics [center]
%4 = load_varying %3 [0.x]
%5:1 = ieq %2, 1
%6 = load_varying %3 [0.y]
%7 = select %5, %6, %4
store_output %7 [0.x]
; frag_coord=2 barycentrics=1 writes_memory=false discards=false needs_quads=false
