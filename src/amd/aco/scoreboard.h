// What is in flight at one point of a block, and what the next instruction has to wait for.
//
// Each memory instruction draws a ticket from its Queue and leaves it on its results; the count to
// wait for is the number of tickets drawn since. Between blocks only what is in flight is kept,
// with its age.
#pragma once

#include <algorithm>

#include "amd/aco/ir.h"

namespace scoria::aco {

// Those of one queue complete in order, but for scalar loads and exports. The first four write
// registers. Without a store counter, stores are in the queue of the loads.
enum class Queue : uint8_t {
  vector_load,
  shared,
  scalar_load,
  parameter,
  vector_store,
  exported,
  none
};
constexpr unsigned kQueueCount = static_cast<unsigned>(Queue::none);
constexpr unsigned kLoadQueueCount = static_cast<unsigned>(Queue::vector_store);

// Tickets are left on places: the registers by isa::Code, and these, which barriers wait for.
constexpr unsigned kBufferAccesses = isa::kOff;
constexpr unsigned kSharedAccesses = isa::kOff + 1;
constexpr unsigned kPlaceCount = isa::kOff + 2;

constexpr unsigned index_of(Queue queue) { return static_cast<unsigned>(queue); }

struct InFlight {
  uint16_t place;
  Queue queue;
  uint8_t age;

  unsigned key() const { return place * kQueueCount + index_of(queue); }
};

class Scoreboard {
 public:
  static constexpr uint8_t kNoWait = UINT8_MAX;

  Scoreboard(Arena& arena, const isa::Traits& traits)
      : tickets_(arena.array<Tickets>(kPlaceCount)), marked_(arena) {
    oldest_[index_of(Queue::vector_load)] = isa::WaitCounts::kMaxVm - 1;
    oldest_[index_of(Queue::shared)] = traits.max_lgkm_count - 1;
    oldest_[index_of(Queue::parameter)] = isa::WaitCounts::kMaxExp - 1;
    oldest_[index_of(Queue::vector_store)] = isa::WaitCounts::kMaxVs - 1;
  }

  void load(std::span<const InFlight> state) {
    done_ = needed_ = drawn_;
    marked_.clear();
    for (const InFlight& item : state) {
      const unsigned queue = index_of(item.queue);
      drawn_[queue] = done_[queue] + oldest_[queue] + 1;
      tickets_[item.place][queue] = drawn_[queue] - item.age;
      marked_.push_back(item);
    }
  }

  // An item may appear more than once.
  void store(Vec<InFlight>& state) const {
    state.clear();
    for (InFlight item : marked_) {
      const unsigned queue = index_of(item.queue);
      const uint32_t ticket = tickets_[item.place][queue];
      item.age = age_of(queue, ticket);
      if (ticket > done_[queue]) state.push_back(item);
    }
  }

  bool is_busy(Queue queue) const { return drawn_[index_of(queue)] != done_[index_of(queue)]; }
  bool has_results_in_flight() const {
    return !std::equal(drawn_.begin(), drawn_.begin() + kLoadQueueCount, done_.begin());
  }

  void draw(Queue queue) { ++drawn_[index_of(queue)]; }
  void mark(unsigned place, Queue queue) {
    uint32_t& ticket = tickets_[place][index_of(queue)];
    if (ticket <= done_[index_of(queue)]) {
      marked_.push_back({static_cast<uint16_t>(place), queue, 0});
    }
    ticket = drawn_[index_of(queue)];
  }

  void require(unsigned place, Queue queue) {
    uint32_t& needed = needed_[index_of(queue)];
    needed = std::max(needed, tickets_[place][index_of(queue)]);
  }
  // A write by `follows` needs no wait, since it lands after the earlier ones of that queue.
  void require_loads(unsigned place, Queue follows = Queue::none) {
    for (unsigned queue = 0; queue < kLoadQueueCount; ++queue) {
      if (queue != index_of(follows)) require(place, static_cast<Queue>(queue));
    }
  }
  void require_all(Queue queue) { needed_[index_of(queue)] = drawn_[index_of(queue)]; }
  bool must_wait() const {
    uint32_t difference = 0;
    for (unsigned queue = 0; queue < kQueueCount; ++queue) {
      difference |= needed_[queue] ^ done_[queue];
    }
    return difference != 0;
  }

  // The count that meets what was required of the queue, or kNoWait.
  uint8_t count_for(Queue queue) const {
    const unsigned index = index_of(queue);
    return needed_[index] > done_[index] ? age_of(index, needed_[index]) : kNoWait;
  }

  void waited(Queue queue, uint32_t count) {
    const unsigned index = index_of(queue);
    if (count > oldest_[index]) return;
    if (drawn_[index] - done_[index] > count) done_[index] = drawn_[index] - count;
    needed_[index] = done_[index];
  }

 private:
  using Tickets = std::array<uint32_t, kQueueCount>;

  uint8_t age_of(unsigned queue, uint32_t ticket) const {
    return static_cast<uint8_t>(std::min(drawn_[queue] - ticket, oldest_[queue]));
  }

  std::span<Tickets> tickets_;  // They rise from block to block, so nothing is cleared.
  Vec<InFlight> marked_;
  // Beyond this age nothing more is told apart, since the largest count of a counter means "no
  // wait". It is 0 for a queue without order.
  Tickets oldest_ = {};
  Tickets drawn_ = {};
  Tickets done_ = {};
  Tickets needed_ = {};
};

}  // namespace scoria::aco
