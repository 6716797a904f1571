// Follows the demand for registers while a scheduler lets instructions pass others.
#pragma once

#include "adreno/ir3/region.h"

namespace scoria::ir3 {

// It starts from the demand at each node in the order of selection. A node that is placed early
// adds its growth to all the nodes that it passes. Sizes count in halves.
class Pressure {
 public:
  using Node = Region::Node;
  using Halves = backend::PerFile<int32_t>;

  Pressure(const Program& program, Arena& arena, Halves limit);

  void start(const Region& region);

  // `cursor` is the first node that is not placed yet.
  bool allows(const Instr& instr, Node node, Node cursor);
  // `instr` is null for a join.
  void place(const Instr* instr, Node node, Node cursor);

 private:
  // Counts its reads as done, and returns by how much it raises the demand.
  Halves take(const Instr& instr);
  void put_back(const Instr& instr);
  int32_t peak_before(Node node, Node cursor);

  Halves limit_;
  int32_t shared_ = 0;             // Live now, of those that the region has defined.
  std::span<int32_t> reads_left_;  // By temp. Never above 0 unless it dies in the region.
  Vec<int32_t> demand_;            // By node.
  Vec<int32_t> peaks_;             // Of the demand from the cursor on, as far as it was asked for.
};

}  // namespace scoria::ir3
