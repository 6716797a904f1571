; run: red
; A discard takes the condition of its if. Nothing that reads the lanes merges across one.
layout(location = 0) in vec4 position;
layout(location = 0) out float a;
layout(location = 1) out float b;
void main() { a = position.x; b = position.y; }
// fragment
#extension GL_EXT_demote_to_helper_invocation : require
#extension GL_KHR_shader_subgroup_vote : require
layout(location = 0) in float a;
layout(location = 1) in float b;
layout(location = 0) out vec4 color;
layout(binding = 0) buffer Data { int counts[]; };
void main() {
  counts[0] = int(subgroupAny(a < b));
  if (a < 0.5) discard;
  counts[1] = int(subgroupAny(a < b));
  if (b < 0.5) demote;
  color.x = helperInvocationEXT() ? 0.0 : fwidthFine(a);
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
resource storage_buffer 0 0
%1:32x2 = barycentrics [center]
%2 = load_varying %1 [0.x]
%3 = load_varying %1 [0.y]
%4:1 = flt %2, %3
%5:1 = any_lane %4
%6 = select %5, 1, 0
%7 = descriptor 0 [0]
store_buffer %7, 0, %6 [align=16]
%8:1 = flt %2, 0.5
terminate_if %8
%9:1 = any_lane %4
%10 = select %9, 1, 0
store_buffer %7, 4, %10
%11:1 = flt %3, 0.5
demote_if %11
%12:1 = is_helper
%13:1 = inot %12
if %13 {
  %14 = ddx_fine %2
  %15 = fabs %14
  %16 = ddy_fine %2
  %17 = fabs %16
  %18 = fadd %15, %17
}
%19 = phi %18, 0
store_output %19 [0.x]
; frag_coord=0 barycentrics=1 writes_memory=true discards=true needs_quads=true
