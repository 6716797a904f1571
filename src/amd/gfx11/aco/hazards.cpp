// Resolves gfx11's hazards, mostly by s_waitcnt_depctr. hazard_state.h describes four of them.
//
// VcmpxPermlane: a permlane must not be the first VALU after v_cmpx.
// LdsDirectVALU: a parameter load must not overwrite a VGPR that an unfinished VALU uses.
//
// Needs the final order of instructions, with pairs formed. An instruction gets one wait at most,
// for all its hazards on all paths. The assembler guards the scalar sequences that it adds.
#include "amd/aco/flow.h"
#include "amd/gfx11/aco/hazard_state.h"
#include "amd/gfx11/aco/late_rules.h"

namespace scoria::aco::gfx11 {
namespace {

using isa::DependencyCounts;
using isa::Format;

constexpr uint16_t kNoWait = DependencyCounts{}.pack();
constexpr unsigned kLongestLookBack = 64;

struct State {
  bool join(const State& other) {
    bool changed = other.follows_cmpx && !follows_cmpx;
    follows_cmpx |= other.follows_cmpx;
    changed |= transcendentals.join(other.transcendentals);
    changed |= forwarding.join(other.forwarding);
    changed |= masks.join(other.masks);
    return memory.join(other.memory) || changed;
  }

  TranscendentalUse transcendentals;
  PartialForwarding forwarding;
  MaskWrite masks;
  MemoryOperands memory;
  bool follows_cmpx = false;
};

bool is_permlane(Opcode opcode) {
  return opcode == Opcode::v_permlane16_b32 || opcode == Opcode::v_permlanex16_b32 ||
         opcode == Opcode::v_permlane64_b32;
}

class Hazards {
 public:
  explicit Hazards(Program& program)
      : program_(program),
        is_wave64_(program.wave_size == 64),
        entering_(program.arena().array<State>(program.blocks.size())) {}

  void visit(const Block& block, Vec<Instr*>& output) {
    output_ = &output;
    is_first_block_ = block.predecessors.scalar.empty();
    state_ = entering_[block.index];
    for (Instr* instr : block.instrs) {
      const Format format = info(*instr).format;
      if (runs_on_vector_alu(*instr)) {
        if (state_.follows_cmpx && is_permlane(opcode_of(*instr))) separate_from_cmpx(*instr);
        issue_vector(*instr);
      } else if (opcode_of(*instr) == Opcode::s_waitcnt_depctr) {
        output.push_back(instr);
        waited(DependencyCounts::unpack(instr->fields<ImmediateFields>().value));
      } else if (format == Format::ldsdir) {
        issue_parameter_load(*instr);
      } else if (waits_for_vector_alu(*instr)) {
        issue_memory(*instr);
      } else if (is_wave64_ && format != Format::smem) {
        issue_scalar(*instr);
      } else {
        output.push_back(instr);
      }
    }
  }

  bool flow_into(uint32_t successor) { return entering_[successor].join(state_); }

 private:
  // Some chips drop a v_nop before it counts, so this copies a register onto itself.
  void separate_from_cmpx(const Instr& permlane) {
    const Operand source = physical(code_of(permlane.operand(0)));
    issue_vector(*program_.make(Opcode::v_mov_b32, {source}, {source}));
  }

  void issue_vector(Instr& valu) {
    DependencyCounts counts;
    if (state_.transcendentals.threatens(valu) || state_.forwarding.threatens(valu)) {
      counts.valu_vgpr_writes = 0;
    }
    state_.masks.demand(valu, counts);
    emit_after_wait(valu, counts);
    state_.transcendentals.note(valu);
    state_.memory = {};
    state_.follows_cmpx = writes_exec(valu);
    if (!is_wave64_) return;
    state_.forwarding.note(valu);
    state_.masks.note_vector(valu);
  }

  void issue_scalar(Instr& salu) {
    DependencyCounts counts;
    state_.masks.demand(salu, counts);
    emit_after_wait(salu, counts);
    state_.masks.note_scalar(salu);
    if (writes_exec(salu)) state_.forwarding.note_exec_write();
  }

  void issue_memory(Instr& access) {
    output_->push_back(&access);
    waited({.valu_vgpr_writes = 0});
    if (info(access).format == Format::exp) {
      state_.memory = {};
    } else if (program_.stage == HardwareStage::pixel) {
      state_.memory.note(access);
    }
  }

  void issue_parameter_load(Instr& load) {
    auto fields = load.fields<isa::InterpolationFields>();
    fields.wait = vector_instructions_since_use(load.definition());
    load.set_fields(fields);
    emit_after_wait(load, state_.memory.threatens(load) ? DependencyCounts{.memory_vgpr_reads = 0}
                                                        : DependencyCounts{});
    waited({.valu_vgpr_writes = fields.wait});
  }

  // So many may still be unfinished. A transcendental finishes out of turn, and then no count but 0
  // tells anything. Since 0 costs no instruction, it is also the answer beyond the block's start.
  uint8_t vector_instructions_since_use(Operand vgpr) const {
    constexpr uint8_t kAny = isa::InterpolationFields::kNoValuWait;
    uint8_t count = 0;
    bool in_order = true;
    for (uint32_t back = 1; back <= output_->size(); ++back) {
      const Instr& earlier = *(*output_)[output_->size() - back];
      if (back > kLongestLookBack) return 0;
      if (waits_for_vector_alu(earlier)) return kAny;
      if (!runs_on_vector_alu(earlier)) continue;
      in_order &= !info(earlier).has(isa::Property::transcendental);
      if (overlap(earlier.operands(), vgpr) || writes(earlier, vgpr)) return in_order ? count : 0;
      if (++count == kAny) return kAny;
    }
    return is_first_block_ ? kAny : 0;
  }

  void emit_after_wait(Instr& instr, DependencyCounts counts) {
    if (counts.pack() != kNoWait) {
      Instr& wait = *output_->push_back(program_.make(Opcode::s_waitcnt_depctr));
      wait.set_fields(ImmediateFields{counts.pack()});
      wait.location = instr.location;
      waited(counts);
    }
    output_->push_back(&instr);
  }

  void waited(DependencyCounts counts) {
    if (counts.valu_vgpr_writes == 0) {
      state_.transcendentals = {};
      state_.forwarding.clear();
    }
    if (counts.memory_vgpr_reads == 0) state_.memory = {};
    state_.masks.waited(counts);
  }

  Program& program_;
  bool is_wave64_;
  std::span<State> entering_;
  State state_;
  bool is_first_block_ = false;
  Vec<Instr*>* output_ = nullptr;
};

}  // namespace

void resolve_hazards(Program& program) {
  Hazards hazards(program);
  rewrite_along_all_paths(program, hazards);
}

}  // namespace scoria::aco::gfx11
