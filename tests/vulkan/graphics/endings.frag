#version 460
#extension GL_EXT_demote_to_helper_invocation : require
#extension GL_EXT_terminate_invocation : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_vote : require
// Subgroup operations before and after some invocations end.
layout(constant_id = 0) const uint kEnding = 0;
layout(constant_id = 1) const uint kPlace = 0;

struct View {
  uvec4 ballot;
  uvec4 odd_ballot;
  uint any_doomed;
  uint none_doomed;
  uint elected;
  uint first;
  uint sum;
  uint greatest;
};
struct Record {
  uint fate;  // Below 4 it ends, in the loop at that turn.
  uint leader;
  uint lane;
  uint live_in_loop;
  View before;
  View after;
};
layout(binding = 0) buffer Records { Record records[]; };
layout(location = 0) out uint survivor;

#define END if (kEnding == 0) discard; else if (kEnding == 1) terminateInvocation; else demote

View look(uint id, bool doomed) {
  return View(subgroupBallot(true), subgroupBallot(id % 2 == 1), uint(subgroupAny(doomed)), uint(subgroupAll(!doomed)), uint(subgroupElect()), subgroupBroadcastFirst(id), subgroupAdd(id), subgroupMax(id));
}

void end_if(bool doomed) {
  if (!doomed) return;
  END;
}

void main() {
  uint id = uint(gl_FragCoord.y) * 16 + uint(gl_FragCoord.x);
  uint fate = records[id].fate;
  bool doomed = fate < 4;
  records[id].leader = subgroupMin(id);
  records[id].lane = gl_SubgroupInvocationID;

  // It is stored only later, so nothing but the ending itself holds these operations before it.
  View before = look(id, doomed);
  uint live = 0;
  if (kPlace == 0) {
    if (doomed) { END; }
  } else if (kPlace == 1) {
    for (uint turn = 0; turn < 4 + id / 1024; turn++) {
      if (fate == turn) { END; }
      live = live << 8 | subgroupAdd(helperInvocationEXT() ? 0 : 1);
    }
  } else {
    end_if(doomed);
  }
  View after = look(id, doomed);
  if (kEnding == 1) {
    while (doomed) atomicAdd(records[id].live_in_loop, 1);
  }
  records[id].live_in_loop = live;
  records[id].before = before;
  records[id].after = after;
  survivor = id + 1;
}
