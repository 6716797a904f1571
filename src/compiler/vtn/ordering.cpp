// Orders functions after their callees, and blocks in reverse post-order. The search goes to a
// header's merge block and continue target first, which puts them after the rest of its construct.
#include <algorithm>

#include "compiler/vtn/functions.h"

namespace scoria::vtn {
namespace {

// A depth-first search meets each node twice: to push its successors, and when they are done.
template <typename Node>
struct Step {
  Node* node;
  bool finishes;
};

class Orderer {
 public:
  Orderer(Context& context, Usages& usages)
      : context_(context), usages_(usages), steps_(context.arena) {}

  void run(Function& entry_point) {
    Vec<Step<Function>> steps(context_.arena);
    steps.push_back({&entry_point, false});
    while (!steps.empty()) {
      const auto [function, finishes] = steps.pop_back();
      if (finishes) finish(*function);
      if (function->visit != Visit::unseen) continue;
      function->visit = Visit::open;
      steps.push_back({function, true});
      for (const Instruction call : function->calls) {
        Function& callee = callee_of(call);
        if (callee.visit == Visit::open) malformed("the call of %{} is recursive", call[3]);
        steps.push_back({&callee, false});
      }
    }
  }

 private:
  Function& callee_of(Instruction call) {
    context_.current = call;
    return *context_.id(call[3], Id::Kind::function).function;
  }

  void finish(Function& function) {
    function.visit = Visit::done;
    for (const Instruction call : function.calls) {
      const Function& callee = callee_of(call);
      const std::span<const uint32_t> arguments = call.from(4);
      if (arguments.size() != callee.parameters.size()) {
        malformed("it gives {} arguments for {} parameters", arguments.size(),
                  callee.parameters.size());
      }
      for (size_t i = 0; i < arguments.size(); ++i) {
        usages_.note_argument(arguments[i], callee.parameters[i][2]);
      }
      function.inlined_words += callee.inlined_words;
      function.call_depth = std::max(function.call_depth, callee.call_depth + 1);
    }
    context_.current = function.start;
    kCallDepth.check(function.call_depth);
    kInlinedWords.check(function.inlined_words);
    if (!function.entry) malformed("the function has no body");
    order_blocks(function);
    keep_reachable_blocks(function);
    if (!(context_.features & kFeatureVariablePointers)) return;
    for (Instruction next = function.start; next.opcode() != spv::OpFunctionEnd;
         next = next.next()) {
      usages_.note_pointer_sources(next);
    }
  }

  // In the order that suits the result best.
  template <typename Visitor>
  void for_each_successor(const Block& block, Visitor visit) {
    const Instruction branch = context_.current = block.terminator;
    const auto successor = [&](uint32_t word) -> Block& {
      return block_in(context_, *block.function, branch.at(word));
    };
    if (branch.opcode() == spv::OpBranch) {
      visit(successor(1));
    } else if (branch.opcode() == spv::OpBranchConditional) {
      // What follows an arm that leaves can share an arm with the other successor.
      const bool swap = leaves_at_once(successor(3), block) && !leaves_at_once(successor(2), block);
      visit(successor(swap ? 3 : 2));
      visit(successor(swap ? 2 : 3));
    } else if (branch.opcode() == spv::OpSwitch) {
      for (uint32_t word = 3; word < branch.size(); word += block.case_words) {
        visit(successor(word + block.case_words - 1));
      }
      visit(successor(2));
    }
  }

  // Whether an arm of a selection is one block that does not go on to the merge block.
  bool leaves_at_once(const Block& arm, const Block& header) {
    if (!header.merge || arm.merge) return false;
    const Instruction exit = arm.terminator;
    if (exit.opcode() == spv::OpBranchConditional) return false;
    if (exit.opcode() != spv::OpBranch) return true;
    return exit[1] != header.merge[1] &&
           block_in(context_, *arm.function, exit[1]).visit == Visit::done;
  }

  void order_blocks(Function& function) {
    const std::span<Block*> order = context_.arena.array<Block*>(function.block_count);
    size_t first = order.size();
    const auto push = [&](Block& block) { steps_.push_back({&block, false}); };
    push(*function.entry);
    while (!steps_.empty()) {
      const auto [block, finishes] = steps_.pop_back();
      if (finishes) order[--first] = block;
      if (finishes) block->visit = Visit::done;
      if (block->visit != Visit::unseen) continue;
      block->visit = Visit::open;
      steps_.push_back({block, true});
      for_each_successor(*block, push);
      if (const Instruction merge = block->merge) {
        context_.current = merge;
        if (merge.opcode() == spv::OpLoopMerge) push(block_in(context_, function, merge[2]));
        push(block_in(context_, function, merge[1]));
      }
    }
    function.order = order.subspan(first);
    for (Block* block : function.order) block->target.rank = block->repeat.rank = next_rank_++;
    function.exit.rank = next_rank_++;
  }

  // Also finds the loops that repeat. Any other needs no loop in nir.
  void keep_reachable_blocks(Function& function) {
    function.entry->reachable = true;
    size_t count = 0;
    for (Block* block : function.order) {
      if (!block->reachable) continue;
      function.order[count++] = block;
      const Instruction branch = context_.current = block->terminator;
      const std::optional<uint64_t> known = branch.opcode() == spv::OpBranchConditional
                                                ? context_.known_scalar(branch[1])
                                                : std::nullopt;
      if (known) {
        reach(*block, block_in(context_, function, branch[*known ? 2 : 3]));
      } else {
        for_each_successor(*block, [&](Block& successor) { reach(*block, successor); });
      }
    }
    function.order = function.order.first(count);
  }

  void reach(const Block& from, Block& to) {
    if (to.target.rank > from.target.rank) {
      to.reachable = true;
      return;
    }
    if (!to.merge || to.merge.opcode() != spv::OpLoopMerge || &to == to.function->entry) {
      malformed("it goes back to %{}, which is not the header of a loop", to.id());
    }
    to.loop_end = &block_in(context_, *to.function, to.merge[1]);
    if (to.loop_end->target.rank <= from.target.rank) {
      malformed("it goes back to %{} from outside that loop", to.id());
    }
  }

  Context& context_;
  Usages& usages_;
  Vec<Step<Block>> steps_;
  uint32_t next_rank_ = 0;
};

}  // namespace

void order_functions(Context& context, Usages& usages, Function& entry_point) {
  Orderer(context, usages).run(entry_point);
}

}  // namespace scoria::vtn
