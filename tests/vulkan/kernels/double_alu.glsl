void emit_bits(double value) {
  uvec2 words = unpackDouble2x32(value);
  emit(words.x);
  emit(words.y);
}

// Vulkan asks no more of division and roots than it does for floats.
void double_alu(uint a, uint b, uint c) {
  precise double x = double(int(a)) * double(0.0009765625f), y = double(b) + double(0.5f);
  precise double z = double(signed_unit(c)) + double(2.0f);
  precise double sum = x + y, product = x * y, difference = z - abs(x);
  emit_bits(sum);
  emit_bits(product + double(0.125f));
  emit_bits(difference);
  emit_bits(fma(x, z, y));
  emit_bits(min(x, z) - y);
  emit_bits(clamp(-x, z, double(1000.0f)));
  emit_bits(floor(x) + z);
  emit_bits(ceil(x) + z);
  emit_bits(trunc(x) + z);
  emit_bits(roundEven(x + double(0.000244140625f)) + z);
  emit_bits(fract(x) + z);
  emit_bits(x < z ? y : z);
  emit_bits(packDouble2x32(uvec2(a, b >> 3u | 0x20000000u)) * double(4.0f));
  emit(uint(x >= y) + 2u * uint(floor(x) == x));
  emit(int(x));
  emit(uint(y));
  emit(float(x), abs(float(x)) * kUlp);
  emit(float(x / y), abs(float(x / y)) * 4.0f * kUlp);
  emit(float(sqrt(z)), 8.0f * kUlp);
  emit(float(inversesqrt(z)), 4.0f * kUlp);

  // The CTS does ask more.
  precise double root = sqrt(z), inverse_root = inversesqrt(z), quotient = y / z;
  precise double root_error = root * root - z, inverse_error = inverse_root * root - double(1.0f);
  precise double quotient_error = quotient * z - y, tolerance = double(1e-12f);
  emit(uint(abs(root_error) < tolerance) + 2u * uint(abs(inverse_error) < tolerance));
  emit(uint(abs(quotient_error) < tolerance * y));
}
