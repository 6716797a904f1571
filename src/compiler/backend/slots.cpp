#include "compiler/backend/slots.h"

namespace scoria::backend {

Slots::Slots(Program& program, const Uses& uses, Arena& arena)
    : program_(program),
      uses_(uses),
      index_(arena, program.temp_count),
      values_(arena),
      accesses_(arena) {}

Slots::Value& Slots::value_of(Temp temp) {
  uint32_t& index = index_[temp.id()];
  if (!index) {
    values_.push_back({temp, uses_.life(temp.id())});
    index = values_.size();
  }
  return values_[index - 1];
}

Instr* Slots::restore(Temp temp) {
  // Transient temps are in no table but ours.
  if (const Instr* recipe = index_[temp.id()] ? nullptr : uses_.recipe(temp)) {
    Instr* repeated = program_.create(recipe->opcode, recipe->definitions(), recipe->operands());
    repeated->payload = recipe->payload;
    return repeated;
  }
  value_of(temp).reloaded = true;
  Instr* reload = accesses_.push_back(program_.create(kReload, {temp}, {}));
  reload->set_fields(SpillFields{.value = temp.id()});
  return reload;
}

Instr* Slots::store(Operand source, Temp temp) {
  value_of(temp);
  Instr* spill = accesses_.push_back(program_.create(kSpill, {}, {source}));
  spill->set_fields(SpillFields{.value = temp.id()});
  return spill;
}

Temp Slots::new_transient(RegClass reg_class, uint32_t time) {
  const Temp temp = program_.new_temp(reg_class);
  values_.push_back({temp, {time, time}});
  index_.resize(program_.temp_count);
  index_[temp.id()] = values_.size();
  return temp;
}

void Slots::store_if_reloaded(const Definition& definition, Vec<Instr*>& code) {
  if (!definition.is_temp() || !index_[definition.id()]) return;
  if (value_of(definition.temp()).reloaded) {
    code.push_back(store(definition.temp(), definition.temp()));
  }
}

void Slots::store_definitions(Block& block) {
  index_.resize(program_.temp_count);
  Vec<Instr*> code(program_.arena());
  code.reserve(block.instrs.size());
  const auto store_phis = [&](uint16_t opcode) {
    for (const Instr* phi : block.phis) {
      if (phi->opcode == opcode) store_if_reloaded(phi->definition(), code);
    }
  };
  store_phis(kLinearPhi);
  for (Instr* instr : block.instrs) {
    code.push_back(instr);
    if (instr->opcode == kLogicalBegin) store_phis(kPhi);
    if (instr->opcode == kReload) continue;
    for (const Definition& definition : instr->definitions()) store_if_reloaded(definition, code);
  }
  block.instrs = code;
}

uint32_t Slots::assign(uint32_t first_slot) {
  Arena& arena = program_.arena();
  const auto sorted_by = [&](uint32_t Uses::Span::*time) {
    const std::span<Value*> order = arena.array<Value*>(values_.size());
    for (uint32_t i = 0; i < values_.size(); ++i) order[i] = &values_[i];
    std::sort(order.begin(), order.end(), [&](const Value* a, const Value* b) {
      return std::pair(a->life.*time, a) < std::pair(b->life.*time, b);
    });
    return order;
  };
  const std::span<Value*> by_end = sorted_by(&Uses::Span::end);
  const auto vacant = arena.array(RegClass::kMaxSize / kHalvesPerWord + 2, Vec<uint32_t>(arena));
  uint32_t count = first_slot;
  auto ended = by_end.begin();
  for (Value* value : sorted_by(&Uses::Span::start)) {
    for (; (*ended)->life.end < value->life.start; ++ended) {
      vacant[(*ended)->temp.reg_class().word_count()].push_back((*ended)->slot);
    }
    const unsigned words = value->temp.reg_class().word_count();
    value->slot =
        vacant[words].empty() ? std::exchange(count, count + words) : vacant[words].pop_back();
  }
  for (Instr* access : accesses_) {
    const uint32_t id = access->fields<SpillFields>().value;
    access->set_fields(SpillFields{values_[index_[id] - 1].slot, id});
  }
  return count;
}

}  // namespace scoria::backend
