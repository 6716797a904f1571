// Liveness lists each value in each block that it lives through, which is quadratic where thousands
// of values cross thousands of blocks, as the saved masks of a deep nest do. So those that are far
// from their readers go to slots first, judged by intervals of blocks alone. What is left is at
// most `crowd` in each block, plus `blocks_per_read` for each operand.
#include <algorithm>

#include "compiler/backend/spill.h"

namespace scoria::backend {
namespace {

class LongLives {
 public:
  LongLives(Program& program, File file, Crowding crowding)
      : program_(program),
        file_(file),
        crowding_(crowding),
        lives_(program.arena().array<Life>(program.temp_count)),
        defined_(program.arena()),
        loops_(program.arena()),
        code_(program.arena()) {}

  uint32_t run() {
    for (const Block& block : program_.blocks) measure(block);
    const uint32_t slots = choose();
    if (slots == 0) return 0;
    for (Block& block : program_.blocks) rewrite(block);
    return slots;
  }

 private:
  static constexpr uint32_t kNoSlot = UINT32_MAX;

  struct Life {
    uint32_t first = 0;  // Blocks.
    uint32_t last = 0;
    uint32_t reads = 0;
    uint32_t slot = kNoSlot;
  };

  bool is_ours(const Operand& value) const { return value.is_temp() && value.file() == file_; }

  void measure(const Block& block) {
    if (block.kind == BlockKind::loop_header) loops_.push_back(block.index);
    for (const Instr* phi : block.phis) define(phi->definition(), block.index);
    for (const Instr* instr : block.instrs) {
      for (const Operand& operand : instr->operands()) read(operand, block.index);
      for (const Definition& result : instr->definitions()) define(result, block.index);
    }
    for_each_phi_source(program_.blocks, block, file_,
                        [&](const Operand& source) { read(source, block.index); });
    if (block.is_latch()) loops_.pop_back();
  }

  void define(const Definition& result, uint32_t block) {
    if (!is_ours(result)) return;
    lives_[result.id()] = {block, block};
    defined_.push_back(result.temp());
  }

  // It lives to the end of every loop that reads it and does not define it.
  void read(const Operand& operand, uint32_t block) {
    if (!is_ours(operand)) return;
    Life& life = lives_[operand.id()];
    ++life.reads;
    if (life.last >= block) return;
    const uint32_t* header = std::upper_bound(loops_.begin(), loops_.end(), life.first);
    life.last = header == loops_.end() ? block : program_.blocks[*header].latch();
  }

  // For each block, how many of those before it are crowded.
  std::span<const uint32_t> count_crowded_blocks() const {
    const std::span<uint32_t> counts = program_.arena().array<uint32_t>(program_.blocks.size() + 1);
    for (const Temp temp : defined_) {
      counts[lives_[temp.id()].first + 1] += temp.size();
      if (const uint32_t end = lives_[temp.id()].last + 1; end < counts.size()) {
        counts[end] -= temp.size();
      }
    }
    uint32_t live_in = 0;
    uint32_t crowded = 0;
    for (uint32_t& count : counts) {
      live_in += std::exchange(count, crowded);
      crowded += live_in > crowding_.crowd;
    }
    return counts;
  }

  // Gives slots to the values that go, and returns how many there are. A slot is used again only
  // in a later block, so a scheduler need not keep spills and reloads in order.
  uint32_t choose() {
    Arena& arena = program_.arena();
    const std::span<const uint32_t> crowded = count_crowded_blocks();
    if (crowded.back() == 0) return 0;
    const auto ending = arena.array(program_.blocks.size(), Vec<Temp>(arena));
    const auto vacant = arena.array(RegClass::kMaxSize / kHalvesPerWord + 2, Vec<uint32_t>(arena));
    uint32_t count = 0;
    uint32_t released = 0;
    for (const Temp temp : defined_) {
      Life& life = lives_[temp.id()];
      const bool is_far = life.last - life.first > uint64_t{life.reads} * crowding_.blocks_per_read;
      if (!is_far || crowded[life.last + 1] == crowded[life.first + 1]) continue;
      for (; released < life.first; ++released) {
        for (const Temp ended : ending[released]) {
          vacant[ended.reg_class().word_count()].push_back(lives_[ended.id()].slot);
        }
      }
      const unsigned words = temp.reg_class().word_count();
      life.slot =
          vacant[words].empty() ? std::exchange(count, count + words) : vacant[words].pop_back();
      ending[life.last].push_back(temp);
    }
    return count;
  }

  void rewrite(Block& block) {
    code_.clear();
    if (file_ == File::scalar) store_phis(block);
    for (Instr* instr : block.instrs) {
      const bool ends_path =
          file_ == File::vector ? instr->opcode == kLogicalEnd : instr == block.terminator();
      if (ends_path) reload_phi_sources(block);
      for (Operand& operand : instr->operands()) reload(operand, block, instr->location);
      code_.push_back(instr);
      if (file_ == File::vector && instr->opcode == kLogicalBegin) store_phis(block);
      for (const Definition& result : instr->definitions()) store(result, instr->location);
    }
    if (file_ == File::scalar && !block.terminator()) reload_phi_sources(block);
    block.instrs.clear();
    block.instrs.append(code_);
  }

  void store_phis(const Block& block) {
    for (const Instr* phi : block.phis) store(phi->definition(), phi->location);
  }

  void reload_phi_sources(const Block& block) {
    const Successors& successors = block.successors[file_];
    for (unsigned i = 0; i < successors.size(); ++i) {
      for (Instr* phi : program_.blocks[successors[i]].phis) {
        if (phi->definition().file() != file_) continue;
        reload(phi->operand(successors.phi_operands[i]), block, phi->location);
      }
    }
  }

  void store(const Definition& result, uint32_t location) {
    if (!is_ours(result) || lives_[result.id()].slot == kNoSlot) return;
    emit(program_.create(kSpill, {}, {result.temp()}), result.id(), location);
  }

  // In its own block a value stays in its register.
  void reload(Operand& operand, const Block& block, uint32_t location) {
    if (!is_ours(operand)) return;
    const Life& life = lives_[operand.id()];
    if (life.slot == kNoSlot || life.first == block.index) return;
    const Operand reloaded = program_.new_temp(operand.reg_class());
    emit(program_.create(kReload, {reloaded}, {}), operand.id(), location);
    operand.data = reloaded.data;
  }

  void emit(Instr* access, uint32_t id, uint32_t location) {
    access->set_fields(SpillFields{lives_[id].slot, id});
    access->location = location;
    code_.push_back(access);
  }

  Program& program_;
  File file_;
  Crowding crowding_;
  std::span<Life> lives_;
  Vec<Temp> defined_;    // In program order.
  Vec<uint32_t> loops_;  // The headers of those that are open.
  Vec<Instr*> code_;
};

}  // namespace

uint32_t spill_long_lives(Program& program, File file, Crowding crowding) {
  return program.blocks.size() < crowding.fewest_blocks ? 0
                                                        : LongLives(program, file, crowding).run();
}

}  // namespace scoria::backend
