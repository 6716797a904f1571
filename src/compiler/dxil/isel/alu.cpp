// Arithmetic. Most ops are one instruction, which the table names.
#include "compiler/dxil/isel/selector.h"
#include "util/bits.h"

namespace scoria::dxil {
namespace {

using nir::Op;

// How an op reads its sources, and what it gives.
enum Types : uint8_t { kIntegers = 0, kReadsReal = 1, kGivesReal = 2, kReals = 3 };

// One with neither an opcode nor an intrinsic has its own case in select_alu().
struct Row {
  Types types = kIntegers;
  const Opcode* opcode = nullptr;
  const Intrinsic* intrinsic = nullptr;
};

struct Table {
  constexpr void add(Op op, Types types) { row(op) = {types}; }
  constexpr void add(Op op, Types types, const Opcode& opcode) { row(op) = {types, &opcode}; }
  constexpr void add(Op op, Types types, const Intrinsic& call) {
    row(op) = {types, nullptr, &call};
  }
  constexpr Row& row(Op op) { return rows[static_cast<size_t>(op)]; }
  constexpr const Row& operator[](Op op) const { return rows[static_cast<size_t>(op)]; }

  std::array<Row, nir::kOpCount> rows = {};
};

constexpr Table kTable = [] {
  Table table;
  table.add(Op::iadd, kIntegers, ll::kAdd);
  table.add(Op::isub, kIntegers, ll::kSub);
  table.add(Op::imul, kIntegers, ll::kMul);
  table.add(Op::iand, kIntegers, ll::kAnd);
  table.add(Op::ior, kIntegers, ll::kOr);
  table.add(Op::ixor, kIntegers, ll::kXor);
  table.add(Op::imin, kIntegers, dx::kIMin);
  table.add(Op::imax, kIntegers, dx::kIMax);
  table.add(Op::umin, kIntegers, dx::kUMin);
  table.add(Op::umax, kIntegers, dx::kUMax);
  table.add(Op::bit_reverse, kIntegers, dx::kBfrev);
  table.add(Op::bit_count, kIntegers, dx::kCountbits);
  table.add(Op::find_lsb, kIntegers, dx::kFirstbitLo);
  table.add(Op::ieq, kIntegers, ll::kEqual);
  table.add(Op::ine, kIntegers, ll::kUnequal);
  table.add(Op::ilt, kIntegers, ll::kSLess);
  table.add(Op::ige, kIntegers, ll::kSAtLeast);
  table.add(Op::ult, kIntegers, ll::kULess);
  table.add(Op::uge, kIntegers, ll::kUAtLeast);
  table.add(Op::feq, kReadsReal, ll::kFEqual);
  table.add(Op::fneu, kReadsReal, ll::kFUnequal);
  table.add(Op::flt, kReadsReal, ll::kFLess);
  table.add(Op::fge, kReadsReal, ll::kFAtLeast);
  table.add(Op::fadd, kReals, ll::kFAdd);
  table.add(Op::fmul, kReals, ll::kFMul);
  table.add(Op::fdiv, kReals, ll::kFDiv);
  table.add(Op::fabs, kReals, dx::kFAbs);
  table.add(Op::fmin, kReals, dx::kFMin);
  table.add(Op::fmax, kReals, dx::kFMax);
  table.add(Op::fsat, kReals, dx::kSaturate);
  table.add(Op::ffloor, kReals, dx::kRoundDown);
  table.add(Op::fceil, kReals, dx::kRoundUp);
  table.add(Op::ftrunc, kReals, dx::kRoundToZero);
  table.add(Op::fround_even, kReals, dx::kRoundEven);
  table.add(Op::ffract, kReals, dx::kFrc);
  table.add(Op::fsqrt, kReals, dx::kSqrt);
  table.add(Op::frsq, kReals, dx::kRsqrt);
  table.add(Op::fexp2, kReals, dx::kExp);
  table.add(Op::flog2, kReals, dx::kLog);
  table.add(Op::fsin, kReals, dx::kSin);
  table.add(Op::fcos, kReals, dx::kCos);
  table.add(Op::u2f, kGivesReal, ll::kUToF);
  table.add(Op::i2f, kGivesReal, ll::kSToF);
  table.add(Op::f2u, kReadsReal, ll::kFToU);
  table.add(Op::f2i, kReadsReal, ll::kFToS);
  for (const Op op : {Op::fneg, Op::frcp, Op::ffma, Op::f2f}) table.add(op, kReals);
  table.add(Op::unpack_low_half, kGivesReal);
  return table;
}();

uint64_t one_as_real(unsigned bits) {
  if (bits == 16) return 0x3c00;
  return bits == 32 ? std::bit_cast<uint32_t>(1.0F) : std::bit_cast<uint64_t>(1.0);
}

}  // namespace

bool gives_real(Op op) { return kTable[op].types & kGivesReal; }

Value Selector::select_alu(nir::Value value) {
  const Op op = shader_.op(value);
  const auto [a, b, c] = shader_[value].words;
  const unsigned bits = shader_.type(value).bits();
  const Type type = own_type(value);
  const auto constant = [&](uint64_t number) { return module_.constant(type, number); };
  switch (op) {
    case Op::select:
      return emit(ll::kSelect, type, {integer(a), as(b, is_real(type)), as(c, is_real(type))});
    case Op::inot:
      return binary(ll::kXor, integer(a), constant(UINT64_MAX));
    case Op::iabs:
      return call(dx::kIMax, type, {integer(a), emit(ll::kSub, type, {constant(0), integer(a)})});
    case Op::udiv:
      return divide(ll::kUDiv, a, b);
    case Op::idiv:
      return divide(ll::kSDiv, a, b);
    case Op::umod:
      return divide(ll::kURem, a, b);
    case Op::irem:
      return divide(ll::kSRem, a, b);
    case Op::ishl:
      return shift(ll::kShl, a, b);
    case Op::ushr:
      return shift(ll::kLShr, a, b);
    case Op::ishr:
      return shift(ll::kAShr, a, b);
    case Op::ubfe:
    case Op::ibfe:
      return call(op == Op::ubfe ? dx::kUbfe : dx::kIbfe, kI32,
                  {integer(c), integer(b), integer(a)});
    case Op::ufind_msb:
    case Op::ifind_msb:
      return find_highest_bit(op == Op::ufind_msb ? dx::kFirstbitHi : dx::kFirstbitSHi, a);
    case Op::udot4x8:
    case Op::idot4x8:
      return call(op == Op::udot4x8 ? dx::kDot4AddU8 : dx::kDot4AddI8, kI32,
                  {integer(c), integer(a), integer(b)});
    case Op::fneg:
      return emit(ll::kFSub, type, {constant(uint64_t{1} << (bits - 1)), real(a)});
    case Op::frcp:
      return emit(ll::kFDiv, type, {constant(one_as_real(bits)), real(a)});
    case Op::ffma:
      return call(bits == 64 ? dx::kFma : dx::kFMad, type, {real(a), real(b), real(c)});
    case Op::u2u:
    case Op::i2i:
      return resize(a, bits, op == Op::i2i);
    case Op::f2f:
      return resize_real(a, bits);
    case Op::upper_word:
      return take_word(a, true);
    case Op::unpack_low_half:
      return call(dx::kF16ToF32, kVoid, {integer(a)});
    case Op::pack_halves: {
      const Value low = call(dx::kF32ToF16, kVoid, {real(a)});
      const Value high = call(dx::kF32ToF16, kVoid, {real(b)});
      return binary(ll::kOr, low, binary(ll::kShl, high, i32(16)));
    }
    default:
      return select_by_table(value);
  }
}

Value Selector::select_by_table(nir::Value value) {
  const Row& row = kTable[shader_.op(value)];
  const std::span<const nir::Value> sources = shader_.sources(value);
  if (!row.opcode && !row.intrinsic) refuse(value);
  const Value first = as(sources[0], row.types & kReadsReal);
  if (sources.size() == 1) {
    return row.opcode ? emit(*row.opcode, own_type(value), {first})
                      : call(*row.intrinsic, type_of(first), {first});
  }
  const Value second = as(sources[1], row.types & kReadsReal);
  return row.opcode ? emit(*row.opcode, own_type(value), {first, second})
                    : call(*row.intrinsic, type_of(first), {first, second});
}

// nir's count is a word and wraps. LLVM's has the type of what is shifted, and must be in range.
Value Selector::shift(const Opcode& opcode, nir::Value shifted, nir::Value count) {
  const Value data = integer(shifted);
  const Type type = type_of(data);
  const uint32_t mask = shader_.type(shifted).bits() - 1;
  if (shader_.is_constant(count)) {
    return binary(opcode, data, module_.constant(type, shader_[count].bits() & mask));
  }
  const Value word = emit(ll::kAnd, kI32, {integer(count), i32(mask)});
  return binary(opcode, data,
                type == kI32 ? word : emit(type == kI64 ? ll::kZExt : ll::kTrunc, type, {word}));
}

// Any value will do for a divisor of zero, which the validator refuses.
Value Selector::divide(const Opcode& opcode, nir::Value dividend, nir::Value divisor) {
  const Value by = integer(divisor);
  return by == module_.constant(type_of(by), 0) ? by : binary(opcode, integer(dividend), by);
}

// DXIL counts from the highest bit. Both give -1 if there is none.
Value Selector::find_highest_bit(const Intrinsic& intrinsic, nir::Value source) {
  const Value from_top = call(intrinsic, kI32, {integer(source)});
  const Value is_none = emit(ll::kEqual, kI1, {from_top, i32(UINT32_MAX)});
  return emit(ll::kSelect, kI32, {is_none, from_top, binary(ll::kSub, i32(31), from_top)});
}

Value Selector::resize(nir::Value source, unsigned bits, bool is_signed) {
  const unsigned from = shader_.type(source).bits();
  if (from == 64 && bits == 32) return take_word(source, false);
  const Value data = integer(source);
  if (from == bits) return data;
  if (!is_native(bits)) return binary(ll::kAnd, data, i32(low_word(low_mask(bits))));
  if (!is_native(from)) {
    const Value unused = i32(32 - from);
    return is_signed ? binary(ll::kAShr, binary(ll::kShl, data, unused), unused) : data;
  }
  const Opcode& extension = is_signed ? ll::kSExt : ll::kZExt;
  return emit(bits < from ? ll::kTrunc : extension, type_for(bits, false), {data});
}

Value Selector::resize_real(nir::Value source, unsigned bits) {
  const unsigned from = shader_.type(source).bits();
  if (from == bits) return as(source, is_native(bits));
  if (!is_native(bits)) return call(dx::kF32ToF16, kVoid, {real(source)});
  if (!is_native(from)) return call(dx::kF16ToF32, kVoid, {integer(source)});
  return emit(bits < from ? ll::kFTrunc : ll::kFExt, type_for(bits, true), {real(source)});
}

// This and the next keep doubles clear of 64-bit integers, which are another feature.
Value Selector::take_word(nir::Value wide, bool upper) {
  if (shader_.op(wide) == Op::join_words) return integer(shader_.source(wide, upper));
  if (selected_[wide].is_real) return member(call(dx::kSplitDouble, kDouble, {real(wide)}), upper);
  const Value data = integer(wide);
  return emit(ll::kTrunc, kI32,
              {upper ? binary(ll::kLShr, data, module_.constant(kI64, 32)) : data});
}

Value Selector::join_words(nir::Value joined, bool real) {
  const Value low = integer(shader_.source(joined, 0));
  const Value high = integer(shader_.source(joined, 1));
  if (real) return call(dx::kMakeDouble, kDouble, {low, high});
  const Value lower = emit(ll::kZExt, kI64, {low});
  const Value upper = binary(ll::kShl, emit(ll::kZExt, kI64, {high}), module_.constant(kI64, 32));
  return binary(ll::kOr, lower, upper);
}

}  // namespace scoria::dxil
