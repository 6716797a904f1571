#include "compiler/backend/dependencies.h"

#include <utility>

#include "util/bits.h"

namespace scoria::backend {

DependencyGraph::DependencyGraph(Arena& arena)
    : arena_(arena), edges_(arena), edge_ends_(arena, 1), links_(arena) {}

void DependencyGraph::clear() {
  edges_.clear();
  edge_ends_.truncate(1);
  links_.clear();
  groups_.fill({});
}

DependencyGraph::Node DependencyGraph::start_node() {
  edge_ends_.push_back(edges_.size());
  return size() - 1;
}

void DependencyGraph::start_group(Group& group, Role role) {
  Node after = kNone;
  if (group.newest != kNone && links_[group.newest].previous == kNone) {
    after = links_[group.newest].node;
  } else if (group.newest != kNone) {
    after = start_node();
    for (uint32_t link = group.newest; link != kNone; link = links_[link].previous) {
      depend_on(links_[link].node);
    }
  }
  group = {.role = role, .after = after};
}

DependencyGraph::Node DependencyGraph::add(Ordering ordering) {
  const ClassMask involved = ordering.classes | ordering.conflicts;
  for_each_bit(involved, [&](unsigned index) {
    const auto role =
        static_cast<Role>((ordering.classes >> index & 1) | (ordering.conflicts >> index & 1) << 1);
    if (role != groups_[index].role || role == Role::both) start_group(groups_[index], role);
  });
  const Node node = start_node();
  for_each_bit(involved, [&](unsigned index) {
    Group& group = groups_[index];
    if (group.after != kNone) depend_on(group.after);
    links_.push_back({node, group.newest});
    group.newest = links_.size() - 1;
  });
  return node;
}

// Fills the order from its end, since the edges lead backwards.
std::span<DependencyGraph::Node> DependencyGraph::random_order(Random& random) const {
  const std::span<uint32_t> successors_left = arena_.array<uint32_t>(size());
  for (const Node earlier : edges_) ++successors_left[earlier];
  Vec<Node> ready(arena_);
  for (Node node = 0; node < size(); ++node) {
    if (successors_left[node] == 0) ready.push_back(node);
  }
  const std::span<Node> order = arena_.array<Node>(size());
  for (uint32_t position = size(); position-- > 0;) {
    std::swap(ready[random.below(ready.size())], ready.back());
    order[position] = ready.pop_back();
    for (const Node earlier : predecessors(order[position])) {
      if (--successors_left[earlier] == 0) ready.push_back(earlier);
    }
  }
  return order;
}

}  // namespace scoria::backend
