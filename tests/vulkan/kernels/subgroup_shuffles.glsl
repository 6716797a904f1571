void subgroup_shuffles(uint a, uint b, uint c) {
  uint lane = gl_SubgroupInvocationID, value = a + lane;
  emit(subgroupShuffle(value, b % gl_SubgroupSize));
  emit(subgroupShuffle(a, (b + 5u * lane) % gl_SubgroupSize));
  emit(subgroupShuffle(value % 3u == 0u, gl_SubgroupSize - 1u - lane));
  emit(subgroupShuffleXor(value, 1u));
  emit(subgroupShuffleXor(value, 6u));
  emit(subgroupShuffleXor(value, gl_SubgroupSize / 4u));
  emit(subgroupShuffleXor(value, gl_SubgroupSize / 2u));
  emit(subgroupShuffleUp(value, 1u));
  emit(subgroupShuffleUp(value, c % gl_SubgroupSize));
  emit(subgroupShuffleDown(value, 3u));
  emit(subgroupQuadBroadcast(value, 2u));
  emit(subgroupQuadSwapHorizontal(value));
  emit(subgroupQuadSwapVertical(signed_unit(value)));
  emit(subgroupQuadSwapDiagonal(value % 2u == 0u));
  if ((c + lane) % 5u != 0u) {
    emit(subgroupShuffle(value, (b + lane) % gl_SubgroupSize));
    emit(subgroupQuadSwapDiagonal(value));
  }
  emit(value);
}
