// Conversions between sizes and kinds of numbers. Lowering has left none between bytes and floats.
#include "adreno/ir3/isel/planner.h"

namespace scoria::ir3::isel {

using enum isa::Opcode;
using isa::Type;

namespace {

// `kind` is the type of that kind with 32 bits.
Type sized(Type kind, unsigned bits) {
  return bits == 32 ? kind : static_cast<Type>(static_cast<unsigned>(kind) - 1);
}

}  // namespace

// cov can extend a byte only with its sign.
Step Planner::match_resize(Value value) {
  const unsigned from = bits_of(input(value, 0));
  const unsigned to = bits_of(value);
  const Source number = source(value, 0);
  if (to <= from) return convert(number, sized(Type::u32, from), sized(Type::u32, to));
  const Type kind = op(value) == Op::i2i ? Type::s32 : Type::u32;
  if (from == 16) return convert(number, sized(kind, from), kind);
  if (kind == Type::s32) return convert(number, Type::u8, sized(kind, to));
  return {.opcode = and_b, .sources = {number, constant(UINT8_MAX)}, .width = isa::Width::half};
}

Step Planner::match_conversion(Value value) {
  const Op kind = op(value);
  const Type from = kind == Op::u2f ? Type::u32 : kind == Op::i2f ? Type::s32 : Type::f32;
  const Type to = kind == Op::f2u ? Type::u32 : kind == Op::f2i ? Type::s32 : Type::f32;
  return convert(source(value, 0), sized(from, bits_of(input(value, 0))),
                 sized(to, bits_of(value)));
}

Step Planner::match_pack_halves(Value value) {
  const auto half_in_word = [&](unsigned index) {
    const Source half = push_temporary(convert(source(value, index), Type::f32, Type::f16), true);
    return push_temporary(convert(half, Type::u16, Type::u32));
  };
  const Source low = half_in_word(0);
  return {shlg, {constant(16), half_in_word(1), low}};
}

}  // namespace scoria::ir3::isel
