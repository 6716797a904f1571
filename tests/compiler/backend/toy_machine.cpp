#include <map>

#include "compiler/backend/copies.h"
#include "compiler/backend/toy.h"
#include "util/random.h"

namespace scoria::backend::toy {
namespace {

constexpr unsigned kLanes = 4;
constexpr unsigned kAllLanes = (1U << kLanes) - 1;

// A half in each lane. Those of a scalar are equal.
using Cell = std::array<uint32_t, kLanes>;
using Value = std::vector<Cell>;
constexpr Cell same(uint32_t value) { return {value, value, value, value}; }

class Machine final : public CopyEmitter {
 public:
  Machine(const Program& program, uint64_t seed)
      : program_(program), random_(seed), saved_(program.blocks.size()) {
    const size_t size = program.allocated ? kMaxFileSize : size_t{program.temp_count} * kTempSize;
    for (const File file : kFiles) cells_[file].resize(size, same(kUndefined));
    // The arguments, which the allocated program no longer names.
    for (size_t half = 0; program.allocated && half < kTempSize; ++half) {
      for (const File file : kFiles) cells_[file][half] = argument(file, half);
    }
  }

  std::vector<uint32_t> run() {
    for (uint32_t index = 0;;) {
      const Block& block = program_.blocks[index];
      switch_lanes(block);
      run_phis(block);
      for (const Instr* instr : block.instrs) execute(*instr);
      if (block.successors.scalar.size() == 0) return trace_;
      came_from_ = index;
      for (unsigned lane = 0; lane < kLanes; ++lane) {
        if (block.logical && is_active(lane)) lane_came_from_[lane] = index;
      }
      index = block.successors.scalar[takes_branch(block)];
    }
  }

  void move(Register to, Register from, unsigned size) override {
    SCORIA_ASSERT(to.position % size == 0 && from.position % size == 0);
    for (unsigned i = 0; i < size; ++i) set(to.file, cell(to, i), cell(from, i));
  }
  void load_constant(Register to, uint64_t value, unsigned size) override {
    SCORIA_ASSERT(to.position % size == 0);
    for (unsigned i = 0; i < size; ++i) set(to.file, cell(to, i), same(value >> 16 * i & 0xffff));
  }
  void swap(Register a, Register b, unsigned size) override {
    SCORIA_ASSERT(a.file == b.file && a.position % size == 0 && b.position % size == 0);
    for (unsigned i = 0; i < size; ++i) {
      const Cell old = cell(a, i);
      set(a.file, cell(a, i), cell(b, i));
      set(a.file, cell(b, i), old);
    }
  }

 private:
  static constexpr unsigned kTempSize = 8;

  // By the block that opens the if or the loop.
  struct SavedLanes {
    unsigned all = 0;
    unsigned others = 0;
  };

  static Cell argument(File file, size_t half) {
    return same(static_cast<uint32_t>(0x10000 + half * 2 + (file == File::scalar)));
  }

  bool is_active(unsigned lane) const { return lanes_ >> lane & 1; }
  Cell& cell(Register where, unsigned half) { return cells_[where.file].at(where.position + half); }
  Cell& cell(const Operand& value, unsigned half) {
    return cell({value.file(), program_.allocated ? value.reg : value.id() * kTempSize}, half);
  }

  void set(File file, Cell& to, const Cell& from) const {
    for (unsigned lane = 0; lane < kLanes; ++lane) {
      if (file == File::scalar || is_active(lane)) to[lane] = from[lane];
    }
  }

  void switch_lanes(const Block& block) {
    SavedLanes& saved = saved_[block.opener];
    if (block.kind == BlockKind::loop_header && came_from_ == block.opener) saved.all = lanes_;
    if (block.kind == BlockKind::invert) lanes_ = saved.others;
    if (block.kind == BlockKind::break_lanes) divide_lanes(saved);
    if (block.divergent && block.kind != BlockKind::loop_header) lanes_ = saved.all;
  }

  void divide_lanes(SavedLanes& saved) {
    saved.others = lanes_ & random_.below(kAllLanes + 1);
    lanes_ &= ~saved.others;
  }

  bool takes_branch(const Block& block) {
    switch (block.branch) {
      case Branch::none:
        return false;
      case Branch::uniform_if:
      case Branch::uniform_break:
        return random_.below(3) == 0;
      case Branch::divergent_if:
        saved_[block.index].all = lanes_;
        divide_lanes(saved_[block.index]);
        break;
      case Branch::divergent_break:
        lanes_ = saved_[block.opener].others;
        break;
      case Branch::divergent_else:
        break;
    }
    return lanes_ == 0;
  }

  Value read(const Operand& operand) {
    Value value(operand.size(), same(kUndefined));
    const int64_t constant = static_cast<int32_t>(operand.data);
    for (unsigned i = 0; i < value.size(); ++i) {
      if (operand.is_temp()) value[i] = cell(operand, i);
      if (operand.is_constant()) value[i] = same(constant >> 16 * std::min(i, 3U) & 0xffff);
    }
    return value;
  }

  void write(std::span<const Definition> definitions, const Value& value) {
    size_t next = 0;
    for (const Definition& definition : definitions) {
      for (unsigned i = 0; i < definition.size(); ++i, ++next) {
        if (definition.is_temp()) set(definition.file(), cell(definition, i), value.at(next));
      }
    }
  }

  void run_phis(const Block& block) {
    std::vector<Value> results;
    for (const Instr* phi : block.phis) {
      const File file = phi->definition().file();
      Value& result = results.emplace_back(phi->definition().size(), same(kUndefined));
      for (unsigned edge = 0; edge < phi->operand_count; ++edge) {
        const Value source = read(phi->operand(edge));
        for (unsigned lane = 0; lane < kLanes; ++lane) {
          const uint32_t from = file == File::vector ? lane_came_from_[lane] : came_from_;
          if (from != block.predecessors[file][edge]) continue;
          for (size_t i = 0; i < source.size(); ++i) result[i][lane] = source[i][lane];
        }
      }
    }
    for (uint32_t i = 0; i < results.size(); ++i) write(block.phis[i]->definitions(), results[i]);
  }

  void execute(const Instr& instr) {
    if (instr.opcode == kSpill || instr.opcode == kReload) {
      access_slot(instr);
    } else if (instr.opcode == kEntry) {
      for (const Definition& value : instr.definitions()) {
        for (unsigned i = 0; i < value.size(); ++i) {
          cell(value, i) = argument(value.file(), value.reg + i);
        }
      }
    } else if (!instr.is_pseudo()) {
      operate(instr);
    } else if (program_.allocated) {
      sequence_copies(instr, {.vector = 2, .scalar = 4}, *this);
    } else {
      Value all;
      for (const Operand& operand : instr.operands()) {
        for (const Cell& half : read(operand)) all.push_back(half);
      }
      write(instr.definitions(), all);
    }
  }

  void access_slot(const Instr& instr) {
    const bool is_spill = instr.opcode == kSpill;
    const Operand& value = is_spill ? instr.operand(0) : instr.definition();
    for (unsigned i = 0; i < value.size(); ++i) {
      Cell& slot = slots_[value.file()][instr.fields<SpillFields>().slot * kHalvesPerWord + i];
      set(value.file(), is_spill ? slot : cell(value, i), is_spill ? cell(value, i) : slot);
    }
  }

  // What it defines differs by instruction, execution, half and lane.
  void operate(const Instr& instr) {
    for (const Operand& operand : instr.operands()) {
      for (const Cell& half : read(operand)) {
        for (unsigned lane = 0; lane < kLanes && instr.opcode != kOp; ++lane) {
          if (is_active(lane)) trace_.push_back(half[lane]);
        }
      }
    }
    Random fresh(instr.payload << 32 | executions_[instr.payload]++);
    Value all;
    for (const Definition& definition : instr.definitions()) {
      for (unsigned i = 0; i < definition.size(); ++i) {
        Cell& half = all.emplace_back(same(fresh.below(kUndefined)));
        if (definition.file() == File::scalar) continue;
        for (uint32_t& lane : half) lane = fresh.below(kUndefined);
      }
    }
    write(instr.definitions(), all);
  }

  const Program& program_;
  Random random_;
  PerFile<std::vector<Cell>> cells_;
  PerFile<std::map<uint32_t, Cell>> slots_;
  std::map<uint64_t, uint32_t> executions_;
  std::vector<SavedLanes> saved_;
  unsigned lanes_ = kAllLanes;
  uint32_t came_from_ = 0;
  std::array<uint32_t, kLanes> lane_came_from_ = {};
  std::vector<uint32_t> trace_;
};

}  // namespace

std::vector<uint32_t> execute(const Program& program, uint64_t seed) {
  return Machine(program, seed).run();
}

}  // namespace scoria::backend::toy
