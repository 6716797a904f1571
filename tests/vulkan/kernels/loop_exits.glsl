// Values that are uniform inside a loop and divergent after it, since lanes leave at different times.
void loop_exits(uint a, uint b, uint c) {
  uint counter = 0u, state = 1u;
  bool third = false;
  while (true) {
    state = state * 7u + counter;
    third = counter % 3u == 0u;
    if (counter == a % 11u) break;
    counter++;
  }
  emit(counter);
  emit(state);
  emit(third);
  if (third) emit(state + b);

  // The inner loop's exit makes the outer loop's values divergent.
  uint total = 0u;
  for (uint i = 0u; i < 3u; i++) {
    uint j = 0u;
    while (j < (b >> (i * 2u) & 3u)) j++;
    total = total * 4u + j;
  }
  emit(total);

  // One exit is uniform where c is, and lanes that continue early must still meet it.
  uint steps = 0u, kept = 5u;
  for (;; steps++) {
    if (steps >= (c & 7u)) break;
    if ((a >> steps & 1u) != 0u) continue;
    kept = steps * 9u;
    if (steps == (b & 7u)) break;
  }
  emit(steps);
  emit(kept);
}
