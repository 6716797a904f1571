void integers8(uint a, uint b, uint c) {
#define U uint8_t
#define S int8_t
#define BITS 8u
  U u = U(a ^ a >> 24u << 1u), v = U(b >> c % 2u * 24u);
#include "sized_integers.glsl"
}
