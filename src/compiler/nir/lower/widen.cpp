#include "compiler/nir/evaluate.h"
#include "compiler/nir/lower/sizes.h"
#include "util/bits.h"

namespace scoria::nir {
namespace {

bool is_narrow(Type type) { return type == Type(8) || type == Type(16); }

// The conversion that keeps the meaning of the op's sources; nop if their upper bits do not matter.
Op extension_for(Op op) {
  switch (op) {
    case Op::iadd:
    case Op::isub:
    case Op::imul:
    case Op::iand:
    case Op::ior:
    case Op::ixor:
    case Op::inot:
    case Op::bit_select:
    case Op::bit_reverse:
    case Op::ishl:
    case Op::fneg:
    case Op::fabs:
      return Op::nop;
    case Op::imul_high:
    case Op::idiv:
    case Op::irem:
    case Op::imod:
    case Op::iabs:
    case Op::imin:
    case Op::imax:
    case Op::ishr:
    case Op::ifind_msb:
    case Op::ilt:
    case Op::ige:
    case Op::i2i:
    case Op::i2f:
      return Op::i2i;
    case Op::u2f:
      return Op::u2u;
    default:
      return info(op).is(kTraitFloating) ? Op::f2f : Op::u2u;
  }
}

Value extend(Builder& b, Op extension, Value value) {
  if (!is_narrow(b.type_of(value))) return value;
  if (extension != Op::nop) return b.emit(extension, kWord, {value});
  const Shader& shader = b.shader();
  const bool is_cut = shader.op(value) == Op::u2u && b.type_of(shader.source(value, 0)) == kWord;
  return is_cut ? shader.source(value, 0) : b.u2u(kWord, value);
}

// Rounds to the neighbour with an odd mantissa, so that rounding again equals rounding once.
Value round_to_odd_float(Builder& b, Value real) {
  const bool was_exact = b.exact();
  b.set_exact(true);
  const Value nearest = b.f2f(kWord, real);
  const Value rounded = b.fabs(b.f2f(Type(64), nearest));
  const Value size = b.fabs(real);
  const Value went_up = b.flt(size, rounded);
  const Value is_inexact = b.ior(went_up, b.flt(rounded, size));
  b.set_exact(was_exact);
  const Value towards_zero = b.select(went_up, b.iadd(nearest, b.u32(UINT32_MAX)), nearest);
  return b.select(is_inexact, b.ior(towards_zero, b.u32(1)), nearest);
}

Value widen_resize(Builder& b, const Operation& operation) {
  const Op op = operation.op;
  const Value source = operation.sources[0];
  const Type from = b.type_of(source);
  if (from == operation.type) return source;
  if (from == kWord || operation.type == kWord) {
    return op == Op::i2i && from == kWord ? b.u2u(operation.type, source) : kNoValue;
  }
  const bool rounds_twice = op == Op::f2f && from.bits() == 64;
  const Value word = rounds_twice ? round_to_odd_float(b, source) : b.emit(op, kWord, {source});
  return b.emit(op, operation.type, {word});
}

// The narrow result is in the low bits, or is the float to round.
Value compute_wide(Builder& b, Op op, Type type, unsigned bits, std::span<Value> sources) {
  switch (op) {
    case Op::umul_high:
    case Op::imul_high: {
      const Value product = b.imul(sources[0], sources[1]);
      return b.ushr(product, b.u32(bits));
    }
    case Op::bit_reverse: {
      const Value reversed = b.bit_reverse(sources[0]);
      return b.ushr(reversed, b.u32(32 - bits));
    }
    case Op::fneg:
      return b.ixor(sources[0], b.u32(1U << (bits - 1)));
    case Op::fabs:
      return b.iand(sources[0], b.u32(low_word(low_mask(bits - 1))));
    case Op::ishl:
    case Op::ushr:
    case Op::ishr:
      sources[1] = b.iand(sources[1], b.u32(bits - 1));
      [[fallthrough]];
    default:
      return b.emit({op, type, sources});
  }
}

}  // namespace

Value widen_alu(Builder& b, const Operation& operation) {
  const Op op = operation.op;
  if (!info(op).is(kTraitAlu) || op == Op::select) return kNoValue;
  const Type source_type = b.type_of(operation.sources[sizing_source(op)]);
  const bool narrows = is_narrow(operation.type);
  if (!narrows && !is_narrow(source_type)) return kNoValue;
  if (op == Op::u2u || op == Op::i2i || op == Op::f2f) return widen_resize(b, operation);

  const Op extension = extension_for(op);
  std::array<Value, 3> sources = {};
  const size_t count = operation.sources.size();
  for (size_t i = 0; i < count; ++i) sources[i] = extend(b, extension, operation.sources[i]);
  const Value wide = compute_wide(b, op, narrows ? kWord : operation.type, source_type.bits(),
                                  {sources.data(), count});
  if (!narrows) return wide;
  const bool is_float =
      op == Op::u2f || op == Op::i2f || (extension == Op::f2f && op != Op::f2u && op != Op::f2i);
  return b.emit(is_float ? Op::f2f : Op::u2u, operation.type, {wide});
}

}  // namespace scoria::nir
