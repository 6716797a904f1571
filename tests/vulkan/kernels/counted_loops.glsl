// Candidates for unrolling, whose trip counts are easy to get wrong by one.
void counted_loops(uint a, uint b, uint c) {
  uint sum = a;
  for (int i = 0; i < 0; i++) sum += 1000u;
  for (int i = 3; i <= 3; i++) sum ^= b;
  for (int i = 10; i > -3; i -= 4) sum = sum * 3u + uint(i);
  for (uint i = 1u; i < 100u; i <<= 1u) sum += c & i;
  for (uint i = 0xfffffffeu; i != 2u; i++) sum = sum * 5u + i;
  for (float f = 0.0f; f < 1.0f; f += 0.25f) sum += uint(f * 8.0f);
  emit(sum);
  uint last = 0u;
  do {
    sum += last * b;
  } while (++last < 3u);
  emit(sum + last);
  for (last = 0u; last < 6u; last++) {
    if ((b >> last & 3u) == 3u) break;
    for (uint j = 0u; j < last; j++) sum += j ^ c;
  }
  emit(last);
  for (uint i = 0u; i < 150u; i++) sum = (sum << 1u) ^ (sum >> 7u) ^ i;
  emit(sum);
}
