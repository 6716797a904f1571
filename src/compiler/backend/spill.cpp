// After Braun and Hack (2009): walks the blocks in order with the set of values that are in
// registers, and evicts the one whose next use is furthest away. Eviction itself costs nothing,
// since whatever is reloaded anywhere is stored after its definition. A phi that gets no register
// is written to its slot on each edge.
#include "compiler/backend/spill.h"

#include "compiler/backend/edges.h"
#include "compiler/backend/slots.h"
#include "util/error.h"

namespace scoria::backend {
namespace {

// The values in registers.
class Residents {
 public:
  Residents(const Program& program, Arena& arena)
      : program_(program), temps_(arena), next_uses_(arena), index_(arena, program.temp_count) {}

  std::span<const Temp> temps() const { return temps_; }
  Demand demand() const { return demand_; }
  bool contains(Temp temp) const { return temp.id() < index_.size() && index_[temp.id()]; }

  // Within a block, the spiller keeps it current.
  void set_next_use(Temp temp, uint32_t time) { next_uses_[index_[temp.id()] - 1] = time; }

  // The one with the latest next use, if that is after `now`.
  Temp furthest(uint32_t now, bool halves_only) const {
    Temp found;
    for (uint32_t i = 0; i < temps_.size(); ++i) {
      if (next_uses_[i] <= now || (halves_only && !temps_[i].reg_class().is_half())) continue;
      found = temps_[i];
      now = next_uses_[i];
    }
    return found;
  }

  void add(Temp temp, uint32_t next_use = 0) {
    if (contains(temp)) return;
    if (temp.id() >= index_.size()) index_.resize(program_.temp_count);
    temps_.push_back(temp);
    next_uses_.push_back(next_use);
    index_[temp.id()] = temps_.size();
    demand_.add(program_, temp.reg_class());
  }

  void remove(Temp temp) {
    if (!contains(temp)) return;
    const Temp last = temps_.pop_back();
    const uint32_t index = index_[temp.id()];
    const uint32_t next_use = next_uses_.pop_back();
    if (last != temp) {
      temps_[index - 1] = last;
      next_uses_[index - 1] = next_use;
    }
    index_[last.id()] = index;
    index_[temp.id()] = 0;
    demand_.add(program_, temp.reg_class(), -1);
  }

  void assign(std::span<const Temp> temps) {
    while (!temps_.empty()) remove(temps_.back());
    for (const Temp temp : temps) add(temp);
  }

 private:
  const Program& program_;
  Vec<Temp> temps_;
  Vec<uint32_t> next_uses_;
  Vec<uint32_t> index_;  // By temp: its place in temps_, plus one.
  Demand demand_;
};

struct BlockState {
  explicit BlockState(Arena& arena) : slot_phis(arena) {}

  std::span<Temp> entry;  // Without phis.
  std::span<const Temp> exit;
  Vec<Instr*> slot_phis;
};

class Spiller {
 public:
  Spiller(Program& program, Liveness& liveness, File file, Demand limit, Arena& arena)
      : program_(program),
        liveness_(liveness),
        file_(file),
        limit_(limit),
        uses_(program, liveness, file, arena),
        slots_(program, uses_, arena),
        residents_(program, arena),
        states_(arena.array(program.blocks.size(), BlockState(arena))),
        marks_(arena.array<uint32_t>(program.temp_count)),
        candidates_(arena),
        code_(arena) {}

  uint32_t run(uint32_t first_slot) {
    for (Block& block : program_.blocks) {
      enter(block);
      walk(block);
    }
    EdgeInserter inserter(program_);
    for (Block& block : program_.blocks) {
      for (uint32_t edge = 0; edge < block.predecessors[file_].size(); ++edge) {
        connect(block, edge);
        inserter.insert(file_, block.predecessors[file_][edge], code_);
      }
    }
    for (Block& block : program_.blocks) slots_.store_definitions(block);
    refresh_liveness(inserter.finish());
    return slots_.assign(first_slot);
  }

 private:
  struct Candidate {
    uint32_t next_use;
    Temp temp;
  };

  bool is_ours(const Operand& operand) const {
    return operand.is_temp() && operand.file() == file_;
  }

  Demand demand_of(Temp temp) const {
    Demand demand;
    demand.add(program_, temp.reg_class());
    return demand;
  }

  // Chooses what is in registers at the start of a block.
  void enter(Block& block) {
    const std::span<const Temp> live_in = liveness_.blocks[block.index].live_in[file_];
    const uint32_t start = uses_.block(block.index).start;
    candidates_.clear();
    for (const Instr* phi : block.phis) {
      if (is_ours(phi->definition())) propose(phi->definition().temp(), start);
    }
    Demand idle_room = limit_;
    uint32_t idle_from = Uses::kNever;
    if (block.kind == BlockKind::loop_header) {
      idle_from = uses_.block(block.latch()).end + 1;
      idle_room = limit_ - uses_.loop_demand(block.index) + propose_for_loop(block, idle_from);
    } else {
      propose_common(block, live_in);
    }
    admit(idle_from, idle_room);

    Vec<Temp> entry(program_.arena());
    for (const Temp temp : live_in) {
      if (residents_.contains(temp)) entry.push_back(temp);
    }
    states_[block.index].entry = entry;
    move_phis_to_slots(block);
  }

  void propose(Temp temp, uint32_t now) { candidates_.push_back({uses_.next(temp, now), temp}); }

  // What every predecessor has in a register, so that no edge needs a reload for it.
  void propose_common(const Block& block, std::span<const Temp> live_in) {
    const Vec<uint32_t>& predecessors = block.predecessors[file_];
    for (const Temp temp : live_in) marks_[temp.id()] = 0;
    for (const uint32_t predecessor : predecessors) {
      for (const Temp temp : states_[predecessor].exit) ++marks_[temp.id()];
    }
    for (const Temp temp : live_in) {
      if (marks_[temp.id()] == predecessors.size()) propose(temp, uses_.block(block.index).start);
    }
  }

  // What the loop reads is loaded before it. Returns the demand of the idle rest.
  Demand propose_for_loop(const Block& header, uint32_t idle_from) {
    const uint32_t start = uses_.block(header.index).start;
    residents_.assign(states_[header.opener].exit);
    Demand idle;
    for (const Temp temp : liveness_.blocks[header.index].live_in[file_]) {
      const bool is_idle = uses_.next(temp, start) >= idle_from;
      if (is_idle) idle = idle + demand_of(temp);
      if (!is_idle || residents_.contains(temp)) propose(temp, start);
    }
    return idle;
  }

  // Soonest use first. Values that are idle in a loop get only the room that it never needs.
  void admit(uint32_t idle_from, Demand idle_room) {
    std::sort(candidates_.begin(), candidates_.end(), [](const Candidate& a, const Candidate& b) {
      return std::pair(a.next_use, a.temp.id()) < std::pair(b.next_use, b.temp.id());
    });
    idle_room.raise_to({});
    residents_.assign({});
    for (const Candidate& candidate : candidates_) {
      const Demand demand = demand_of(candidate.temp);
      if (!(residents_.demand() + demand).within(limit_)) continue;
      if (candidate.next_use >= idle_from) {
        if (!demand.within(idle_room)) continue;
        idle_room = idle_room - demand;
      }
      residents_.add(candidate.temp, candidate.next_use);
    }
  }

  void move_phis_to_slots(Block& block) {
    uint32_t kept = 0;
    for (Instr* phi : block.phis) {
      if (is_ours(phi->definition()) && !residents_.contains(phi->definition().temp())) {
        states_[block.index].slot_phis.push_back(phi);
      } else {
        block.phis[kept++] = phi;
      }
    }
    block.phis.truncate(kept);
  }

  void walk(Block& block) {
    code_.clear();
    now_ = uses_.block(block.index).start;
    for (Instr* instr : block.instrs) {
      ++now_;
      visit(*instr);
      code_.push_back(instr);
    }
    block.instrs.clear();
    block.instrs.append(code_);
    states_[block.index].exit = program_.arena().copy(residents_.temps());
  }

  void visit(const Instr& instr) {
    for (const Operand& operand : instr.operands()) {
      if (!is_ours(operand) || residents_.contains(operand.temp())) continue;
      make_room(demand_of(operand.temp()));
      restore(operand.temp());
    }
    Demand written;
    for (const Definition& definition : instr.definitions()) {
      if (is_ours(definition) && !takes_over(instr, definition)) {
        written.add(program_, definition.reg_class());
      }
    }
    if (keeps_operands(instr)) make_room(written);
    for (const Operand& operand : instr.operands()) {
      if (operand.kill) {
        residents_.remove(operand.temp());
      } else if (is_ours(operand)) {
        residents_.set_next_use(operand.temp(), uses_.next(operand.temp(), now_ + 1));
      }
    }
    make_room(written);
    for (const Definition& definition : instr.definitions()) {
      if (!is_ours(definition) || definition.kill) continue;
      residents_.add(definition.temp(), uses_.next(definition.temp(), now_ + 1));
    }
  }

  void restore(Temp temp) {
    code_.push_back(slots_.restore(temp));
    residents_.add(temp, now_);
  }

  // Never evicts a value whose next use is `now_`.
  void make_room(Demand needed) {
    while (!(residents_.demand() + needed).within(limit_)) {
      const bool halves_only = residents_.demand().half + needed.half > limit_.half;
      const Temp furthest = residents_.furthest(now_, halves_only);
      if (!furthest) fail_for_room();
      residents_.remove(furthest);
    }
  }

  [[noreturn]] void fail_for_room() const {
    fail(ErrorKind::unsupported, "an instruction needs more than {} {} registers",
         limit_.all / kHalvesPerWord, file_ == File::vector ? "vector" : "scalar");
  }

  // Leaves in code_ what turns the predecessor's state into the block's.
  void connect(Block& block, uint32_t edge) {
    const uint32_t predecessor = block.predecessors[file_][edge];
    const BlockState& state = states_[block.index];
    code_.clear();
    residents_.assign(states_[predecessor].exit);
    if (predecessor >= block.index) save_overwritten_sources(block, uses_.block(predecessor).end);
    // Sources in registers first, as the others may evict them.
    for (Instr* phi : state.slot_phis) {
      const Operand& source = phi->operand(edge);
      phi->scratch = source.is_temp() && residents_.contains(source.temp());
      if (phi->scratch) store_phi(*phi, source);
    }
    for (const Instr* phi : state.slot_phis) {
      if (!phi->scratch) store_phi(*phi, phi->operand(edge));
    }
    // What else is in registers is dead by now.
    for (const Temp temp : state.entry) {
      if (!residents_.contains(temp)) restore(temp);
    }
    for (const Instr* phi : block.phis) {
      if (phi->definition().file() != file_ || !phi->operand(edge).is_temp()) continue;
      if (!residents_.contains(phi->operand(edge).temp())) restore(phi->operand(edge).temp());
    }
  }

  // Phis are written all at once, so a source that is itself in a slot of this header's phis is
  // copied before any of them is.
  void save_overwritten_sources(Block& header, uint32_t time) {
    constexpr uint32_t kSlotPhi = UINT32_MAX;
    const Vec<Instr*>& slot_phis = states_[header.index].slot_phis;
    for (const Instr* phi : slot_phis) marks_[phi->definition().id()] = kSlotPhi;
    for (const std::span<Instr* const> phis :
         {std::span(slot_phis), std::span(std::as_const(header.phis))}) {
      for (Instr* phi : phis) {
        Operand& source = phi->operand(1);
        if (!source.is_temp() || marks_[source.id()] != kSlotPhi) continue;
        if (source.temp() == phi->definition().temp()) continue;
        const Temp saved = slots_.new_transient(source.reg_class(), time);
        load_on_edge(source.temp());
        code_.push_back(slots_.store(source.temp(), saved));
        source = saved;
      }
    }
    for (const Instr* phi : slot_phis) marks_[phi->definition().id()] = 0;
  }

  void store_phi(const Instr& phi, Operand source) {
    const Temp result = phi.definition().temp();
    if (source.is_constant()) {
      const Temp loaded = program_.new_temp(result.reg_class());
      make_room_on_edge(loaded);
      code_.push_back(program_.create(kParallelCopy, {loaded}, {source}));
      source = loaded;
    } else if (source.is_temp()) {
      if (source.temp() == result) return;
      load_on_edge(source.temp());
    }
    code_.push_back(slots_.store(source, result));
  }

  void load_on_edge(Temp temp) {
    if (residents_.contains(temp)) return;
    make_room_on_edge(temp);
    restore(temp);
  }

  // The latest first: mostly what was loaded for the phi before.
  void make_room_on_edge(Temp temp) {
    while (!(residents_.demand() + demand_of(temp)).within(limit_)) {
      if (residents_.temps().empty()) fail_for_room();
      residents_.remove(residents_.temps().back());
    }
  }

  void refresh_liveness(std::span<const uint32_t> new_index) {
    const auto blocks = program_.arena().array<BlockLiveness>(program_.blocks.size());
    for (uint32_t old = 0; old < states_.size(); ++old) {
      BlockLiveness& block = blocks[new_index.empty() ? old : new_index[old]];
      block = liveness_.blocks[old];
      block.live_in[file_] = states_[old].entry;
    }
    liveness_.blocks = blocks;
    recompute_liveness(program_, liveness_);
  }

  Program& program_;
  Liveness& liveness_;
  File file_;
  Demand limit_;
  Uses uses_;
  Slots slots_;
  Residents residents_;
  std::span<BlockState> states_;
  std::span<uint32_t> marks_;  // By temp, for one step at a time.
  Vec<Candidate> candidates_;
  Vec<Instr*> code_;
  uint32_t now_ = 0;
};

}  // namespace

uint32_t spill(Program& program, Liveness& liveness, File file, unsigned limit,
               uint32_t first_slot) {
  const Demand room = {static_cast<int32_t>(limit), program.rules().half_limit[file]};
  if (liveness.demand[file].within(room)) return first_slot;
  const Scratch scratch(program.arena());
  const uint32_t slots = Spiller(program, liveness, file, room, scratch.arena()).run(first_slot);
  SCORIA_ASSERT(liveness.demand[file].within(room));
  return slots;
}

}  // namespace scoria::backend
