; run: dual_source samples sample_shading red
; The second colour is location 1. Sample shading moves every input to the sample.
layout(location = 0) in vec4 position;
layout(location = 0) out float a;
layout(location = 1) out float b;
void main() { a = position.x; b = position.y; }
// fragment
layout(location = 0) in float a;
layout(location = 0, index = 0) out vec4 first;
layout(location = 0, index = 1) out vec4 second;
void main() {
  first = vec4(a);
  second = vec4(0.5);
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
per_sample
%1:32x2 = barycentrics [sample]
%2 = load_varying %1 [0.x]
store_output %2 [0.x]
store_output 0x3f000000 [1.x]
; frag_coord=0 barycentrics=4 writes_memory=false discards=false needs_quads=false
