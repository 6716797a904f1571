void small_arrays(uint a, uint b, uint c) {
  const uint primes[5] = {2u, 3u, 5u, 7u, 0x7fffffffu};
  const vec2 corners[3] = {vec2(0.5f, -1.0f), vec2(2.0f, 3.5f), vec2(-7.0f, 0.0f)};
  emit(primes[a % 5u]);
  emit(corners[b % 3u], 0.0f);

  uint values[4] = {a, b, c, 9u};
  values[a & 3u] += 5u;
  if ((c & 1u) != 0u) values[b & 3u] = values[c >> 1u & 3u];
  for (int i = 0; i < 4; i++) emit(values[i]);

  bool flags[3] = {false, a < b, true};
  flags[c % 3u] = b < c;
  emit(flags[a % 3u]);

  uint grid[2][3] = {{1u, 2u, 3u}, {a, b, c}};
  grid[a & 1u][b % 3u] = 50u;
  emit(grid[c & 1u][a % 3u]);
}
