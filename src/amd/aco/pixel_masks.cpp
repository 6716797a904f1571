// Keeps a pixel shader's exact and whole-quad masks, and lowers kTerminate, kDemote and kHelpers.
//
// A shader that reads across quads starts with its helper lanes on, and turns them off once: at the
// first place outside all control flow after the last instruction that could tell. Writes before
// that place keep their flag `exact`. So no VGPR is ever defined for fewer lanes than read it.
//
//     start       exact = exec; exec = s_wqm exec
//     demote      exact &= ~lanes; exit if none is left
//     terminate   the same, and exec &= ~lanes; in divergent flow also quads &= ~lanes
//     switch      exec = exact
//
// A shader that neither kills nor writes needs no switch, unless that spares its helpers a load or
// a loop. After the switch a demote is a terminate. The two masks have registers of their own, so
// that they need no phis.
#include "amd/aco/pixel_masks.h"

#include <algorithm>

namespace scoria::aco {
namespace {

using backend::BlockKind;
using backend::Branch;

bool reads_other_lanes(const Instr& instr) {
  const isa::OpcodeInfo& opcode = info(instr);
  if (opcode_of(instr) == Opcode::v_readfirstlane_b32) return false;
  return opcode.has(isa::Property::needs_quads) || opcode.has(isa::Property::cross_lane) ||
         opcode_of(instr) == kShuffle ||
         (has_alu_fields(opcode.format) && instr.fields<AluFields>().dpp != Dpp::none);
}

// All of these must agree on whether helpers are active.
bool observes_lanes(const Instr& instr) {
  const auto is_exec = [](Operand operand) { return is_special(operand, isa::kExec); };
  return reads_other_lanes(instr) || runs_in_whole_wave(instr) ||
         opcode_of(instr) == Opcode::v_readfirstlane_b32 ||
         std::any_of(instr.operands().begin(), instr.operands().end(), is_exec);
}

class Lowering {
 public:
  explicit Lowering(Program& program) : program_(program), lowered_(program.arena()) {
    masks_.blocks = program.arena().array<PixelMasks::BlockFacts>(program.blocks.size() + 1);
  }

  PixelMasks run() {
    measure_depths();
    survey();
    for (Block& block : program_.blocks) lower(block);
    return masks_;
  }

 private:
  void measure_depths() {
    for (const Block& block : program_.blocks) {
      if (block.index == 0) continue;
      const bool closes = block.kind == BlockKind::merge || block.kind == BlockKind::loop_exit;
      PixelMasks::BlockFacts& facts = masks_.blocks[block.index];
      facts = masks_.blocks[closes ? block.opener : block.index - 1];
      const Branch before = program_.blocks[block.index - 1].branch;
      if (closes) continue;
      if (block.kind == BlockKind::loop_header) {
        ++facts.depth;
        facts.divergent_depth += block.divergent;
      } else if (before == Branch::uniform_if || before == Branch::divergent_if) {
        ++facts.depth;
        facts.divergent_depth += before == Branch::divergent_if;
      }
    }
  }

  void survey() {
    bool tells_helpers = false;
    bool works_afterwards = false;
    for (const Block& block : program_.blocks) {
      const bool is_divergent = masks_.blocks[block.index].divergent_depth != 0;
      works_afterwards |= block.kind == BlockKind::loop_header;
      for (const Instr* instr : block.instrs) {
        in_quads_ |= reads_other_lanes(*instr);
        if (observes_lanes(*instr)) {
          last_observer_ = instr;
          works_afterwards = false;
        } else {
          works_afterwards |= stream_of(*instr) == Stream::vector_load;
        }
        tells_helpers |= is_kill(*instr) || is_exact_write(*instr) || opcode_of(*instr) == kHelpers;
        masks_.kills_in_divergent_flow |= is_divergent && is_kill(*instr);
      }
    }
    leaves_quads_ = tells_helpers || works_afterwards;
    keeps_exact_mask_ = (in_quads_ && leaves_quads_) || masks_.kills_in_divergent_flow;
  }

  void lower(Block& block) {
    PixelMasks::BlockFacts& facts = masks_.blocks[block.index];
    lowered_.clear();
    changes_lanes_ = false;
    for (Instr* instr : block.instrs) {
      if (block.index == 0 && instr->opcode == backend::kLogicalBegin) start_wave();
      lower(*instr, facts.divergent_depth != 0);
      if (instr == last_observer_) last_observer_ = nullptr;
      if (in_quads_ && leaves_quads_ && !last_observer_ && facts.depth == 0) {
        move(program_.exec(), program_.exact_mask());
        in_quads_ = false;
        changes_lanes_ = true;
      }
    }
    block.instrs.clear();
    block.instrs.append(lowered_);
    facts.survivors = in_quads_ ? program_.quad_mask() : program_.exact_mask();
    masks_.blocks[block.index + 1].changes_before = facts.changes_before + changes_lanes_;
  }

  // Ahead of the arguments, so that a copy or a spill of one takes the helpers along.
  void start_wave() {
    if (keeps_exact_mask_) move(program_.exact_mask(), program_.exec());
    if (!in_quads_) return;
    emit(Opcode::s_wqm_b32, Opcode::s_wqm_b64, program_.exec(), {program_.exec()});
    if (masks_.kills_in_divergent_flow) move(program_.quad_mask(), program_.exec());
  }

  void lower(Instr& instr, bool is_divergent) {
    location_ = instr.location;
    if (is_kill(instr)) {
      kill(instr.operand(0), in_quads_ && opcode_of(instr) == kDemote, is_divergent);
    } else if (opcode_of(instr) == kHelpers && in_quads_) {
      without(instr.definition(), program_.exec(), program_.exact_mask());
    } else if (opcode_of(instr) == kHelpers) {
      move(instr.definition(), Operand::constant(0, program_.lane_mask()));
    } else {
      if (is_exact_write(instr) && !in_quads_) {
        auto fields = instr.fields<MemoryFields>();
        fields.exact = false;
        instr.set_fields(fields);
      }
      lowered_.push_back(&instr);
    }
  }

  void kill(Operand lanes, bool stay_as_helpers, bool is_divergent) {
    if (is_divergent) {
      const Temp active = program_.new_temp(program_.lane_mask());
      emit(Opcode::s_and_b32, Opcode::s_and_b64, active, {lanes, program_.exec()});
      lanes = active;
    }
    const Operand covered = keeps_exact_mask_ ? program_.exact_mask() : program_.exec();
    without(covered, covered, lanes);
    lowered_.push_back(program_.make(kExitUnlessScc));
    if (stay_as_helpers) return;
    changes_lanes_ = true;
    if (in_quads_ && is_divergent) without(program_.quad_mask(), program_.quad_mask(), lanes);
    if (keeps_exact_mask_) without(program_.exec(), program_.exec(), lanes);
  }

  void move(Definition to, Operand from) { emit(Opcode::s_mov_b32, Opcode::s_mov_b64, to, {from}); }

  void without(Definition to, Operand lanes, Operand removed) {
    emit(Opcode::s_andn2_b32, Opcode::s_andn2_b64, to, {lanes, removed});
  }

  void emit(Opcode b32, Opcode b64, Definition result, std::initializer_list<Operand> operands) {
    lowered_.push_back(program_.make(program_.for_lanes(b32, b64), {result}, operands))->location =
        location_;
  }

  Program& program_;
  PixelMasks masks_;
  Vec<Instr*> lowered_;
  const Instr* last_observer_ = nullptr;  // Null once it has been passed.
  bool in_quads_ = false;
  bool leaves_quads_ = false;
  bool keeps_exact_mask_ = false;  // Otherwise exec is that mask wherever lanes are killed.
  bool changes_lanes_ = false;     // In the block that is being lowered.
  uint32_t location_ = 0;
};

}  // namespace

PixelMasks lower_pixel_masks(Program& program) {
  return program.stage == HardwareStage::pixel ? Lowering(program).run() : PixelMasks{};
}

}  // namespace scoria::aco
