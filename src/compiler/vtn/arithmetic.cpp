// The core instructions for arithmetic, bits, comparisons and conversions, a scalar at a time.
#include <algorithm>
#include <limits>

#include "compiler/nir/word_row.h"
#include "compiler/vtn/decorations.h"
#include "compiler/vtn/linear_algebra.h"
#include "compiler/vtn/topics.h"

namespace scoria::vtn {
namespace {

using nir::Op;

// How the operands' types follow from the result's.
enum class Pattern : uint8_t { none, unary, binary, shift, comparison, test, conversion };

using Expansion = Value (*)(Builder& builder, Value a, Value b);

struct Componentwise {
  Pattern pattern = Pattern::none;
  Base operands = Base::none;
  Op op = Op::nop;
  Expansion expand = nullptr;  // Where no one op does it.
  Base converts_to = Base::none;
};

template <Op kOp>
Value swapped(Builder& builder, Value a, Value b) {
  return builder.emit(kOp, nir::kBool, {b, a});
}

// An unordered comparison is the inverse of an ordered one, as long as that keeps to its NaNs.
template <Op kOpposite, bool kSwapped>
Value unordered(Builder& builder, Value a, Value b) {
  const ExactScope exact(builder);
  return builder.inot(builder.emit(kOpposite, nir::kBool, {kSwapped ? b : a, kSwapped ? a : b}));
}

Value ordered_not_equal(Builder& builder, Value a, Value b) {
  const ExactScope exact(builder);
  const Value less = builder.flt(a, b);
  return builder.ior(less, builder.flt(b, a));
}

Value unordered_equal(Builder& builder, Value a, Value b) {
  return builder.inot(ordered_not_equal(builder, a, b));
}

Value is_nan(Builder& builder, Value a, Value /*unused*/) {
  const ExactScope exact(builder);
  return builder.fneu(a, a);
}

Value is_infinite(Builder& builder, Value a, Value /*unused*/) {
  const ExactScope exact(builder);
  const Value infinity =
      builder.float_constant(builder.type_of(a), std::numeric_limits<double>::infinity());
  return builder.feq(builder.fabs(a), infinity);
}

Value negate(Builder& builder, Value a, Value /*unused*/) {
  return builder.isub(builder.constant(builder.type_of(a), 0), a);
}

Value subtract(Builder& builder, Value a, Value b) { return builder.fadd(a, builder.fneg(b)); }

template <Op kRounding>
Value remainder(Builder& builder, Value a, Value b) {
  const Value quotient = builder.emit(kRounding, builder.type_of(a), {builder.fdiv(a, b)});
  return subtract(builder, a, builder.fmul(b, quotient));
}

Value logical_equal(Builder& builder, Value a, Value b) { return builder.inot(builder.ixor(a, b)); }

// What a half holds only as a denormal becomes a zero of the same sign.
Value quantize_to_half(Builder& builder, Value a, Value /*unused*/) {
  constexpr float kSmallestNormalHalf = 0x1p-14F;
  if (builder.type_of(a) != nir::kWord) malformed("the operand does not have 32 bits");
  const ExactScope exact(builder);
  const Value rounded = builder.unpack_low_half(builder.pack_halves(a, builder.u32(0)));
  const Value zero = builder.iand(a, builder.f32(-0.0F));
  const Value smallest = builder.f32(kSmallestNormalHalf);
  return builder.select(builder.flt(builder.fabs(a), smallest), zero, rounded);
}

constexpr uint32_t kFirstOpcode = spv::OpConvertFToU;
constexpr uint32_t kOpcodeCount = spv::OpBitCount + 1 - kFirstOpcode;

struct Table {
  std::array<Componentwise, kOpcodeCount> rows;

  constexpr void add(spv::Op opcode, Pattern pattern, Base operands, Op op) {
    rows[opcode - kFirstOpcode] = {pattern, operands, op};
  }
  constexpr void add(spv::Op opcode, Pattern pattern, Base operands, Expansion expand) {
    rows[opcode - kFirstOpcode] = {pattern, operands, Op::nop, expand};
  }
  constexpr void convert(spv::Op opcode, Base from, Base to, Op op) {
    rows[opcode - kFirstOpcode] = {Pattern::conversion, from, op, nullptr, to};
  }
};

constexpr Table kTable = [] {
  using enum Pattern;
  constexpr Base kBool = Base::boolean;
  constexpr Base kInt = Base::integer;
  constexpr Base kReal = Base::real;
  Table table;
  table.convert(spv::OpConvertFToU, kReal, kInt, Op::f2u);
  table.convert(spv::OpConvertFToS, kReal, kInt, Op::f2i);
  table.convert(spv::OpConvertSToF, kInt, kReal, Op::i2f);
  table.convert(spv::OpConvertUToF, kInt, kReal, Op::u2f);
  table.convert(spv::OpUConvert, kInt, kInt, Op::u2u);
  table.convert(spv::OpSConvert, kInt, kInt, Op::i2i);
  table.convert(spv::OpFConvert, kReal, kReal, Op::f2f);

  table.add(spv::OpSNegate, unary, kInt, negate);
  table.add(spv::OpIAdd, binary, kInt, Op::iadd);
  table.add(spv::OpISub, binary, kInt, Op::isub);
  table.add(spv::OpIMul, binary, kInt, Op::imul);
  table.add(spv::OpUDiv, binary, kInt, Op::udiv);
  table.add(spv::OpSDiv, binary, kInt, Op::idiv);
  table.add(spv::OpUMod, binary, kInt, Op::umod);
  table.add(spv::OpSRem, binary, kInt, Op::irem);
  table.add(spv::OpSMod, binary, kInt, Op::imod);

  table.add(spv::OpFNegate, unary, kReal, Op::fneg);
  table.add(spv::OpFAdd, binary, kReal, Op::fadd);
  table.add(spv::OpFSub, binary, kReal, subtract);
  table.add(spv::OpFMul, binary, kReal, Op::fmul);
  table.add(spv::OpFDiv, binary, kReal, Op::fdiv);
  table.add(spv::OpFRem, binary, kReal, remainder<Op::ftrunc>);
  table.add(spv::OpFMod, binary, kReal, remainder<Op::ffloor>);
  table.add(spv::OpQuantizeToF16, unary, kReal, quantize_to_half);

  table.add(spv::OpShiftRightLogical, shift, kInt, Op::ushr);
  table.add(spv::OpShiftRightArithmetic, shift, kInt, Op::ishr);
  table.add(spv::OpShiftLeftLogical, shift, kInt, Op::ishl);
  table.add(spv::OpBitwiseOr, binary, kInt, Op::ior);
  table.add(spv::OpBitwiseXor, binary, kInt, Op::ixor);
  table.add(spv::OpBitwiseAnd, binary, kInt, Op::iand);
  table.add(spv::OpNot, unary, kInt, Op::inot);
  table.add(spv::OpBitReverse, unary, kInt, Op::bit_reverse);

  table.add(spv::OpLogicalEqual, binary, kBool, logical_equal);
  table.add(spv::OpLogicalNotEqual, binary, kBool, Op::ixor);
  table.add(spv::OpLogicalOr, binary, kBool, Op::ior);
  table.add(spv::OpLogicalAnd, binary, kBool, Op::iand);
  table.add(spv::OpLogicalNot, unary, kBool, Op::inot);

  table.add(spv::OpIEqual, comparison, kInt, Op::ieq);
  table.add(spv::OpINotEqual, comparison, kInt, Op::ine);
  table.add(spv::OpULessThan, comparison, kInt, Op::ult);
  table.add(spv::OpSLessThan, comparison, kInt, Op::ilt);
  table.add(spv::OpUGreaterThanEqual, comparison, kInt, Op::uge);
  table.add(spv::OpSGreaterThanEqual, comparison, kInt, Op::ige);
  table.add(spv::OpUGreaterThan, comparison, kInt, swapped<Op::ult>);
  table.add(spv::OpSGreaterThan, comparison, kInt, swapped<Op::ilt>);
  table.add(spv::OpULessThanEqual, comparison, kInt, swapped<Op::uge>);
  table.add(spv::OpSLessThanEqual, comparison, kInt, swapped<Op::ige>);

  table.add(spv::OpIsNan, test, kReal, is_nan);
  table.add(spv::OpIsInf, test, kReal, is_infinite);
  table.add(spv::OpFOrdEqual, comparison, kReal, Op::feq);
  table.add(spv::OpFOrdNotEqual, comparison, kReal, ordered_not_equal);
  table.add(spv::OpFOrdLessThan, comparison, kReal, Op::flt);
  table.add(spv::OpFOrdGreaterThanEqual, comparison, kReal, Op::fge);
  table.add(spv::OpFOrdGreaterThan, comparison, kReal, swapped<Op::flt>);
  table.add(spv::OpFOrdLessThanEqual, comparison, kReal, swapped<Op::fge>);
  table.add(spv::OpFUnordEqual, comparison, kReal, unordered_equal);
  table.add(spv::OpFUnordNotEqual, comparison, kReal, Op::fneu);
  table.add(spv::OpFUnordLessThan, comparison, kReal, unordered<Op::fge, false>);
  table.add(spv::OpFUnordGreaterThanEqual, comparison, kReal, unordered<Op::flt, false>);
  table.add(spv::OpFUnordGreaterThan, comparison, kReal, unordered<Op::fge, true>);
  table.add(spv::OpFUnordLessThanEqual, comparison, kReal, unordered<Op::flt, true>);
  return table;
}();

// An operand of any size, with as many components as the result.
Operand operand_like(Context& context, uint32_t id, Base base, const Type& result) {
  const Operand operand = context.operand(id);
  const Numeric expected = Numeric::of(base, operand.numeric().bits, result.numeric.components);
  if (operand.numeric() != expected) {
    require_type(*operand.type, as_vector(*operand.type, base).with(expected.components));
  }
  return operand;
}

// `result` is rounded to nearest. Where that made it larger, the float before it lies towards zero.
void apply_rounding_mode(Context& context, Instruction instruction, Operand source, Value* result) {
  const uint32_t mode = find_decoration(context, instruction[2], spv::DecorationFPRoundingMode)
                            .value_or(spv::FPRoundingModeRTE);
  if (mode == spv::FPRoundingModeRTE) return;
  if (mode != spv::FPRoundingModeRTZ) {
    unsupported("the rounding mode {} is not supported",
                enumerant_name(Enum::FPRoundingMode, mode));
  }
  Builder& builder = context.builder;
  const ExactScope exact(builder);
  for (uint32_t i = 0; i < source.size(); ++i) {
    const Value rounded = builder.fabs(builder.f2f(source.numeric().scalar(), result[i]));
    const Value grew = builder.flt(builder.fabs(source[i]), rounded);
    const Value before = builder.isub(result[i], builder.constant(builder.type_of(result[i]), 1));
    result[i] = builder.select(grew, before, result[i]);
  }
}

void componentwise(Context& context, Instruction instruction, const Componentwise& row,
                   const Type& type, Value* result) {
  Builder& builder = context.builder;
  const Pattern pattern = row.pattern;
  const bool is_binary = pattern == Pattern::binary || pattern == Pattern::comparison;
  const bool gives_boolean = pattern == Pattern::comparison || pattern == Pattern::test;
  const Base gives = pattern == Pattern::conversion ? row.converts_to : row.operands;
  const Numeric shape = as_vector(type, gives_boolean ? Base::boolean : gives);
  const Operand a = gives_boolean || pattern == Pattern::conversion
                        ? operand_like(context, instruction[3], row.operands, type)
                        : context.operand(instruction[3], shape);
  if (pattern == Pattern::conversion && a.numeric() == shape) {
    std::copy_n(a.values, a.size(), result);
    return;
  }
  Operand b = a;
  if (is_binary) b = context.operand(instruction[4], a.numeric());
  if (pattern == Pattern::shift) b = operand_like(context, instruction[4], Base::integer, type);
  const size_t source_count = is_binary || pattern == Pattern::shift ? 2 : 1;
  for (uint32_t i = 0; i < shape.components; ++i) {
    Value sources[] = {a[i], b[i]};
    if (pattern == Pattern::shift) sources[1] = resize(builder, Op::u2u, nir::kWord, b[i]);
    result[i] = row.expand ? row.expand(builder, a[i], b[i])
                           : builder.emit({row.op, shape.scalar(), {sources, source_count}});
  }
  if (row.op == Op::f2f) apply_rounding_mode(context, instruction, a, result);
  if (row.op == Op::fneg) flush_moved_floats(context, {result, shape.components});
}

void select(Context& context, Instruction instruction, const Type& type, Value* result) {
  const Operand condition = context.operand(instruction[3]);
  const bool for_all = condition.numeric() == kBoolean;
  if (!for_all) {
    require_type(*condition.type, type.is_vector_or_scalar() ? type.numeric.booleans() : kBoolean);
  }
  const Operand a = context.operand(instruction[4], type);
  const Operand b = context.operand(instruction[5], type);
  for (const Value test : condition.scalars()) {
    // A select cannot be exact, but no rule joins it with a comparison that is.
    if (context.builder.exact() && info(context.shader.op(test)).is(nir::kTraitFloating)) {
      context.shader.make_exact(test);
    }
  }
  for (uint32_t i = 0; i < type.scalars; ++i) {
    result[i] = context.builder.select(condition[for_all ? 0 : i], a[i], b[i]);
  }
}

void reduce(Context& context, Instruction instruction, const Type& type, Value* result) {
  require_type(type, kBoolean);
  const Operand vector = context.operand(instruction[3]);
  as_vector(*vector.type, Base::boolean);
  const Op op = instruction.opcode() == spv::OpAny ? Op::ior : Op::iand;
  *result = vector[0];
  for (uint32_t i = 1; i < vector.size(); ++i) {
    *result = context.builder.emit(op, nir::kBool, {*result, vector[i]});
  }
}

// Of the pointers, only a physical one has bits that the shader may see.
bool has_bits(const Type& type) {
  if (type.kind == Type::Kind::pointer) return type.numeric.bits == 64;
  return type.is_vector_or_scalar() &&
         (type.numeric.base == Base::integer || type.numeric.base == Base::real);
}

void bitcast(Context& context, Instruction instruction, const Type& type, Value* result) {
  const Operand source = context.parts(instruction[3]);
  if (!has_bits(type) || !has_bits(*source.type) ||
      source.type->packed_bytes != type.packed_bytes) {
    malformed("{} cannot be read as {}", describe(*source.type), describe(type));
  }
  if (source.size() == type.scalars) {
    std::copy_n(source.values, source.size(), result);
    return;
  }
  nir::WordRow row;
  for (uint32_t i = 0; i < source.size(); ++i) {
    row.insert(context.builder, i * source.type->alignment, context.visible(source[i]));
  }
  for (uint32_t i = 0; i < type.scalars; ++i) {
    result[i] = row.take(context.builder, i * type.alignment, type.numeric.scalar());
  }
}

void convert_address(Context& context, Instruction instruction, const Type& type, Value* result) {
  const Operand source = context.operand(instruction[3]);
  const bool gives_pointer = instruction.opcode() == spv::OpConvertUToPtr;
  as_scalar(gives_pointer ? *source.type : type, Base::integer);
  require_type(gives_pointer ? type : *source.type, Numeric::of(Base::pointer, 64));
  *result = resize(context.builder, Op::u2u, type.numeric.scalar(), source[0]);
}

// The result is a structure of the low half and of the carry, borrow or high half.
void extended(Context& context, Instruction instruction, const Type& type, Value* result) {
  if (type.kind != Type::Kind::structure || type.length != 2) {
    malformed("expected a structure of 2 but found {}", describe(type));
  }
  Builder& builder = context.builder;
  const Numeric shape = as_vector(type.part(0), Base::integer);
  require_type(type.part(1), shape);
  const Operand a = context.operand(instruction[3], shape);
  const Operand b = context.operand(instruction[4], shape);
  const Value one = builder.constant(shape.scalar(), 1);
  const Value zero = builder.constant(shape.scalar(), 0);
  Value* high = result + shape.components;
  for (uint32_t i = 0; i < shape.components; ++i) {
    if (instruction.opcode() == spv::OpIAddCarry) {
      result[i] = builder.iadd(a[i], b[i]);
      high[i] = builder.select(builder.ult(result[i], a[i]), one, zero);
    } else if (instruction.opcode() == spv::OpISubBorrow) {
      result[i] = builder.isub(a[i], b[i]);
      high[i] = builder.select(builder.ult(a[i], b[i]), one, zero);
    } else {
      const Op op = instruction.opcode() == spv::OpUMulExtended ? Op::umul_high : Op::imul_high;
      result[i] = builder.imul(a[i], b[i]);
      high[i] = builder.emit(op, shape.scalar(), {a[i], b[i]});
    }
  }
}

// Vulkan has bit fields in 32 bits only. nir takes widths modulo 32, so a whole word is set apart.
void bit_field(Context& context, Instruction instruction, const Type& type, Value* result) {
  Builder& builder = context.builder;
  const Numeric shape = kInteger32.with(as_vector(type, Base::integer).components);
  require_type(type, shape);
  const bool inserts = instruction.opcode() == spv::OpBitFieldInsert;
  const Operand base = context.operand(instruction[3], shape);
  const Operand whole_word = inserts ? context.operand(instruction[4], shape) : base;
  const Value offset = context.index(instruction[inserts ? 5 : 4]);
  const Value width = context.index(instruction[inserts ? 6 : 5]);
  const Value is_part = builder.ult(width, builder.u32(32));
  const Op extract = instruction.opcode() == spv::OpBitFieldSExtract ? Op::ibfe : Op::ubfe;
  for (uint32_t i = 0; i < shape.components; ++i) {
    Value field = kNoValue;
    if (inserts) {
      const Value ones = builder.inot(builder.ishl(builder.u32(UINT32_MAX), width));
      const Value mask = builder.ishl(ones, offset);
      field = builder.bit_select(mask, builder.ishl(whole_word[i], offset), base[i]);
    } else {
      field = builder.emit(extract, nir::kWord, {base[i], offset, width});
    }
    result[i] = builder.select(is_part, field, whole_word[i]);
  }
}

void bit_count(Context& context, Instruction instruction, const Type& type, Value* result) {
  const nir::Type scalar = as_vector(type, Base::integer).scalar();
  const Operand base = operand_like(context, instruction[3], Base::integer, type);
  for (uint32_t i = 0; i < base.size(); ++i) {
    result[i] = resize(context.builder, Op::u2u, scalar, context.builder.bit_count(base[i]));
  }
}

void compute(Context& context, Instruction instruction, const Type& type, Value* result) {
  const uint32_t row = instruction.opcode() - kFirstOpcode;
  if (row < kOpcodeCount && kTable.rows[row].pattern != Pattern::none) {
    return componentwise(context, instruction, kTable.rows[row], type, result);
  }
  switch (instruction.opcode()) {
    case spv::OpSelect:
      return select(context, instruction, type, result);
    case spv::OpAny:
    case spv::OpAll:
      return reduce(context, instruction, type, result);
    case spv::OpBitcast:
      return bitcast(context, instruction, type, result);
    case spv::OpConvertPtrToU:
    case spv::OpConvertUToPtr:
      return convert_address(context, instruction, type, result);
    case spv::OpSDot:
    case spv::OpUDot:
    case spv::OpSUDot:
    case spv::OpSDotAccSat:
    case spv::OpUDotAccSat:
    case spv::OpSUDotAccSat:
      return translate_integer_dot(context, instruction, type, result);
    case spv::OpIAddCarry:
    case spv::OpISubBorrow:
    case spv::OpUMulExtended:
    case spv::OpSMulExtended:
      return extended(context, instruction, type, result);
    case spv::OpBitFieldInsert:
    case spv::OpBitFieldSExtract:
    case spv::OpBitFieldUExtract:
      return bit_field(context, instruction, type, result);
    case spv::OpBitCount:
      return bit_count(context, instruction, type, result);
    case spv::OpVectorTimesScalar:
    case spv::OpMatrixTimesScalar:
    case spv::OpVectorTimesMatrix:
    case spv::OpMatrixTimesVector:
    case spv::OpMatrixTimesMatrix:
    case spv::OpOuterProduct:
    case spv::OpDot:
      return translate_product(context, instruction, type, result);
    default:
      refuse_instruction(instruction);
  }
}

}  // namespace

void flush_moved_floats(Context& context, std::span<Value> values) {
  Builder& builder = context.builder;
  for (Value& value : values) {
    const nir::Type type = builder.type_of(value);
    const Op op = context.shader.op(value);
    const bool was_computed = info(op).is(nir::kTraitFloating) && op != Op::fneg && op != Op::fabs;
    if (was_computed || !context.flushes_denormals(type.bits())) continue;
    value = builder.fmul(value, builder.float_constant(type, 1));
  }
}

void translate_arithmetic(Context& context, Instruction instruction) {
  const Type& type = context.value_type(instruction[1]);
  Value* result = context.allocate(type);
  compute(context, instruction, type, result);
  context.define(instruction[2], type, result);
}

}  // namespace scoria::vtn
