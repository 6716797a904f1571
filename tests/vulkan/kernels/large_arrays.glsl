// Too large for registers.
void large_arrays(uint a, uint b, uint c) {
  const uint table[40] = {31u, 41u, 59u, 26u, 53u, 58u, 97u, 93u, 23u, 84u, 62u, 64u, 33u, 83u,
                          27u, 95u, 2u,  88u, 41u, 97u, 16u, 93u, 99u, 37u, 51u, 5u,  82u, 9u,
                          74u, 94u, 45u, 92u, 30u, 78u, 16u, 40u, 62u, 86u, 20u, 0xdeadbeefu};
  uint words[300];
  uvec4 vectors[20];
  for (uint i = 0u; i < 300u; i++) words[i] = i * a + b;
  for (uint i = 0u; i < 20u; i++) vectors[i] = uvec4(i, a, table[i * 2u + (c & 1u)], c + i);
  for (uint i = 0u; i < (c & 7u); i++) {
    words[(a + i * 37u) % 300u] ^= words[(b + i) % 300u];
    vectors[(b + i) % 20u].y += table[(a + i) % 40u];
  }
  emit(words[a % 300u]);
  emit(words[299]);
  emit(table[c % 40u]);
  uvec4 vector = vectors[b % 20u];
  emit(vector.x + vector.y * 3u + vector.z * 5u + vector.w * 7u);
}
