// Inserts s_waitcnt where a register is touched that a load is still to write, and turns each
// kBarrier into the waits, s_barrier and cache invalidations that it stands for.
//
// Needs the final order of instructions. Each memory instruction draws a ticket from its Stream and
// leaves it on its results; the count to wait for is the number of tickets drawn since. Between
// blocks only what is in flight is kept, with its age. A block is visited again when a back edge
// brings it something new, so code outside loops is walked once.
#include <algorithm>
#include <bitset>
#include <utility>

#include "amd/aco/passes.h"

namespace scoria::aco {
namespace {

using isa::WaitCounts;

// Beyond this age nothing more is told apart: the largest count of each counter means "no wait".
constexpr uint32_t kOldest = WaitCounts::kMaxVm - 1;
static_assert(WaitCounts::kMaxLgkm > kOldest && WaitCounts::kMaxVs > kOldest);

// Tickets are left on places: the registers by isa::Code, and these, which barriers wait for.
constexpr unsigned kBufferAccesses = isa::kOff;
constexpr unsigned kSharedAccesses = isa::kOff + 1;
constexpr unsigned kPlaceCount = isa::kOff + 2;

constexpr unsigned index_of(Stream stream) { return static_cast<unsigned>(stream); }

struct InFlight {
  uint16_t place;
  Stream stream;
  uint8_t age;

  unsigned key() const { return place * kStreamCount + index_of(stream); }
};

using Tickets = std::array<uint32_t, kStreamCount>;

// What is in flight at one point of a block, and what the next instruction has to wait for.
class Scoreboard {
 public:
  explicit Scoreboard(Arena& arena) : tickets_(arena.array<Tickets>(kPlaceCount)), marked_(arena) {}

  void load(std::span<const InFlight> state) {
    done_ = needed_ = drawn_;
    marked_.clear();
    for (const InFlight& item : state) {
      const unsigned stream = index_of(item.stream);
      drawn_[stream] = done_[stream] + kOldest + 1;
      tickets_[item.place][stream] = drawn_[stream] - item.age;
      marked_.push_back(item);
    }
  }

  // An item may appear more than once.
  void store(Vec<InFlight>& state) const {
    state.clear();
    for (InFlight item : marked_) {
      const unsigned stream = index_of(item.stream);
      const uint32_t ticket = tickets_[item.place][stream];
      item.age = age_of(item.stream, ticket);
      if (ticket > done_[stream]) state.push_back(item);
    }
  }

  bool has_results_in_flight() const {
    const auto busy = [&](Stream stream) {
      return drawn_[index_of(stream)] != done_[index_of(stream)];
    };
    return busy(Stream::vector_load) || busy(Stream::shared) || busy(Stream::scalar_load);
  }

  void draw(Stream stream) { ++drawn_[index_of(stream)]; }
  void mark(unsigned place, Stream stream) {
    uint32_t& ticket = tickets_[place][index_of(stream)];
    if (ticket <= done_[index_of(stream)]) {
      marked_.push_back({static_cast<uint16_t>(place), stream, 0});
    }
    ticket = drawn_[index_of(stream)];
  }

  // A write by `follows` needs no wait, since it lands after the earlier ones of that stream.
  void require(unsigned place, Stream follows = Stream::none) {
    for (unsigned stream = 0; stream < kStreamCount; ++stream) {
      if (stream != index_of(follows)) {
        needed_[stream] = std::max(needed_[stream], tickets_[place][stream]);
      }
    }
  }
  void require_all() { needed_ = drawn_; }
  bool must_wait() const { return needed_ != done_; }

  // The count that meets what was required of the stream, or one that does not wait.
  uint8_t count_for(Stream stream) const {
    const uint32_t ticket = needed_[index_of(stream)];
    return ticket > done_[index_of(stream)] ? age_of(stream, ticket) : kOldest + 1;
  }

  void waited(Stream stream, uint32_t count) {
    const unsigned index = index_of(stream);
    if (count > (stream == Stream::scalar_load ? 0 : kOldest)) return;
    if (drawn_[index] - done_[index] > count) done_[index] = drawn_[index] - count;
    needed_[index] = done_[index];
  }

 private:
  uint8_t age_of(Stream stream, uint32_t ticket) const {
    if (stream == Stream::scalar_load) return 0;  // They return in any order.
    return static_cast<uint8_t>(std::min(drawn_[index_of(stream)] - ticket, kOldest));
  }

  std::span<Tickets> tickets_;  // They rise from block to block, so nothing is cleared.
  Vec<InFlight> marked_;
  Tickets drawn_ = {};
  Tickets done_ = {};
  Tickets needed_ = {};
};

template <typename Function>
void for_each_register(Operand operand, Function&& function) {
  if (operand.is_constant() || is_special(operand, isa::kOff)) return;
  const unsigned first = code_of(operand);
  for (unsigned word = 0; word < operand.reg_class().word_count(); ++word) function(first + word);
}

bool uses_sampler(const Program& program) {
  const auto samples = [](const Instr* instr) {
    const isa::OpcodeInfo& opcode = info(*instr);
    return opcode.format == isa::Format::mimg && opcode.operands[isa::kSampler].used();
  };
  return std::any_of(program.blocks.begin(), program.blocks.end(), [&](const Block& block) {
    return std::any_of(block.instrs.begin(), block.instrs.end(), samples);
  });
}

class Waits {
 public:
  Waits(Program& program, bool after_each)
      : program_(program),
        after_each_(after_each),
        samples_(uses_sampler(program)),
        board_(program.arena()),
        states_(program.arena().array(program.blocks.size(), State(program.arena()))),
        leaving_(program.arena()) {}

  void run() {
    for (uint32_t first = 0; first < states_.size();) first = sweep(first);
    for (Block& block : program_.blocks) block.instrs = states_[block.index].instrs;
  }

 private:
  struct State {
    explicit State(Arena& arena) : entering(arena), instrs(arena) {}

    Vec<InFlight> entering;
    Vec<Instr*> instrs;  // With the waits of the last visit.
    bool stale = true;
  };

  // Returns the first block that is stale afterwards.
  uint32_t sweep(uint32_t first) {
    uint32_t next_first = states_.size();
    for (uint32_t index = first; index < states_.size(); ++index) {
      if (!std::exchange(states_[index].stale, false)) continue;
      const Block& block = program_.blocks[index];
      visit(block);
      board_.store(leaving_);
      for (const uint32_t successor : block.successors.scalar) {
        if (!merge_into(states_[successor].entering)) continue;
        states_[successor].stale = true;
        if (successor <= index) next_first = std::min(next_first, successor);
      }
    }
    return next_first;
  }

  // Returns whether `state` changed.
  bool merge_into(Vec<InFlight>& state) {
    if (leaving_.empty()) return false;
    if (positions_.empty()) {
      positions_ = program_.arena().array<uint16_t>(size_t{kPlaceCount} * kStreamCount);
    }
    for (uint32_t i = 0; i < state.size(); ++i) positions_[state[i].key()] = i;
    bool changed = false;
    for (const InFlight& item : leaving_) {
      uint16_t& position = positions_[item.key()];
      if (position >= state.size() || state[position].key() != item.key()) {
        position = static_cast<uint16_t>(state.size());
        state.push_back(item);
        changed = true;
      } else if (item.age < state[position].age) {
        state[position].age = item.age;
        changed = true;
      }
    }
    return changed;
  }

  void visit(const Block& block) {
    State& state = states_[block.index];
    output_ = &state.instrs;
    output_->clear();
    output_->reserve(block.instrs.size() + block.instrs.size() / 4 + 1);
    board_.load(state.entering);
    exported_.reset();
    for (Instr* instr : block.instrs) {
      if (opcode_of(*instr) == kBarrier) {
        lower_barrier(instr->fields<BarrierFields>());
        continue;
      }
      const Stream stream = stream_of(*instr);
      if (board_.has_results_in_flight()) wait_for_registers(*instr, stream);
      if (exported_.any()) wait_for_exports(*instr);
      output_->push_back(instr);
      if (info(*instr).format == isa::Format::exp) note_export(*instr);
      if (stream != Stream::none) issue(*instr, stream);
    }
  }

  void wait_for_registers(const Instr& instr, Stream stream) {
    for (const Operand& operand : instr.operands()) {
      for_each_register(operand, [&](unsigned place) { board_.require(place); });
    }
    // Results land in order, but for scalar loads, and for sampled ones among other vector loads.
    const bool in_order = stream == Stream::shared || (stream == Stream::vector_load && !samples_);
    const Stream follows = in_order ? stream : Stream::none;
    for (const Definition& result : instr.definitions()) {
      for_each_register(result, [&](unsigned place) { board_.require(place, follows); });
    }
    if (board_.must_wait()) emit_wait();
  }

  // An export reads its operands long after it is issued.
  void note_export(const Instr& instr) {
    for (const Operand& operand : instr.operands()) {
      for_each_register(operand, [&](unsigned place) { exported_.set(place); });
    }
  }

  void wait_for_exports(const Instr& instr) {
    bool overwrites = false;
    for (const Definition& result : instr.definitions()) {
      for_each_register(result, [&](unsigned place) { overwrites |= exported_[place]; });
    }
    if (!overwrites) return;
    emit(Opcode::s_waitcnt).set_fields(ImmediateFields{WaitCounts{.exp = 0}.pack()});
    exported_.reset();
  }

  void issue(const Instr& instr, Stream stream) {
    board_.draw(stream);
    for (const Definition& result : instr.definitions()) {
      for_each_register(result, [&](unsigned place) { board_.mark(place, stream); });
    }
    if (info(instr).format != isa::Format::scratch && !instr.fields<MemoryFields>().read_only) {
      board_.mark(stream == Stream::shared ? kSharedAccesses : kBufferAccesses, stream);
    }
    if (after_each_) {
      board_.require_all();
      emit_wait();
    }
  }

  // A count of N proves that an LDS access with N later ones is done, whatever scalar loads share
  // the counter: if it were not, neither would those N be.
  void emit_wait() {
    const WaitCounts counts = {
        .vm = board_.count_for(Stream::vector_load),
        .lgkm = std::min(board_.count_for(Stream::shared), board_.count_for(Stream::scalar_load))};
    if (counts.pack() != WaitCounts{}.pack()) {
      emit(Opcode::s_waitcnt).set_fields(ImmediateFields{counts.pack()});
      board_.waited(Stream::vector_load, counts.vm);
      board_.waited(Stream::shared, counts.lgkm);
      board_.waited(Stream::scalar_load, counts.lgkm);
    }
    const uint8_t stores = board_.count_for(Stream::vector_store);
    if (stores <= kOldest) {
      emit(Opcode::s_waitcnt_vscnt, {Operand::special(isa::kNull)})
          .set_fields(ImmediateFields{stores});
      board_.waited(Stream::vector_store, stores);
    }
  }

  // A wave sees its own accesses in order. In WGP mode the waves of a workgroup may use two L0
  // caches, and those of the device several L1 caches. Both are written through, so a release only
  // waits, and an acquire invalidates from the outside in.
  void lower_barrier(BarrierFields barrier) {
    const bool one_wave = program_.workgroup_invocations <= program_.wave_size;
    const Scope within_wave = one_wave ? Scope::workgroup : Scope::subgroup;
    const bool orders = (barrier.acquire || barrier.release) && barrier.memory > within_wave;
    if (orders && barrier.buffers) board_.require(kBufferAccesses);
    if (orders && barrier.shared && !one_wave) board_.require(kSharedAccesses);
    emit_wait();
    if (barrier.execution > within_wave) emit(Opcode::s_barrier);
    if (orders && barrier.buffers && barrier.acquire) {
      if (barrier.memory == Scope::device) emit(Opcode::buffer_gl1_inv);
      emit(Opcode::buffer_gl0_inv);
    }
  }

  Instr& emit(Opcode opcode, std::initializer_list<Operand> operands = {}) {
    return *output_->push_back(program_.make(opcode, {}, operands));
  }

  Program& program_;
  bool after_each_;
  bool samples_;
  std::bitset<kPlaceCount> exported_;
  Scoreboard board_;
  std::span<State> states_;
  Vec<InFlight> leaving_;
  std::span<uint16_t> positions_;  // By key, in the state that is being merged into; or stale.
  Vec<Instr*>* output_ = nullptr;
};

}  // namespace

void insert_waits(Program& program, bool after_each) { Waits(program, after_each).run(); }

}  // namespace scoria::aco
