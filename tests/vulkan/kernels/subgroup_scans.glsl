void subgroup_scans(uint a, uint b, uint c) {
  float number = float(int(b % 32u) - 16);
  emit(subgroupAdd(a));
  emit(subgroupInclusiveAdd(a));
  emit(subgroupExclusiveAdd(number));
  emit(subgroupMax(number));
  if ((c + gl_SubgroupInvocationID) % 3u != 0u) {
    emit(subgroupAdd(a));
    emit(subgroupExclusiveAdd(b));
    emit(subgroupInclusiveMul(a | 1u));
    emit(subgroupMul(a % 8u == 0u ? -2.0f : 1.0f));
    emit(subgroupMin(int(a)));
    emit(subgroupExclusiveMin(a));
    emit(subgroupExclusiveMax(int(b)));
    emit(subgroupInclusiveMin(number));
    emit(subgroupExclusiveAnd(a | b | c));
    emit(subgroupOr(1u << a % 32u));
    emit(subgroupInclusiveXor(b));
    emit(subgroupXor(a % 2u == 0u));
    emit(subgroupExclusiveAnd(b % 8u != 0u));
    emit(subgroupInclusiveOr(b % 8u == 0u));
  }
  // The lanes that sat out have kept their values.
  emit(a + b);
}
