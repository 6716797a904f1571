void integers64(uint a, uint b, uint c) {
#define U uint64_t
#define S int64_t
#define BITS 64u
  U u = U(a) << 32u | U(c), v = c % 3u == 0u ? U(S(int(b))) : U(b) << 32u | U(a);
#include "sized_integers.glsl"
}
