// C++ computes these as floats, so the operands have few enough bits for most results to be exact.
void halves(uint a, uint b, uint c) {
  const float ulp = 0.0009765625f;
  float16_t x = float16_t(int(a % 64u) - 32) * float16_t(0.25f);
  float16_t y = float16_t(float(b % 32u) - 15.5f), z = float16_t(c % 8u + 1u);
  emit(float(x + y));
  emit(float(x - y));
  emit(float(-abs(x) * y));
  emit(float(fma(x, z, y)));
  emit(float(min(x, y)));
  emit(float(clamp(x, -z, z)));
  emit(float(floor(x)));
  emit(float(ceil(x)));
  emit(float(trunc(x)));
  emit(float(roundEven(x)));
  emit(float(fract(x)));
  emit(float(sign(x)));
  emit(float(x < y ? x : z));
  emit(uint(x == z) + 2u * uint(x >= y));
  emit(int(x));
  emit(uint(abs(y)));
  emit(float(x / y), abs(float(x) / float(y)) * 3.0f * ulp);
  emit(float(sqrt(z)), 12.0f * ulp);
  emit(float(inversesqrt(z)), 3.0f * ulp);
  emit(float(exp2(x * float16_t(0.125f))), 8.0f * ulp);
  emit(float(log2(z)), 12.0f * ulp);
  emit(float(sin(x * float16_t(0.25f))), 8.0f * ulp);
  emit(float(float16_t(signed_unit(a) * 1.001f)), ulp);
  f16vec2 pair = f16vec2(x, y) * f16vec2(z, float16_t(-2.0f)) + f16vec2(y, z);
  emit(vec2(pair), 0.0f);
  emit(packFloat2x16(f16vec2(z, y)));
  emit(vec2(unpackFloat2x16((a & 0xbfffbfffu) | 0x04000400u)), 0.0f);
  emit(float(dot(f16vec3(x, y, z), f16vec3(float16_t(2.0f), z, z))));
  for (uint i = 0u; i < c % 4u; i++) pair += f16vec2(z, y);
  emit(vec2(pair), 0.0f);
}
