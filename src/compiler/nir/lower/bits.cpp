#include "compiler/nir/lower/bits.h"

namespace scoria::nir {
namespace {

struct Halves {
  Value low;
  Value high;
};

Halves halves_of(Builder& b, Value word) {
  const Value low = b.iand(word, b.u32(UINT16_MAX));
  return {low, b.ushr(word, b.u32(16))};
}

// The two middle products may carry out of 32 bits, which the halving sum keeps.
Value unsigned_multiply_high(Builder& b, Value first, Value second) {
  const Halves x = halves_of(b, first);
  const Halves y = halves_of(b, second);
  const Value from_lowest = b.ushr(b.imul(x.low, y.low), b.u32(16));
  const Value one_middle = b.iadd(b.imul(x.high, y.low), from_lowest);
  const Value half_middle = b.uhadd(one_middle, b.imul(x.low, y.high));
  const Value from_middle = b.ushr(half_middle, b.u32(15));
  return b.iadd(b.imul(x.high, y.high), from_middle);
}

Value if_negative(Builder& b, Value tested, Value value) {
  return b.iand(b.ishr(tested, b.u32(31)), value);
}

}  // namespace

Value lower_multiply_high(Builder& b, const Operation& operation) {
  const Value first = operation.sources[0];
  const Value second = operation.sources[1];
  Value product = unsigned_multiply_high(b, first, second);
  if (operation.op == Op::umul_high) return product;
  // Read as unsigned, a negative factor is 2^32 too large.
  product = b.isub(product, if_negative(b, first, second));
  return b.isub(product, if_negative(b, second, first));
}

Value lower_bit_field(Builder& b, const Operation& operation) {
  const Value width = operation.sources[2];
  const Op shift = operation.op == Op::ubfe ? Op::ushr : Op::ishr;
  const Value shifted = b.emit(shift, kWord, {operation.sources[0], operation.sources[1]});
  if (operation.op == Op::ubfe) return b.iand(shifted, b.inot(b.ishl(b.u32(UINT32_MAX), width)));
  const Value unused_bits = b.isub(b.u32(32), width);
  const Value field = b.ishr(b.ishl(shifted, unused_bits), unused_bits);
  const Value is_empty = b.ieq(b.iand(width, b.u32(31)), b.u32(0));
  return b.select(is_empty, b.u32(0), field);
}

Value lower_bit_select(Builder& b, const Operation& operation) {
  const Value mask = operation.sources[0];
  const Value inside = b.iand(operation.sources[1], mask);
  return b.ior(inside, b.iand(operation.sources[2], b.inot(mask)));
}

}  // namespace scoria::nir
