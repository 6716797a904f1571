#include "compiler/vtn/linear_algebra.h"

#include "compiler/nir/word_row.h"
#include "util/bits.h"

namespace scoria::vtn {
namespace {

struct Matrix {
  const Value* values;
  unsigned rows;
  unsigned columns;

  Value at(unsigned row, unsigned column) const { return values[column * rows + row]; }
};

Matrix as_columns(Operand operand) {
  return {operand.values, operand.numeric().components, operand.numeric().columns};
}

Matrix as_row(Operand vector) { return {vector.values, 1, vector.size()}; }

void multiply(Builder& builder, Matrix left, Matrix right, Value* result) {
  for (unsigned column = 0; column < right.columns; ++column) {
    for (unsigned row = 0; row < left.rows; ++row) {
      Value sum = builder.fmul(left.at(row, 0), right.at(0, column));
      for (unsigned i = 1; i < left.columns; ++i) {
        sum = builder.fadd(sum, builder.fmul(left.at(row, i), right.at(i, column)));
      }
      *result++ = sum;
    }
  }
}

// The determinant of the rows and columns in the two masks, by expansion along the first column.
// The builder's value numbering shares the small ones.
Value minor_of(Builder& builder, Matrix matrix, unsigned rows, unsigned columns) {
  const unsigned column = std::countr_zero(columns);
  if (std::has_single_bit(rows)) return matrix.at(std::countr_zero(rows), column);
  Value sum = kNoValue;
  bool subtract = false;
  for_each_bit(rows, [&](unsigned row) {
    const Value rest = minor_of(builder, matrix, rows ^ 1U << row, columns ^ 1U << column);
    const Value term = builder.fmul(matrix.at(row, column), rest);
    sum = sum ? builder.fadd(sum, subtract ? builder.fneg(term) : term) : term;
    subtract = !subtract;
  });
  return sum;
}

void scale(Context& context, Instruction instruction, Numeric shape, Value* result) {
  const Operand scaled = context.operand(instruction[3], shape);
  const Value factor = context.operand(instruction[4], shape.with(1))[0];
  for (uint32_t i = 0; i < scaled.size(); ++i) result[i] = context.builder.fmul(scaled[i], factor);
}

// An operand of an integer dot product. A scalar holds four bytes.
struct Factor {
  Operand operand;
  nir::Op extension;

  bool is_four_bytes() const { return operand.type->packed_bytes == 4 && operand.size() != 2; }

  Value packed(Builder& builder) const {
    nir::WordRow row;
    for (uint32_t i = 0; i < operand.size(); ++i) row.insert(builder, i, operand[i]);
    return row.words[0];
  }
};

Value dot_of_bytes(Builder& builder, Factor left, Factor right) {
  constexpr uint32_t kTopBits = 0x80808080;
  const Value a = left.packed(builder);
  const Value b = right.packed(builder);
  const Value zero = builder.u32(0);
  if (left.extension == nir::Op::u2u) return builder.udot4x8(a, b, zero);
  if (right.extension == nir::Op::i2i) return builder.idot4x8(a, b, zero);
  // With its top bit flipped an unsigned byte is a signed one, and less by 128.
  const Value bias = builder.isub(zero, builder.idot4x8(a, builder.u32(kTopBits), zero));
  return builder.idot4x8(a, builder.ixor(b, builder.u32(kTopBits)), bias);
}

Value integer_dot(Builder& builder, nir::Type type, Factor left, Factor right) {
  if (left.is_four_bytes()) {
    return resize(builder, left.extension, type, dot_of_bytes(builder, left, right));
  }
  Value sum = kNoValue;
  for (uint32_t i = 0; i < left.operand.size(); ++i) {
    const Value a = resize(builder, left.extension, type, left.operand[i]);
    const Value product = builder.imul(a, resize(builder, right.extension, type, right.operand[i]));
    sum = sum ? builder.iadd(sum, product) : product;
  }
  return sum;
}

Value saturating_add(Builder& builder, bool is_signed, Value a, Value b) {
  if (!is_signed) return builder.iadd(a, builder.umin(b, builder.inot(a)));
  const nir::Type type = builder.type_of(a);
  const Value sum = builder.iadd(a, b);
  const Value is_negative = builder.ilt(b, builder.constant(type, 0));
  const Value overflows = builder.ixor(builder.ilt(sum, a), is_negative);
  const Value largest = builder.constant(type, low_mask(type.bits() - 1));
  return builder.select(overflows, builder.select(is_negative, builder.inot(largest), largest),
                        sum);
}

}  // namespace

Value dot(Builder& builder, std::span<const Value> a, std::span<const Value> b) {
  const auto size = static_cast<unsigned>(a.size());
  Value result = kNoValue;
  multiply(builder, {a.data(), 1, size}, {b.data(), size, 1}, &result);
  return result;
}

void cross(Builder& builder, const Value* a, const Value* b, Value* result) {
  for (unsigned i = 0; i < 3; ++i) {
    const unsigned j = (i + 1) % 3;
    const unsigned k = (i + 2) % 3;
    const Value added = builder.fmul(a[j], b[k]);
    result[i] = builder.fadd(added, builder.fneg(builder.fmul(b[j], a[k])));
  }
}

Value determinant(Builder& builder, const Value* matrix, unsigned size) {
  const unsigned all = low_word(low_mask(size));
  return minor_of(builder, {matrix, size, size}, all, all);
}

void inverse(Builder& builder, const Value* matrix, unsigned size, Value* result) {
  const unsigned all = low_word(low_mask(size));
  const Value factor = builder.frcp(determinant(builder, matrix, size));
  for (unsigned column = 0; column < size; ++column) {
    for (unsigned row = 0; row < size; ++row) {
      const Value rest =
          minor_of(builder, {matrix, size, size}, all ^ 1U << column, all ^ 1U << row);
      *result++ = builder.fmul((row + column) % 2 ? builder.fneg(rest) : rest, factor);
    }
  }
}

void translate_integer_dot(Context& context, Instruction instruction, const Type& type,
                           Value* result) {
  context.require(kFeatureDotProduct);
  const spv::Op opcode = instruction.opcode();
  const bool is_unsigned = opcode == spv::OpUDot || opcode == spv::OpUDotAccSat;
  const bool is_signed = opcode == spv::OpSDot || opcode == spv::OpSDotAccSat;
  const Numeric shape = as_scalar(type, Base::integer);
  const Operand a = context.operand(instruction[3]);
  const Operand b = context.operand(instruction[4], as_vector(*a.type, Base::integer));
  if (a.size() == 1) require_type(*a.type, kInteger32);
  *result =
      integer_dot(context.builder, shape.scalar(), {a, is_unsigned ? nir::Op::u2u : nir::Op::i2i},
                  {b, is_signed ? nir::Op::i2i : nir::Op::u2u});
  if (opcode >= spv::OpSDotAccSat) {
    const Value addend = context.operand(instruction[5], shape)[0];
    *result = saturating_add(context.builder, !is_unsigned, *result, addend);
  }
}

void translate_product(Context& context, Instruction instruction, const Type& type, Value* result) {
  const spv::Op opcode = instruction.opcode();
  if (opcode == spv::OpVectorTimesScalar) {
    return scale(context, instruction, as_vector(type, Base::real), result);
  }
  if (opcode == spv::OpMatrixTimesScalar) {
    return scale(context, instruction, as_matrix(type), result);
  }
  const Operand a = context.operand(instruction[3]);
  const Operand b = context.operand(instruction[4]);
  const bool left_is_row = opcode == spv::OpDot || opcode == spv::OpVectorTimesMatrix;
  const Matrix left = left_is_row ? as_row(a) : as_columns(a);
  const Matrix right = opcode == spv::OpOuterProduct ? as_row(b) : as_columns(b);
  const Numeric scalar = Numeric::of(Base::real, type.numeric.bits);
  if (type.numeric.with(1) != scalar || a.numeric().with(1) != scalar ||
      b.numeric().with(1) != scalar || left.columns != right.rows ||
      left.rows * right.columns != type.scalars) {
    malformed("{} times {} does not give {}", describe(*a.type), describe(*b.type), describe(type));
  }
  multiply(context.builder, left, right, result);
}

}  // namespace scoria::vtn
