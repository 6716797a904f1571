#include "compiler/nir/value_table.h"

#include <algorithm>

#include "util/bits.h"
#include "util/hash.h"

namespace scoria::nir {
namespace {

constexpr uint32_t kLeastSlots = 128;

bool same_sources(std::span<const Value> a, std::span<const Value> b, bool commutative) {
  if (a.size() != b.size()) return false;
  const size_t swapped = commutative && a[0] == b[1] && a[1] == b[0] ? 2 : 0;
  for (size_t i = swapped; i < a.size(); ++i) {
    if (a[i] != b[i]) return false;
  }
  return true;
}

uint64_t hash_header(Op op, Type type, uint32_t immediate) {
  return hash_word(
      0, uint64_t{immediate} << 32 | static_cast<uint32_t>(op) << 8 | std::bit_cast<uint8_t>(type));
}

}  // namespace

ValueTable::ValueTable(const Shader& shader)
    : shader_(shader),
      first_users_(shader.arena()),
      slots_(
          shader.arena().array<Slot>(std::bit_ceil(std::max(shader.capacity() / 2, kLeastSlots)))) {
}

bool ValueTable::is_equal(Value value, const Operation& operation) const {
  const Instr& instr = shader_[value];
  if (instr.op != operation.op || instr.type != operation.type) return false;
  const OpInfo& op_info = info(operation.op);
  return (op_info.immediate == Immediate::none || instr.immediate() == operation.immediate) &&
         same_sources(shader_.sources(value), operation.sources, op_info.is(kTraitCommutative));
}

template <typename Matches>
Value& ValueTable::probe(uint64_t wide_hash, const Matches& matches) {
  if (size_t{used_} * 2 >= slots_.size()) grow();
  const uint32_t hash = high_word(wide_hash);
  const size_t mask = slots_.size() - 1;
  for (size_t index = hash & mask;; index = (index + 1) & mask) {
    Slot& slot = slots_[index];
    if (slot.value == kNoValue) {
      slot.hash = hash;
      ++used_;
      return slot.value;
    }
    if (slot.hash == hash && matches(slot.value)) return slot.value;
  }
}

Value& ValueTable::hashed_entry(const Operation& operation) {
  const bool commutative = info(operation.op).is(kTraitCommutative);
  uint64_t hash = hash_header(operation.op, operation.type, operation.immediate);
  std::span<const Value> rest = operation.sources;
  if (commutative) {
    hash = hash_word(hash, uint64_t{std::min(rest[0], rest[1])} << 32 | std::max(rest[0], rest[1]));
    rest = rest.subspan(2);
  }
  for (const Value source : rest) hash = hash_word(hash, source);
  return probe(hash, [&](Value value) { return is_equal(value, operation); });
}

Value& ValueTable::constant_entry(Type type, uint64_t bits) {
  const uint64_t hash = hash_word(hash_header(Op::constant, type, high_word(bits)), low_word(bits));
  return probe(hash, [&](Value value) {
    const Instr& instr = shader_[value];
    return instr.op == Op::constant && instr.type == type && instr.bits() == bits;
  });
}

void ValueTable::grow() {
  const std::span<const Slot> old =
      std::exchange(slots_, shader_.arena().array<Slot>(slots_.size() * 4));
  const size_t mask = slots_.size() - 1;
  for (const Slot& slot : old) {
    if (slot.value == kNoValue) continue;
    size_t index = slot.hash & mask;
    while (slots_[index].value != kNoValue) index = (index + 1) & mask;
    slots_[index] = slot;
  }
}

}  // namespace scoria::nir
