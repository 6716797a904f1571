// Runs the program on symbols: each half of a register or slot holds "half h of temp t", or
// nothing known. Where paths meet, only what they agree on survives. Each file is followed on its
// own CFG until nothing changes, and then every read is compared with what is there.
#include <algorithm>
#include <string>

#include "compiler/backend/validate.h"
#include "util/error.h"

namespace scoria::backend {
namespace {

using Symbol = uint32_t;
constexpr Symbol kUnknown = 0;
constexpr unsigned kHalfIndexBits = 6;
Symbol symbol(uint32_t id, unsigned half) { return id << kHalfIndexBits | half; }

bool overlap(const Operand& a, const Operand& b) {
  return a.is_temp() && b.is_temp() && a.file() == b.file() && a.reg < b.reg + b.size() &&
         b.reg < a.reg + a.size();
}

class Checker {
 public:
  Checker(const Program& program, File file, unsigned limit)
      : program_(program), file_(file), limit_(limit) {}

  void run() {
    for_each_instr([&](const Instr& instr) { survey(instr); });
    for_each_instr([&](const Instr& instr) { check_placement(instr); });
    const size_t size = register_count_ + slot_count_ * kHalvesPerWord;
    Arena& arena = program_.arena();
    state_ = arena.array<Symbol>(size);
    incoming_ = arena.array<Symbol>(size);
    exits_ = arena.array<Symbol*>(program_.blocks.size());
    for (bool changed = true; changed;) {
      changed = false;
      for (const Block& block : program_.blocks) changed |= follow(block);
    }
    reporting_ = true;
    for (const Block& block : program_.blocks) follow(block);
  }

 private:
  template <typename... Args>
  [[noreturn]] void error(fmt::format_string<Args...> format, Args&&... arguments) const {
    fail(ErrorKind::internal, "bad allocation in block {}, {} {}: {}", block_,
         in_phi_ ? "phi" : "instruction", place_,
         fmt::vformat(format, fmt::make_format_args(arguments...)));
  }

  bool is_ours(const Operand& value) const { return value.is_temp() && value.file() == file_; }

  template <typename Function>
  void for_each_in(const Block& block, bool phis, Function&& function) {
    block_ = block.index;
    in_phi_ = phis;
    place_ = 0;
    for (const Instr* instr : phis ? block.phis : block.instrs) {
      if (instr->opcode == kLogicalBegin) in_logical_part_ = true;
      if (instr->opcode == kLogicalEnd) in_logical_part_ = false;
      function(*instr);
      ++place_;
    }
  }

  template <typename Function>
  void for_each_instr(Function&& function) {
    for (const Block& block : program_.blocks) {
      for_each_in(block, true, function);
      for_each_in(block, false, function);
    }
  }

  // The value of a spill or reload of this file, or null.
  const Operand* slot_value(const Instr& instr) const {
    if (instr.opcode != kSpill && instr.opcode != kReload) return nullptr;
    const Operand& value = instr.opcode == kSpill ? instr.operand(0) : instr.definition();
    return value.file() == file_ ? &value : nullptr;
  }

  void survey(const Instr& instr) {
    const auto note = [&](const Operand& value) {
      if (!is_ours(value)) return;
      const unsigned end = value.reg + program_.footprint(value.reg_class());
      if (end > kMaxFileSize) error("%{} lies outside the file", value.id());
      register_count_ = std::max(register_count_, end);
      if (value.is_fixed() || value.constraint() == Constraint::prefer_register) {
        std::fill(asked_for_.begin() + value.reg, asked_for_.begin() + end, true);
      }
    };
    for (const Operand& operand : instr.operands()) note(operand);
    for (const Definition& definition : instr.definitions()) note(definition);
    if (const Operand* value = slot_value(instr)) {
      const size_t end = size_t{instr.fields<SpillFields>().slot} + value->reg_class().word_count();
      slot_count_ = std::max(slot_count_, end);
    }
  }

  void check_placement(const Instr& instr) const {
    for (const Operand& operand : instr.operands()) check_register(operand);
    const auto definitions = instr.definitions();
    for (size_t i = 0; i < definitions.size(); ++i) {
      const Definition& definition = definitions[i];
      if (!is_ours(definition)) continue;
      check_register(definition);
      for (const Definition& other : definitions.first(i)) {
        if (overlap(definition, other)) error("%{} overlaps %{}", definition.id(), other.id());
      }
      if (definition.is_tied()) {
        const Operand& tied = instr.operand(definition.operand_index());
        if (tied.is_temp() && tied.reg != definition.reg) {
          error("%{} is not where %{} is, to which it is tied", definition.id(), tied.id());
        }
      } else if (definition.early_clobber) {
        for (const Operand& operand : instr.operands()) {
          if (overlap(definition, operand))
            error("%{} clobbers %{}", definition.id(), operand.id());
        }
      }
    }
  }

  void check_register(const Operand& value) const {
    if (!is_ours(value)) return;
    const RegClass reg_class = value.reg_class();
    const unsigned end = value.reg + value.size();
    if (value.reg % program_.alignment(reg_class)) error("%{} is not aligned", value.id());
    if (reg_class.is_half() && end > program_.rules().half_limit[file_]) {
      error("%{} lies above the limit for halves", value.id());
    }
    for (unsigned half = std::max<unsigned>(value.reg, limit_); half < end; ++half) {
      if (!asked_for_[half]) error("%{} lies above the limit", value.id());
    }
    if (file_ == File::vector && !in_phi_ && !in_logical_part_) {
      error("%{} is touched outside the logical part", value.id());
    }
  }

  // Returns whether the state at the block's end has changed.
  bool follow(const Block& block) {
    meet(block);
    for_each_in(block, false, [&](const Instr& instr) { execute(instr); });
    Symbol*& exit = exits_[block.index];
    if (exit && std::equal(state_.begin(), state_.end(), exit)) return false;
    if (!exit) exit = program_.arena().uninitialized<Symbol>(state_.size());
    std::copy(state_.begin(), state_.end(), exit);
    return true;
  }

  // A back edge that has not been followed yet agrees with anything.
  void meet(const Block& block) {
    const Vec<uint32_t>& predecessors = block.predecessors[file_];
    std::fill(state_.begin(), state_.end(), kUnknown);
    bool first = true;
    for (uint32_t edge = 0; edge < predecessors.size(); ++edge) {
      const Symbol* exit = exits_[predecessors[edge]];
      if (!exit) continue;
      std::copy_n(exit, incoming_.size(), incoming_.begin());
      for_each_in(block, true, [&](const Instr& phi) {
        if (is_ours(phi.definition())) check_source(phi.definition(), phi.operand(edge));
      });
      for (size_t i = 0; i < state_.size(); ++i) {
        state_[i] = first || state_[i] == incoming_[i] ? incoming_[i] : kUnknown;
      }
      first = false;
    }
    for_each_in(block, true, [&](const Instr& phi) { write(phi.definition()); });
    // Of two phis in one register, only the later is left.
    for_each_in(block, true, [&](const Instr& phi) { read(phi.definition()); });
  }

  void check_source(const Definition& result, const Operand& source) const {
    if (source.is_constant()) error("nothing loads a constant into %{}", result.id());
    if (source.is_temp()) expect(incoming_.subspan(result.reg), source, "the phi's register");
  }

  void execute(const Instr& instr) {
    for (const Operand& operand : instr.operands()) read(operand);
    if (const Operand* value = slot_value(instr)) {
      const auto fields = instr.fields<SpillFields>();
      const auto slot = state_.subspan(register_count_ + size_t{fields.slot} * kHalvesPerWord);
      if (instr.opcode == kReload) {
        expect(slot, fields.value ? Temp(fields.value, value->reg_class()) : *value, "its slot");
      } else {
        fill(slot.first(size_t{value->reg_class().word_count()} * kHalvesPerWord), fields.value,
             value->size());
      }
    }
    for (const Definition& definition : instr.definitions()) write(definition);
  }

  void read(const Operand& value) const {
    if (is_ours(value)) expect(state_.subspan(value.reg), value, "its register");
  }

  void write(const Definition& value) {
    if (!is_ours(value)) return;
    fill(state_.subspan(value.reg, program_.footprint(value.reg_class())), value.id(),
         value.size());
  }

  static void fill(std::span<Symbol> place, uint32_t id, unsigned size) {
    for (unsigned half = 0; half < place.size(); ++half) {
      place[half] = half < size ? symbol(id, half) : kUnknown;
    }
  }

  void expect(std::span<const Symbol> place, const Operand& value, const char* where) const {
    for (unsigned half = 0; reporting_ && half < value.size(); ++half) {
      if (place[half] == symbol(value.id(), half)) continue;
      if (place[half] == kUnknown) error("%{} is not in {} on every path", value.id(), where);
      error("%{} is not in {}, which holds part of %{}", value.id(), where,
            place[half] >> kHalfIndexBits);
    }
  }

  const Program& program_;
  File file_;
  unsigned limit_;
  unsigned register_count_ = 0;
  size_t slot_count_ = 0;
  std::array<bool, kMaxFileSize> asked_for_ = {};
  std::span<Symbol> state_;  // The registers, then the slots.
  std::span<Symbol> incoming_;
  std::span<Symbol*> exits_;
  bool reporting_ = false;
  bool in_logical_part_ = false;
  bool in_phi_ = false;
  uint32_t block_ = 0;
  uint32_t place_ = 0;
};

}  // namespace

void check_allocation(const Program& program, PerFile<unsigned> limit) {
  for (const File file : kFiles) Checker(program, file, limit[file]).run();
}

}  // namespace scoria::backend
