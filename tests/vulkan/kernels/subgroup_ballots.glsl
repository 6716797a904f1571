void subgroup_ballots(uint a, uint b, uint c) {
  uint lane = gl_SubgroupInvocationID;
  emit(gl_SubgroupSize);
  emit(lane);
  emit(gl_SubgroupEqMask);
  emit(gl_SubgroupGeMask);
  emit(gl_SubgroupGtMask);
  emit(gl_SubgroupLeMask);
  emit(gl_SubgroupLtMask);
  emit(subgroupBallot(a % 2u == 0u));
  emit(subgroupAny(a % 32u == 0u));
  emit(subgroupAll(b % 32u != 0u));
  emit(subgroupAllEqual(a));
  emit(subgroupAllEqual(float(b % 64u / 63u)));
  uvec4 mask = uvec4(a | 4u, b, c, a);
  emit(subgroupBallotBitCount(mask));
  emit(subgroupBallotInclusiveBitCount(mask));
  emit(subgroupBallotExclusiveBitCount(mask));
  emit(subgroupBallotBitExtract(mask, c % gl_SubgroupSize));
  emit(subgroupBallotFindLSB(subgroupBallot(a % 2u == 0u || lane == 1u)));
  emit(subgroupBallotFindMSB(mask));
  emit(subgroupInverseBallot(uvec4(0x12345678u, 0x9abcdef0u, 7u, 9u)));
  emit(subgroupBroadcast(a, 1u));
  // The same expression gives another value where other lanes are active.
  emit(subgroupBallot(true));
  emit(subgroupBroadcastFirst(b));
  if ((c + lane) % 3u == 0u) {
    emit(subgroupBallot(true));
    emit(subgroupBroadcastFirst(b));
    emit(subgroupAll((c + lane) % 3u == 0u));
  } else {
    emit(subgroupBroadcastFirst(b));
    emit(subgroupAny((c + lane) % 3u == 0u));
    emit(subgroupAllEqual(a % 2u == 0u));
  }
  for (uint i = 0u; i < (a + lane) % 4u; i++) {
    emit(subgroupBallotBitCount(subgroupBallot(b % 4u != 0u)));
  }
}
