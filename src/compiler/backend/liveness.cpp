// Blocks are walked once, backwards. What a back edge carries is known beforehand: the values from
// outside that the loop reads, which a scan of the loops finds, and those that outlive the loop.
#include "compiler/backend/liveness.h"

#include "util/error.h"

namespace scoria::backend {
namespace {

// For each loop, the temps defined before it and read in it.
class LoopInputs {
 public:
  explicit LoopInputs(const Program& program) : program_(program), open_(program.arena()) {
    for (const Block& block : program.blocks) {
      if (block.kind == BlockKind::loop_header) open_loop(block);
      if (open_.empty()) continue;
      scan(block);
      if (block.is_latch()) close_loop();
    }
  }

  // May hold a temp twice.
  Vec<Temp>& of(uint32_t header) { return *inputs_[header]; }
  bool precedes(Temp temp, uint32_t header) const { return temps_[temp.id()].block < header; }

 private:
  struct TempState {
    uint32_t block;      // Of the definition, or 0 if that is in no loop.
    uint32_t listed_by;  // A header.
  };

  void open_loop(const Block& header) {
    Arena& arena = program_.arena();
    if (temps_.empty()) {
      temps_ = arena.array<TempState>(program_.temp_count);
      inputs_ = arena.array<Vec<Temp>*>(program_.blocks.size());
    }
    inputs_[header.index] = arena.create<Vec<Temp>>(arena);
    open_.push_back(header.index);
  }

  void close_loop() {
    const uint32_t header = open_.pop_back();
    if (open_.empty()) return;
    for (const Temp temp : of(header)) read(temp);
  }

  void scan(const Block& block) {
    for (const Instr* phi : block.phis) temps_[phi->definition().id()].block = block.index;
    for (const Instr* instr : block.instrs) {
      for (const Operand& operand : instr->operands()) read(operand);
      for (const Definition& definition : instr->definitions()) {
        if (definition.is_temp()) temps_[definition.id()].block = block.index;
      }
    }
    for (const File file : kFiles) {
      for_each_phi_source(program_.blocks, block, file,
                          [&](const Operand& source) { read(source); });
    }
  }

  void read(const Operand& operand) {
    if (!operand.is_temp()) return;
    const uint32_t header = open_.back();
    TempState& state = temps_[operand.id()];
    if (state.block >= header || state.listed_by == header) return;
    state.listed_by = header;
    of(header).push_back(operand.temp());
  }

  const Program& program_;
  std::span<TempState> temps_;
  std::span<Vec<Temp>*> inputs_;
  Vec<uint32_t> open_;
};

class Walker {
 public:
  Walker(Program& program, Liveness& liveness)
      : program_(program),
        liveness_(liveness),
        live_since_(program.arena().array<uint32_t>(program.temp_count)),
        seen_{Vec<Temp>(program.arena()), Vec<Temp>(program.arena())} {}

  // Live at the end of the next block walked, beside what its successors ask for.
  void make_live(Temp temp) {
    if (live_since_[temp.id()]) return;
    live_since_[temp.id()] = step_;
    seen_[temp.file()].push_back(temp);
    live_[temp.file()].add(program_, temp.reg_class());
  }

  void walk(Block& block) {
    for (const File file : kFiles) gather_live_out(block, file);
    most_ = live_;
    walk_list(block.instrs, [&](Instr& instr) { return visit(instr); });
    walk_list(block.phis, [&](Instr& phi) { return end_life(phi.definition()); });
    BlockLiveness& result = liveness_.blocks[block.index];
    result.demand = most_;
    for (const File file : kFiles) result.live_in[file] = take_live(file);
    live_ = {};
  }

  void finish() {
    for (const File file : kFiles) {
      SCORIA_ASSERT(liveness_.blocks[0].live_in[file].empty());
      liveness_.demand[file] = {};
      for (const BlockLiveness& block : liveness_.blocks) {
        liveness_.demand[file].raise_to(block.demand[file]);
      }
    }
  }

 private:
  void gather_live_out(const Block& block, File file) {
    for (const uint32_t successor : block.successors[file]) {
      for (const Temp temp : liveness_.blocks[successor].live_in[file]) make_live(temp);
    }
    for_each_phi_source(program_.blocks, block, file, [&](const Operand& source) {
      if (source.is_temp()) make_live(source.temp());
    });
  }

  // Backwards, removing those for which `keep` returns false.
  template <typename Function>
  static void walk_list(Vec<Instr*>& list, Function&& keep) {
    bool removed = false;
    for (uint32_t i = list.size(); i-- > 0;) {
      if (keep(*list[i])) continue;
      list[i] = nullptr;
      removed = true;
    }
    if (removed) list.truncate(std::remove(list.begin(), list.end(), nullptr) - list.begin());
  }

  bool end_life(const Definition& definition) {
    if (!std::exchange(live_since_[definition.id()], 0)) return false;
    live_[definition.file()].add(program_, definition.reg_class(), -1);
    return true;
  }

  bool visit(Instr& instr) {
    PerFile<Demand> during = live_;
    bool needed = !instr.removable;
    bool disjoint = false;
    for (Definition& definition : instr.definitions()) {
      if (definition.is_temp()) {
        definition.kill = !end_life(definition);
        if (definition.kill) count_unused(instr, definition, during);
        disjoint |= definition.early_clobber || definition.is_tied();
      }
      needed |= !definition.kill && !definition.is_undef();
    }
    if (!needed) return false;

    ++step_;
    for (Operand& operand : instr.operands()) {
      if (operand.is_temp()) make_live(operand.temp());
      operand.kill = operand.is_temp() && live_since_[operand.id()] == step_;
    }
    if (disjoint) during = demand_with_operands(instr);
    record(instr, File::vector, during.vector);
    record(instr, File::scalar, during.scalar);
    return true;
  }

  void count_unused(const Instr& instr, Definition& definition, PerFile<Demand>& during) const {
    if (instr.opcode == kSplit) {
      definition = Definition::undef(definition.reg_class());
    } else {
      during[definition.file()].add(program_, definition.reg_class());
    }
  }

  PerFile<Demand> demand_with_operands(const Instr& instr) const {
    PerFile<Demand> demand = live_;
    for (const Definition& definition : instr.definitions()) {
      if (definition.is_temp() && !takes_over(instr, definition)) {
        demand[definition.file()].add(program_, definition.reg_class());
      }
    }
    return demand;
  }

  void record(Instr& instr, File file, Demand during) {
    during.raise_to(live_[file]);
    most_[file].raise_to(during);
    instr.demand[file] = static_cast<uint16_t>(std::min<int32_t>(during.all, UINT16_MAX));
  }

  std::span<Temp> take_live(File file) {
    Vec<Temp>& seen = seen_[file];
    uint32_t count = 0;
    for (const Temp temp : seen) {
      seen[count] = temp;
      count += std::exchange(live_since_[temp.id()], 0) != 0;
    }
    seen.clear();
    return program_.arena().copy(std::span(seen.data(), count));
  }

  Program& program_;
  Liveness& liveness_;
  std::span<uint32_t> live_since_;  // The step that found the last use, or 0 if not live.
  PerFile<Vec<Temp>> seen_;         // All that has been live in this block.
  PerFile<Demand> live_ = {};
  PerFile<Demand> most_ = {};
  uint32_t step_ = 1;
};

}  // namespace

Liveness compute_liveness(Program& program) {
  Liveness liveness = {program.arena().array<BlockLiveness>(program.blocks.size())};
  LoopInputs inputs(program);
  Walker walker(program, liveness);
  for (uint32_t index = program.blocks.size(); index-- > 0;) {
    Block& block = program.blocks[index];
    if (block.is_latch()) {
      const uint32_t header = block.successors.scalar[0];
      for (const Temp temp : inputs.of(header)) walker.make_live(temp);
      for (const File file : kFiles) {
        for (const Temp temp : liveness.blocks[index + 1].live_in[file]) {
          if (inputs.precedes(temp, header)) walker.make_live(temp);
        }
      }
    }
    walker.walk(block);
  }
  walker.finish();
  return liveness;
}

void update_liveness(Program& program, Liveness& liveness, std::span<const uint32_t> blocks) {
  Walker walker(program, liveness);
  for (const uint32_t index : blocks) walker.walk(program.blocks[index]);
  walker.finish();
}

void recompute_liveness(Program& program, Liveness& liveness) {
  Walker walker(program, liveness);
  for (uint32_t index = program.blocks.size(); index-- > 0;) walker.walk(program.blocks[index]);
  walker.finish();
}

}  // namespace scoria::backend
