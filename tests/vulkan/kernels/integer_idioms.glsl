// What compilers rewrite or fuse, next to what only looks as if they could.
void integer_idioms(uint a, uint b, uint c) {
  int x = int(a);
  emit(a * b + c);
  emit(a + b + c);
  emit((a << 3u) + b);
  emit((a + b) << (c & 31u));
  emit((a << 8u) | b);
  emit((a & b) | c);
  emit((a & b) | (~a & c));
  emit(a ^ b ^ c);
  emit(a & ~b);
  emit(~(a ^ b));
  emit((a & 0xffffffu) * (b & 0xffffffu));
  emit((a & 0x1ffffffu) * (b & 0xffffu));
  emit(((x << 8) >> 8) * int(b & 0xffu));
  emit((a >> 5u) & 0x7ffu);
  emit((a >> 28u) & 0xffu);
  emit((a << 20u) << 20u);
  emit((a << 7u) >> 7u);
  emit((x >> 20) >> 20);
  emit((a << 9u) | (a >> 23u));
  emit(a * 8u);
  emit(a * 9u);
  emit(a * 0xffffffffu);
  emit(a * 0x12345678u + 0x9abcdef0u);
  emit(64u - a);
  emit(a - 17u + 65u);
  emit(a + 1u > a);
  emit(x + 1 > x);
  emit(a - b == 0u);
  emit(x - int(b) < 0);
  emit(min(min(a, b), c));
  emit(max(min(x, 100), -100));
  emit(max(min(a, 5u), 100u));
}
