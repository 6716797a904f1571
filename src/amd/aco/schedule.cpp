// Hides the latency of memory by issuing loads early and together.
//
// Needs liveness, and keeps it up to date. Instructions stay in the order of selection, except that
// at some points a batch of later loads is pulled up: first all that computes their addresses, then
// the loads, kind by kind, so that they form clauses. A batch starts at the top of a block, at each
// load that no batch has taken, and after a long run without either. A load stays where it is if it
// would have to pass what it conflicts with, wait for a load in flight, or cost a wave of
// occupancy. Each batch looks at a bounded window, so the pass is linear. Interleaver then fills
// the stalls that are left.
#include <algorithm>

#include "amd/aco/address_chains.h"
#include "amd/aco/interleaver.h"
#include "amd/aco/occupancy.h"
#include "amd/aco/passes.h"
#include "amd/aco/region.h"
#include "compiler/backend/shuffle.h"

namespace scoria::aco {
namespace {

using Node = Region::Node;

// How many nodes a load moves at most, by Stream. It follows their latencies.
constexpr std::array<uint32_t, 3> kReach = {256, 48, 128};
constexpr uint32_t kLongestReach = kReach[0];
constexpr uint32_t kLoadsPerBatch = 32;
constexpr uint32_t kNodesPerAddress = 16;
constexpr uint32_t kNodesBetweenBatches = 32;
// Both stay well below the limit, since aligned tuples leave gaps.
constexpr unsigned kFreeSgprs = 80;
constexpr unsigned kSgprMargin = 14;
// What is left for the gaps between vectors is worth more than a few cycles.
constexpr Pressure kInterleavingMargin = {.vector = -static_cast<int32_t>(position_of(2))};
constexpr uint32_t kShortestBlock = 4;  // With its markers.

// Of a load that may move. Parameters come from LDS, though they count with exports.
Stream load_stream(const Instr& instr) {
  if (info(instr).format == isa::Format::ldsdir) return Stream::shared;
  const bool is_plain = instr.removable && info(instr).has(isa::Property::reads_memory);
  return is_plain ? stream_of(instr) : Stream::none;
}

class Scheduler {
 public:
  Scheduler(const Program& program, Arena& arena, Pressure limit)
      : limit_(limit),
        region_(program, arena),
        interleaver_(program, region_),
        states_(arena),
        loads_(arena),
        order_(arena),
        batch_(arena),
        address_(arena) {}

  // Returns whether anything moved.
  bool run(Block& block) {
    region_.build(block);
    reset();
    Node next_batch = 0;
    for (Node node = 0; node < states_.size(); ++node) {
      if (states_[node].placed) continue;
      if (states_[node].stream != Stream::none || node >= next_batch) {
        place_batch(node);
        next_batch = node + kNodesBetweenBatches;
      }
      if (!states_[node].placed) place(node);
    }
    interleaver_.run(without_last_comparison(), limit_ + kInterleavingMargin);
    if (std::is_sorted(order_.begin(), order_.end())) return false;
    region_.apply(order_);
    return true;
  }

 private:
  struct State {
    Pressure demand;
    Pressure added;  // While its batch is formed: what moving it adds to the nodes that it passes.
    // For a vector load and the pieces of its result: its number in the order of issue.
    uint32_t ticket = 0;
    Node blocker = Region::kOutside;  // Trying again is useless until that is placed.
    Stream stream = Stream::none;     // Of a load that may move.
    bool placed = false;
    bool chosen = false;  // For the address that is being collected.
  };

  // One that ends a block may become a v_cmpx.
  std::span<Node> without_last_comparison() {
    const std::span<Node> order(order_.data(), order_.size());
    if (order.empty() || region_.instrs(order.back()).size() != 1) return order;
    const bool compares = info(*region_.instrs(order.back())[0]).format == isa::Format::vopc;
    return order.first(order.size() - compares);
  }

  void reset() {
    states_.clear();
    states_.resize(region_.graph().size());
    loads_.clear();
    order_.clear();
    order_.reserve(states_.size());
    next_load_ = issued_ = arrived_ = 0;
    for (Node node = 0; node < states_.size(); ++node) {
      const std::span<Instr* const> instrs = region_.instrs(node);
      State& state = states_[node];
      for (const Instr* instr : instrs) {
        state.demand = state.demand.raised_to({instr->demand.vector, instr->demand.scalar});
      }
      if (instrs.size() == 1) state.stream = load_stream(*instrs[0]);
      if (state.stream != Stream::none) loads_.push_back(node);
    }
  }

  uint32_t newest_ticket_read_by(Node node) const {
    uint32_t ticket = 0;
    if (issued_ == arrived_) return ticket;
    for (const Node earlier : region_.graph().predecessors(node)) {
      ticket = std::max(ticket, states_[earlier].ticket);
    }
    return ticket;
  }

  void place(Node node) {
    State& state = states_[node];
    const std::span<Instr* const> instrs = region_.instrs(node);
    if (instrs.empty() || instrs[0]->is_pseudo()) {
      state.ticket = newest_ticket_read_by(node);  // It makes no code, and so does not wait.
    } else {
      arrived_ = std::max(arrived_, newest_ticket_read_by(node));
    }
    if (state.stream == Stream::vector_load) state.ticket = ++issued_;
    state.placed = true;
    order_.push_back(node);
  }

  // Everything before `cursor` is placed.
  void place_batch(Node cursor) {
    while (next_load_ < loads_.size() && states_[loads_[next_load_]].placed) ++next_load_;
    if (next_load_ == loads_.size()) return;
    batch_.clear();
    if (loads_[next_load_] == cursor) {
      arrived_ = std::max(arrived_, newest_ticket_read_by(cursor));
      batch_.push_back(cursor);
    }
    choose_loads(cursor, next_load_ + batch_.size());
    if (batch_.empty()) return;

    Pressure added;
    for (Node node = batch_.back(); node > cursor; --node) {
      added = added + std::exchange(states_[node].added, {});
      states_[node - 1].demand = states_[node - 1].demand + added;
    }
    for (const Stream stream : {Stream::vector_load, Stream::shared, Stream::scalar_load}) {
      for (const Node load : batch_) {
        if (states_[load].stream == stream) place(load);
      }
    }
  }

  // Adds loads to the batch, and places what computes their addresses.
  void choose_loads(Node cursor, uint32_t first) {
    Pressure peak;  // Of the nodes from the cursor to `scanned`, with the batch so far.
    Node scanned = cursor;
    uint32_t tried = 0;
    for (uint32_t index = first; index < loads_.size() && tried < kLoadsPerBatch; ++index) {
      const Node load = loads_[index];
      State& state = states_[load];
      if (load - cursor > kLongestReach) break;
      if (state.placed || load - cursor > kReach[static_cast<unsigned>(state.stream)]) continue;
      ++tried;
      if (state.blocker != Region::kOutside && !states_[state.blocker].placed) continue;
      if (!collect_address(load)) continue;

      for (; scanned < load; ++scanned) peak = peak.raised_to(states_[scanned].demand);
      Pressure address;
      for (const Node node : address_) address = address + growth(node);
      const Pressure added = address + growth(load);
      // All addresses of a batch are live at once, before the first load frees its own.
      const Pressure worst = added.raised_to(address);
      if (worst.vector > 0 && peak.vector + worst.vector > limit_.vector) break;
      if (worst.scalar > 0 && peak.scalar + worst.scalar > limit_.scalar) continue;
      peak = peak + worst;
      state.added = added;
      std::sort(address_.begin(), address_.end());
      for (const Node node : address_) place(node);
      batch_.push_back(load);
    }
  }

  // Fills `address_` with the unplaced nodes that the load depends on, if all of them may move.
  bool collect_address(Node load) {
    address_.clear();
    bool movable = add_predecessors(load, load);
    for (uint32_t index = 0; movable && index < address_.size(); ++index) {
      movable = add_predecessors(address_[index], load);
    }
    for (const Node node : address_) states_[node].chosen = false;
    return movable;
  }

  bool add_predecessors(Node node, Node load) {
    for (const Node earlier : region_.graph().predecessors(node)) {
      State& state = states_[earlier];
      if (state.placed && state.ticket > arrived_) return false;
      if (state.placed || state.chosen) continue;
      if (state.stream != Stream::none || region_.unit(earlier).has_effect ||
          address_.size() == kNodesPerAddress) {
        states_[load].blocker = earlier;
        return false;
      }
      state.chosen = true;
      address_.push_back(earlier);
    }
    return true;
  }

  Pressure growth(Node node) const { return region_.growth(node).when_moved; }

  Pressure limit_;
  Region region_;
  Interleaver interleaver_;
  Vec<State> states_;
  Vec<Node> loads_;
  Vec<Node> order_;
  Vec<Node> batch_;
  Vec<Node> address_;
  uint32_t next_load_ = 0;  // In `loads_`. All before it are placed.
  uint32_t issued_ = 0;
  uint32_t arrived_ = 0;  // The newest ticket that placed code has waited for.
};

}  // namespace

void schedule(Program& program, backend::Liveness& liveness) {
  const unsigned vgprs = free_vgprs(
      program, div_round_up<unsigned>(liveness.demand.vector.all, backend::kHalvesPerWord));
  const unsigned needed =
      div_round_up<unsigned>(liveness.demand.scalar.all, backend::kHalvesPerWord);
  const unsigned sgprs =
      std::min(kFreeSgprs, free_sgprs(program, needed + kSgprMargin, vgprs) - kSgprMargin);
  const Scratch scratch(program.arena());
  Scheduler scheduler(
      program, scratch.arena(),
      {static_cast<int32_t>(position_of(vgprs)), static_cast<int32_t>(position_of(sgprs))});
  const bool lists_addresses = program.traits().max_image_address_ranges > 1;
  AddressChainer chainer(program);
  Vec<uint32_t> changed(program.arena());
  for (Block& block : program.blocks) {
    if (!block.logical || block.instrs.size() < kShortestBlock) continue;
    const bool is_reordered = scheduler.run(block);
    const bool is_chained = !lists_addresses && chainer.run(block);
    if (is_reordered || is_chained) changed.push_back(block.index);
  }
  if (!changed.empty()) backend::update_liveness(program, liveness, changed);
}

void shuffle(Program& program, backend::Liveness& liveness, uint32_t seed) {
  Region region(program, program.arena());
  backend::update_liveness(program, liveness, backend::shuffle_blocks(program, region, seed));
}

}  // namespace scoria::aco
