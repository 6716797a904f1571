; run: multiview red blends
; A sample in the loop over non-uniform descriptors takes its gradients beforehand.
layout(location = 0) in vec4 position;
layout(location = 0) out float a;
layout(location = 1) out float b;
void main() { a = position.x; b = position.y; }
// fragment
#extension GL_EXT_nonuniform_qualifier : require
layout(early_fragment_tests) in;
layout(location = 0) in float a;
layout(location = 1) in float b;
layout(location = 0) out vec4 color;
layout(binding = 0) uniform sampler1D rows[4];
layout(binding = 1, input_attachment_index = 0) uniform subpassInput earlier;
void main() {
  color.r = texture(rows[0], a, b).r + texture(rows[nonuniformEXT(int(b))], a, 1.0).r;
  color.g = 0.5;
  color.a = subpassLoad(earlier).a + textureQueryLod(rows[1], a).y;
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
early_tests
resource sampled_image 0 0
resource sampler 0 0
resource sampled_image 0 1
%1:32x2 = barycentrics [center]
%2 = load_varying %1 [0.x]
%3 = load_varying %1 [0.y]
%4 = descriptor 0 [0]
%5 = descriptor 0 [1]
%6:32x4 = image_sample_implicit %4, %5, %2, %3 [1d bias]
%7 = extract %6 [0]
%8 = f2i %3
%9 = ddx_coarse %2
%10 = fmul %9, 2.0
%11 = ddy_coarse %2
%12 = fmul %11, 2.0
loop {
  %13 = read_first %8
  %14:1 = ieq %8, %13
  if %14 {
    %15 = descriptor %13 [0]
    %16 = descriptor %13 [1]
    %17:32x4 = image_sample %15, %16, %2, %10, %12 [1d gradients=1]
    %18 = extract %17 [0]
  }
  %19 = phi %18, undef
  break_if %14
}
%20 = exit_phi %19
%21 = fadd %7, %20
%22 = frag_coord [0]
%23 = f2i %22
%24 = frag_coord [1]
%25 = f2i %24
%26 = view_index
%27 = descriptor 0 [2]
%28:32x4 = image_fetch %27, %23, %25, %26, 0 [2d array lod]
%29 = extract %28 [3]
%30 = descriptor 1 [0]
%31 = descriptor 1 [1]
%32:32x2 = image_query_lod %30, %31, %2 [1d]
%33 = extract %32 [1]
%34 = fadd %29, %33
store_output %21 [0.x]
store_output %34 [0.w]
; frag_coord=3 barycentrics=1 writes_memory=false discards=false needs_quads=true
