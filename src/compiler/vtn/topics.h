// The instructions that need no state beyond the Context, by topic. The id of an instruction's
// result is reserved before it comes here, unless that is a type.
#pragma once

#include "compiler/vtn/context.h"

namespace scoria::vtn {

void translate_type(Context& context, Instruction instruction);
void translate_constant(Context& context, Instruction instruction,
                        std::span<const Specialization> specializations);
void translate_undef(Context& context, Instruction instruction);
void translate_arithmetic(Context& context, Instruction instruction);
void translate_composite(Context& context, Instruction instruction);
void translate_barrier(Context& context, Instruction instruction);
void translate_subgroup(Context& context, Instruction instruction);
// Those of SPV_KHR_shader_ballot and SPV_KHR_subgroup_vote, which the grammar puts in no one class.
bool is_khr_subgroup_opcode(spv::Op opcode);

// Where the mode flushes denormals, does so for results whose bits no float op has computed.
void flush_moved_floats(Context& context, std::span<Value> values);

Value local_index(Builder& builder);
// `type` is that of the whole variable.
Value load_built_in(Context& context, uint32_t built_in, const Type& type, uint32_t component);
Value load_subgroup_mask(Context& context, uint32_t built_in, uint32_t component);

// `index` picks one of `values`; if it is out of range, any of them.
Value select_by_index(Builder& builder, Value index, std::span<const Value> values);

[[noreturn]] void refuse_instruction(Instruction instruction);

}  // namespace scoria::vtn
