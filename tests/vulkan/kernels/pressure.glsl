// 288 values that live across a loop and a branch: more than there are scalar registers where the
// operands are uniform, and more than there are vector registers where they are divergent.
#define FOUR(F, n) F(n##0) F(n##1) F(n##2) F(n##3)
#define TWELVE(F, n) FOUR(F, n##0) FOUR(F, n##1) FOUR(F, n##2)
#define THIRTY_SIX(F, n) TWELVE(F, n##0) TWELVE(F, n##1) TWELVE(F, n##2)
#define ALL(F)                                                            \
  THIRTY_SIX(F, v0) THIRTY_SIX(F, v1) THIRTY_SIX(F, v2) THIRTY_SIX(F, v3) \
  THIRTY_SIX(F, v4) THIRTY_SIX(F, v5) THIRTY_SIX(F, v6) THIRTY_SIX(F, v7)

#define DECLARE(name) state = state * 69069u + b; uint name = state;
#define STIR(name) name ^= state; state += name;
#define SUM(name) state = (state << 1u) - name;

void pressure(uint a, uint b, uint c) {
  uint state = a;
  ALL(DECLARE)
  for (uint i = 0u; i < (b & 3u); i++) {
    THIRTY_SIX(STIR, v1)
    if ((c >> i & 1u) != 0u) {
      THIRTY_SIX(STIR, v6)
      emit(state);
    }
  }
  THIRTY_SIX(SUM, v1)
  emit(state);
  ALL(STIR)
  emit(state);
}
