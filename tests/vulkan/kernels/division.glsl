// Vulkan leaves the remainder of negative numbers undefined.
void division(uint a, uint b, uint c) {
  int x = int(a), y = int(b);
  uint divisor = max(b, 1u);
  emit(a / divisor);
  emit(a % divisor);
  emit(c * 0x9e3779b9u / divisor);
  emit(x / (y == 0 || (y == -1 && a == 0x80000000u) ? 5 : y));
  emit(int(a >> 1u) % max(int(b >> 1u), 1));
  emit(1000000007u / divisor);
  emit(a / 3u);
  emit(a / 7u);
  emit(a % 7u);
  emit(a / 14u);
  emit(a / 16u);
  emit(a % 16u);
  emit(a / 641u);
  emit(a / 0x80000001u);
  emit(a % 0xffffffffu);
  emit(x / 2);
  emit(x / 3);
  emit(x / 7);
  emit(x / -5);
  emit(x / -8);
  emit(x / 0x7fffffff);
  emit(int(a >> 1u) % 10);
}
