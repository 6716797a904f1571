// The part of a block that a scheduler may reorder, as a dependency graph.
#pragma once

#include <algorithm>

#include "amd/aco/ir.h"
#include "compiler/backend/dependencies.h"

namespace scoria::aco {

// In halves.
struct Pressure {
  int32_t vector = 0;
  int32_t scalar = 0;

  int32_t& operator[](File file) { return file == File::vector ? vector : scalar; }
  Pressure operator+(Pressure other) const {
    return {vector + other.vector, scalar + other.scalar};
  }
  Pressure raised_to(Pressure other) const {
    return {std::max(vector, other.vector), std::max(scalar, other.scalar)};
  }
  bool has_room_for(Pressure added, Pressure limit) const {
    return (added.vector <= 0 || vector + added.vector <= limit.vector) &&
           (added.scalar <= 0 || scalar + added.scalar <= limit.scalar);
  }
};

// Each node of the graph is a unit: one instruction, or all from a write of scc to its last read,
// or nothing for a join. Nodes are numbered in program order. One Region serves block after block.
class Region {
 public:
  using Node = backend::DependencyGraph::Node;
  static constexpr Node kOutside = ~0U;

  struct Unit {
    uint32_t first = 0;  // In Block::instrs.
    uint32_t count = 0;
    uint32_t reads = 0;       // How many operands of other units read its results.
    uint16_t sources = 0;     // How many of its edges, the last ones, stand for operands.
    bool has_effect = false;  // It conflicts with some class.
  };

  // A node's results, less the operands that die with it: all of them where it stands, or only
  // those that nothing else reads.
  struct Growth {
    Pressure in_place;
    Pressure when_moved;
  };

  Region(const Program& program, Arena& arena);

  // The region lies between the markers, after `entry`, and before s_endpgm or the write of scc
  // that the terminator reads.
  void build(Block& block);

  const backend::DependencyGraph& graph() const { return graph_; }
  const Unit& unit(Node node) const { return units_[node]; }
  std::span<Instr* const> instrs(Node node) const {
    return {block_->instrs.data() + units_[node].first, units_[node].count};
  }
  std::span<const Node> sources(Node node) const {
    return graph_.predecessors(node).last(units_[node].sources);
  }
  Growth growth(Node node) const;
  Pressure live_at_start() const;
  Node producer(Temp temp) const {
    const uint32_t stamp = producers_[temp.id()];
    return stamp >= first_stamp_ ? stamp - first_stamp_ : kOutside;
  }

  // Rewrites the block, which ends the use of this region. `order` holds every node.
  void apply(std::span<const Node> order);

 private:
  void find_bounds();
  void add_unit(uint32_t first, uint32_t count);

  const Program& program_;
  backend::DependencyGraph graph_;
  Vec<Unit> units_;
  Vec<Instr*> reordered_;
  // By temp: first_stamp_ plus the node. It rises from block to block, so nothing is cleared.
  std::span<uint32_t> producers_;
  uint32_t first_stamp_ = 1;

  Block* block_ = nullptr;
  uint32_t begin_ = 0;
  uint32_t end_ = 0;
  backend::ClassMask contested_ = 0;  // The classes that anything here conflicts with.
};

}  // namespace scoria::aco
