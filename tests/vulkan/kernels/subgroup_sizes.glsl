void subgroup_sizes(uint a, uint b, uint c) {
  uint lane = gl_SubgroupInvocationID;
  uint64_t wide = uint64_t(a) << 32u | uint64_t(b);
  emit(subgroupShuffleXor(wide, gl_SubgroupSize / 2u));
  emit(subgroupShuffle(int8_t(a + lane), b % gl_SubgroupSize));
  emit(subgroupQuadSwapVertical(uint16_t(b)));
  if ((c + lane) % 3u != 0u) {
    emit(subgroupBroadcastFirst(wide));
    emit(subgroupAllEqual(uint8_t(uint8_t(lane % 2u) * uint8_t(128) + uint8_t(lane % 2u * 128u))));
    emit(subgroupAllEqual(uint64_t(lane) << 32u));
    emit(subgroupAdd(uint8_t(a)));
    emit(subgroupExclusiveMin(int8_t(a)));
    emit(subgroupInclusiveMax(uint8_t(b)));
    emit(subgroupInclusiveMul(int16_t(a | 1u)));
    emit(subgroupExclusiveMax(int16_t(b)));
    emit(subgroupMin(uint16_t(a)));
    emit(float(subgroupInclusiveAdd(float16_t(a % 16u))));
    emit(float(subgroupMin(float16_t(int(b % 512u) - 9))));
    emit(subgroupExclusiveAdd(wide));
    emit(subgroupMul(wide | uint64_t(1)));
    emit(subgroupInclusiveMin(int64_t(wide)));
    emit(subgroupXor(wide));
  }
}
