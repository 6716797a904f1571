// What every generated shader starts with, after its version and workgroup size.
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_shader_8bit_storage : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_vote : require

const uint kGroupSize = gl_WorkGroupSize.x * gl_WorkGroupSize.y;
const uint kInvocations = 2u * kGroupSize;
const uint kTable[] = {3u, 0xffffffffu, 40u, 0u, 0x80000000u, 65535u, 7u, 0x12345678u};

layout(push_constant) uniform Push { uvec4 pushed; };

// Views of the same input.
layout(binding = 0) readonly buffer Words { uint words[]; };
layout(binding = 0) readonly buffer Quads { uvec4 quads[]; };
layout(binding = 0) readonly buffer Pairs { uint64_t pairs[]; };
layout(binding = 0) readonly buffer Halves { uint16_t halves[]; };
layout(binding = 0) readonly buffer Bytes { uint8_t bytes[]; };
layout(binding = 0, scalar) readonly buffer ByteTriples { u8vec3 byte_triples[]; };
layout(binding = 0, scalar) readonly buffer WordTriples { uvec3 word_triples[]; };
layout(binding = 1) uniform Table { uvec4 table[16]; };

// An invocation has its own elements of these. The narrow ones share words with its neighbours'.
layout(binding = 2) buffer OutWords { uint out_words[]; };
layout(binding = 3) buffer OutHalves { uint16_t out_halves[]; };
layout(binding = 4) buffer OutBytes { uint8_t out_bytes[]; };
layout(binding = 5, scalar) buffer OutTriples { u8vec3 out_triples[]; };
// Each counter sees one commutative operation, and is never read.
layout(binding = 6) buffer Counters { uint sums[4]; uint bits[4]; int least[4]; };

shared uint shared_words[2u * kGroupSize];
shared uint8_t shared_bytes[2u * kGroupSize];

#define local gl_LocalInvocationIndex
#define id (gl_WorkGroupID.x * kGroupSize + local)
#define own_word(slot) out_words[id * 8u + ((slot) & 7u)]
#define own_half(slot) out_halves[id * 3u + (slot) % 3u]
#define own_byte(slot) out_bytes[((slot) & 3u) * kInvocations + id]
#define own_shared(slot) shared_words[local * 2u + ((slot) & 1u)]
#define own_shared_byte(slot) shared_bytes[((slot) & 1u) * kGroupSize + local]

// Brings an integer into -8 to 7.
float wrap(float x) { return x - 16.0 * floor(x * 0.0625) - 8.0; }
float16_t wrap(float16_t x) { return x - 16.0hf * floor(x * 0.0625hf) - 8.0hf; }

uint high_product(uint a, uint b) { uint high, low; umulExtended(a, b, high, low); return high; }
int high_product(int a, int b) { int high, low; imulExtended(a, b, high, low); return high; }
uint carry_and_borrow(uint a, uint b) {
  uint carry, borrow;
  uint mixed = uaddCarry(a, b, carry) ^ usubBorrow(a, b, borrow);
  return mixed + carry * 2u + borrow;
}

// All of these are true.
bool is_last_of_scan(uint x) { return subgroupInclusiveAdd(x) == subgroupExclusiveAdd(x) + x; }
bool is_within_extremes(int x) { return clamp(x, subgroupMin(x), subgroupMax(x)) == x; }
bool is_counted_by_ballot(bool x) {
  return subgroupBallotBitCount(subgroupBallot(x)) == subgroupAdd(uint(x));
}
bool agrees_with_votes(bool x) { return subgroupAll(x) != subgroupAny(!x); }
bool survives_shuffle(uint x) { return subgroupShuffle(x, gl_SubgroupInvocationID) == x; }
