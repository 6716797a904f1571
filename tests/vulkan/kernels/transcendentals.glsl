// The errors are Vulkan's, roughly, for operands in these ranges.
void transcendentals(uint a, uint b, uint c) {
  float x = signed_unit(a), y = signed_unit(b), z = signed_unit(c);
  float angle = x * 3.14f, positive = y * 8.0f + 8.125f;
  emit(sin(angle), 5e-4f);
  emit(cos(angle), 5e-4f);
  emit(tan(x), 3e-3f);
  emit(asin(x), 1e-3f);
  emit(acos(x), 1e-3f);
  emit(atan(x * 20.0f), 1e-3f);
  emit(atan(x == 0.0f ? 0.5f : x, y == 0.0f ? -0.5f : y), 1e-3f);
  emit(sinh(angle), 1e-4f);
  emit(cosh(angle), 1e-4f);
  emit(tanh(x * 12.0f), 1e-4f);
  emit(asinh(angle), 1e-4f);
  emit(acosh(positive + 1.0f), 1e-4f);
  emit(atanh(x * 0.9f), 1e-4f);
  emit(exp(angle), 1e-4f);
  emit(exp2(x * 20.0f), 1e-5f * exp2(x * 20.0f));
  emit(log(positive), 1e-5f);
  emit(log2(positive), 1e-5f);
  emit(pow(positive, z * 2.0f), 1e-5f * pow(positive, z * 2.0f));
  emit(pow(positive, 2.0f), 1e-3f);
  emit(sqrt(positive), 1e-5f);
  emit(inversesqrt(positive), 1e-5f);
  emit(radians(x * 360.0f), 1e-5f);
  emit(degrees(angle), 1e-4f);
  emit(mix(x, y, z), 1e-6f);
  emit(smoothstep(-0.5f, positive, x), 1e-5f);
  // Odd multiples of an eighth, so that the quotient is never near a whole number.
  float eighths = floor(x * 40.0f) * 0.25f + 0.125f;
  emit(mod(eighths, y < 0.0f ? -1.5f : 0.75f), 1e-5f);
}
