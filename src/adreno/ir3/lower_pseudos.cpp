// Makes instructions of parallel copies, spills and reloads. Needs allocation, and changes no
// special register. A vector temp is spilled to private memory, after the shader's own arrays, and
// a shared one to the vector registers that registers.cpp has kept for it.
#include <algorithm>

#include "adreno/ir3/passes.h"
#include "compiler/backend/copies.h"
#include "compiler/backend/copy_list.h"

namespace scoria::ir3 {
namespace {

using backend::kHalvesPerWord;
using backend::Register;

constexpr unsigned kHalfBits = 16;
constexpr unsigned kMostComponents = 4;  // Of ldp and stp.

// After allocation the id of a temp means nothing.
Operand operand_at(Register where, unsigned count, bool half) {
  const RegClass reg_class =
      half ? RegClass::halves(where.file, count) : RegClass::words(where.file, count);
  return backend::at(Temp(1, reg_class), where.position);
}
Operand half_at(Register where) { return operand_at(where, 1, true); }
Operand word_around(Register where) {
  return operand_at({where.file, where.position & ~1U}, 1, false);
}
Operand vector_register(unsigned index) { return word_around({File::vector, position_of(index)}); }
bool in_same_word(Register a, Register b) {
  return a.file == b.file && a.position / kHalvesPerWord == b.position / kHalvesPerWord;
}

class Lowering final : public backend::CopyEmitter {
 public:
  explicit Lowering(Program& program) : program_(program), code_(program.arena()) {}

  // Returns whether the block has changed.
  bool run(Block& block) {
    const bool sets_address = block.index == 0 && program_.usage.private_slots != 0;
    if (!sets_address && std::none_of(block.instrs.begin(), block.instrs.end(), needs_lowering)) {
      return false;
    }
    code_ = Vec<Instr*>(program_.arena());
    code_.reserve(block.instrs.size() + block.instrs.size() / 2);
    for (Instr* instr : block.instrs) {
      location_ = instr->location;
      lower(*instr);
      if (sets_address && instr->opcode == backend::kLogicalBegin) point_at_slots(0);
    }
    block.instrs = code_;
    return true;
  }

  void move(Register to, Register from, unsigned size) override {
    if (size == kHalvesPerWord) {
      copy(word_around(to), word_around(from));
    } else if (has_name(from) || !has_name(to)) {
      with_names(to, from, [&](Operand a, Operand b) { copy(a, b); });
    } else if (from.position % kHalvesPerWord == 0) {
      copy(half_at(to), word_around(from));
    } else {
      emit(Opcode::shr_b, {half_at(to)}, {word_around(from), immediate(kHalfBits)});
    }
  }

  void load_constant(Register to, uint64_t value, unsigned size) override {
    if (size == kHalvesPerWord) {
      copy(word_around(to), immediate(value));
    } else {
      with_names(to, to, [&](Operand a, Operand) { copy(a, immediate(value, true)); });
    }
  }

  void swap(Register a, Register b, unsigned size) override {
    if (size == kHalvesPerWord) {
      exchange(word_around(a), word_around(b));
    } else {
      with_names(a, b, [&](Operand first, Operand second) { exchange(first, second); });
    }
  }

 private:
  static bool needs_lowering(const Instr* instr) {
    return instr->opcode == backend::kParallelCopy || instr->opcode == backend::kSpill ||
           instr->opcode == backend::kReload;
  }

  void lower(Instr& instr) {
    if (!needs_lowering(&instr)) {
      code_.push_back(&instr);
    } else if (instr.opcode == backend::kParallelCopy) {
      backend::sequence_copies(instr, {kHalvesPerWord, kHalvesPerWord}, *this);
    } else {
      const bool stores = instr.opcode == backend::kSpill;
      const Operand value = stores ? instr.operand(0) : instr.definition();
      const uint32_t slot = instr.fields<backend::SpillFields>().slot;
      is_shared(value) ? access_shared_slot(value, slot, stores)
                       : access_private_slot(value, slot, stores);
    }
  }

  void emit(Opcode opcode, std::initializer_list<Definition> definitions,
            std::initializer_list<Operand> operands, uint64_t payload = 0) {
    Instr* instr = code_.push_back(program_.make(opcode, definitions, operands, payload));
    instr->location = location_;
    instr->removable = !has_side_effects(*instr);
  }

  static isa::Type type_of(Operand value) {
    return is_half(value) ? isa::Type::u16 : isa::Type::u32;
  }

  // Extends or truncates, if the widths differ.
  void copy(Definition to, Operand from) {
    emit(Opcode::mov, {to}, {from},
         pack(AluFields{.type = type_of(to), .source_type = type_of(from)}));
  }

  void exchange(Operand a, Operand b) {
    if (!is_shared(a)) {
      emit(Opcode::swz, {a, b}, {b, a}, move_payload(is_half(a)));
    } else if (program_.gpu->can.has_scalar_alu) {
      for (const Definition to : {a, b, a}) emit(Opcode::xor_b, {to}, {a, b});
    } else {
      const Operand spare = word_around({File::scalar, position_of(kSwapRegister)});
      copy(spare, a);
      copy(a, b);
      copy(b, spare);
    }
  }

  bool has_name(Register half) const {
    return half.position < program_.rules().half_limit[half.file];
  }

  // A half in the upper part of a file has no name, so its register trades places with a low one
  // while `action` runs.
  template <typename Action>
  void with_names(Register a, Register b, Action&& action) {
    std::array<std::pair<Operand, Operand>, 2> swaps;
    unsigned count = 0;
    for (const Register* half : {&a, &b}) {
      if (has_name(*half)) continue;
      const Register high = *half;
      Register low = {high.file, 0};
      while (in_same_word(low, a) || in_same_word(low, b)) low.position += kHalvesPerWord;
      swaps[count++] = {word_around(low), word_around(high)};
      exchange(word_around(low), word_around(high));
      for (Register* moved : {&a, &b}) {
        if (in_same_word(*moved, high)) moved->position = low.position + moved->position % 2;
      }
    }
    action(half_at(a), half_at(b));
    while (count-- > 0) exchange(swaps[count].first, swaps[count].second);
  }

  // Every active fiber holds the value, and the reload is in the same block.
  void access_shared_slot(Operand value, uint32_t slot, bool stores) {
    for (unsigned word = 0; word < value.reg_class().word_count(); ++word) {
      const Operand part =
          operand_at({File::scalar, value.reg + position_of(word)}, 1, is_half(value));
      const Operand keeper = vector_register(program_.usage.first_reserved + slot + word);
      stores ? copy(keeper, part) : copy(part, keeper);
    }
  }

  Operand slot_address() const {
    return vector_register(program_.usage.first_reserved + program_.usage.shared_slots);
  }

  void point_at_slots(uint32_t offset) {
    copy(slot_address(), immediate(align_up(program_.private_bytes, sizeof(uint32_t)) + offset));
  }

  void access_private_slot(Operand value, uint32_t slot, bool stores) {
    const bool half = is_half(value);
    const unsigned components = component_count(value.reg_class());
    const uint32_t start = slot * sizeof(uint32_t);
    const uint32_t base = start + value.size() * sizeof(uint16_t) > kByteOffsetLimit ? start : 0;
    if (base != 0) point_at_slots(base);
    for (unsigned first = 0; first < components; first += kMostComponents) {
      const unsigned halves = half ? first : position_of(first);
      const Operand part = operand_at({File::vector, value.reg + halves},
                                      std::min(components - first, kMostComponents), half);
      const uint64_t payload = pack(
          MemoryFields{.offset = static_cast<int16_t>(start - base + halves * sizeof(uint16_t)),
                       .type = type_of(value)});
      stores ? emit(Opcode::stp, {}, {slot_address(), part}, payload)
             : emit(Opcode::ldp, {part}, {slot_address()}, payload);
    }
    if (base != 0) point_at_slots(0);
  }

  Program& program_;
  Vec<Instr*> code_;
  uint32_t location_ = 0;
};

}  // namespace

std::span<const uint32_t> lower_pseudos(Program& program) {
  Lowering lowering(program);
  Vec<uint32_t> changed(program.arena());
  for (Block& block : program.blocks) {
    if (lowering.run(block)) changed.push_back(block.index);
  }
  return {changed.begin(), changed.end()};
}

}  // namespace scoria::ir3
