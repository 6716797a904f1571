// Tests single bits: bit 31 of a 64-bit mask is no sign, though that of a word is.
uint telling_bits(uint64_t mask) {
  uint64_t one = uint64_t(1), zero = uint64_t(0);
  return uint((mask & one) != zero) + 2u * uint((mask & one << 7u) == zero) +
         4u * uint((mask & one << 15u) == zero) + 8u * uint((mask & one << 31u) == zero) +
         16u * uint((mask & one << 31u) != zero) + 32u * uint((mask & one << 32u) != zero) +
         64u * uint((mask & one << 63u) == zero);
}

void subgroup_masks64(uint a, uint b, uint c) {
  emit(telling_bits(gl_SubGroupEqMaskARB));
  emit(telling_bits(gl_SubGroupGeMaskARB));
  emit(telling_bits(gl_SubGroupGtMaskARB));
  emit(telling_bits(gl_SubGroupLeMaskARB));
  emit(telling_bits(gl_SubGroupLtMaskARB));
  emit(telling_bits(ballotARB(a % 2u == 0u)));
  emit((gl_SubGroupGeMaskARB & uint64_t(1) << c % 64u) != uint64_t(0));
  emit(gl_SubGroupGeMaskARB);
  emit(readInvocationARB(a, 1u));
  if ((c + gl_SubgroupInvocationID) % 3u != 0u) {
    emit(ballotARB(true));
    emit(readFirstInvocationARB(b));
    emit(anyInvocationARB(a % 16u == 0u));
    emit(allInvocationsARB(b % 16u != 0u));
    emit(allInvocationsEqualARB(a % 2u == 0u));
  }
}
