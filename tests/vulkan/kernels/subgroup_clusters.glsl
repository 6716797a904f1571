void subgroup_clusters(uint a, uint b, uint c) {
  uint lane = gl_SubgroupInvocationID;
  emit(subgroupClusteredAdd(a, 1u));
  emit(subgroupClusteredAdd(a, 2u));
  emit(subgroupClusteredMax(int(a ^ lane), 4u));
  if ((c + lane) % 3u != 0u) {
    emit(subgroupClusteredAdd(float(b % 32u), 8u));
    emit(subgroupClusteredMin(a ^ lane, 4u));
    emit(subgroupClusteredOr(b % 4u == 0u, 4u));
    emit(subgroupClusteredXor(a % 2u == 0u, 8u));
    if (gl_SubgroupSize >= 32u) {
      emit(subgroupClusteredMul(a | 1u, 16u));
      emit(subgroupClusteredAdd(b, 32u));
    }
  }
}
