#include "compiler/vtn/branches.h"

#include "compiler/vtn/topics.h"
#include "util/bits.h"

namespace scoria::vtn {
namespace {

// For the arm that begins at `label`.
nir::Control selection_control(const Block& header, uint32_t label) {
  const Instruction merge = header.merge;
  if (!merge || merge.opcode() != spv::OpSelectionMerge || merge[1] == label) {
    return nir::Control::none;
  }
  if (merge[2] & spv::SelectionControlDontFlattenMask) return nir::Control::keep;
  return merge[2] & spv::SelectionControlFlattenMask ? nir::Control::remove : nir::Control::none;
}

nir::Control loop_control(Instruction merge) {
  if (merge[3] & spv::LoopControlDontUnrollMask) return nir::Control::keep;
  return merge[3] & spv::LoopControlUnrollMask ? nir::Control::remove : nir::Control::none;
}

}  // namespace

bool Branches::enter(Block& block) {
  context_.current = block.label;
  const Arrival arrival = flow_.gather(block.target);
  if (!block.only_jumps) flow_.admit(arrival);
  if (block.loop_end) begin_loop(block, arrival.values);
  define_phis(block, arrival.values.data());
  if (block.only_jumps) terminate(block, arrival.condition);
  return !block.only_jumps;
}

void Branches::leave(const Block& block) { terminate(block, flow_.always()); }

void Branches::begin_loop(Block& header, std::span<Value> values) {
  const uint32_t end_rank = header.loop_end->target.rank;
  if (!loops_.empty() && end_rank > loops_.back()->loop_end->target.rank) {
    malformed("the loop ends after the loop around it");
  }
  flow_.begin_loop(header.repeat, end_rank, values, loop_control(header.merge));
  loops_.push_back(&header);
}

void Branches::end_loops_before(uint32_t rank, uint32_t kept) {
  while (loops_.size() > kept && rank >= loops_.back()->loop_end->target.rank) {
    context_.current = loops_.pop_back()->merge;
    flow_.end_loop();
  }
}

void Branches::terminate(const Block& block, Condition lanes) {
  const Instruction terminator = context_.current = block.terminator;
  switch (terminator.opcode()) {
    case spv::OpBranch:
      return jump(block, terminator[1], lanes);
    case spv::OpBranchConditional:
      return branch_conditionally(block);
    case spv::OpSwitch:
      return branch_by_selector(block);
    case spv::OpReturn:
    case spv::OpReturnValue:
      return return_from(block, lanes);
    case spv::OpUnreachable:
      return;
    default:
      return kill(lanes);
  }
}

// Terminated lanes wait for nothing, so what follows needs no if.
void Branches::kill(Condition lanes) {
  context_.require_stage(Stage::fragment);
  const Value condition = flow_.lanes_of(lanes);
  if (!context_.options.terminates_by_demoting) return context_.builder.terminate_if(condition);
  context_.builder.demote_if(condition);
  flow_.jump(end_, lanes, {});
  skips_to_end_ = true;
}

void Branches::branch_conditionally(const Block& block) {
  const Instruction branch = block.terminator;
  const Value condition = context_.operand(branch[1], kBoolean)[0];
  if (const std::optional<uint64_t> known = context_.constant(condition)) {
    return jump(block, branch[*known ? 2 : 3], flow_.always());
  }
  jump(block, branch[2], {condition});
  jump(block, branch[3], {condition, true});
}

void Branches::branch_by_selector(const Block& block) {
  Builder& builder = context_.builder;
  const Instruction branch = block.terminator;
  const Operand operand = context_.operand(branch[1]);
  const nir::Type type = as_scalar(*operand.type, Base::integer).scalar();
  const Value selector = operand[0];
  const std::optional<uint64_t> known = context_.constant(selector);
  const uint32_t default_label = branch[2];
  Value is_case = kNoValue;
  for (uint32_t word = 3; word < branch.size(); word += block.case_words) {
    const uint32_t label = branch[word + block.case_words - 1];
    // Without a second word, the mask drops the label.
    const uint64_t literal =
        (branch[word] | uint64_t{branch[word + 1]} << 32) & low_mask(type.bits());
    if (known == literal) return jump(block, label, flow_.always());
    if (known || label == default_label) continue;
    const Value matches = builder.ieq(selector, builder.constant(type, literal));
    if (context_.constant(matches) == 0) continue;
    jump(block, label, {matches});
    is_case = is_case ? builder.ior(is_case, matches) : matches;
  }
  jump(block, default_label, is_case ? Condition{builder.inot(is_case)} : flow_.always());
}

void Branches::return_from(const Block& block, Condition lanes) {
  Function& function = *block.function;
  const Type& type = context_.type(function.start[1]);
  std::span<Value> values;
  if (block.terminator.opcode() == spv::OpReturnValue) {
    values = context_.arena.copy(context_.parts(block.terminator[1], type).scalars());
  } else if (type.kind != Type::Kind::void_type) {
    malformed("the function must return {}", describe(type));
  }
  flow_.jump(function.exit, lanes, values);
}

void Branches::jump(const Block& from, uint32_t label, Condition condition) {
  Block& to = block_in(context_, *from.function, label);
  const bool goes_back = to.target.rank <= from.target.rank;
  if (goes_back && (loops_.empty() || loops_.back() != &to)) {
    malformed("it goes back to %{}, which is not the header of the innermost loop", label);
  }
  flow_.jump(goes_back ? to.repeat : to.target, condition, phi_values(from, to),
             selection_control(from, label));
}

std::span<Value> Branches::phi_values(const Block& from, Block& to) {
  if (to.phis.empty()) return {};
  scratch_.clear();
  for (const Instruction phi : to.phis) {
    context_.current = phi;
    const Operand operand = context_.parts(phi_operand(phi, from, to), context_.value_type(phi[1]));
    context_.budget.charge(operand.size());
    scratch_.append(operand.scalars());
  }
  context_.current = from.terminator;
  return context_.arena.copy(std::span(scratch_));
}

// Phis tend to list their parents alike, and in the order in which those jump.
uint32_t Branches::phi_operand(Instruction phi, const Block& from, Block& to) {
  const std::span<const uint32_t> words = phi.from(3);
  const auto pairs = static_cast<uint32_t>(words.size() / 2);
  size_t pair = to.phi_pair_hint;
  for (uint32_t tries = 1; tries <= pairs; ++tries, ++pair) {
    if (pair >= pairs) pair = 0;
    if (words[2 * pair + 1] != from.id()) continue;
    context_.budget.charge(tries);
    to.phi_pair_hint = static_cast<uint32_t>(pair);
    return words[2 * pair];
  }
  malformed("it has no operand for the block %{}", from.id());
}

void Branches::define_phis(const Block& block, Value* values) {
  for (const Instruction phi : block.phis) {
    const Type& type = context_.type(phi[1]);
    context_.define(phi[2], type, values);
    values += type.scalars;
  }
}

}  // namespace scoria::vtn
