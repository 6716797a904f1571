; run:
; With one sample, every place is the centre.
layout(location = 0) in vec4 position;
layout(location = 0) out float a;
layout(location = 1) out float b;
void main() { a = position.x; b = position.y; }
// fragment
layout(location = 0) sample in float a;
layout(location = 0) out vec4 color;
layout(depth_greater) out float gl_FragDepth;
void main() {
  color = vec4(a, interpolateAtSample(a, 0), gl_SamplePosition.x, gl_SampleID);
  gl_FragDepth = gl_FrontFacing ? gl_FragCoord.z : 1.0;
}
; expect:
nir 1 vs
%1 = load_attribute [0.x]
store_output %1 [0.x]
store_output 0 [position.x]
store_output 0 [position.y]
store_output 0 [position.z]
store_output 0x3f800000 [position.w]
; frag_coord=0 barycentrics=0 writes_memory=false discards=false needs_quads=false
; 1 locations, 1 interpolated
nir 1 fs
depth_change greater
%1:32x2 = barycentrics [center]
%2 = load_varying %1 [0.x]
%3:1 = front_facing
%4 = frag_coord [2]
%5 = select %3, %4, 0x3f800000
store_output %2 [0.x]
store_output %2 [0.y]
store_output 0x3f000000 [0.z]
store_output 0 [0.w]
store_output %5 [depth.x]
; frag_coord=4 barycentrics=1 writes_memory=false discards=false needs_quads=false
