// The order that a scheduler must keep among the instructions of one block.
//
// Besides the values that it reads, an instruction has a set of classes that it belongs to and a
// set that it conflicts with. Two instructions keep their order if either belongs to a class that
// the other conflicts with. What the classes mean is up to the back end: reads and writes of a kind
// of memory, of a special register or of the set of active lanes.
//
// The graph is exact, and its size is linear in the block: where many members of a class are
// followed by many instructions that conflict with it, one join node stands between the two groups.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "util/random.h"
#include "util/vec.h"

namespace scoria::backend {

using ClassMask = uint32_t;

struct Ordering {
  ClassMask classes = 0;
  ClassMask conflicts = 0;

  constexpr Ordering& operator|=(Ordering other) {
    classes |= other.classes;
    conflicts |= other.conflicts;
    return *this;
  }
  constexpr Ordering operator|(Ordering other) const { return other |= *this; }
};

// Each resource takes two classes, one for its reads and one for its writes.
constexpr Ordering reads_of(unsigned resource) { return {.classes = 1U << 2 * resource}; }
constexpr Ordering writes_of(unsigned resource) {
  return {.classes = 2U << 2 * resource, .conflicts = 3U << 2 * resource};
}

class DependencyGraph {
 public:
  // Nodes are numbered in the order of their making, so an edge always leads to a smaller number.
  using Node = uint32_t;

  explicit DependencyGraph(Arena& arena);

  // Starts another block in the same storage.
  void clear();

  void reserve(size_t nodes, size_t edges) {
    edge_ends_.reserve(nodes + 1);
    edges_.reserve(edges);
  }

  // Adds the next instruction, or the next group of instructions that move as one.
  Node add(Ordering ordering);
  // Puts the newest node after `earlier`, whose result it reads.
  void depend_on(Node earlier) {
    edges_.push_back(earlier);
    ++edge_ends_.back();
  }

  // Join nodes count too.
  uint32_t size() const { return edge_ends_.size() - 1; }

  // Edges are numbered in the order of their making too, for tables beside the graph.
  uint32_t edge_count() const { return edges_.size(); }
  uint32_t first_edge(Node node) const { return edge_ends_[node]; }

  // A node may appear more than once.
  std::span<const Node> predecessors(Node node) const {
    return {edges_.data() + edge_ends_[node], edges_.data() + edge_ends_[node + 1]};
  }

  // All nodes. Every order that the edges allow can come out.
  std::span<Node> random_order(Random& random) const;

 private:
  static constexpr uint32_t kNone = ~0U;

  enum class Role : uint8_t { none, member, conflicting, both };

  // The newest nodes that have the same role towards one class, and so no order among themselves.
  struct Group {
    Role role = Role::none;
    uint32_t newest = kNone;  // In `links_`.
    Node after = kNone;       // Stands for the whole group before this one.
  };

  struct Link {
    Node node;
    uint32_t previous;
  };

  Node start_node();
  void start_group(Group& group, Role role);

  Arena& arena_;
  Vec<Node> edges_;
  Vec<uint32_t> edge_ends_;
  Vec<Link> links_;
  std::array<Group, sizeof(ClassMask) * 8> groups_;
};

}  // namespace scoria::backend
