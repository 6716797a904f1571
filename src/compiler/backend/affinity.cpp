#include "compiler/backend/affinity.h"

namespace scoria::backend {
namespace {

class AffinityFinder {
 public:
  explicit AffinityFinder(const Program& program)
      : program_(program),
        members_(program.arena().array<Membership>(program.temp_count)),
        groups_(program.arena(), 1) {}

  Affinities run() {
    for (uint32_t index = program_.blocks.size(); index-- > 0;) {
      const Block& block = program_.blocks[index];
      if (block.is_latch()) {
        for (const Instr* phi : program_.blocks[block.successors.scalar[0]].phis) close_cycle(*phi);
      }
      for (uint32_t i = block.instrs.size(); i-- > 0;) visit(*block.instrs[i]);
      for (const Instr* phi : block.phis) visit_phi(*phi, block.kind == BlockKind::loop_header);
    }
    for (Membership& member : members_) {
      const Membership outer = groups_[member.group].part_of;
      if (outer.group) member = {outer.group, static_cast<uint32_t>(outer.offset + member.offset)};
    }
    return {members_, groups_};
  }

 private:
  Group& counting_group(uint32_t group) {
    const uint32_t outer = groups_[group].part_of.group;
    return groups_[outer ? outer : group];
  }

  void join(const Operand& value, uint32_t group, unsigned offset) {
    Membership& member = members_[value.id()];
    if (member.group || !group || value.file() != groups_[group].reg_class.file()) return;
    member = {group, offset};
    ++counting_group(group).unplaced;
  }

  Membership group_for(const Operand& value) {
    if (!members_[value.id()].group) {
      groups_.push_back({value.reg_class()});
      join(value, groups_.size() - 1, 0);
    }
    return members_[value.id()];
  }

  // A copy on the back edge would run in every iteration, so the next value follows the phi. What
  // it wished for after the loop passes to the phi.
  void close_cycle(const Instr& phi) {
    const Operand& next = phi.operand(1);
    if (!next.is_temp() || next.id() == phi.definition().id()) return;
    const Membership wish = std::exchange(members_[next.id()], {});
    if (wish.group) --counting_group(wish.group).unplaced;
    join(phi.definition(), wish.group, wish.offset);
    groups_[group_for(next).group].loop_phi = phi.definition().id();
  }

  void visit_phi(const Instr& phi, bool in_header) {
    const Membership result = group_for(phi.definition());
    for (const Operand& source : phi.operands().first(in_header ? 1 : phi.operand_count)) {
      if (source.is_temp()) join(source, result.group, result.offset);
    }
  }

  void visit(const Instr& instr) {
    if (instr.opcode == kCollect) {
      visit_collect(instr);
    } else if (instr.opcode == kSplit) {
      visit_split(instr);
    } else if (instr.opcode == kParallelCopy) {
      for (unsigned i = 0; i < instr.operand_count; ++i) {
        pass_back(instr.definition(i), instr.operand(i));
      }
    } else {
      for (const Definition& definition : instr.definitions()) {
        if (definition.is_tied() || definition.constraint() == Constraint::prefer_operand) {
          pass_back(definition, instr.operand(definition.operand_index()));
        }
      }
    }
  }

  void pass_back(const Definition& definition, const Operand& source) {
    if (!source.is_temp() || !source.kill || source.size() != definition.size()) return;
    const Membership result = members_[definition.id()];
    join(source, result.group, result.offset);
  }

  void visit_collect(const Instr& collect) {
    const Membership result = group_for(collect.definition());
    Group& group = groups_[result.group];
    group.is_chain |= group.has_split && group.loop_phi == 0;
    unsigned offset = result.offset;
    for (const Operand& part : collect.operands()) {
      if (part.is_temp() && part.kill) join(part, result.group, offset);
      offset += part.size();
    }
  }

  void visit_split(const Instr& split) {
    const Operand& whole = split.operand(0);
    if (!whole.kill) return;
    unsigned offset = 0;
    for (const Definition& part : split.definitions()) {
      const Membership wish = part.is_temp() ? members_[part.id()] : Membership();
      if (wish.group && wish.offset >= offset &&
          wish.offset - offset + whole.size() <= groups_[wish.group].reg_class.size()) {
        join(whole, wish.group, wish.offset - offset);
        groups_[wish.group].has_split = true;
      }
      offset += part.size();
    }
    if (!members_[whole.id()].group) line_up_parts(split);
  }

  // The parts of a loaded vector that go to phis of their own need those side by side.
  void line_up_parts(const Instr& split) {
    unsigned offset = 0;
    for (const Definition& part : split.definitions()) {
      const uint32_t inner = part.is_temp() ? members_[part.id()].group : 0;
      if (inner && groups_[inner].reg_class == part.reg_class() && groups_[inner].is_simple()) {
        const uint32_t outer = group_for(split.operand(0)).group;
        groups_[inner].part_of = {outer, offset};
        groups_[outer].has_parts = true;
        groups_[outer].unplaced += groups_[inner].unplaced;
      }
      offset += part.size();
    }
  }

  const Program& program_;
  std::span<Membership> members_;
  Vec<Group> groups_;
};

}  // namespace

Affinities find_affinities(const Program& program) { return AffinityFinder(program).run(); }

}  // namespace scoria::backend
