// Fills the cycles in which an instruction would wait for its operands with later ones.
#pragma once

#include "amd/aco/region.h"

namespace scoria::aco {

// It plays one wave through a region, with a short window of the nodes that come next. Of those, it
// issues the first that can start at once, or else the one that can start soonest. A node passes
// others only if it leaves them registers enough, and a memory access never passes another.
class Interleaver {
 public:
  using Node = Region::Node;

  Interleaver(const Program& program, const Region& region);

  void run(std::span<Node> order, Pressure limit);

 private:
  static constexpr unsigned kWindow = 24;
  static constexpr uint32_t kUnplaced = ~0U;

  enum class Unit : uint8_t { none, scalar, vector, slow_vector, memory };

  // In cycles.
  struct Timing {
    Unit unit = Unit::none;
    uint16_t issue = 0;
    uint16_t busy = 0;  // How long a slow_vector keeps out the next one.
    uint16_t latency = 0;
  };

  struct Candidate {
    Node node;
    Node blocker;       // It cannot start before that is placed.
    uint32_t operands;  // When they are there. Known once nothing blocks it.
    Timing timing;
    Pressure demand;
    Pressure growth;  // As it passes others.
  };

  static Timing timing_of(const Instr& instr, unsigned passes);
  void admit(Node node);
  bool is_blocked(Candidate& candidate) const;
  uint32_t start_of(const Candidate& candidate) const;
  unsigned choose(Pressure limit);
  Node place(unsigned index);

  const Region& region_;
  unsigned passes_;        // A wave64 takes the vector unit twice.
  Vec<uint32_t> results_;  // By node: when they are there.
  std::array<Candidate, kWindow> window_;
  unsigned count_ = 0;
  Pressure live_;  // After the last node that was admitted.
  uint32_t now_ = 0;
  uint32_t slow_unit_free_ = 0;
  Unit last_unit_ = Unit::none;
};

}  // namespace scoria::aco
