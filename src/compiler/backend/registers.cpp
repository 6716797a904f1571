#include "compiler/backend/registers.h"

#include "util/bits.h"
#include "util/error.h"

namespace scoria::backend {
namespace {

unsigned first_end(const Program& program, File file, Demand demand, RegisterBudget budget) {
  const unsigned granule = program.rules().max_alignment[file];
  const auto needed = static_cast<unsigned>(demand.all);
  SCORIA_ASSERT(needed <= budget.limit && budget.limit <= kMaxFileSize);
  return std::min(align_up(std::max(needed, budget.target), granule), budget.limit);
}

}  // namespace

Registers::Registers(const Program& program, const Liveness& liveness,
                     const PerFile<RegisterBudget>& budget)
    : program_(program),
      places_(program.arena().array<Place>(program.temp_count)),
      affinities_(find_affinities(program)),
      files_{
          {program.arena(), first_end(program, File::vector, liveness.demand.vector, budget.vector),
           budget.vector.limit},
          {program.arena(), first_end(program, File::scalar, liveness.demand.scalar, budget.scalar),
           budget.scalar.limit}} {}

void Registers::enter_block(File file, std::span<const Temp> live,
                            std::span<const Displacement> displaced) {
  FileState& state = files_[file];
  state.displaced.clear();
  state.used = {};
  for (const Temp temp : live) places_[temp.id()].current = places_[temp.id()].home;
  for (const Displacement& entry : displaced) places_[entry.temp.id()].current = entry.position;
  for (const Temp temp : live) occupy(temp);
}

std::span<const Displacement> Registers::displacements(File file) const {
  Vec<Displacement> result(program_.arena());
  for (const Temp temp : files_[file].displaced) {
    const Place place = places_[temp.id()];
    if (place.current != place.home) result.push_back({temp, place.current});
  }
  return {result.begin(), result.end()};
}

unsigned Registers::choose_in_group(Temp temp, unsigned nearby) const {
  const Membership member = affinities_.of_temp[temp.id()];
  const Group& group = affinities_.groups[member.group];
  unsigned base = group.base;
  if (base == kNoRegister) {
    if (fits(temp.reg_class(), nearby)) return nearby;
    base = find_gap(group.reg_class);
  }
  return fits(temp.reg_class(), base + member.offset) ? base + member.offset : kNoRegister;
}

void Registers::settle_group(Temp temp, unsigned position) {
  const Membership member = affinities_.of_temp[temp.id()];
  Group& group = affinities_.groups[member.group];
  const bool is_astray =
      group.is_chain && temp.size() > kHalvesPerWord && position != 0U + group.base + member.offset;
  if (is_astray) {
    reserve(group, false);
    group.base = kNoRegister;
  }
  if (group.base == kNoRegister && fits(group.reg_class, position - member.offset)) {
    group.base = static_cast<uint16_t>(position - member.offset);
  }
  reserve(group, --group.unplaced > 0);
}

void Registers::reserve(const Group& group, bool reserved) {
  if (group.base == kNoRegister) return;
  RegisterSet& set = files_[group.reg_class.file()].reserved;
  if (reserved) {
    set.add(group.base, group.reg_class.size());
  } else {
    set.remove(group.base, group.reg_class.size());
  }
}

void Registers::follow_loop_phi(const Instr& phi) {
  if (!phi.operand(1).is_temp()) return;
  Group& group = affinities_.groups[affinities_.of_temp[phi.operand(1).id()].group];
  if (group.loop_phi != phi.definition().id()) return;
  reserve(group, false);
  group.base = phi.definition().reg;
  reserve(group, group.unplaced > 0);
}

void Registers::claim_live(File file, Vec<Claim>& claims) const {
  const FileState& state = files_[file];
  for (unsigned position = state.used.next(0); position != kNoRegister;) {
    const Temp temp = state.starting_at[position];
    const auto here = static_cast<uint16_t>(position);
    claims.push_back({.temp = temp, .lifetime = Claim::throughout, .from = here, .to = here});
    position = state.used.next(position + program_.footprint(temp.reg_class()));
  }
}

void Registers::rearrange(File file, std::span<Claim> claims, uint32_t live_count) {
  constexpr unsigned kGrowth = 8;
  FileState& state = files_[file];
  while (!displace(program_, claims, state.end)) {
    if (state.end == state.limit) {
      if (compact(program_, claims, state.end)) break;
      fail(ErrorKind::internal, "the fixed registers of an instruction leave no room");
    }
    state.end = std::min(state.end + kGrowth, state.limit);
  }
  state.used = {};
  for (const Claim& claim : claims.first(live_count)) {
    if (claim.to == claim.from) {
      state.used.add(claim.to, program_.footprint(claim.temp.reg_class()));
    } else {
      put(claim.temp, claim.to);
    }
  }
  for (const Claim& claim : claims) count_use(claim.temp.reg_class(), claim.to);
}

}  // namespace scoria::backend
