// The instructions that end a block, and the phis that they feed.
#pragma once

#include "compiler/vtn/functions.h"

namespace scoria::vtn {

class Branches {
 public:
  // `end` is the exit of the entry point.
  Branches(Context& context, Flow& flow, Target& end)
      : context_(context), flow_(flow), end_(end), loops_(context.arena), scratch_(context.arena) {}

  // Gathers the lanes that wait for the block and defines its phis. It returns false if it has
  // already sent them on, because the block has nothing to run.
  bool enter(Block& block);
  void leave(const Block& block);

  // The headers of the open loops form a stack, across calls.
  uint32_t loop_count() const { return loops_.size(); }
  // Ends the loops beyond the first `kept` that do not hold this rank.
  void end_loops_before(uint32_t rank, uint32_t kept);

  // Whether a kill has sent lanes to the end, from however deep in calls.
  bool skips_to_end() const { return skips_to_end_; }

 private:
  void terminate(const Block& block, Condition lanes);
  void branch_conditionally(const Block& block);
  void branch_by_selector(const Block& block);
  void return_from(const Block& block, Condition lanes);
  void kill(Condition lanes);
  void jump(const Block& from, uint32_t label, Condition condition);
  void begin_loop(Block& header, std::span<Value> values);
  std::span<Value> phi_values(const Block& from, Block& to);
  uint32_t phi_operand(Instruction phi, const Block& from, Block& to);
  void define_phis(const Block& block, Value* values);

  Context& context_;
  Flow& flow_;
  Target& end_;
  bool skips_to_end_ = false;
  Vec<const Block*> loops_;
  Vec<Value> scratch_;
};

}  // namespace scoria::vtn
