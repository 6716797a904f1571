#version 450
#extension GL_KHR_shader_subgroup_basic : require
layout(local_size_x_id = 0) in;
layout(binding = 0) writeonly buffer Results { uint results[][8]; };

shared uint mailbox[gl_WorkGroupSize.x];

void main() {
  uint self = gl_LocalInvocationIndex;
  results[self][0] = gl_SubgroupSize;
  results[self][1] = gl_NumSubgroups;
  results[self][2] = gl_SubgroupID;
  results[self][3] = gl_SubgroupInvocationID;
  bool leader = subgroupElect();
  results[self][4] = uint(leader);
  if (leader) mailbox[gl_SubgroupID] = self;
  subgroupMemoryBarrierShared();
  subgroupBarrier();
  results[self][5] = mailbox[gl_SubgroupID];
  if (self % 5 >= 3) {
    results[self][6] = uint(subgroupElect());
  } else {
    results[self][7] = uint(subgroupElect());
  }
}
