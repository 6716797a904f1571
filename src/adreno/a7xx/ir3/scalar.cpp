// Moves a preamble from vector registers to shared ones, after allocation, so that the attempt
// costs a shader nothing if it fails. The registers keep their order, and so vectors stay whole.
// The scalar ALU has no sums of products, which become several instructions.
#include <algorithm>
#include <bitset>

#include "adreno/a7xx/ir3/preamble.h"
#include "adreno/ir3/access.h"
#include "compiler/backend/copy_list.h"

namespace scoria::ir3::a7xx {
namespace {

using backend::kHalvesPerWord;

// Of the shared registers. The workgroup's id lies below them.
constexpr unsigned kScratch = 3;
constexpr unsigned kFirstFree = 4;
constexpr unsigned kHalfBits = 16;

bool has_scalar_form(const Instr& instr) {
  const Opcode opcode = opcode_of(instr);
  if (opcode == kStoreConstants) return true;
  const isa::OpcodeInfo& row = info(instr);
  if (row.format == isa::Format::multi_move ||
      (opcode != Opcode::ldc_k && !(row.results[0] & isa::holds::kShared))) {
    return false;
  }
  for (unsigned slot = 0; slot < instr.operand_count; ++slot) {
    const Operand operand = instr.operand(slot);
    const bool is_fixed_to_vectors =
        row.format > isa::Format::special && !(row.sources[slot] & isa::holds::kShared);
    if ((operand.modifiers & kRelative) || (operand.is_undef() && row.sources[slot] != 0) ||
        (operand.is_temp() && is_fixed_to_vectors)) {
      return false;
    }
  }
  return true;
}

Operand shared_at(RegClass like, unsigned position) {
  const unsigned count = component_count(like);
  const RegClass reg_class =
      like.is_half() ? RegClass::halves(File::scalar, count) : shared_class(count);
  return backend::at(Temp(1, reg_class), position);
}

class Converter {
 public:
  Converter(Program& program, Vec<Instr*>& code) : program_(program), code_(code) {}

  // It fails where allocation has moved one of the main shader's values, which is read unwritten.
  bool study(const Instr& instr) {
    if (!has_scalar_form(instr)) return false;
    for (const Operand& operand : instr.operands()) {
      if (operand.is_temp() && !is_written(units_of(operand))) return false;
    }
    if (instr.definition_count == 0 || opcode_of(instr) == kStoreConstants) return true;
    const Definition result = instr.definition();
    if (result.is_special()) return result.data == isa::kA1;
    if (is_shared(result)) return false;
    const Units units = units_of(result);
    for (unsigned unit = units.first; unit < units.end(); ++unit) written_.set(unit);
    has_halves_ |= is_half(result);
    return true;
  }

  bool assign_registers() {
    unsigned next = kFirstFree;
    for (unsigned word = 0; word < isa::kRegisterCount; ++word) {
      renamed_[word] = next;
      next += written_[position_of(word)] || written_[position_of(word) + 1];
    }
    return next <= isa::kSharedCount / (has_halves_ ? kHalvesPerWord : 1);
  }

  void convert(Instr& instr) {
    for (Operand& operand : instr.operands()) rename(operand);
    location_ = instr.location;
    if (opcode_of(instr) == kStoreConstants) {
      return emit(Opcode::stc, {}, {Operand(), instr.operand(0)}, instr.payload);
    }
    for (Definition& result : instr.definitions()) rename(result);
    switch (opcode_of(instr)) {
      case Opcode::mad_f16:
      case Opcode::mad_f32:
        return split_sum(instr, Opcode::mul_f, Opcode::add_f);
      case Opcode::mad_s24:
        return split_sum(instr, Opcode::mul_s24, Opcode::add_u);
      case Opcode::sad_s32:
        return split_sum(instr, Opcode::add_u, Opcode::add_u);
      case Opcode::madsh_m16:
        return split_shifted_product(instr);
      default:
        code_.push_back(&instr);
    }
  }

 private:
  bool is_written(Units units) const {
    for (unsigned unit = units.first; unit < units.end(); ++unit) {
      if (!written_[unit]) return false;
    }
    return true;
  }

  void rename(Operand& operand) const {
    if (!operand.is_temp()) return;
    const unsigned position =
        position_of(renamed_[operand.reg / kHalvesPerWord]) + operand.reg % kHalvesPerWord;
    operand = with_modifiers(shared_at(operand.reg_class(), position), operand.modifiers);
  }

  void emit(Opcode opcode, std::initializer_list<Definition> definitions,
            std::initializer_list<Operand> operands, uint64_t payload = 0) {
    Instr* instr = code_.push_back(program_.make(opcode, definitions, operands, payload));
    instr->location = location_;
    instr->removable = !has_side_effects(*instr);
  }

  // mad.f32 rounds its product, so the result is the same.
  void split_sum(const Instr& instr, Opcode first, Opcode second) {
    const Operand part = shared_at(instr.operand(1).reg_class(), position_of(kScratch));
    emit(first, {part}, {instr.operand(0), instr.operand(1)});
    emit(second, {instr.definition()}, {part, instr.operand(2)}, instr.payload);
  }

  void split_shifted_product(const Instr& instr) {
    const Operand part = shared_at(full_class(), position_of(kScratch));
    emit(Opcode::shr_b, {part}, {instr.operand(1), immediate(kHalfBits)});
    emit(Opcode::mull_u, {part}, {instr.operand(0), part});
    emit(Opcode::shl_b, {part}, {part, immediate(kHalfBits)});
    emit(Opcode::add_u, {instr.definition()}, {part, instr.operand(2)});
  }

  Program& program_;
  Vec<Instr*>& code_;
  std::bitset<kUnitCount> written_;
  std::array<uint8_t, isa::kRegisterCount> renamed_ = {};
  bool has_halves_ = false;  // Only the lower half of the file has names for them.
  uint32_t location_ = 0;
};

}  // namespace

bool append_as_scalar(Program& program, const Block& block, Vec<Instr*>& code) {
  Converter converter(program, code);
  const auto suits = [&](const Instr* instr) {
    return instr->is_pseudo() || converter.study(*instr);
  };
  if (!std::all_of(block.instrs.begin(), block.instrs.end(), suits) ||
      !converter.assign_registers()) {
    return false;
  }
  for (Instr* instr : block.instrs) {
    if (!instr->is_pseudo()) converter.convert(*instr);
  }
  return true;
}

}  // namespace scoria::ir3::a7xx
