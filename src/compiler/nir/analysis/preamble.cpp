// A forward walk copies every invariant value through a builder, which merges the equal ones of
// different arms. A backward walk gives slots to those that the rest of the shader reads.
#include "compiler/nir/analysis/preamble.h"

#include <algorithm>

#include "compiler/nir/builder.h"

namespace scoria::nir {
namespace {

// About what a wave spends on skipping the preamble.
constexpr uint32_t kLeastGain = 3;

class PreambleFinder {
 public:
  PreambleFinder(const Shader& shader, RewriteGate& gate)
      : main_(shader),
        arena_(shader.arena()),
        gate_(gate),
        invariant_(arena_.array<bool>(shader.size())) {}

  std::optional<Preamble> run(uint32_t max_slots) {
    if (!gate_.is_open() || find_invariants() < kLeastGain || !gate_.allow()) return std::nullopt;
    Shader preamble(arena_, main_.interface);
    Builder builder(preamble, gate_);
    copy_invariants(builder);
    return assign_slots(builder, max_slots);
  }

 private:
  // Returns their cost.
  uint32_t find_invariants() {
    uint32_t cost = 0;
    uint32_t depth = 0;
    for (const Value value : values(main_)) {
      const Op op = main_.op(value);
      depth += op == Op::begin_if || op == Op::begin_loop || op == Op::terminate_if;
      depth += op == Op::terminate_if;  // All that follows is conditional.
      depth -= op == Op::end_if || op == Op::end_loop;
      const std::span<const Value> sources = main_.sources(value);
      const auto is_invariant = [&](Value source) { return invariant_[source]; };
      invariant_[value] =
          std::all_of(sources.begin(), sources.end(), is_invariant) && can_move(value, depth != 0);
      if (invariant_[value]) cost += info(op).is(kTraitLoad) ? kLeastGain : info(op).cost;
    }
    return cost;
  }

  Value condition_of(Value phi) const { return main_.source(main_.construct_of(phi).begin, 0); }

  bool can_move(Value value, bool is_conditional) const {
    const Op op = main_.op(value);
    if (info(op).is(kTraitLoad) || op == Op::buffer_size) {
      const bool never_changes = !main_.reads(value) && !main_.writes(value);
      return never_changes && (!is_conditional || is_constant_vector(main_.source(value, 0)));
    }
    // It becomes a select, which a target may lack at 64 bits.
    if (op == Op::phi) return invariant_[condition_of(value)] && main_.type(value).bits() < 64;
    return info(op).is(kTraitAlu) || op == Op::constant || op == Op::undef || op == Op::argument ||
           op == Op::vec || op == Op::extract;
  }

  bool is_constant_vector(Value value) const {
    const std::span<const Value> parts = main_.sources(value);
    return main_.op(value) == Op::vec && std::all_of(parts.begin(), parts.end(), [&](Value part) {
             return main_.is_constant(part);
           });
  }

  void copy_invariants(Builder& builder) {
    copies_ = arena_.array<Value>(main_.size());
    for (const Value value : values(main_)) {
      if (invariant_[value]) copies_[value] = copy(builder, value);
    }
  }

  Value copy(Builder& builder, Value value) const {
    const Instr& instr = main_[value];
    if (instr.op == Op::constant) return builder.constant(instr.type, instr.bits());
    if (instr.op == Op::undef) return builder.undef(instr.type);
    builder.set_exact(instr.exact);
    builder.set_location(main_.location(value));
    std::array<Value, Type::kMaxComponents> sources = {};
    size_t count = 0;
    for (const Value source : main_.sources(value)) sources[count++] = copies_[source];
    if (instr.op == Op::phi) {
      return builder.select(copies_[condition_of(value)], sources[0], sources[1]);
    }
    const uint32_t immediate = info(instr.op).immediate == Immediate::none ? 0 : instr.immediate();
    return builder.emit({instr.op, instr.type, {sources.data(), count}, immediate});
  }

  bool is_worth_a_slot(Value value) const {
    const Op op = main_.op(value);
    return invariant_[value] && main_.type(value).components() == 1 &&
           main_.type(value).bits() <= 32 && (info(op).cost != 0 || op == Op::extract);
  }

  Preamble assign_slots(Builder& builder, uint32_t max_slots) {
    const std::span<uint16_t> loads = arena_.array(main_.size(), kNoSlot);
    Vec<uint16_t> stores(arena_);
    uint16_t slot_count = 0;
    const std::span<bool> read = arena_.array<bool>(main_.size());
    for (uint32_t id = 0; id < main_.construct_count(); ++id) {
      for (const Value phi : main_.construct(ConstructId{id}).loop_phis) {
        read[main_.source(phi, 1)] = true;
      }
    }
    for (uint32_t index = main_.size() - 1; index > 0; --index) {
      const Value value{index};
      if (invariant_[value] && !read[value]) continue;
      if (is_worth_a_slot(value)) {
        Value stored = copies_[value];
        if (main_.type(value) != kWord) stored = to_word(builder, stored);
        stores.resize(builder.shader().size(), kNoSlot);
        if (stores[stored] == kNoSlot && slot_count < max_slots) stores[stored] = slot_count++;
        loads[value] = stores[stored];
        if (loads[value] != kNoSlot) continue;
      }
      for (const Value source : main_.sources(value)) read[source] = true;
    }
    stores.resize(builder.shader().size(), kNoSlot);
    return {builder.shader(), {stores.data(), stores.size()}, loads, slot_count};
  }

  static Value to_word(Builder& builder, Value value) {
    if (builder.type_of(value) != kBool) return builder.u2u(kWord, value);
    const Value one = builder.u32(1);
    return builder.select(value, one, builder.u32(0));
  }

  const Shader& main_;
  Arena& arena_;
  RewriteGate& gate_;
  std::span<bool> invariant_;
  std::span<Value> copies_;
};

}  // namespace

std::optional<Preamble> find_preamble(const Shader& shader, uint32_t max_slots, RewriteGate& gate) {
  return PreambleFinder(shader, gate).run(max_slots);
}

}  // namespace scoria::nir
