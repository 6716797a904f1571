void branches(uint a, uint b, uint c) {
  uint value = 1u;
  bool flag = (c & 4u) != 0u;
  if ((a & 1u) != 0u) {
    value = b + 2u;
    if ((b & 1u) != 0u) {
      emit(10u);
      flag = a > c;
    } else if ((c & 1u) != 0u) {
      value *= 3u;
    } else {
      emit(c);
      value = 5u;
    }
    emit(value);
  } else if ((b & 2u) != 0u) {
    flag = !flag;
  } else {
    emit(20u);
    if ((c & 2u) != 0u) value = a;
  }
  emit(value);
  emit(flag);
  // No lane takes the first, and every lane the second.
  if (a * a == 2u) emit(30u);
  if (b * b != 3u) emit(flag ? a : b);
  if (flag) return;
  emit(40u);
}
