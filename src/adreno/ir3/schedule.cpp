// Orders each block so that delay slots hold useful work and loads are far from their first use.
//
// A list scheduler that fills a block from its end. Of the instructions whose users are all placed
// it takes the one that costs the fewest nops and waits, and of those the one with the longest
// chain before it. It looks only at a window above the last unplaced instruction, so it is linear.
//
// Before allocation it needs liveness and keeps it up to date. An instruction then leaves the order
// of selection only if the demand stays within RegisterLimits::wanted. After allocation it runs
// again where copies and spill code have appeared.
#include <algorithm>

#include "adreno/ir3/passes.h"
#include "adreno/ir3/region.h"
#include "compiler/backend/shuffle.h"

namespace scoria::ir3 {
namespace {

using Node = Region::Node;
using Halves = backend::PerFile<int32_t>;

constexpr uint32_t kWindow = 64;
// A nop takes an issue slot from every wave, while other waves can run during a wait.
constexpr int32_t kNopCost = 4;

// Whether it will make no code, if allocation goes well.
bool is_free(const Instr& instr) {
  if (instr.opcode == backend::kSplit) return true;
  if (instr.opcode != backend::kCollect) return false;
  const auto parts = instr.operands();
  return std::all_of(parts.begin(), parts.end(),
                     [](Operand part) { return part.kill || part.is_undef(); });
}

// Follows the demand while a block is filled from its end.
class Pressure {
 public:
  Pressure(const Program& program, Halves limit)
      : limit_(limit),
        unread_(program.arena().array<bool>(program.temp_count)),
        demand_(program.arena()),
        peaks_(program.arena()) {}

  void start(const Region& region) {
    const backend::PerFile<uint16_t> after = region.first_instr_after().demand;
    live_ = {after.vector, after.scalar};
    const uint32_t size = region.graph().size();
    demand_.clear();
    peaks_.clear();
    peaks_.resize(size / kChunk + 1);
    for (Node node = 0; node < size; ++node) {
      const Instr* instr = region.instr(node);
      demand_.push_back(instr ? instr->demand.vector : demand_.back());
      peaks_[node / kChunk] = std::max(peaks_[node / kChunk], demand_.back());
      if (!instr) continue;
      for (const Operand& operand : instr->operands()) {
        if (operand.is_temp() && operand.kill) unread_[operand.id()] = true;
      }
    }
  }

  // Keeps room for what the order of selection still needs in the window above `cursor`.
  void look_from(Node cursor) {
    int32_t peak = 0;
    const Node top = cursor - std::min(cursor, kWindow);
    for (uint32_t chunk = top / kChunk; chunk <= cursor / kChunk; ++chunk) {
      peak = std::max(peak, peaks_[chunk]);
    }
    reserved_ = peak - demand_[cursor];
  }

  bool allows(const Instr& instr) const {
    Halves growth = {};
    for (const Operand& operand : instr.operands()) {
      if (operand.is_temp() && unread_[operand.id()]) growth[operand.file()] += size_of(operand);
    }
    for (const Definition& result : instr.definitions()) {
      if (result.is_temp() && !result.kill) growth[result.file()] -= size_of(result);
    }
    return growth.vector <= std::max(0, limit_.vector - live_.vector - reserved_) &&
           growth.scalar <= std::max(0, limit_.scalar - live_.scalar);
  }

  void place(const Instr& instr) {
    for (const Operand& operand : instr.operands()) {
      if (operand.is_temp() && std::exchange(unread_[operand.id()], false)) {
        live_[operand.file()] += size_of(operand);
      }
    }
    for (const Definition& result : instr.definitions()) {
      if (result.is_temp() && !result.kill) live_[result.file()] -= size_of(result);
    }
  }

 private:
  static constexpr uint32_t kChunk = 16;

  static int32_t size_of(Operand operand) { return static_cast<int32_t>(operand.size()); }

  Halves limit_;
  Halves live_ = {};
  int32_t reserved_ = 0;
  std::span<bool> unread_;  // By temp: it dies in this block, and no reader is placed yet.
  Vec<int32_t> demand_;     // By node, in the order of selection.
  Vec<int32_t> peaks_;      // By chunk of nodes.
};

class Scheduler {
 public:
  // `pressure` is null after allocation.
  Scheduler(const Program& program, Pressure* pressure)
      : pressure_(pressure),
        region_(program),
        states_(program.arena()),
        ready_(program.arena()),
        order_(program.arena()) {}

  // Returns whether anything moved.
  bool run(Block& block) {
    constexpr uint32_t kMarkersAndTwoMore = 4;
    if (!block.logical || block.instrs.size() < kMarkersAndTwoMore) return false;
    region_.build(block);
    start();
    Node cursor = states_.size() - 1;
    for (uint32_t position = states_.size(); position-- > 0;) {
      while (states_[cursor].placed) --cursor;
      open_window(cursor);
      order_[position] = take_best(cursor);
      place(order_[position]);
    }
    if (std::is_sorted(order_.begin(), order_.end())) return false;
    region_.apply(order_);
    return true;
  }

 private:
  // Both clocks run from the end of the block. One counts delay slots, the other waits too.
  struct State {
    int32_t slot = 0;   // From here on its results need no nops, if the vector ALU makes them.
    int32_t cycle = 0;  // Of the first instruction that uses them.
    int32_t depth = 0;  // The longest chain that leads to it.
    uint32_t users_left = 0;
    uint8_t latency = 0;  // Of a result that needs a flag.
    bool is_alu = false;
    bool is_free = false;
    bool placed = false;
  };

  static State describe(const Instr* instr) {
    if (!instr || is_free(*instr)) return {.is_free = true};
    if (instr->is_pseudo() || opcode_of(*instr) == kElect || opcode_of(*instr) == kAny)
      return {.is_alu = true};
    if (instr->definition_count == 0) return {};
    switch (timing_of(*instr)) {
      case Timing::slots:
        // A predicate may be for the branch that ends the block.
        return {.slot = is_predicate(instr->definition()) ? int32_t{kLongestDelay} : 0,
                .is_alu = true};
      case Timing::scalar:
        return {};
      case Timing::sy:
        return {.latency = kSyLatency};
      default:
        return {.latency = kSsLatency};
    }
  }

  void start() {
    const backend::DependencyGraph& graph = region_.graph();
    states_.clear();
    states_.reserve(graph.size());
    for (Node node = 0; node < graph.size(); ++node) {
      State state = describe(region_.instr(node));
      const int16_t* delays = region_.delays(node);
      for (const Node earlier : graph.predecessors(node)) {
        State& source = states_[earlier];
        const int32_t delay = *delays++;
        int32_t length = 0;
        if (delay != Region::kOrderOnly) length = source.is_alu ? delay + 1 : source.latency;
        state.depth = std::max(state.depth, source.depth + length);
        ++source.users_left;
      }
      states_.push_back(state);
    }
    order_.resize(graph.size());
    window_top_ = graph.size();
    slot_ = cycle_ = 0;
    if (pressure_) pressure_->start(region_);
  }

  void open_window(Node cursor) {
    if (pressure_) pressure_->look_from(cursor);
    while (window_top_ > 0 && window_top_ + kWindow > cursor) {
      if (states_[--window_top_].users_left == 0) ready_.push_back(window_top_);
    }
  }

  int32_t nops_for(const State& state) const {
    return state.is_alu ? std::max(state.slot - slot_, 0) : 0;
  }
  int32_t wait_for(const State& state) const {
    return std::max(state.cycle + state.latency - cycle_, 0);
  }

  // The cursor is always among the ready nodes, and always allowed.
  Node take_best(Node cursor) {
    uint32_t best = 0;
    int64_t best_score = INT64_MIN;
    for (uint32_t index = 0; index < ready_.size(); ++index) {
      const Node node = ready_[index];
      const State& state = states_[node];
      const int64_t cost = state.is_free ? -1 : nops_for(state) * kNopCost + wait_for(state);
      const int64_t score =
          -cost * (int64_t{1} << 48) + (int64_t{state.depth} << 8) - (cursor - node);
      if (score <= best_score) continue;
      const Instr* instr = region_.instr(node);
      if (pressure_ && instr && node != cursor && !pressure_->allows(*instr)) continue;
      best = index;
      best_score = score;
    }
    std::swap(ready_[best], ready_.back());
    return ready_.pop_back();
  }

  void place(Node node) {
    State& state = states_[node];
    state.placed = true;
    if (!state.is_free) {
      const int32_t nops = nops_for(state);
      cycle_ += nops + wait_for(state) + 1;
      slot_ += nops + state.is_alu;
    }
    if (pressure_ && region_.instr(node)) pressure_->place(*region_.instr(node));
    const int16_t* delays = region_.delays(node);
    for (const Node earlier : region_.graph().predecessors(node)) {
      State& source = states_[earlier];
      const int32_t delay = *delays++;
      if (delay != Region::kOrderOnly) {
        source.slot = std::max(source.slot, state.is_free ? state.slot : slot_ + delay);
        source.cycle = std::max(source.cycle, state.is_free ? state.cycle : cycle_);
      }
      if (--source.users_left == 0 && earlier >= window_top_) ready_.push_back(earlier);
    }
  }

  Pressure* pressure_;
  Region region_;
  Vec<State> states_;
  Vec<Node> ready_;  // In the window.
  Vec<Node> order_;
  Node window_top_ = 0;
  int32_t slot_ = 0;
  int32_t cycle_ = 0;
};

}  // namespace

void schedule(Program& program, backend::Liveness& liveness, const RegisterLimits& limits) {
  Pressure pressure(program, {static_cast<int32_t>(position_of(limits.wanted)),
                              static_cast<int32_t>(position_of(limits.most.scalar) / 2)});
  Scheduler scheduler(program, &pressure);
  Vec<uint32_t> changed(program.arena());
  for (Block& block : program.blocks) {
    if (scheduler.run(block)) changed.push_back(block.index);
  }
  if (!changed.empty()) backend::update_liveness(program, liveness, changed);
}

void reschedule(Program& program, std::span<const uint32_t> blocks) {
  if (blocks.empty()) return;
  Scheduler scheduler(program, nullptr);
  for (const uint32_t index : blocks) scheduler.run(program.blocks[index]);
}

void shuffle(Program& program, backend::Liveness& liveness, uint32_t seed) {
  Region region(program);
  backend::update_liveness(program, liveness, backend::shuffle_blocks(program, region, seed));
}

void reshuffle(Program& program, uint32_t seed) {
  Region region(program);
  backend::shuffle_blocks(program, region, seed);
}

}  // namespace scoria::ir3
