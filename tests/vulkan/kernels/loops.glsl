void loops(uint a, uint b, uint c) {
  uint sum = 0u;
  for (uint i = 0u; i < a % 13u; i++) {
    if ((b >> i & 1u) != 0u) continue;
    sum = sum * 3u + i;
    if ((sum ^ c) % 7u == 0u) break;
    sum += 2u;
  }
  emit(sum);

  // Nested, with a store in the middle and both kinds of exit from each.
  for (uint i = 0u; i < 4u; i++) {
    if (i == (c & 7u)) continue;
    uint j = b & 3u;
    do {
      j++;
      if (((a >> j) & 1u) == 0u) {
        if (i + j == 5u) break;
        continue;
      }
      sum += i * j;
    } while (j < 6u);
    emit(sum + j);
    if (sum % 5u == (a & 3u)) break;
  }

  // The phis form a cycle.
  uint x = a, y = b, z = c;
  bool odd = false, seen = false;
  for (uint i = 0u; i < (b & 7u); i++) {
    uint first = x;
    x = y;
    y = z;
    z = first;
    seen = seen || (odd && x > y);
    odd = !odd;
  }
  emit(x - 2u * y + 3u * z);
  emit(odd);
  emit(seen);

  // Both sides of the branch leave the iteration.
  while (true) {
    x = x / 5u;
    if (x > (c & 0xffu)) {
      y++;
      continue;
    } else {
      y += x;
      break;
    }
  }
  emit(y);
}
