#include "compiler/backend/text_checks.h"

#include <algorithm>
#include <vector>

#include "compiler/backend/cfg_builder.h"
#include "compiler/backend/register_set.h"
#include "compiler/backend/validate.h"
#include "util/error.h"

namespace scoria::backend {
namespace {

void check_exit(const Block& block) {
  const Successors& next = block.successors.scalar;
  require_of_text((next.size() == 2) == (block.branch != Branch::none), block,
                  "a branch needs two linear successors, and the reverse");
  if (block.branch == Branch::none) return;
  require_of_text(std::count(next.begin(), next.end(), block.index + 1) != 0, block,
                  "the next block is none of its successors");
  require_of_text(!block.instrs.empty() && !block.instrs.back()->is_pseudo(), block,
                  "it has no terminator");
}

void check_copy(const Block& block, const Instr& copy) {
  require_of_text(copy.operand_count == copy.definition_count, block,
                  "a copy needs an operand per definition");
  PerFile<RegisterSet> written;
  for (unsigned i = 0; i < copy.definition_count; ++i) {
    const Definition to = copy.definition(i);
    const Operand from = copy.operand(i);
    require_of_text(to.is_temp() && !from.is_special() && to.size() == from.size(), block,
                    "a copy writes temps, each from a temp or constant of its size");
    require_of_text(!written[to.file()].overlaps(to.reg, to.size()), block,
                    "a copy writes a register twice");
    written[to.file()].add(to.reg, to.size());
  }
}

void check_allocated(const Program& program, const Block& block, const Instr& instr, Form form) {
  for (const std::span<const Operand> values : {instr.operands(), instr.definitions()}) {
    for (const Operand& value : values) {
      require_of_text(!value.is_temp() || (value.reg + value.size() <= kMaxFileSize &&
                                           value.reg % program.alignment(value.reg_class()) == 0),
                      block, "a temp is not aligned, or lies beyond its file");
      require_of_text(!value.is_tied() || value.operand_index() < instr.operand_count, block,
                      "a temp is tied to no operand");
    }
  }
  const bool is_marker = instr.opcode == kLogicalBegin || instr.opcode == kLogicalEnd;
  const bool moves =
      instr.opcode == kParallelCopy || instr.opcode == kSpill || instr.opcode == kReload;
  require_of_text(!instr.is_pseudo() || (is_marker && form != Form::laid_out) ||
                      (moves && form == Form::allocated),
                  block, "it has a pseudo-instruction that is gone after this pass");
  if (instr.opcode == kParallelCopy) check_copy(block, instr);
}

// Builds the same constructs again, without their code.
class Imitation {
 public:
  explicit Imitation(const Program& program)
      : copy_(program.arena(), program.rules()),
        builder_(copy_),
        terminator_(copy_.create(kFirstTargetOpcode, 0, 0)) {}

  // `next` follows the open block, for which `block` stands. It may add more than one block.
  void step(const Block& block, const Block& next) {
    if (block.branch == Branch::uniform_if || block.branch == Branch::divergent_if) {
      open_.push_back({.is_divergent = block.branch == Branch::divergent_if});
      builder_.begin_if(terminator_, open_.back().is_divergent);
    } else if (next.kind == BlockKind::loop_header) {
      open_.push_back({.is_loop = true});
      builder_.begin_loop();
    } else {
      require_of_text(!open_.empty(), next, "it goes on with no if or loop");
      open_.back().is_loop ? step_in_loop(block, next) : step_in_if(next);
    }
  }

  bool is_closed() const { return open_.empty(); }
  const Vec<Block>& blocks() const { return copy_.blocks; }

 private:
  struct Open {
    bool is_loop = false;
    bool is_divergent = false;
    bool has_else = false;
    bool has_break = false;
  };

  void step_in_loop(const Block& block, const Block& next) {
    if (block.branch == Branch::uniform_break || next.kind == BlockKind::break_lanes) {
      open_.back().has_break = true;
      return builder_.break_if(terminator_, next.kind == BlockKind::break_lanes);
    }
    require_of_text(open_.back().has_break, next, "it follows a loop without a break");
    open_.pop_back();
    builder_.end_loop();
  }

  void step_in_if(const Block& next) {
    Open& open = open_.back();
    const bool holds_copies = next.kind == BlockKind::invert && next.branch == Branch::none;
    if (next.kind != BlockKind::merge && !holds_copies) {
      require_of_text(!std::exchange(open.has_else, true), next, "its if has two arms already");
      return builder_.begin_else(open.is_divergent ? terminator_ : nullptr);
    }
    const Operand undef = Operand::undef(vector_class(1));
    const IfPhi phi = {copy_.new_temp(vector_class(1)), undef, undef};
    open_.pop_back();
    builder_.end_if({&phi, holds_copies ? 1U : 0U});
  }

  Program copy_;
  CfgBuilder builder_;
  Instr* terminator_;
  std::vector<Open> open_;
};

// It lies on the taken side of a branch, among the edge blocks straight before its successor.
void check_edge_block(const Program& program, const Block& edge, File file) {
  const Vec<uint32_t>& from = edge.predecessors.scalar;
  const Successors& to = edge.successors.scalar;
  bool fits = from.size() == 1 && from[0] + 1 < edge.index && to.size() == 1 &&
              to[0] > edge.index && program.blocks[from[0]].branch != Branch::none;
  for (uint32_t index = edge.index; fits && index <= to[0]; ++index) {
    fits = (program.blocks[index].kind == BlockKind::edge) == (index != to[0]);
  }
  if (fits && file == File::vector && edge.logical) {
    fits = std::ranges::equal(edge.predecessors.vector, from) &&
           std::ranges::equal(edge.successors.vector, to);
  }
  require_of_text(fits, edge, "it does not lie on the taken edge of a branch");
}

}  // namespace

void require_of_text(bool condition, const Block& block, const char* cause) {
  if (!condition) fail(ErrorKind::invalid_input, "block {}: {}", block.index, cause);
}

void check_text_shape(const Program& program, Form form) {
  if (form < Form::allocated) return validate_shape(program);
  for (const Block& block : program.blocks) {
    check_exit(block);
    require_of_text(block.phis.empty(), block, "an allocated program has no phis");
    for (const Instr* instr : block.instrs) check_allocated(program, block, *instr, form);
  }
}

void check_text_constructs(const Program& program, File file) {
  std::vector<const Block*> blocks;  // Without those of edges.
  for (const Block& block : program.blocks) {
    block.kind == BlockKind::edge ? check_edge_block(program, block, file)
                                  : blocks.push_back(&block);
  }
  Imitation imitation(program);
  const Vec<Block>& expected = imitation.blocks();
  while (expected.size() < blocks.size()) {
    imitation.step(*blocks[expected.size() - 1], *blocks[expected.size()]);
  }
  require_of_text(imitation.is_closed() && expected.size() == blocks.size(), *blocks.back(),
                  "the program ends inside an if or a loop");

  const auto is_same = [&](uint32_t found, uint32_t wanted) {
    const Block& source = program.blocks[found];
    const bool is_edge = source.kind == BlockKind::edge;
    return (is_edge ? source.predecessors.scalar[0] : found) == blocks[wanted]->index;
  };
  for (const Block& wanted : expected) {
    const Block& block = *blocks[wanted.index];
    require_of_text(block.kind == wanted.kind && block.branch == wanted.branch &&
                        block.divergent == wanted.divergent,
                    block, "its kind, branch or divergence does not fit the if or loop around it");
    require_of_text(block.kind == BlockKind::plain || block.opener == blocks[wanted.opener]->index,
                    block, "its opener is not that of its if or loop");
    require_of_text(
        std::ranges::equal(block.predecessors[file], wanted.predecessors[file], is_same), block,
        "its predecessors do not fit the if or loop around it");
  }
}

void check_text_markers(const Program& program) {
  for (const Block& block : program.blocks) {
    unsigned markers = 0;
    for (const Instr* instr : block.instrs) {
      if (instr->opcode != kLogicalBegin && instr->opcode != kLogicalEnd) continue;
      require_of_text(instr->opcode == (markers++ ? kLogicalEnd : kLogicalBegin), block,
                      "a marker is misplaced");
    }
    require_of_text(markers == (block.logical ? 2 : 0), block,
                    "a logical block has two markers, and any other none");
  }
}

}  // namespace scoria::backend
