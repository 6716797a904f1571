// Orders each block so that delay slots hold useful work and loads are far from their first use.
//
// A list scheduler that plays one wave through the program. Of the instructions whose sources are
// all placed it takes the one that costs the fewest nops and waits, and of those the one with the
// longest chain behind it. A flag awaits all results of its kind, so loads gather in batches, with
// one wait after each. It looks only at a window from the first unplaced instruction, so it is
// linear.
//
// Before allocation it needs liveness and keeps it up to date. An instruction then passes others
// only if the demand stays within RegisterLimits::wanted. After allocation it runs again where
// copies and spill code have appeared.
#include <algorithm>

#include "adreno/ir3/passes.h"
#include "adreno/ir3/pressure.h"
#include "compiler/backend/shuffle.h"

namespace scoria::ir3 {
namespace {

using Node = Region::Node;

constexpr uint32_t kWindow = 64;
// A nop takes an issue slot from every wave, while other waves can run during a wait.
constexpr int32_t kNopCost = 4;
// A longer wait for memory ends a batch of loads, which is worse than any nops.
constexpr int32_t kShortWait = 8;
constexpr int32_t kLongWaitCost = 32;
constexpr int32_t kShortSs = 2;

enum Flag : uint8_t { kSs, kSy, kNoFlag };

// Numbers the results that a flag awaits, from 1 and for each flag. It stands for all up to there.
using Tickets = std::array<uint32_t, 2>;

void raise(Tickets& tickets, Tickets other) {
  tickets = {std::max(tickets[kSs], other[kSs]), std::max(tickets[kSy], other[kSy])};
}

// The results that are under way.
class Flights {
 public:
  uint32_t start(Flag flag, int32_t arrival) {
    arrival_[flag] = std::max(arrival_[flag], arrival);
    return ++started_[flag];
  }
  bool is_awaited(Flag flag, Tickets needed) const { return needed[flag] > landed_[flag]; }
  bool has_any(Flag flag) const { return is_awaited(flag, started_); }
  int32_t cycles_left(Flag flag, int32_t now) const { return std::max(arrival_[flag] - now, 0); }
  void land(Flag flag) { landed_[flag] = started_[flag]; }

 private:
  Tickets started_ = {};
  Tickets landed_ = {};
  std::array<int32_t, 2> arrival_ = {};
};

// How many moves it will make, if allocation goes well.
unsigned moves_of(const Instr& pseudo) {
  if (pseudo.opcode == backend::kSplit) return 0;
  if (pseudo.opcode != backend::kCollect) return 1;
  const auto parts = pseudo.operands();
  return std::count_if(parts.begin(), parts.end(),
                       [](Operand part) { return !part.kill && !part.is_undef(); });
}

// In slots, with everything in the caches.
uint8_t latency_of(const Instr& instr, Timing timing) {
  constexpr uint8_t kUniformLatency = 24;
  constexpr uint8_t kBufferLatency = 100;
  if (timing != Timing::sy) return kSsLatency;
  if (opcode_of(instr) == Opcode::ldc) return kUniformLatency;
  return info(instr).category() == isa::Category::texture ? kSyLatency : kBufferLatency;
}

// The first block that every wave runs after the preamble.
uint32_t first_main_block(const Program& program) {
  const Instr* branch = program.blocks[0].terminator();
  const bool has_preamble = branch && branch->fields<BranchFields>().test == Test::preamble;
  return has_preamble ? taken_successor(program.blocks[0]) : 0;
}

class Scheduler {
 public:
  // `pressure` is null after allocation.
  Scheduler(const Program& program, Arena& arena, Pressure* pressure)
      : program_(program),
        pressure_(pressure),
        region_(program, arena),
        states_(arena),
        uses_(arena),
        ready_(arena),
        order_(arena),
        tickets_(arena.array<Tickets>(pressure ? program.temp_count : kFirstSharedUnit)) {}

  // Returns whether anything moved.
  bool run(Block& block) {
    constexpr uint32_t kMarkers = 2;
    if (!block.logical || block.instrs.size() <= kMarkers) return false;
    if (program_.prefetched_count != 0 && block.index == first_main_block(program_)) prefetch();
    region_.build(block);
    start();
    Node cursor = 0;
    for (Node& next : order_) {
      while (states_[cursor].placed) ++cursor;
      open_window(cursor);
      next = take_best(cursor);
      if (pressure_) pressure_->place(region_.instr(next), next, cursor);
      place(next);
    }
    if (std::is_sorted(order_.begin(), order_.end())) return false;
    region_.apply(order_);
    return true;
  }

 private:
  static constexpr int32_t kLongAgo = INT32_MIN / 2;

  // One clock counts delay slots, and the other cycles.
  struct State {
    int32_t slot = kLongAgo;  // From which it needs no nops. Without code: when its sources came.
    Tickets needs = {};
    int32_t height = 0;  // The longest chain behind it.
    uint32_t sources_left = 0;
    uint32_t first_use = 0;
    uint8_t slots = 0;    // That it fills, on the vector ALU.
    uint8_t latency = 0;  // Of a result that needs a flag.
    Flag flag = kNoFlag;
    bool is_free = false;  // It makes no code.
    bool placed = false;
  };

  struct Use {
    Node user;
    uint32_t next;  // Or 0.
    int32_t delay;
  };

  State describe(const Instr* instr) const {
    if (!instr) return {.is_free = true};
    if (instr->is_pseudo()) {
      const auto moves = static_cast<uint8_t>(moves_of(*instr));
      return {.slots = moves, .is_free = moves == 0};
    }
    if (opcode_of(*instr) == kElect || opcode_of(*instr) == kAny) return {.slots = 1};
    if (instr->definition_count == 0) return {};
    const Timing timing = timing_of(*program_.gpu, *instr);
    if (timing == Timing::scalar) return {};
    // A predicate may be for the branch that ends the block.
    if (timing == Timing::slots) {
      return {.height = is_predicate(instr->definition()) ? int32_t{program_.gpu->delays.other} : 0,
              .slots = 1};
    }
    const uint8_t latency = latency_of(*instr, timing);
    return {.height = latency, .latency = latency, .flag = timing == Timing::sy ? kSy : kSs};
  }

  // What a later block has to await for a value.
  Tickets* tickets_of(Operand value) {
    if (!value.is_temp()) return nullptr;
    if (pressure_) return &tickets_[value.id()];
    return is_shared(value) ? nullptr : &tickets_[value.reg];
  }

  void prefetch() {
    const Tickets tickets = {0, flights_.start(kSy, cycle_ + kSyLatency)};
    const unsigned first = position_of(program_.first_prefetched);
    if (!pressure_) {
      std::fill_n(&tickets_[first], position_of(program_.prefetched_count), tickets);
      return;
    }
    const Block& start = program_.blocks[0];
    for (const Definition& argument : start.instrs[start.logical_begin() + 1]->definitions()) {
      if (argument.is_temp() && argument.reg >= first) tickets_[argument.id()] = tickets;
    }
  }

  void start() {
    const backend::DependencyGraph& graph = region_.graph();
    states_.clear();
    states_.reserve(graph.size());
    for (Node node = 0; node < graph.size(); ++node) {
      State& state = states_.push_back(describe(region_.instr(node)));
      state.sources_left = graph.predecessors(node).size();
    }
    uses_.clear();
    uses_.reserve(graph.edge_count() + 1);
    uses_.push_back({});
    for (Node node = graph.size(); node-- > 0;) link_sources(node);
    order_.resize(graph.size());
    window_end_ = 0;
    if (pressure_) pressure_->start(region_);
  }

  void link_sources(Node node) {
    const State& state = states_[node];
    const int16_t* delays = region_.delays(node);
    for (const Node earlier : region_.graph().predecessors(node)) {
      State& source = states_[earlier];
      const int32_t delay = *delays++;
      int32_t length = 0;
      if (delay != Region::kOrderOnly) length = source.slots != 0 ? delay + 1 : source.latency;
      source.height = std::max(source.height, state.height + length);
      uses_.push_back({node, source.first_use, delay});
      source.first_use = uses_.size() - 1;
    }
  }

  void open_window(Node cursor) {
    for (; window_end_ < std::min(states_.size(), cursor + kWindow); ++window_end_) {
      if (states_[window_end_].sources_left == 0) make_ready(window_end_);
    }
  }

  int32_t priority_of(Node node) const {
    return states_[node].is_free ? INT32_MAX : states_[node].height;
  }

  void make_ready(Node node) {
    if (const Instr* instr = region_.instr(node)) {
      for (const Operand& operand : instr->operands()) {
        if (const Tickets* tickets = tickets_of(operand)) raise(states_[node].needs, *tickets);
      }
    }
    const auto rank = [&](Node other) { return std::pair(priority_of(other), ~other); };
    uint32_t position = ready_.size();
    ready_.push_back(node);
    for (; position > 0 && rank(ready_[position - 1]) > rank(node); --position) {
      ready_[position] = ready_[position - 1];
    }
    ready_[position] = node;
  }

  int32_t nops_for(const State& state) const { return std::max(state.slot - slot_, 0); }

  int32_t wait_for(const State& state, Flag flag) const {
    return flights_.is_awaited(flag, state.needs) ? flights_.cycles_left(flag, cycle_) : 0;
  }

  int32_t cost_of(const State& state) const {
    if (state.is_free) return 0;
    const int32_t memory = wait_for(state, kSy);
    return nops_for(state) * kNopCost + wait_for(state, kSs) +
           (memory > kShortWait ? memory + kLongWaitCost : memory);
  }

  bool is_allowed(Node node, Node cursor) {
    const Instr* instr = region_.instr(node);
    return !pressure_ || !instr || pressure_->allows(*instr, node, cursor);
  }

  // Returns a position in ready_, or its size. The cursor is always ready, and always allowed.
  template <typename Filter>
  uint32_t find_cheapest(Node cursor, int32_t limit, const Filter& filter) {
    uint32_t best = ready_.size();
    for (uint32_t position = ready_.size(); position-- > 0 && limit != 0;) {
      const State& state = states_[ready_[position]];
      const int32_t cost = cost_of(state);
      if (cost >= limit || !filter(state) || !is_allowed(ready_[position], cursor)) continue;
      best = position;
      limit = cost;
    }
    return best;
  }

  Node take_best(Node cursor) {
    uint32_t best = find_cheapest(cursor, INT32_MAX, [](const State&) { return true; });
    // Results that have all but arrived are awaited before a new one would prolong the wait.
    const Flag flag = states_[ready_[best]].flag;
    const int32_t little = flag == kSy ? kShortWait : kShortSs;
    if (flag != kNoFlag && flights_.has_any(flag) && flights_.cycles_left(flag, cycle_) <= little &&
        !flights_.is_awaited(flag, states_[ready_[best]].needs)) {
      const uint32_t reader = find_cheapest(cursor, little + 1, [&](const State& state) {
        return !state.is_free && flights_.is_awaited(flag, state.needs);
      });
      if (reader != ready_.size()) best = reader;
    }
    const Node node = ready_[best];
    std::copy(ready_.begin() + best + 1, ready_.end(), ready_.begin() + best);
    ready_.pop_back();
    return node;
  }

  // Afterwards the state says what the node's readers need.
  void issue(State& state) {
    const int32_t nops = nops_for(state);
    cycle_ += nops;
    for (const Flag flag : {kSs, kSy}) {
      if (!flights_.is_awaited(flag, state.needs)) continue;
      cycle_ += flights_.cycles_left(flag, cycle_);
      flights_.land(flag);
    }
    slot_ += nops + state.slots;
    cycle_ += std::max<int32_t>(state.slots, 1);
    state.slot = state.slots != 0 ? slot_ : kLongAgo;
    if (state.flag != kNoFlag) {
      state.needs[state.flag] = flights_.start(state.flag, cycle_ + state.latency);
    }
  }

  void place(Node node) {
    State& state = states_[node];
    state.placed = true;
    if (!state.is_free) issue(state);
    if (const Instr* instr = region_.instr(node)) {
      for (const Definition& result : instr->definitions()) {
        Tickets* tickets = tickets_of(result);
        if (tickets) std::fill_n(tickets, pressure_ ? 1 : result.size(), state.needs);
      }
    }
    for (uint32_t next = state.first_use; next != 0; next = uses_[next].next) {
      const Use use = uses_[next];
      State& user = states_[use.user];
      if (use.delay != Region::kOrderOnly) {
        user.slot = std::max(user.slot, state.slot + (user.is_free ? 0 : use.delay));
      }
      if (--user.sources_left == 0 && use.user < window_end_) make_ready(use.user);
    }
  }

  const Program& program_;
  Pressure* pressure_;
  Region region_;
  Vec<State> states_;
  Vec<Use> uses_;
  Vec<Node> ready_;  // In the window, the most urgent last.
  Vec<Node> order_;
  std::span<Tickets> tickets_;  // By temp, or after allocation by the half of a vector register.
  Flights flights_;
  Node window_end_ = 0;
  int32_t slot_ = 0;
  int32_t cycle_ = 0;
};

}  // namespace

void schedule(Program& program, backend::Liveness& liveness, const RegisterLimits& limits) {
  const Scratch scratch(program.arena());
  Pressure pressure(program, scratch.arena(),
                    {static_cast<int32_t>(position_of(limits.wanted)),
                     static_cast<int32_t>(position_of(limits.most.scalar) / 4)});
  Scheduler scheduler(program, scratch.arena(), &pressure);
  Vec<uint32_t> changed(program.arena());
  for (Block& block : program.blocks) {
    if (scheduler.run(block)) changed.push_back(block.index);
  }
  if (!changed.empty()) backend::update_liveness(program, liveness, changed);
}

void reschedule(Program& program, std::span<const uint32_t> blocks) {
  if (blocks.empty()) return;
  const Scratch scratch(program.arena());
  Scheduler scheduler(program, scratch.arena(), nullptr);
  for (const uint32_t index : blocks) scheduler.run(program.blocks[index]);
}

void shuffle(Program& program, backend::Liveness& liveness, uint32_t seed) {
  Region region(program, program.arena());
  backend::update_liveness(program, liveness, backend::shuffle_blocks(program, region, seed));
}

void reshuffle(Program& program, uint32_t seed) {
  Region region(program, program.arena());
  backend::shuffle_blocks(program, region, seed);
}

}  // namespace scoria::ir3
