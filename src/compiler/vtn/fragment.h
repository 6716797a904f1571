// The instructions that only a fragment shader has, but for those of images and control flow.
#pragma once

#include "compiler/vtn/memory_access.h"

namespace scoria::vtn {

void translate_derivative(Context& context, Instruction instruction);
// OpDemoteToHelperInvocation and OpIsHelperInvocationEXT.
void translate_helper_instruction(Context& context, Instruction instruction);
// The three InterpolateAt instructions of GLSL.std.450.
void interpolate_at(Context& context, Memory& memory, Instruction instruction, const Type& type,
                    Value* result);

// Where a sample lies in its pixel, from 0 to 1.
Value sample_position(Context& context, Value sample, unsigned axis);

}  // namespace scoria::vtn
