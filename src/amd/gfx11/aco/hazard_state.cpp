#include "amd/gfx11/aco/hazard_state.h"

#include <utility>

namespace scoria::aco::gfx11 {
namespace {

constexpr uint8_t kTranscendentalShadow = 6;
constexpr unsigned kMostAfterSecondWrite = 4;
constexpr unsigned kMostBetweenWrites = 2;

// Calls `function` with the index of each.
template <typename Function>
void for_each_vgpr(std::span<const Operand> operands, Function&& function) {
  for_each_register(operands, [&](unsigned code) {
    if (code >= isa::kFirstVgpr) function(code - isa::kFirstVgpr);
  });
}

// vcc is among them, and exec is not.
template <typename Function>
void for_each_sgpr(std::span<const Operand> operands, Function&& function) {
  for_each_register(operands, [&](unsigned code) {
    if (code <= isa::kVccHi) function(code);
  });
}

bool any_in(std::span<const Operand> operands, const Vgprs& vgprs) {
  bool found = false;
  for_each_vgpr(operands, [&](unsigned vgpr) { found |= vgprs[vgpr]; });
  return found;
}

// Returns whether `set` grew.
template <typename Set>
bool unite(Set& set, const Set& other) {
  const Set before = set;
  set |= other;
  return set != before;
}

// The carry of a sum, the selector of v_cndmask, or the vcc of v_div_fmas.
std::span<const Operand> lane_mask_of(const Instr& valu) {
  constexpr unsigned kMaskSlot = 2;
  const isa::OpcodeInfo& opcode = info(valu);
  if (opcode.has(isa::Property::reads_vcc)) return valu.operands().last(1);
  if (opcode.operands[kMaskSlot].type != isa::Type::lane_mask) return {};
  return valu.operands().subspan(kMaskSlot, 1);
}

}  // namespace

bool TranscendentalUse::threatens(const Instr& valu) const {
  return is_pending() && any_in(valu.operands(), results_[0].vgprs | results_[1].vgprs);
}

void TranscendentalUse::note(const Instr& valu) {
  for (Result& result : results_) {
    if (result.remaining != 0 && --result.remaining == 0) result.vgprs.reset();
  }
  if (!info(valu).has(isa::Property::transcendental)) return;
  results_[1] = std::exchange(results_[0], {.remaining = kTranscendentalShadow});
  for_each_vgpr(valu.definitions(), [&](unsigned vgpr) { results_[0].vgprs[vgpr] = true; });
}

bool TranscendentalUse::join(const TranscendentalUse& other) {
  bool changed = false;
  for (size_t index = 0; index < results_.size(); ++index) {
    Result& result = results_[index];
    const Result& added = other.results_[index];
    changed |= unite(result.vgprs, added.vgprs) || added.remaining > result.remaining;
    result.remaining = std::max(result.remaining, added.remaining);
  }
  return changed;
}

unsigned PartialForwarding::ages_of(unsigned vgpr) const {
  unsigned ages = 0;
  for (unsigned age = 0; age < kDepth; ++age) ages |= written_[slot_of(age)][vgpr] << age;
  return ages;
}

bool PartialForwarding::threatens(const Instr& valu) const {
  if (exec_writes_ <= 1) return false;  // No VALU has followed a write of exec.
  bool found = false;
  for_each_vgpr(valu.operands(), [&](unsigned second) {
    unsigned dangerous = 0;  // The ages of a first write.
    for_each_bit(ages_of(second) & low_mask(kMostAfterSecondWrite + 1), [&](unsigned age) {
      const unsigned near = low_mask(kMostBetweenWrites + 1) << (age + 1);
      if (const unsigned crossed = exec_writes_ & near) {
        dangerous |= near & ~low_mask(std::countr_zero(crossed));
      }
    });
    if (dangerous == 0) return;
    for_each_vgpr(valu.operands(),
                  [&](unsigned first) { found |= first != second && ages_of(first) & dangerous; });
  });
  return found;
}

void PartialForwarding::note(const Instr& valu) {
  latest_ = slot_of(kDepth - 1);
  written_[latest_].reset();
  exec_writes_ <<= 1;
  has_writes_ = true;
  for_each_vgpr(results_of(valu), [&](unsigned vgpr) {
    for (Vgprs& earlier : written_) earlier[vgpr] = false;
    written_[latest_][vgpr] = true;
  });
}

void PartialForwarding::clear() {
  if (std::exchange(has_writes_, false)) written_ = {};
  exec_writes_ = 0;
}

bool PartialForwarding::join(const PartialForwarding& other) {
  if (!other.has_writes_) return false;
  has_writes_ = true;
  bool changed = unite(exec_writes_, other.exec_writes_);
  for (unsigned age = 0; age < kDepth; ++age) {
    changed |= unite(written_[slot_of(age)], other.written_[other.slot_of(age)]);
  }
  return changed;
}

void MaskWrite::demand(const Instr& alu, isa::DependencyCounts& counts) const {
  if (by_scalar_.none() && by_vector_.none()) return;
  for_each_sgpr(alu.operands(), [&](unsigned code) {
    if (by_scalar_[code]) counts.salu_sgpr_writes = 0;
    if (by_vector_[code])
      (code >= isa::kVcc ? counts.valu_vcc_writes : counts.valu_sgpr_writes) = 0;
  });
}

void MaskWrite::note_results(const Instr& alu, Sgprs& written) const {
  if (masks_.none()) return;
  bool overwrites = false;
  for_each_sgpr(alu.definitions(), [&](unsigned code) { overwrites |= masks_[code]; });
  if (overwrites) for_each_sgpr(alu.definitions(), [&](unsigned code) { written[code] = true; });
}

void MaskWrite::note_vector(const Instr& valu) {
  if (masks_.any()) for_each_sgpr(valu.operands(), [&](unsigned) { masks_.reset(); });
  note_results(valu, by_vector_);
  for_each_sgpr(lane_mask_of(valu), [&](unsigned code) { masks_[code] = true; });
}

void MaskWrite::note_scalar(const Instr& salu) { note_results(salu, by_scalar_); }

void MaskWrite::waited(isa::DependencyCounts counts) {
  constexpr Sgprs kPair = 0b11;
  const Sgprs vcc = kPair << isa::kVcc;
  if (counts.salu_sgpr_writes == 0) by_scalar_.reset();
  if (counts.valu_vgpr_writes == 0 || counts.valu_sgpr_writes == 0) by_vector_ &= vcc;
  if (counts.valu_vgpr_writes == 0 || counts.valu_vcc_writes == 0) by_vector_ &= ~vcc;
}

bool MaskWrite::join(const MaskWrite& other) {
  bool changed = unite(masks_, other.masks_);
  changed |= unite(by_scalar_, other.by_scalar_);
  return unite(by_vector_, other.by_vector_) || changed;
}

bool MemoryOperands::threatens(const Instr& parameter_load) const {
  return any_in(parameter_load.definitions(), used_);
}

void MemoryOperands::note(const Instr& access) {
  const auto use = [&](unsigned vgpr) { used_[vgpr] = true; };
  for_each_vgpr(access.operands(), use);
  for_each_vgpr(access.definitions(), use);
}

bool MemoryOperands::join(const MemoryOperands& other) { return unite(used_, other.used_); }

}  // namespace scoria::aco::gfx11
