// The definitions of generated shaders. A shader gets a line if one of its words starts with a name
// in that line's comment, or a later line's does, and if it is of the stage after any @.
#extension GL_EXT_buffer_reference : require // far
#extension GL_EXT_control_flow_attributes : require // flatten dont_ unroll
#extension GL_EXT_demote_to_helper_invocation : require // demote helperInvocation
#extension GL_EXT_nonuniform_qualifier : require // nonuniformEXT
#extension GL_EXT_scalar_block_layout : require // scalar
#extension GL_EXT_shader_16bit_storage : require // uint16_t u16vec
#extension GL_EXT_shader_8bit_storage : require // uint8_t u8vec
#extension GL_EXT_shader_atomic_int64 : require // atomic
#extension GL_EXT_shader_explicit_arithmetic_types : require // main
#extension GL_EXT_shader_subgroup_extended_types_float16 : require // subgroup
#extension GL_EXT_shader_subgroup_extended_types_int16 : require // subgroup
#extension GL_EXT_shader_subgroup_extended_types_int64 : require // subgroup
#extension GL_EXT_shader_subgroup_extended_types_int8 : require // subgroup
#extension GL_EXT_spirv_intrinsics : require // spirv_
#extension GL_EXT_terminate_invocation : require // terminateInvocation
#extension GL_KHR_shader_subgroup_arithmetic : require // subgroup
#extension GL_KHR_shader_subgroup_ballot : require // subgroup gl_Subgroup gl_NumSubgroups
#extension GL_KHR_shader_subgroup_clustered : require // subgroupClustered
#extension GL_KHR_shader_subgroup_quad : require // subgroupQuad
#extension GL_KHR_shader_subgroup_shuffle : require // subgroupShuffle
#extension GL_KHR_shader_subgroup_shuffle_relative : require // subgroupShuffle
#extension GL_KHR_shader_subgroup_vote : require // subgroupAll subgroupAny

spirv_instruction(set = "GLSL.std.450", id = 79) float16_t least(float16_t a, float16_t b); // least(
spirv_instruction(set = "GLSL.std.450", id = 79) float least(float a, float b); // least(
spirv_instruction(set = "GLSL.std.450", id = 79) double least(double a, double b); // least(
spirv_instruction(set = "GLSL.std.450", id = 80) float16_t greatest(float16_t a, float16_t b); // greatest(
spirv_instruction(set = "GLSL.std.450", id = 80) float greatest(float a, float b); // greatest(
spirv_instruction(set = "GLSL.std.450", id = 80) double greatest(double a, double b); // greatest(
spirv_instruction(id = 116) float quantize(float a); // quantize
spirv_instruction(extensions = ["SPV_KHR_integer_dot_product"], capabilities = [6018, 6019], id = 4451) uint unsigned_dot(uint a, uint b, spirv_literal int packing); // unsigned_dot
spirv_instruction(extensions = ["SPV_KHR_integer_dot_product"], capabilities = [6018, 6019], id = 4450) int signed_dot(uint a, uint b, spirv_literal int packing); // signed_dot
spirv_instruction(extensions = ["SPV_KHR_integer_dot_product"], capabilities = [6018, 6019], id = 4452) int mixed_dot(uint a, uint b, spirv_literal int packing); // mixed_dot
spirv_instruction(extensions = ["SPV_KHR_integer_dot_product"], capabilities = [6018, 6019], id = 4454) uint saturated_dot(uint a, uint b, uint c, spirv_literal int packing); // saturated_dot

// The invocations that work. The rest of a larger workgroup only take up registers.
const uint kGroupSize = min(gl_WorkGroupSize.x * gl_WorkGroupSize.y, 128u); // kGroupSize
const uint kTable[] = {3u, 0xffffffffu, 40u, 0u, 0x80000000u, 65535u, 7u, 0x12345678u}; // kTable

layout(buffer_reference, scalar) buffer Far { uint far_inputs[64]; uint far_words[640]; // far
  layout(offset = 2816) uint16_t far_halves[320]; // far_halves
  layout(offset = 3456) uint8_t far_bytes[960]; // far_bytes
}; // far
layout(push_constant) uniform Push { uvec4 pushed; // pushed more_pushed far
  Far far; // far
  layout(offset = 32) uint more_pushed[24]; // more_pushed
}; // pushed more_pushed far

// Views of the same input.
layout(binding = 0) readonly buffer Words { uint words[]; }; // words
layout(binding = 0) readonly buffer Quads { uvec4 quads[]; }; // quads
layout(binding = 0) readonly buffer Pairs { uint64_t pairs[]; }; // pairs
layout(binding = 0) readonly buffer Halves { uint16_t halves[]; }; // halves
layout(binding = 0) readonly buffer Bytes { uint8_t bytes[]; }; // bytes
layout(binding = 0, scalar) readonly buffer ByteTriples { u8vec3 byte_triples[]; }; // byte_triples
layout(binding = 0, scalar) readonly buffer WordTriples { uvec3 word_triples[]; }; // word_triples
layout(binding = 0) readonly buffer HalfQuads { u16vec4 half_quads[]; }; // half_quads
layout(binding = 0) readonly buffer ByteQuads { u8vec4 byte_quads[]; }; // byte_quads
struct Record { uint head; uvec2 pair; uvec3 triple; uint tail[2]; }; // Record
layout(binding = 0) readonly buffer Records { Record records[]; }; // records
layout(binding = 1) uniform Table { uvec4 table[16]; uvec4 more_table[560]; }; // table more_table

// An invocation has its own elements of these. The narrow ones share words with its neighbours'.
#ifdef OWN_ACCESS // out_words
OWN_ACCESS // out_words
#endif // out_words
layout(binding = 2) buffer OutWords { uint out_words[]; }; // out_words
layout(binding = 3) buffer OutHalves { uint16_t out_halves[]; }; // out_halves
layout(binding = 4) buffer OutBytes { uint8_t out_bytes[]; }; // out_bytes
layout(binding = 5, scalar) buffer OutTriples { u8vec3 out_triples[]; }; // out_triples
// Each counter sees one commutative operation, and is never read.
layout(binding = 6) buffer Counters { uint sums[4]; uint flips[4]; int lows[4]; }; // sums flips lows
layout(binding = 7) buffer OutPairs { uint64_t out_pairs[]; }; // out_pairs
layout(binding = 8) buffer OutQuads { uvec4 out_quads[]; }; // out_quads

layout(set = 1, binding = 0) readonly buffer Bank { uint bank[]; } banks[2]; // banks
layout(set = 1, binding = 1) uniform usamplerBuffer strip; // strip
layout(set = 1, binding = 2, rgba32ui) uniform uimageBuffer out_texels; // out_texels
layout(set = 1, binding = 3, r32ui) uniform uimage2D canvas; // canvas
layout(set = 1, binding = 4) uniform usampler2D tiles; // tiles
layout(set = 1, binding = 5) uniform sampler2DArray sheets; // sheets
layout(set = 1, binding = 6) uniform isampler3D volume; // volume
layout(set = 1, binding = 7) uniform usampler1DArray rows; // rows
layout(set = 1, binding = 8) uniform usamplerCubeArray cubes; // cubes
layout(set = 1, binding = 9) uniform sampler2DShadow shadows; // shadows
layout(set = 1, binding = 10) uniform usampler2D tile_sets[2]; // tile_sets

layout(location = 0) in vec2 position; // position @vertex
layout(location = 1) in uvec4 wide; // wide @vertex
layout(location = 2) in uvec4 narrow; // narrow @vertex
layout(location = 3) in ivec4 shorts; // shorts @vertex
layout(location = 4) in vec4 reals; // reals @vertex
#define varying_ out // varying_ @vertex
#define varying_ in // varying_ @fragment
layout(location = 0) flat varying_ uvec4 flat_words; // flat_words
layout(location = 1) varying_ vec4 smooth_values; // smooth_values
layout(location = 2) noperspective varying_ vec2 linear_values; // linear_values
layout(location = 3, component = 2) flat varying_ uint flat_word; // flat_word
layout(location = 0) out uvec4 color; // color
layout(location = 1) out vec4 tint; // tint

shared uint shared_words[2u * kGroupSize]; // shared_words
shared uint wide_words[6200]; // wide_words
shared uint8_t shared_bytes[2u * kGroupSize]; // shared_bytes
shared uint16_t shared_halves[2u * kGroupSize]; // shared_halves
shared uint64_t shared_pairs[kGroupSize]; // shared_pairs

#define local gl_LocalInvocationIndex // local
#define id (gl_WorkGroupID.x * kGroupSize + local) // id @compute
#define id (256u + uint(gl_VertexIndex)) // id @vertex
#define id (uint(gl_FragCoord.y) * 16u + uint(gl_FragCoord.x)) // id @fragment
#define own_word(slot) out_words[id * 8u + ((slot) & 7u)] // own_word
#define neighbour_word(n) out_words[gl_WorkGroupID.x * kGroupSize * 8u + (n) % (kGroupSize * 8u)] // neighbour_word
#define own_half(slot) out_halves[id * 3u + (slot) % 3u] // own_half
#define own_byte(slot) out_bytes[((slot) & 3u) * 320u + id] // own_byte
#define own_pair out_pairs[id] // own_pair
#define own_quad out_quads[id] // own_quad
#define own_far(slot) far.far_words[id * 2u + ((slot) & 1u)] // own_far
#define own_texel(slot) ivec2((id & 15u) * 2u + ((slot) & 1u), id / 16u) // own_texel
#define own_shared(slot) shared_words[local * 2u + ((slot) & 1u)] // own_shared(
#define own_shared_byte(slot) shared_bytes[((slot) & 1u) * kGroupSize + local] // own_shared_byte
#define own_shared_half(slot) shared_halves[local * 2u + ((slot) & 1u)] // own_shared_half
#define own_wide(slot) wide_words[local + ((slot) & 3u) * 1984u] // own_wide
#define own_shared_pair shared_pairs[local] // own_shared_pair

void fill_shared() { // fill_shared
  shared_words[local * 2u] = id; shared_words[local * 2u + 1u] = ~id; // own_shared( shared_words
  shared_bytes[local] = uint8_t(id); shared_bytes[kGroupSize + local] = uint8_t(200); // own_shared_byte shared_bytes
  shared_halves[local * 2u] = uint16_t(id); shared_halves[local * 2u + 1u] = uint16_t(-9); // own_shared_half shared_halves
  shared_pairs[local] = uint64_t(id) * 0x123456789ul; // own_shared_pair
  own_wide(0u) = id; own_wide(1u) = 5u; own_wide(2u) = ~id; own_wide(3u) = id * 9u; // own_wide
} // fill_shared

// Values reach the outputs through it as they go out of scope, so that little is dead.
uint hash = 1u; // hash

// Brings a whole number into -8 to 7.
float wrap(float x) { return x - 16.0 * floor(x * 0.0625) - 8.0; } // wrap
float16_t wrap(float16_t x) { return x - 16.0hf * floor(x * 0.0625hf) - 8.0hf; } // wrap
double wrap(double x) { return x - 16.0lf * floor(x * 0.0625lf) - 8.0lf; } // wrap
int exponent_of(float x) { int e; frexp(x, e); return e; } // exponent_of
int exponent_of(float16_t x) { int e; frexp(x, e); return e; } // exponent_of
int exponent_of(double x) { int e; frexp(x, e); return e; } // exponent_of

#define exactly(T, name, op) T name(T a, T b) { precise T r = a op b; return r; } // exactly
exactly(float16_t, add, +) exactly(float, add, +) exactly(double, add, +) // add(
exactly(float16_t, sub, -) exactly(float, sub, -) exactly(double, sub, -) // sub(
exactly(float16_t, mul, *) exactly(float, mul, *) exactly(double, mul, *) // mul(

// The bits of a float, with one value for all NaNs. Only float controls keep the sign of a zero.
#ifdef FLOAT_CONTROLS // bits(
#define is_special(x) isnan(x) // bits(
#else // bits(
#define is_special(x) (x == -x) // bits(
#endif // bits(
uint bits(float x) { return is_special(x) ? 1u : floatBitsToUint(x); } // bits(
uint bits(float16_t x) { return is_special(x) ? 1u : packFloat2x16(f16vec2(x, 0)); } // bits(
uint bits(double x) { uvec2 w = unpackDouble2x32(x); return is_special(x) ? 1u : w.x * 7u + w.y; } // bits(
// From 0.5 to 8 in size.
float tame32(uint w) { return uintBitsToFloat((w & 0x81ffffffu) + 0x3f000000u); } // tame32
float16_t tame16(uint w) { return unpackFloat2x16((w & 0x8fffu) + 0x3800u).x; } // tame16
double tame64(uint w) { return packDouble2x32(uvec2(w * 69069u, (w & 0x803fffffu) + 0x3fe00000u)); } // tame64
float tame(float x) { return tame32(bits(x)); } // tame(
float16_t tame(float16_t x) { return tame16(bits(x)); } // tame(
double tame(double x) { return tame64(bits(x)); } // tame(
// Zeros, denormals, the least and the greatest numbers, infinities and quiet NaNs.
const uint kWild32[] = {0u, 0u, 0x7f800000u, 0x7fc00000u, 0x00800001u, 0x7f7fffffu, 0x00400000u, 0x1f800000u}; // kWild32
const uint kWild16[] = {0u, 0u, 0x7c00u, 0x7e00u, 0x0401u, 0x7bffu, 0x0200u, 0x1c00u}; // kWild16
const uint kWild64[] = {0u, 0u, 0x7ff00000u, 0x7ff80000u, 0x00100001u, 0x7fefffffu, 0x00080000u, 0x1ff00000u}; // kWild64
float wild32(uint w) { return uintBitsToFloat(kWild32[w & 7u] | (w & 8u) << 28); } // wild32
float16_t wild16(uint w) { return unpackFloat2x16(kWild16[w & 7u] | (w & 8u) << 12).x; } // wild16
double wild64(uint w) { return packDouble2x32(uvec2(0u, kWild64[w & 7u] | (w & 8u) << 28)); } // wild64

uint sum_of(uvec4 v) { return v.x + v.y * 3u - v.z + (v.w << 9); } // sum_of
uint digest_of(Record r) { return r.head + r.pair.y * 5u + (r.triple.x ^ r.triple.z) - r.tail[1]; } // digest_of
uint high_product(uint a, uint b) { uint high, low; umulExtended(a, b, high, low); return high; } // high_product
int high_product(int a, int b) { int high, low; imulExtended(a, b, high, low); return high; } // high_product
uint carry_and_borrow(uint a, uint b) { uint c, d; return (uaddCarry(a, b, c) ^ usubBorrow(a, b, d)) + c * 2u + d; } // carry_and_borrow

// All of these are true.
bool is_last_of_scan(uint x) { return subgroupInclusiveAdd(x) == subgroupExclusiveAdd(x) + x; } // is_last_of_scan
bool is_within_extremes(int x) { return clamp(x, subgroupMin(x), subgroupMax(x)) == x; } // is_within_extremes
bool is_counted_by_ballot(bool x) { return subgroupBallotBitCount(subgroupBallot(x)) == subgroupAdd(uint(x)); } // is_counted_by_ballot
bool agrees_with_votes(bool x) { return subgroupAll(x) != subgroupAny(!x); } // agrees_with_votes
bool survives_shuffle(uint x) { return subgroupShuffle(x, gl_SubgroupInvocationID) == x; } // survives_shuffle

// Keeps a shader from other drivers.
#define scoria_only(x) (x) // scoria_only
// Marks what depends on the size of a subgroup, and on lanes that meet again at every merge block.
#define lanes(x) scoria_only(x) // lanes(
#define lane gl_SubgroupInvocationID // lane
// What comes from an inactive lane is dropped.
bool is_active(uint n) { uvec4 on = subgroupBallot(true); return n < gl_SubgroupSize && subgroupBallotBitExtract(on, n); } // is_active
#define from_lane(T, x, n) lanes(mix(T(1), x, is_active(n))) // from_lane
#define broadcast(T, x, n) from_lane(T, subgroupBroadcast(x, n), n) // broadcast(
#define shuffled(T, x, n) from_lane(T, subgroupShuffle(x, n), n) // shuffled(
#define shuffled_xor(T, x, n) from_lane(T, subgroupShuffleXor(x, n), lane ^ (n)) // shuffled_xor
#define shuffled_up(T, x, n) from_lane(T, subgroupShuffleUp(x, n), lane - (n)) // shuffled_up
#define shuffled_down(T, x, n) from_lane(T, subgroupShuffleDown(x, n), lane + (n)) // shuffled_down

// Places in a texture of `size` texels, which repeats, from the bits of a word.
ivec2 place2(uint w, int mask) { return ivec2(w, w >> 3) & mask; } // place2
vec2 middle2(uint w, int size) { return (vec2(place2(w, 15)) - 3.5) * (1.0 / size); } // middle2
vec3 middle3(uint w, int size) { return vec3(middle2(w, size), middle2(w >> 2, size).y); } // middle3
vec2 corner2(uint w, int size) { return vec2(place2(w, 15)) * (1.0 / size); } // corner2
float slope(uint w, int size) { return float(1u << w % 3u) * (1.0 / size); } // slope
float depth(uint w) { return (float(w & 15u) + 0.5) * 0.0625; } // depth(
vec3 direction(uint w) { vec3 d = vec3(uvec3(w, w >> 1, w >> 2) & 1u) - 0.5; d[(w >> 3) % 3u] *= 2.0; return d; } // direction
