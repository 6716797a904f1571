// The walk that builds the code. A call suspends its block and pushes a frame.
#include "compiler/vtn/body.h"

#include <spirv/unified1/GLSL.std.450.h>

#include "compiler/vtn/branches.h"
#include "compiler/vtn/fragment.h"
#include "compiler/vtn/glsl.h"
#include "compiler/vtn/images.h"
#include "compiler/vtn/memory_access.h"
#include "compiler/vtn/topics.h"

namespace scoria::vtn {
namespace {

// Coordinates, lengths and the long expansions would overflow or lose too much.
bool suits_halves(Instruction instruction) {
  if (instruction.opcode() != spv::OpExtInst) return instruction.shape().topic == Topic::arithmetic;
  const uint32_t number = instruction[4];
  return number <= GLSLstd450Fract ||
         (number >= GLSLstd450Exp2 && number <= GLSLstd450InverseSqrt) ||
         (number >= GLSLstd450FMin && number <= GLSLstd450Fma) || number == GLSLstd450Cross ||
         number == GLSLstd450Reflect;
}

class Walker {
 public:
  Walker(Context& context, Placement& placement, Function& entry_point)
      : context_(context),
        placement_(placement),
        memory_(context, placement),
        flow_(context),
        branches_(context, flow_, entry_point.exit),
        frames_(context.arena) {
    push_frame(entry_point, {});
  }

  void run(std::span<const Instruction> globals) {
    for (const Instruction variable : globals) memory_.translate(context_.current = variable);
    memory_.clear_shared_variables();
    context_.io->begin();
    while (!frames_.empty()) {
      Frame& frame = frames_.back();
      if (frame.block) {
        run_block(frame);
      } else if (frame.next_block < frame.function->order.size()) {
        begin_block(frame, *frame.function->order[frame.next_block++]);
      } else {
        pop_frame();
      }
    }
  }

 private:
  struct Frame {
    Function* function;
    Instruction call;
    const Block* block;  // Null between blocks.
    Instruction next;
    uint32_t next_block;
    // As they were at the call.
    uint32_t flow_depth;
    uint32_t loop_count;
    uint32_t variable_count;
  };

  void push_frame(Function& function, Instruction call) {
    frames_.push_back({&function, call, function.entry, function.entry->body, 1, flow_.depth(),
                       branches_.loop_count(), placement_.live_count()});
  }

  void pop_frame() {
    const Frame frame = frames_.pop_back();
    Target& exit = frame.function->exit;
    branches_.end_loops_before(exit.rank, frame.loop_count);
    placement_.release_down_to(frame.variable_count);
    context_.current = frame.function->start;
    if (exit.arrival) {
      const Arrival arrival = flow_.gather(exit);
      const Type& type = context_.type(frame.function->start[1]);
      if (frame.call && type.is_value) context_.define(frame.call[2], type, arrival.values.data());
      // The rest of the caller must keep out the lanes that are on their way to the shader's end.
      if (frame.call && branches_.skips_to_end()) return flow_.admit(arrival);
    } else if (frame.call) {
      frames_.back().block = nullptr;  // The call never returns.
    }
    flow_.end_ifs_down_to(frame.flow_depth);
  }

  void begin_block(Frame& frame, Block& block) {
    branches_.end_loops_before(block.target.rank, frame.loop_count);
    if (!block.target.arrival) return;
    locate(block.label);
    if (!branches_.enter(block)) return;
    frame.block = &block;
    frame.next = block.body;
  }

  void locate(Instruction instruction) {
    context_.current = instruction;
    context_.builder.set_location(
        static_cast<uint32_t>(instruction.words() - context_.module.words.data()));
    context_.check_size();
  }

  void run_block(Frame& frame) {
    const Block& block = *frame.block;
    for (Instruction next = frame.next; next != block.terminator; next = next.next()) {
      locate(next);
      if (next.opcode() == spv::OpFunctionCall) {
        frame.next = next.next();
        return call(next);
      }
      translate(next);
    }
    locate(block.terminator);
    branches_.leave(block);
    frame.block = nullptr;
  }

  void call(Instruction instruction) {
    Function& callee = *context_.id(instruction[3]).function;
    context_.require_shape(context_.type(callee.start[1]), context_.type(instruction[1]));
    for (uint32_t i = 0; i < callee.parameters.size(); ++i) {
      const Instruction parameter = callee.parameters[i];
      context_.define_copy(parameter[2], context_.type(parameter[1]), instruction[4 + i]);
    }
    push_frame(callee, instruction);
  }

  // NoContraction holds for all that the instruction expands into, and for nothing else.
  void translate(Instruction instruction) {
    const uint32_t result_word = instruction.shape().result_word;
    const Id* result = result_word ? &context_.id(instruction[result_word]) : nullptr;
    context_.builder.set_exact(context_.all_exact || (result && result->exact));
    context_.relaxation.is_on = result && result->relaxed && suits_halves(instruction);
    translate_by_topic(instruction);
    context_.relaxation.is_on = false;
    context_.builder.set_exact(false);
  }

  void translate_by_topic(Instruction instruction) {
    switch (instruction.shape().topic) {
      case Topic::memory:
        return memory_.translate(instruction);
      case Topic::composite:
        return translate_composite(context_, instruction);
      case Topic::arithmetic:
        return translate_arithmetic(context_, instruction);
      case Topic::derivative:
        return translate_derivative(context_, instruction);
      case Topic::image:
        return translate_image(context_, instruction);
      case Topic::atomic:
        return translate_atomic(context_, memory_, instruction);
      case Topic::barrier:
        return translate_barrier(context_, instruction);
      case Topic::subgroup:
        return translate_subgroup(context_, instruction);
      default:
        return translate_other(instruction);
    }
  }

  void translate_other(Instruction instruction) {
    const spv::Op opcode = instruction.opcode();
    if (opcode == spv::OpSelectionMerge || opcode == spv::OpLoopMerge) return;
    if (opcode == spv::OpUndef) return translate_undef(context_, instruction);
    if (opcode == spv::OpDemoteToHelperInvocation || opcode == spv::OpIsHelperInvocationEXT) {
      return translate_helper_instruction(context_, instruction);
    }
    if (is_khr_subgroup_opcode(opcode)) return translate_subgroup(context_, instruction);
    if (is_ignored(context_, instruction)) return;
    if (opcode != spv::OpExtInst) refuse_instruction(instruction);
    if (context_.id(instruction[3]).kind != Id::Kind::glsl_set) {
      unsupported("the instruction set %{} is not supported", instruction[3]);
    }
    translate_glsl(context_, memory_, instruction);
  }

  Context& context_;
  Placement& placement_;
  Memory memory_;
  Flow flow_;
  Branches branches_;
  Vec<Frame> frames_;
};

}  // namespace

void translate_body(Context& context, Placement& placement, std::span<const Instruction> globals,
                    Function& entry_point) {
  Walker(context, placement, entry_point).run(globals);
}

}  // namespace scoria::vtn
