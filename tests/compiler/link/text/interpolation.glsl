; run: samples
; An input at its sample makes the shader run for each, and narrows the mask to that one.
layout(location = 0) in vec4 position;
layout(location = 0) out float a;
layout(location = 1) out float b;
void main() { a = position.x; b = position.y; }
// fragment
layout(location = 0) sample in float a;
layout(location = 1) noperspective in float b;
layout(location = 0) out vec4 color;
void main() {
  color = vec4(a, interpolateAtCentroid(a), interpolateAtSample(b, 1), gl_SamplePosition.x);
  gl_SampleMask[0] = gl_SampleMaskIn[0];
}
; expect:
nir 1 vs
%1 = load_attribute [0.x]
%2 = load_attribute [0.y]
store_output %1 [0.x]
store_output %2 [0.y]
store_output 0 [position.x]
store_output 0 [position.y]
store_output 0 [position.z]
store_output 0x3f800000 [position.w]
; frag_coord=0 barycentrics=0 writes_memory=false discards=false needs_quads=false
; 1 locations, 1 interpolated
nir 1 fs
per_sample
%1:32x2 = barycentrics [center linear]
%2 = extract %1 [0]
%3 = ddx_fine %2
%4 = ddy_fine %2
%5 = extract %1 [1]
%6 = ddx_fine %5
%7 = ddy_fine %5
%8:32x2 = barycentrics [sample]
%9 = load_varying %8 [0.x]
%10:32x2 = barycentrics [centroid]
%11 = load_varying %10 [0.x]
%12 = fmul %3, 0.375
%13 = fadd %12, %2
%14 = fmul %4, -0.125
%15 = fadd %14, %13
%16 = fmul %6, 0.375
%17 = fadd %16, %5
%18 = fmul %7, -0.125
%19 = fadd %18, %17
%20:32x2 = vec %15, %19
%21 = load_varying %20 [0.y]
%22 = sample_id
%23 = ishl %22, 2
%24 = ubfe 0xa2e6, %23, 4
%25 = u2f %24
%26 = fmul %25, 0.0625
%27 = sample_mask
%28 = ishl 1, %22
%29 = iand %27, %28
store_output %9 [0.x]
store_output %11 [0.y]
store_output %21 [0.z]
store_output %26 [0.w]
store_output %29 [sample_mask.x]
; frag_coord=0 barycentrics=e writes_memory=false discards=false needs_quads=true
