uint first_match(uint bits, uint wanted) {
  for (uint i = 0u; i < 4u; i++) {
    for (uint j = 0u; j < 3u; j++) {
      if ((bits >> (i * 3u + j) & 7u) == wanted) return i * 10u + j;
    }
    if ((bits >> i & 15u) == 0u) return 500u;
  }
  return 999u;
}

void accumulate(INOUT(uint) total, INOUT(uvec2) pair, uint step) {
  if (step % 3u == 0u) return;
  total += first_match(step, total & 7u);
  if (total % 2u == 0u) {
    pair = uvec2(pair.y, pair.x);
    return;
  }
  pair.x += step;
}

bool count_call(INOUT(uint) count, bool result) {
  count++;
  return result;
}

void calls(uint a, uint b, uint c) {
  emit(first_match(a, b & 7u));
  uint total = c, count = 0u;
  uvec2 pair = uvec2(a, b);
  for (uint i = 0u; count_call(count, i < (a & 3u)); i++) accumulate(total, pair, b + i);
  emit(total);
  emit(pair.x - pair.y);
  emit((count_call(count, a < b) && count_call(count, b < c)) || count_call(count, c < a));
  emit(count);
  for (uint i = 0u; i < 5u; i++) {
    if (first_match(c >> i, 1u) == 10u) return;
  }
  emit(77u);
}
