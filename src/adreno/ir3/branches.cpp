// Lays the program out as the hardware runs it. The hardware parks and resumes fibers by itself, so
// the branches follow the logical CFG. The macros of ir.h become small ifs and loops.
//
// Needs lower_pseudos. Afterwards there are no pseudo-instructions, no markers and no empty blocks,
// and only the linear CFG, which now is the path of a fiber. A block that does not only fall
// through ends with its branch, jump, predt or predf; Block::branch says whether that may divide
// the wave.
#include <algorithm>

#include "adreno/a7xx/ir3/preamble.h"
#include "adreno/ir3/passes.h"
#include "compiler/backend/copy_list.h"
#include "util/error.h"

namespace scoria::ir3 {
namespace {

using backend::Branch;

// Most GPUs need these after the second of predt and predf, and after prede. They cost more than a
// branch, so only a selection with Flatten is predicated.
constexpr uint8_t kNopsAfterSwitch = 5;
constexpr uint8_t kNopsAfterPredication = 7;

// A future block.
struct Piece {
  Vec<Instr*> code;
  Instr* branch = nullptr;
  uint32_t label = 0;  // Where that goes. The first labels are the old blocks.
  bool divergent = false;
  uint16_t loop_depth = 0;
};

bool is_marker(const Instr* instr) { return instr->is_pseudo(); }

Operand word_of(Operand vector, unsigned word) {
  return backend::at(Temp(vector.id(), RegClass::words(vector.file(), 1)),
                     vector.reg + position_of(word));
}

// The branch that is taken where this one is not, or `nop` if there is none.
Opcode opposite(Opcode opcode) {
  constexpr std::pair<Opcode, Opcode> kPairs[] = {
      {Opcode::br, Opcode::br}, {Opcode::braa, Opcode::brao}, {Opcode::bany, Opcode::ball}};
  for (const auto& [first, second] : kPairs) {
    if (opcode == first || opcode == second) return opcode == first ? second : first;
  }
  return Opcode::nop;
}

void invert(Instr& branch) {
  branch.opcode = number_of(opposite(opcode_of(branch)));
  for (Operand& operand : branch.operands()) operand.modifiers ^= kNeg;
}

// The hardware's branch that is taken where the test fails.
Instr* skip_unless(Instr& branch) {
  constexpr Opcode kByTest[] = {Opcode::br,   Opcode::braa,   Opcode::brao, Opcode::bany,
                                Opcode::ball, Opcode::getone, Opcode::shps};
  const auto test = static_cast<unsigned>(branch.fields<BranchFields>().test);
  SCORIA_ASSERT(test < std::size(kByTest));
  branch.opcode = number_of(kByTest[test]);
  branch.payload = 0;
  if (branch.operand_count != 0) invert(branch);
  return &branch;
}

bool can_be_predicated(const Instr* instr) {
  const isa::OpcodeInfo& opcode = info(*instr);
  if (is_marker(instr)) return true;
  if (opcode.category() == isa::Category::flow || opcode.format == isa::Format::barrier ||
      opcode.has(isa::Property::reads_fibers)) {
    return false;
  }
  return instr->definition_count == 0 ||
         !(is_shared(instr->definition()) || is_predicate(instr->definition()));
}

class Layout {
 public:
  explicit Layout(Program& program)
      : program_(program),
        can_(program.gpu->can),
        pieces_(program.arena()),
        labels_(program.arena(), program.blocks.size()) {}

  void run() {
    if (can_.has_early_preamble) add_early_preamble(a7xx::take_early_preamble(program_));
    for (uint32_t index = 0; index < program_.blocks.size(); ++index) {
      const Block& block = program_.blocks[index];
      if (!block.logical) {
        SCORIA_ASSERT(block.instrs.size() == (block.terminator() ? 1 : 0));
        continue;
      }
      loop_depth_ = block.loop_depth;
      start_piece(index);
      add_code(block);
      if (!program_.usage.early_preamble && ends_preamble(block)) append(make(Opcode::shpe));
      if (wants_predication(block)) {
        index = add_predicated_arms(block) - 1;
      } else {
        add_exit(block);
      }
    }
    shorten_branches();
    make_blocks();
  }

 private:
  uint32_t new_label() {
    labels_.push_back(0);
    return labels_.size() - 1;
  }

  void start_piece() {
    pieces_.push_back({.code = Vec<Instr*>(program_.arena()), .loop_depth = loop_depth_});
  }
  void start_piece(uint32_t label) {
    labels_[label] = pieces_.size();
    start_piece();
  }

  void end_piece(Instr* branch, uint32_t label, bool divergent = false) {
    Piece& piece = pieces_.back();
    piece.branch = branch;
    piece.label = label;
    piece.divergent = divergent;
  }

  Instr* make(Opcode opcode, std::initializer_list<Definition> definitions = {},
              std::initializer_list<Operand> operands = {}, uint64_t payload = 0) {
    Instr* instr = program_.make(opcode, definitions, operands, payload);
    instr->removable = !has_side_effects(*instr);
    return instr;
  }

  void append(Instr* instr) { pieces_.back().code.push_back(instr); }

  void add_code(const Block& block) {
    pieces_.back().code.reserve(block.instrs.size());
    for (Instr* instr : block.instrs) {
      if (opcode_of(*instr) == kScanClusters) {
        expand_scan(*instr);
      } else if (opcode_of(*instr) == kTerminate) {
        expand_terminate(*instr);
      } else if (opcode_of(*instr) == kStoreConstants) {
        expand_constant_store(*instr);
      } else if (opcode_of(*instr) == Opcode::end) {
        add_end(instr);
      } else if (is_macro(opcode_of(*instr))) {
        expand(*instr);
      } else if (!is_marker(instr) && instr != block.terminator()) {
        append(instr);
      }
    }
  }

  // It comes before anything that needs a wave. The branches of the arm that it left go away.
  void add_early_preamble(std::span<Instr* const> code) {
    if (code.empty()) return;
    program_.usage.early_preamble = true;
    const uint32_t done = new_label();
    start_piece();
    end_piece(make(Opcode::shps), done);
    start_piece();
    end_piece(make(Opcode::getone), done, true);
    start_piece();
    pieces_.back().code.append(code);
    append(make(Opcode::shpe));
    start_piece(done);
  }

  void add_end(Instr* end) {
    if (end_label_ != 0) start_piece(end_label_);
    if (can_.locks_compute_end && program_.stage == Stage::compute) {
      append(make(Opcode::lock));
      set_issue(*pieces_.back().code.back(), {.jp = true});
      append(make(Opcode::unlock));
    }
    append(end);
  }

  void append_move(Definition to, Operand from) {
    append(make(Opcode::mov, {to}, {from}, move_payload(is_half(to))));
  }

  void clear(Definition result) {
    const bool half = is_half(result);
    for (unsigned word = 0; word < result.reg_class().word_count(); ++word) {
      append_move(half ? result : word_of(result, word), immediate(0, half));
    }
  }

  void expand_constant_store(const Instr& instr) {
    const Definition shared = instr.definition();
    for (unsigned word = 0; word < shared.reg_class().word_count(); ++word) {
      append_move(word_of(shared, word), word_of(instr.operand(0), word));
    }
    append(make(Opcode::stc, {}, {Operand(), shared}, instr.payload));
  }

  // Each lets some fibers set the result, and skips that if there are none.
  void expand(const Instr& instr) {
    const Opcode opcode = opcode_of(instr);
    const Definition result = instr.definition();
    if (opcode != kReadWhere) clear(result);
    const uint32_t done = new_label();
    if (opcode == kElect) {
      end_piece(make(Opcode::getone), done, true);
    } else {
      const BranchFields fields = {.test = opcode == kAny ? Test::any_fiber : Test::predicate};
      end_piece(skip_unless(*make(kBranch, {}, {instr.operand(0)}, pack(fields))), done,
                opcode != kAny);
    }
    start_piece();
    if (opcode == kBallot) {
      append(make(Opcode::movmsk, {result}));
    } else {
      append_move(result, opcode == kReadWhere ? instr.operand(1) : immediate(1, is_half(result)));
    }
    start_piece(done);
  }

  void expand_terminate(const Instr& instr) {
    if (end_label_ == 0) end_label_ = new_label();
    append(make(Opcode::kill, {}, {instr.operand(0)}));
    end_piece(make(Opcode::br, {}, {instr.operand(0)}), end_label_, true);
    start_piece();
  }

  // One cluster leaves on each trip. Its last fiber stays a little longer, to pass the total on.
  // A fiber that is a cluster by itself must do so before the others go round again.
  void expand_scan(const Instr& instr) {
    const Definition total = instr.definition(0);
    const Definition carry = instr.definition(1);
    const Definition sum = instr.definition(2);
    const uint32_t body = new_label();
    const uint32_t done = new_label();
    append_move(total, instr.operand(1));
    start_piece(body);
    append_move(carry, total);
    append(
        make(kScanOpcodes[instr.fields<ScanFields>().combine], {sum}, {carry, instr.operand(0)}));
    if (can_.has_getfiberid) {
      end_piece(make(Opcode::getlast), done, true);
      start_piece();
      append_move(total, sum);
      end_piece(make(Opcode::getone), body, true);
    } else {
      const uint32_t again = new_label();
      end_piece(make(Opcode::getone), again, true);
      start_piece();
      append_move(total, sum);
      end_piece(make(Opcode::jump), done);
      start_piece(again);
      end_piece(make(Opcode::jump), body);
    }
    start_piece(done);
  }

  // The last block of the elected arm. The head of the preamble has had its terminator lowered.
  bool ends_preamble(const Block& block) const {
    if (block.successors.vector.size() != 1) return false;
    const Block& merge = program_.blocks[block.successors.vector[0]];
    if (merge.kind != backend::BlockKind::merge || merge.opener == 0 ||
        merge.predecessors.vector[0] != block.index)
      return false;
    const Instr* outer = program_.blocks[merge.opener - 1].terminator();
    return outer && opcode_of(*outer) == Opcode::shps;
  }

  void add_exit(const Block& block) {
    const backend::Successors& next = block.successors.vector;
    if (next.size() == 0) return;
    if (next.size() == 1) {
      end_piece(make(Opcode::jump), next[0]);
    } else if (block.branch == Branch::uniform_break) {
      end_piece(skip_unless(*block.terminator()), next[0]);
      start_piece();
      end_piece(make(Opcode::jump), next[1]);
    } else {
      // The condition of a divergent break ends the block of the leaving fibers.
      const Block& tested = block.terminator() ? block : program_.blocks[next[0]];
      end_piece(skip_unless(*tested.terminator()), next[1], block.branch != Branch::uniform_if);
    }
  }

  // The arms of a divergent if, and what follows each. The second is the merge if there is no else.
  const Block& arm(const Block& head, unsigned index) const {
    return program_.blocks[head.successors.vector[index]];
  }

  bool wants_predication(const Block& head) const {
    if (head.branch != Branch::divergent_if) return false;
    const Instr& branch = *head.terminator();
    const auto fields = branch.fields<BranchFields>();
    if (!fields.flatten || fields.dont_flatten || fields.test != Test::predicate ||
        branch.operand(0).data != isa::kFirstPredicate) {
      return false;
    }
    const auto is_leaf = [&](const Block& block) {
      if (block.successors.vector.size() != 1) return false;
      const Block& next = program_.blocks[block.successors.vector[0]];
      return next.kind == backend::BlockKind::merge && next.opener == head.index &&
             std::all_of(block.instrs.begin(), block.instrs.end(), can_be_predicated);
    };
    return is_leaf(arm(head, 0)) &&
           (arm(head, 1).kind == backend::BlockKind::merge || is_leaf(arm(head, 1)));
  }

  void append_nops(uint8_t count) {
    append(make(Opcode::nop));
    set_issue(*pieces_.back().code.back(), {.repeat = static_cast<uint8_t>(count - 1)});
  }

  void add_predicated_arm(const Block& block, bool where_true, bool second) {
    const uint32_t done = new_label();
    end_piece(make(where_true ? Opcode::predt : Opcode::predf, {}, {predicate()}), done);
    start_piece();
    if (second && can_.needs_nops_between_pred_arms) append_nops(kNopsAfterSwitch);
    add_code(block);
    start_piece(done);
  }

  // Returns the merge block.
  uint32_t add_predicated_arms(const Block& head) {
    const uint32_t merge = arm(head, 0).successors.vector[0];
    const bool negated = head.terminator()->operand(0).modifiers & kNeg;
    unsigned added = 0;
    for (const unsigned index : {0, 1}) {
      const Block& block = arm(head, index);
      if (block.index == merge || std::all_of(block.instrs.begin(), block.instrs.end(), is_marker))
        continue;
      add_predicated_arm(block, (index == 0) != negated, added++ != 0);
    }
    if (added != 0) {
      append(make(Opcode::prede));
      if (can_.needs_nops_after_prede) append_nops(kNopsAfterPredication);
    }
    return merge;
  }

  static bool is_empty(const Piece& piece) { return piece.code.empty() && !piece.branch; }

  // Drops branches to what comes next anyway, and turns a branch over a lone jump into its
  // opposite. Backwards, so that `landing_` is known for all that lies ahead.
  void shorten_branches() {
    arrivals_ = program_.arena().array<uint32_t>(pieces_.size());
    landing_ = program_.arena().array<uint32_t>(pieces_.size() + 1, pieces_.size());
    for (const Piece& piece : pieces_) {
      if (piece.branch) ++arrivals_[labels_[piece.label]];
    }
    for (uint32_t index = pieces_.size(); index-- > 0;) {
      Piece& piece = pieces_[index];
      while (piece.branch && labels_[piece.label] > index) {
        if (landing_[labels_[piece.label]] == landing_[index + 1]) {
          --arrivals_[labels_[piece.label]];
          piece.branch = nullptr;
        } else if (!absorb_jump(index)) {
          break;
        }
      }
      landing_[index] = is_empty(piece) ? landing_[index + 1] : index;
    }
  }

  bool absorb_jump(uint32_t index) {
    Piece& piece = pieces_[index];
    const uint32_t next = landing_[index + 1];
    Piece& lone = pieces_[next];
    if (!lone.code.empty() || opcode_of(*lone.branch) != Opcode::jump ||
        landing_[next + 1] != landing_[labels_[piece.label]] ||
        opposite(opcode_of(*piece.branch)) == Opcode::nop) {
      return false;
    }
    const std::span<uint32_t> passed = arrivals_.subspan(index + 1, next - index);
    if (std::any_of(passed.begin(), passed.end(), [](uint32_t count) { return count != 0; }))
      return false;
    invert(*piece.branch);
    --arrivals_[labels_[piece.label]];
    piece.label = lone.label;
    lone.branch = nullptr;
    std::fill(&landing_[index + 1], &landing_[next + 1], landing_[next + 1]);
    return true;
  }

  void make_blocks() {
    const std::span<uint32_t> block_of = program_.arena().array<uint32_t>(pieces_.size());
    program_.blocks.clear();
    for (uint32_t index = 0; index < pieces_.size(); ++index) {
      const Piece& piece = pieces_[index];
      block_of[index] = program_.blocks.size();
      if (is_empty(piece)) continue;
      Block& block = program_.add_block();
      block.logical = false;
      block.loop_depth = piece.loop_depth;
      block.instrs = piece.code;
      if (!piece.branch) continue;
      block.instrs.push_back(piece.branch);
      if (opcode_of(*piece.branch) == Opcode::jump) continue;
      block.branch = piece.divergent ? Branch::divergent_if : Branch::uniform_if;
    }
    for (uint32_t index = 0; index < pieces_.size(); ++index) {
      const Piece& piece = pieces_[index];
      if (is_empty(piece)) continue;
      const uint32_t from = block_of[index];
      const bool jumps = piece.branch && opcode_of(*piece.branch) == Opcode::jump;
      if (!jumps && from + 1 < program_.blocks.size())
        program_.add_edge(File::scalar, from, from + 1);
      if (piece.branch) program_.add_edge(File::scalar, from, block_of[labels_[piece.label]]);
    }
  }

  Program& program_;
  const adreno::Capabilities& can_;
  Vec<Piece> pieces_;
  Vec<uint32_t> labels_;          // The piece of each.
  std::span<uint32_t> arrivals_;  // By piece: how many branches go there.
  std::span<uint32_t> landing_;   // By piece: the first from there on that is not empty.
  uint32_t end_label_ = 0;        // Where terminated fibers wait, if there are any.
  uint16_t loop_depth_ = 0;
};

}  // namespace

void lower_branches(Program& program) { Layout(program).run(); }

}  // namespace scoria::ir3
