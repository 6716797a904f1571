// The first walk over the functions.
#include "compiler/vtn/functions.h"

namespace scoria::vtn {
namespace {

class Indexer {
 public:
  Indexer(Context& context, Usages& usages) : context_(context), usages_(usages) {}

  void run() {
    const std::span<const uint32_t> words = context_.module.words;
    const Instruction end(words.data() + words.size());
    Instruction instruction(words.data() + context_.module.first_function);
    for (; instruction != end; instruction = instruction.next()) {
      context_.current = instruction;
      const Shape shape = instruction.shape();
      if (shape.result_word) context_.reserve(instruction[shape.result_word]);
      if (shape.result_word == 2 && (context_.features & kFeatureInt64)) note_size(instruction);
      if (block_) {
        in_block(instruction);
      } else if (!is_ignored(context_, instruction)) {
        between_blocks(instruction);
      }
    }
    if (function_) malformed("the module ends inside a function");
  }

 private:
  static bool has_64_bits(const Id& id) {
    const bool has_type = id.kind == Id::Kind::type || id.kind == Id::Kind::value;
    return has_type ? id.type->numeric.bits == 64 : id.has_64_bits;
  }

  // A switch's literals are as wide as its selector.
  void note_size(Instruction instruction) {
    context_.id(instruction[2]).has_64_bits = has_64_bits(context_.id(instruction[1]));
  }

  void between_blocks(Instruction instruction) {
    const spv::Op opcode = instruction.opcode();
    if (!function_) {
      if (opcode != spv::OpFunction) malformed("it stands between functions");
      function_ = context_.arena.create<Function>(context_.arena, instruction);
      context_.id(instruction[2]).kind = Id::Kind::function;
      context_.id(instruction[2]).function = function_;
    } else if (opcode == spv::OpLabel) {
      begin_block(instruction);
    } else if (opcode == spv::OpFunctionParameter && !function_->entry) {
      function_->parameters.push_back(instruction);
      usages_.note(instruction);
    } else if (opcode == spv::OpFunctionEnd) {
      function_ = nullptr;
    } else {
      malformed("it stands between blocks");
    }
  }

  void begin_block(Instruction label) {
    block_ =
        context_.arena.create<Block>(Block{function_, label, Vec<Instruction>(context_.arena)});
    context_.id(label[1]).kind = Id::Kind::block;
    context_.id(label[1]).block = block_;
    if (function_->block_count++ == 0) function_->entry = block_;
  }

  void in_block(Instruction instruction) {
    function_->inlined_words += instruction.size();
    const spv::Op opcode = instruction.opcode();
    if (!block_->body && opcode != spv::OpPhi && !is_ignored(context_, instruction)) {
      block_->body = instruction;
    }
    switch (opcode) {
      case spv::OpPhi:
        if (block_->body) malformed("it follows an instruction that is no phi");
        if (block_ == function_->entry) malformed("it stands in a function's first block");
        block_->phis.push_back(instruction);
        return;
      case spv::OpVariable:
        if (block_ != function_->entry) malformed("it is not in its function's first block");
        if (instruction[3] != spv::StorageClassFunction) malformed("its class is not Function");
        return usages_.note(instruction);
      case spv::OpFunctionCall:
        function_->calls.push_back(instruction);
        return;
      case spv::OpSelectionMerge:
      case spv::OpLoopMerge:
        block_->merge = instruction;
        return;
      case spv::OpSwitch:
        block_->case_words += has_64_bits(context_.id(instruction[1]));
        [[fallthrough]];
      case spv::OpBranchConditional:
        std::exchange(block_, nullptr)->terminator = instruction;
        return;
      case spv::OpBranch:
      case spv::OpReturn:
      case spv::OpReturnValue:
      case spv::OpUnreachable:
      case spv::OpKill:
      case spv::OpTerminateInvocation:
        block_->only_jumps = block_->body == instruction;
        std::exchange(block_, nullptr)->terminator = instruction;
        return;
      case spv::OpLabel:
      case spv::OpFunctionEnd:
        malformed("the block before it does not end");
      default:
        return usages_.note(instruction);
    }
  }

  Context& context_;
  Usages& usages_;
  Function* function_ = nullptr;
  Block* block_ = nullptr;
};

}  // namespace

bool is_ignored(Context& context, Instruction instruction) {
  if (instruction.opcode() == spv::OpExtInst) {
    return context.id(instruction[3]).kind == Id::Kind::ignored_set;
  }
  return instruction.opcode() == spv::OpNop || instruction.shape().topic == Topic::debug;
}

void index_functions(Context& context, Usages& usages) { Indexer(context, usages).run(); }

Block& block_in(Context& context, const Function& function, uint32_t label) {
  Block& block = *context.id(label, Id::Kind::block).block;
  if (block.function != &function) malformed("%{} is a label of another function", label);
  return block;
}

}  // namespace scoria::vtn
