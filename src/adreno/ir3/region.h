// The part of a block that a scheduler may reorder, as a dependency graph.
#pragma once

#include "adreno/ir3/access.h"
#include "compiler/backend/dependencies.h"

namespace scoria::ir3 {

// The edges come from the barrier classes, and from temps before allocation or registers after it.
// Nodes are numbered in program order. One Region serves block after block.
class Region {
 public:
  using Node = backend::DependencyGraph::Node;
  static constexpr int16_t kOrderOnly = -1;

  Region(const Program& program, Arena& arena);

  // The region lies between the markers, after `entry` and before `end`.
  void build(Block& block);

  const backend::DependencyGraph& graph() const { return graph_; }
  // Null for a join.
  const Instr* instr(Node node) const { return instrs_[node]; }
  // For each predecessor: the slots that its result needs if the vector ALU made it, or kOrderOnly.
  const int16_t* delays(Node node) const { return delays_.data() + graph_.first_edge(node); }

  // Rewrites the block, which ends the use of this region. `order` holds every node.
  void apply(std::span<const Node> order);

 private:
  // A stamp is first_stamp_ plus a node. It rises from block to block, so nothing is cleared.
  struct Unit {
    uint32_t writer = 0;  // A stamp.
    uint32_t newest_read = 0;
    bool half = false;
  };
  struct Read {
    uint32_t stamp;
    uint32_t previous;  // Of the same unit since its write, or 0.
  };

  void reserve(size_t count);
  void find_bounds();
  void add(Instr& instr, backend::Ordering ordering);
  void depend_on(uint32_t stamp, int delay);
  void read_units(const Instr& instr, Operand operand, unsigned slot, uint32_t stamp);
  void write_units(Definition result, uint32_t stamp);

  const adreno::Gpu& gpu_;
  bool allocated_;
  backend::DependencyGraph graph_;
  Vec<Instr*> instrs_;
  Vec<int16_t> delays_;
  Vec<backend::Ordering> orderings_;
  std::span<uint32_t> producers_;  // By temp.
  std::span<Unit> units_;
  Vec<Read> reads_;
  uint32_t first_stamp_ = 1;

  Block* block_ = nullptr;
  uint32_t begin_ = 0;
  uint32_t end_ = 0;
};

}  // namespace scoria::ir3
