// Precise operations round one by one, and are neither fused nor reordered.
void exact_floats(uint a, uint b, uint c) {
  float x = uintBitsToFloat(a), y = uintBitsToFloat(b), z = uintBitsToFloat(c);
  precise float product = x * y;
  precise float unfused = x * y + z;
  precise float cancelled = (x + y) - y;
  precise float rounded = (x + 12582912.0f) - 12582912.0f;
  precise float scaled = x * 0.1f * 10.0f;
  precise float residue = x * y - product;
  emit(unfused);
  emit(cancelled);
  emit(rounded);
  emit(scaled);
  emit(residue);
}
