// Walks the blocks in order and gives each definition a free register, by its affinities or else
// the lowest. If there is none, values move out of the way before the instruction. A block starts
// with the registers as one predecessor left them; afterwards, copies make the other edges agree.
#include "compiler/backend/allocate.h"

#include "compiler/backend/connect.h"
#include "compiler/backend/copy_list.h"
#include "compiler/backend/registers.h"
#include "compiler/backend/validate.h"

namespace scoria::backend {
namespace {

class Assigner {
 public:
  Assigner(Program& program, const Liveness& liveness, const PerFile<RegisterBudget>& budget)
      : program_(program),
        liveness_(liveness),
        registers_(program, liveness, budget),
        boundaries_(program.arena().array<Boundaries>(program.blocks.size())),
        claims_(program.arena()),
        copies_(program) {}

  PerFile<unsigned> run() {
    for (Block& block : program_.blocks) {
      for (const File file : kFiles) enter(block, file);
      assign_body(block);
      for (const File file : kFiles) {
        boundaries_[block.index].exit[file] = registers_.displacements(file);
      }
    }
    connect_edges(program_, liveness_, registers_, boundaries_);
    program_.allocated = true;
    const PerFile<unsigned> highest = registers_.highest();
    return {std::max(highest.vector, arguments_end_.vector),
            std::max(highest.scalar, arguments_end_.scalar)};
  }

 private:
  // The predecessor that needs no copies but for phis: one that branches, since they would cost it
  // a block. The lanes that skip a divergent if could not have them at all.
  uint32_t leading_edge(const Block& block, File file) const {
    const Vec<uint32_t>& predecessors = block.predecessors[file];
    for (uint32_t i = 0; i < predecessors.size(); ++i) {
      if (program_.blocks[predecessors[i]].successors[file].size() > 1) return i;
    }
    return 0;
  }

  void enter(Block& block, File file) {
    if (block.predecessors[file].empty()) {
      registers_.enter_block(file, {}, {});
      return;
    }
    const uint32_t edge = leading_edge(block, file);
    registers_.enter_block(file, liveness_.blocks[block.index].live_in[file],
                           boundaries_[block.predecessors[file][edge]].exit[file]);
    if (!block.phis.empty()) assign_phis(block, file, edge);
    boundaries_[block.index].entry[file] = registers_.displacements(file);
  }

  // First the phis that can stay where a source is, so that the others do not take those places.
  void assign_phis(Block& block, File file, uint32_t edge) {
    for (Instr* phi : block.phis) {
      Definition& result = phi->definition();
      if (result.file() != file) continue;
      result.reg = static_cast<uint16_t>(source_register(*phi, edge));
      if (result.reg != kNoRegister) registers_.put(result.temp(), result.reg);
    }
    for (Instr* phi : block.phis) {
      const Definition& result = phi->definition();
      if (result.file() == file && result.reg == kNoRegister) place_phi(result.temp());
    }
    for (Instr* phi : block.phis) {
      Definition& result = phi->definition();
      if (result.file() != file) continue;
      result.reg = static_cast<uint16_t>(registers_.position(result.temp()));
      if (block.kind == BlockKind::loop_header) registers_.follow_loop_phi(*phi);
    }
  }

  unsigned source_register(const Instr& phi, uint32_t edge) const {
    const Temp result = phi.definition().temp();
    unsigned best = kNoRegister;
    for (uint32_t i = 0; i < phi.operand_count; ++i) {
      if (!phi.operand(i).is_temp()) continue;
      const unsigned position = registers_.position(phi.operand(i).temp());
      if (!registers_.fits(result.reg_class(), position)) continue;
      if (position == registers_.wish(result)) return position;
      if (best == kNoRegister || i == edge) best = position;
    }
    return best;
  }

  // What moves here is copied on the edges.
  void place_phi(Temp result) {
    unsigned position = registers_.choose(result, kNoRegister);
    if (position == kNoRegister) {
      claims_.clear();
      registers_.claim_live(result.file(), claims_);
      claims_.push_back({result, Claim::throughout});
      registers_.rearrange(result.file(), claims_, claims_.size() - 1);
      position = claims_.back().to;
    }
    registers_.put(result, position);
  }

  void assign_body(Block& block) {
    // The list is copied only from the first instruction that needs moves.
    const std::span<Instr* const> instrs = block.instrs;
    bool copying = false;
    for (uint32_t i = 0; i < instrs.size(); ++i) {
      Instr& instr = *instrs[i];
      if (!assign_in_place(instr)) {
        for (const File file : kFiles) assign_with_moves(instr, file);
      }
      for (const Definition& definition : instr.definitions()) {
        if (definition.kill && definition.is_temp()) registers_.release(definition.temp());
      }
      if (instr.opcode == kEntry) count_arguments(instr);
      if (!copies_.empty()) {
        if (!std::exchange(copying, true)) {
          block.instrs = Vec<Instr*>(program_.arena());
          block.instrs.append(instrs.first(i));
        }
        block.instrs.push_back(copies_.take())->location = instr.location;
      }
      if (copying) block.instrs.push_back(&instr);
    }
  }

  void count_arguments(const Instr& entry) {
    for (const Definition& argument : entry.definitions()) {
      if (!argument.is_temp()) continue;
      unsigned& end = arguments_end_[argument.file()];
      end = std::max(end, argument.reg + argument.size());
    }
  }

  // The usual case. If it fails, the registers are as they were.
  bool assign_in_place(Instr& instr) {
    for (Operand& operand : instr.operands()) {
      if (!operand.is_temp()) continue;
      const unsigned position = registers_.position(operand.temp());
      if (operand.is_fixed() && operand.reg != position) return false;
      operand.reg = static_cast<uint16_t>(position);
    }
    const bool disjoint = keeps_operands(instr);
    if (!disjoint) release_killed(instr);
    unsigned offset = 0;
    for (unsigned i = 0; i < instr.definition_count; offset += instr.definition(i++).size()) {
      Definition& definition = instr.definition(i);
      if (!definition.is_temp() || takes_over(instr, definition)) continue;
      const unsigned position = choose(instr, i, offset);
      if (position == kNoRegister) {
        undo(instr, i);
        return false;
      }
      define(definition, position);
    }
    if (disjoint) {
      release_killed(instr);
      for (Definition& definition : instr.definitions()) {
        if (!takes_over(instr, definition)) continue;
        define(definition, instr.operand(definition.operand_index()).reg);
      }
    }
    return true;
  }

  void define(Definition& definition, unsigned position) {
    definition.reg = static_cast<uint16_t>(position);
    registers_.put(definition.temp(), position);
  }

  void release_killed(const Instr& instr) {
    for (const Operand& operand : instr.operands()) {
      if (operand.kill) registers_.release(operand.temp());
    }
  }

  void undo(const Instr& instr, unsigned placed) {
    for (const Definition& definition : instr.definitions().first(placed)) {
      if (definition.is_temp() && !takes_over(instr, definition)) {
        registers_.release(definition.temp());
      }
    }
    for (const Operand& operand : instr.operands()) {
      if (operand.kill) registers_.put(operand.temp(), operand.reg);
    }
  }

  // `offset` is the size of the definitions before this one.
  unsigned choose(const Instr& instr, unsigned index, unsigned offset) const {
    const Definition& definition = instr.definition(index);
    unsigned nearby = kNoRegister;
    switch (definition.constraint()) {
      case Constraint::none:
        if (instr.is_pseudo()) nearby = without_copy(instr, index, offset);
        break;
      case Constraint::fixed:
      case Constraint::prefer_register:
        if (registers_.is_free(definition.reg_class(), definition.reg)) return definition.reg;
        if (definition.is_fixed()) return kNoRegister;
        break;
      case Constraint::prefer_operand:
        nearby = register_of(instr.operand(definition.operand_index()), definition.file());
        break;
      case Constraint::tied:
        if (instr.operand(definition.operand_index()).is_temp()) return kNoRegister;
        break;
    }
    return registers_.choose(definition.temp(), nearby);
  }

  static unsigned register_of(const Operand& operand, File file) {
    return operand.kill && operand.file() == file ? operand.reg : kNoRegister;
  }

  // Where a definition of a pseudo-instruction finds its value, or most of it, already in place.
  unsigned without_copy(const Instr& instr, unsigned index, unsigned offset) const {
    const RegClass reg_class = instr.definition(index).reg_class();
    if (instr.opcode == kParallelCopy) return register_of(instr.operand(index), reg_class.file());
    if (instr.opcode == kSplit) return register_of(instr.operand(0), reg_class.file()) + offset;
    for (const Operand& part : instr.operands()) {
      const unsigned base = register_of(part, reg_class.file()) - offset;
      if (registers_.fits(reg_class, base)) return base;
      offset += part.size();
    }
    return kNoRegister;
  }

  // The claims are the live values, then copies for fixed operands, then the definitions.
  void assign_with_moves(Instr& instr, File file) {
    claims_.clear();
    registers_.claim_live(file, claims_);
    const uint32_t live_count = claims_.size();
    claim_operands(instr, file, live_count);
    uint32_t next = claims_.size();
    claim_definitions(instr, file);
    registers_.rearrange(file, claims_, live_count);
    for (const Claim& claim : claims_) {
      if (claim.from != kNoRegister) copies_.move(claim.temp, claim.to, claim.from);
    }

    for (Operand& operand : instr.operands()) {
      if (!operand.is_temp() || operand.file() != file) continue;
      if (!operand.is_fixed()) operand.reg = registers_.position(operand.temp());
      if (operand.kill) registers_.release(operand.temp());
    }
    for (Definition& definition : instr.definitions()) {
      if (!definition.is_temp() || definition.file() != file) continue;
      Operand* tied = definition.is_tied() ? &instr.operand(definition.operand_index()) : nullptr;
      define(definition, takes_over(instr, definition) ? tied->reg : claims_[next++].to);
      if (tied && tied->is_temp()) tied->reg = definition.reg;
    }
  }

  void claim_operands(const Instr& instr, File file, uint32_t live_count) {
    const Claim::Lifetime dying = keeps_operands(instr) ? Claim::throughout : Claim::before;
    for (const Operand& operand : instr.operands()) {
      if (!operand.is_temp() || operand.file() != file) continue;
      const auto from = static_cast<uint16_t>(registers_.position(operand.temp()));
      Claim& value = *std::partition_point(claims_.begin(), claims_.begin() + live_count,
                                           [&](const Claim& claim) { return claim.from < from; });
      if (operand.kill) value.lifetime = dying;
      if (!operand.is_fixed() || is_claimed(operand)) continue;
      if (!value.fixed && (operand.kill || !overlaps_fixed_definition(instr, operand))) {
        value.fixed = true;
        value.to = operand.reg;
      } else {
        claims_.push_back({operand.temp(), dying, true, from, operand.reg});
      }
    }
  }

  bool is_claimed(const Operand& fixed) const {
    return std::any_of(claims_.begin(), claims_.end(), [&](const Claim& claim) {
      return claim.fixed && claim.temp == fixed.temp() && claim.to == fixed.reg;
    });
  }

  static bool overlaps_fixed_definition(const Instr& instr, const Operand& operand) {
    const auto definitions = instr.definitions();
    return std::any_of(definitions.begin(), definitions.end(), [&](const Definition& other) {
      return other.is_fixed() && other.file() == operand.file() &&
             other.reg < operand.reg + operand.size() && operand.reg < other.reg + other.size();
    });
  }

  void claim_definitions(const Instr& instr, File file) {
    for (const Definition& definition : instr.definitions()) {
      if (!definition.is_temp() || definition.file() != file) continue;
      if (takes_over(instr, definition)) continue;
      Claim claim = {definition.temp(), Claim::after, definition.is_fixed()};
      const unsigned wish = registers_.wish(claim.temp);
      if (claim.fixed || definition.constraint() == Constraint::prefer_register) {
        claim.to = definition.reg;
      } else if (registers_.fits(definition.reg_class(), wish)) {
        claim.to = static_cast<uint16_t>(wish);
      }
      if (definition.is_tied() && instr.operand(definition.operand_index()).is_temp()) {
        claim.temp = instr.operand(definition.operand_index()).temp();
        claim.from = static_cast<uint16_t>(registers_.position(claim.temp));
        claim.lifetime = Claim::throughout;
      }
      claims_.push_back(claim);
    }
  }

  Program& program_;
  const Liveness& liveness_;
  Registers registers_;
  std::span<Boundaries> boundaries_;
  Vec<Claim> claims_;
  CopyList copies_;
  PerFile<unsigned> arguments_end_ = {};
};

}  // namespace

PerFile<unsigned> assign_registers(Program& program, const Liveness& liveness,
                                   const PerFile<RegisterBudget>& budget) {
  return Assigner(program, liveness, budget).run();
}

PerFile<unsigned> allocate_registers(Program& program, const Liveness& liveness,
                                     const PerFile<RegisterBudget>& budget, bool check) {
  const PerFile<unsigned> used = assign_registers(program, liveness, budget);
  if (check) check_allocation(program, {budget.vector.limit, budget.scalar.limit});
  resolve_pseudos(program);
  return used;
}

}  // namespace scoria::backend
