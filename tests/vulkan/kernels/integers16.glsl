void integers16(uint a, uint b, uint c) {
#define U uint16_t
#define S int16_t
#define BITS 16u
  U u = U(a ^ a >> 16u << 1u), v = U(b >> c % 2u * 16u);
#include "sized_integers.glsl"
}
