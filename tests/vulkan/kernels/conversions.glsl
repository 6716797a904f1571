// From integers, and from any bits that they spell as a float.
void conversions(uint a, uint b, uint c) {
  emit(float(a), kUlp * float(a));
  emit(float(int(a)), kUlp * abs(float(int(a))));
  emit(float(a & 0xffffffu));
  emit(float(int(a) >> 8));
  emit(float((a >> 8u) & 0xffu));
  emit(isnan(uintBitsToFloat(a)));
  emit(isinf(uintBitsToFloat(a)));
  emit(unpackUnorm4x8(a), 4.0f * kUlp);
  emit(unpackSnorm4x8(a), 4.0f * kUlp);
  emit(unpackUnorm2x16(b), 4.0f * kUlp);
  emit(unpackSnorm2x16(b), 4.0f * kUlp);
  // Normal halves only.
  uint halves = (c & 0xbfffbfffu) | 0x04000400u;
  emit(unpackHalf2x16(halves), 0.0f);
  emit(packHalf2x16(unpackHalf2x16(halves) * 2.0f));
  // A quarter of a step away from ties, which may round either way.
  vec4 steps = vec4(float(a & 511u), float(b & 511u), float(c & 127u), float(a >> 24u)) + 0.25f;
  emit(packUnorm4x8((steps - 100.0f) / 255.0f));
  emit(packSnorm4x8((steps - 200.0f) / 127.0f));
  emit(packUnorm2x16(vec2(steps.x * 201.0f - 9000.0f, steps.y) / 65535.0f));
  emit(packSnorm2x16(vec2(steps.x * 201.0f - 50000.0f, -steps.y) / 32767.0f));
}
