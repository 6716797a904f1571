#include "amd/aco/isel/planner.h"

#include <algorithm>

#include "amd/aco/isel/constant_bus.h"
#include "util/error.h"

namespace scoria::aco::isel {

using enum isa::Opcode;

const BitwiseOpcodes& bitwise_opcodes(unsigned bits) {
  static constexpr BitwiseOpcodes kWord = {
      s_not_b32,   s_and_b32,  s_or_b32,      s_xor_b32,    s_nand_b32,    s_nor_b32, s_xnor_b32,
      s_andn2_b32, s_orn2_b32, s_cselect_b32, s_cmp_lg_u32, s_ff1_i32_b32, s_lshl_b32};
  static constexpr BitwiseOpcodes kPair = {
      s_not_b64,   s_and_b64,  s_or_b64,      s_xor_b64,    s_nand_b64,    s_nor_b64, s_xnor_b64,
      s_andn2_b64, s_orn2_b64, s_cselect_b64, s_cmp_lg_u64, s_ff1_i32_b64, s_lshl_b64};
  return bits == 64 ? kPair : kWord;
}

Planner::Planner(const nir::Shader& shader, Facts& facts, nir::RewriteGate& gate,
                 amd::Generation generation, unsigned wave_size)
    : shader_(shader),
      facts_(facts),
      gate_(gate),
      generation_(generation),
      traits_(isa::traits(generation)),
      wave_size_(wave_size),
      mask_(bitwise_opcodes(wave_size)),
      steps_(shader.arena()),
      pairer_(steps_, gate) {
  steps_.reserve(shader.size());
}

std::span<const Step> Planner::run() {
  for (uint32_t index = shader_.size() - 1; index > 0; --index) {
    const Value value{index};
    const nir::OpInfo& op = info(shader_.op(value));
    if (op.is(nir::kTraitPlaceless)) continue;
    if (!facts_[value].needed && (op.is(nir::kTraitAlu) || !shader_.writes(value))) continue;
    if (op.is(nir::kTraitMarker) || shader_.op(value) == Op::barrier) pairer_.forget();
    // The steps of one value are pushed in the order in which they run.
    const uint32_t first = steps_.size();
    plan(value);
    std::reverse(steps_.begin() + first, steps_.end());
  }
  return {steps_.data(), steps_.size()};
}

void Planner::plan(Value value) {
  const nir::Instr& instr = shader_[value];
  const nir::OpInfo& op = info(instr.op);
  if (instr.type == nir::kBool && (op.is(nir::kTraitAlu) || instr.op == Op::elect)) {
    plan_boolean(value);
  } else if (is_left_to_emission(value)) {
    leave_to_emission(value);
  } else if (instr.op == Op::select) {
    define(value, match_select(value));
  } else if (op.is(nir::kTraitFloating)) {
    define(value, match_float(value));
  } else if (const std::optional<Step> field = match_field(value)) {
    define(value, *field);
  } else if (op.is(nir::kTraitAlu)) {
    define(value, in_vgpr(value) ? match_vector_integer(value) : match_scalar_integer(value));
  } else if (op.immediate == nir::Immediate::access) {
    plan_memory(value);
  } else if (instr.op == Op::begin_if || instr.op == Op::break_if) {
    plan_branch(value);
  } else if (instr.op == Op::lane_id) {
    define(value, match_lane_id());
  } else if (instr.op == Op::load_varying) {
    // Its weights are read one by one, so their vector is never put together.
    const Value weights = source(value, 0);
    SCORIA_ASSERT(shader_.op(weights) == Op::vec);
    push({.sources = {source(weights, 0), source(weights, 1)}, .result = value});
  } else {
    leave_to_emission(value);
  }
}

// The arithmetic that works on the separate words of its values.
bool Planner::is_left_to_emission(Value value) const {
  constexpr nir::OpSet kByWords = {Op::join_words, Op::iadd, Op::isub, Op::fneg, Op::fabs};
  return facts_.is_part(value) || (size_of(value) == 64 && kByWords.contains(shader_.op(value)));
}

void Planner::leave_to_emission(Value value) {
  for (const Value used : shader_.sources(value)) facts_[used].needed = true;
  push({.result = value});
}

void Planner::push(const Step& step) {
  for (const Source& used : step.sources) {
    if (used.is_value()) facts_[used.value()].needed = true;
  }
  facts_[step.old_result].needed = true;
  steps_.push_back(step);
}

void Planner::define(Value value, Step step) {
  step.result = value;
  select_parts(step);
  push(step);
}

Value Planner::push_temporary(const Step& step) {
  const Value value = facts_.add();
  define(value, step);
  return value;
}

Step Planner::direct(Opcode opcode, Value value) const {
  if (opcode == isa::kNoOpcode) {
    fail(ErrorKind::internal, "no instruction for {}", info(shader_.op(value)).name);
  }
  Step step = {opcode};
  const std::span<const Value> sources = shader_.sources(value);
  std::copy(sources.begin(), sources.end(), step.sources.begin());
  return step;
}

std::optional<uint32_t> Planner::constant(Value value) const {
  if (!shader_.is_constant(value) || size_of(value) == 64) return std::nullopt;
  return static_cast<uint32_t>(shader_[value].bits());
}

bool Planner::can_absorb(Value value, Op op) {
  const ValueFacts& facts = facts_[value];
  return shader_.op(value) == op && facts.uses == 1 && !facts.needed && gate_.allow();
}

// A product also goes away if each of several sums takes it in.
bool Planner::can_absorb_in_sum(Value value, Op op) {
  const ValueFacts& facts = facts_[value];
  return shader_.op(value) == op && facts.uses == facts.sum_uses && !facts.needed && gate_.allow();
}

std::optional<Planner::Nested> Planner::find_nested(Value value, Op op) {
  const bool is_sum = shader_.op(value) == Op::iadd && op != Op::iadd;
  for (unsigned index = 0; index < 2; ++index) {
    const Value inner = source(value, index);
    if (is_sum ? can_absorb_in_sum(inner, op) : can_absorb(inner, op)) {
      return Nested{inner, source(value, 1 - index)};
    }
  }
  return std::nullopt;
}

// Such a value is worth a register: a literal, say, where an instruction has no room for it.
bool Planner::is_widely_used(Value value) const {
  constexpr uint32_t kFewestUses = 3;
  return facts_[value].uses >= kFewestUses;
}

unsigned Planner::literal_slots(const Step& step) const {
  if (traits_.has_vop3_literals) return kAnySlot;
  unsigned registers = 0;
  for (unsigned index = 0; index < step.sources.size(); ++index) {
    const Source used = step.sources[index];
    registers |= (used.is_value() && !shader_.is_constant(used.value())) << index;
  }
  return short_literal_slots(step, info_here(step.opcode), registers);
}

// Absorbing gains nothing if an operand must then be copied.
bool Planner::fits_constant_bus(const Step& step) const {
  ConstantBus bus(info(step.opcode), traits_);
  const isa::Type type = info(step.opcode).operands[0].type;
  // Where VOP3 has no literal, a scalar move is still better than a second vector instruction.
  const bool moves_constants = !traits_.has_vop3_literals;
  return std::all_of(step.sources.begin(), step.sources.end(), [&](const Source& used) {
    const auto slot = static_cast<unsigned>(&used - step.sources.data());
    const auto allows_literal = [&] { return (literal_slots(step) >> slot & 1) != 0; };
    if (used.is_constant()) {
      return bus.take_constant(used.bits(), type, allows_literal) ||
             (moves_constants && bus.take_register(nir::kNoValue));
    }
    if (!used.is_value() || in_vgpr(used.value())) return true;
    const std::optional<uint32_t> bits = constant(used.value());
    if (bits && bus.take_constant(*bits, type, allows_literal)) return true;
    return (!bits || moves_constants || is_widely_used(used.value())) &&
           bus.take_register(used.value());
  });
}

// op(inner(a, b), c) or op(c, inner(a, b)), as opcode(a, b, c).
std::optional<Step> Planner::fuse(Value value, Op inner, Opcode opcode) {
  if (!has(opcode)) return std::nullopt;
  const std::optional<Nested> nested = find_nested(value, inner);
  if (!nested) return std::nullopt;
  const Step step = {opcode, {source(nested->inner, 0), source(nested->inner, 1), nested->other}};
  return fits_constant_bus(step) ? std::optional(step) : std::nullopt;
}

}  // namespace scoria::aco::isel
