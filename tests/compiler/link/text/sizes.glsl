; run:
; Halves travel as floats, and doubles as two flat words.
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_16bit_storage : require
layout(location = 0) in float16_t small;
layout(location = 0) out float16_t twice;
layout(location = 1) out dvec3 large;
void main() {
  twice = small + small;
  large.z = double(small);
}
// fragment
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_16bit_storage : require
layout(location = 0) in float16_t twice;
layout(location = 1) flat in dvec3 large;
layout(location = 0) out i16vec2 color;
void main() { color = i16vec2(twice, large.z); }
; expect:
nir 1 vs
%1 = load_attribute [0.x]
%2:16 = f2f %1
%3:16 = fadd %2, %2
%4:64 = f2f %2
%5 = f2f %3
%6 = u2u %4
%7 = upper_word %4
store_output %5 [0.x]
store_output %6 [1.x]
store_output %7 [1.y]
store_output 0 [position.x]
store_output 0 [position.y]
store_output 0 [position.z]
store_output 0x3f800000 [position.w]
; frag_coord=0 barycentrics=0 writes_memory=false discards=false needs_quads=false
; 2 locations, 1 interpolated
nir 1 fs
%1:32x2 = barycentrics [center]
%2 = load_varying %1 [0.x]
%3:16 = f2f %2
%4:16 = f2i %3
%5 = load_flat [1.x]
%6 = load_flat [1.y]
%7:64 = join_words %5, %6
%8:16 = f2i %7
%9 = i2i %4
%10 = i2i %8
store_output %9 [0.x]
store_output %10 [0.y]
; frag_coord=0 barycentrics=1 writes_memory=false discards=false needs_quads=false
