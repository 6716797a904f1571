// Products of vectors and matrices. A matrix is a row of scalars, column after column.
#pragma once

#include "compiler/vtn/context.h"

namespace scoria::vtn {

Value dot(Builder& builder, std::span<const Value> a, std::span<const Value> b);
void cross(Builder& builder, const Value* a, const Value* b, Value* result);
// Of a square matrix with `size` columns.
Value determinant(Builder& builder, const Value* matrix, unsigned size);
void inverse(Builder& builder, const Value* matrix, unsigned size, Value* result);

// OpDot, OpOuterProduct and the OpXTimesY instructions.
void translate_product(Context& context, Instruction instruction, const Type& type, Value* result);
// The six dot products of integers.
void translate_integer_dot(Context& context, Instruction instruction, const Type& type,
                           Value* result);

}  // namespace scoria::vtn
