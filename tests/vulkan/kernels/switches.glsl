void switches(uint a, uint b, uint c) {
  uint value = 0u;
  switch (a % 7u) {
    case 0u:
      value += 1u;
      // Falls through.
    case 5u:
    case 1u:
      switch (b % 5u) {
        case 4u:
          value += 10u;
          if ((c & 1u) != 0u) break;
          // Falls through.
        default:
          value += 20u;
          // Falls through.
        case 2u:
          value *= 3u;
          break;
        case 0u:
          emit(99u);
      }
      value += 100u;
      break;
    default:
      value = c;
      // Falls through.
    case 3u:
      for (uint i = 0u; i < (b & 3u); i++) {
        if (i == (c & 3u)) break;
        value += 1000u;
      }
  }
  emit(value);

  for (int i = 0; i < 6; i++) {
    switch (int(b >> uint(i * 2) & 7u) - 2) {
      case -2:
        continue;
      case -1:
        if (value % 4u == 1u) return;
        value++;
        break;
      case 1:
        value ^= a;
        // Falls through.
      case 100000:
        if ((c >> uint(i) & 1u) != 0u) continue;
        value += 7u;
    }
    emit(value);
  }
  switch (c) {
    default:
      emit(value + 1u);
  }
}
