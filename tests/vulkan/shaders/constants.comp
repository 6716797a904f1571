#version 450
layout(local_size_x = 4) in;
layout(constant_id = 0) const uint kCount = 2;
layout(constant_id = 7) const int kSigned = -3;
layout(constant_id = 8) const float kFloat = 1.5;
layout(constant_id = 1000) const bool kFlag = false;
const uint kDerived = (kCount * 3 + 1) / 2 ^ uint(kSigned >> 1);
const uvec2 kPair = uvec2(kFlag ? kCount : 9, kDerived);

layout(binding = 0) writeonly buffer Results { uint results[][10]; };
// All of the 128 bytes that every device has.
layout(push_constant) uniform Push {
  uint index;
  float scale;
  uvec2 pair;
  uint table[28];
};

void main() {
  uint self = gl_LocalInvocationIndex;
  uint sized[kCount + 1];
  for (uint i = 0; i <= kCount; i++) sized[i] = table[i] + self;
  results[self][0] = sized[(index + self) % (kCount + 1)];
  results[self][1] = kSigned;
  results[self][2] = floatBitsToUint(kFloat * scale);
  results[self][3] = kPair.x;
  results[self][4] = kPair.yx.x;
  results[self][5] = pair.x - pair.y;
  results[self][6] = table[index];
  results[self][7] = table[index * 2 + gl_WorkGroupID.x];
  results[self][8] = table[27];
  results[self][9] = kFlag && kSigned > 0 ? 1 : 0;
}
