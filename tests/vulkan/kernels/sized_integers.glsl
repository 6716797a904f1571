// The body of a kernel for integers of BITS bits: u and v are of the unsigned type U, and S is the
// signed one. C++ computes at 32 bits or more, hence the casts.
S x = S(u), y = S(v);
uint count = c % BITS;
U top = U(U(1) << (BITS - 1u));
emit(U(u + v));
emit(U(u - v));
emit(U(u * v + U(3)));
emit(S(-x));
emit(U(U(~u) ^ U(v | U(u & U(90)))));
emit(U(u << count));
emit(U(U(u + v) >> count));
emit(S(S(x + y) >> count));
emit(S(x >> (BITS - 3u)));
emit(min(U(u + U(1)), v));
emit(max(u, U(v * U(3))));
emit(min(x, y));
emit(clamp(S(x - y), S(-9), S(100)));
emit(S(abs(x)));
emit(S(sign(x)));
emit(U(u / max(v, U(1))));
emit(U(u % max(v, U(1))));
emit(S(x / (y == S(0) || y == S(-1) ? S(5) : y)));
emit(U(u / U(7)));
emit(S(x / S(-3)));
emit(U(u + v) < u ? v : U(77));
emit(uint(x < y) + 2u * uint(u >= v) + 4u * uint(U(u + u) == U(v + v)));
emit(uint(U(u & top) == U(0)) + 2u * uint(U(u & U(U(3) << (BITS / 2u - 1u))) != U(0)) + 4u * uint(S(x + y) < S(0)));
emit(int(S(x * y)));
emit(uint(U(u - v)));
emit(float(S(x + y)), abs(float(S(x + y))) * kUlp);
emit(float(u), float(u) * kUlp);
emit(S(signed_unit(c) * 127.0f));
U sum = u;
for (uint i = 0u; i < c % 4u; i++) {
  if (S(sum) < y) sum = U(sum + v);
  sum = U(sum * U(5));
}
emit(sum);
U table[3];
table[0] = u;
table[1] = v;
table[2] = sum;
table[a % 3u] = U(9);
emit(table[c % 3u]);
#undef U
#undef S
#undef BITS
