void bit_fields(uint a, uint b, uint c) {
  int x = int(a);
  int count = int(b % 33u);
  int offset = min(int(c & 31u), 32 - count);
  emit(bitfieldExtract(a, offset, count));
  emit(bitfieldExtract(x, offset, count));
  emit(bitfieldInsert(a, ~c, offset, count));
  emit(bitfieldExtract(a, 4, 12));
  emit(bitfieldExtract(x, 24, 8));
  emit(bitfieldExtract(x, 0, 32));
  emit(bitfieldExtract(x, 7, 0));
  emit(bitfieldInsert(a, b, 8, 16));
  emit(bitfieldInsert(a, b, 0, 32));
  emit(bitfieldReverse(a));
  emit(bitCount(a));
  emit(findLSB(a));
  emit(findMSB(a));
  emit(findMSB(x));
}
