#include "compiler/nir/analysis/trip_count.h"

#include <algorithm>

#include "compiler/nir/evaluate.h"

namespace scoria::nir {
namespace {

constexpr unsigned kMaxSliceSize = 16;

// All that one condition depends on, with the value of each in the current trip.
class Slice {
 public:
  Slice(const Shader& shader, const Construct& loop, KnownConstants& known)
      : shader_(shader), loop_(loop), known_(known) {}

  std::optional<uint32_t> trips_until(Value condition, uint32_t max_trips) {
    if (!gather(condition)) return std::nullopt;
    for (uint32_t trips = 0; trips <= max_trips; ++trips) {
      for (Node& node : nodes()) compute(node);
      if (find(condition)->bits) return trips;
      for (Node& node : nodes()) {
        if (is_own_phi(node.value)) node.next_bits = find(shader_.source(node.value, 1))->bits;
      }
    }
    return std::nullopt;
  }

 private:
  struct Node {
    Value value;
    uint64_t bits;
    uint64_t next_bits;
  };

  std::span<Node> nodes() { return {nodes_.data(), size_}; }

  Node* find(Value value) {
    for (Node& node : nodes()) {
      if (node.value == value) return &node;
    }
    return nullptr;
  }

  bool add(Value value) {
    if (find(value)) return true;
    if (size_ == kMaxSliceSize) return false;
    nodes_[size_++] = {value};
    return true;
  }

  bool is_own_phi(Value value) const {
    return shader_.op(value) == Op::loop_phi && shader_.position(value) == loop_.begin;
  }

  bool is_computed(Value value) const {
    return value > loop_.begin && info(shader_.op(value)).is(kTraitAlu);
  }

  bool gather(Value condition) {
    add(condition);
    for (unsigned i = 0; i < size_; ++i) {
      if (!gather_sources(nodes_[i])) return false;
    }
    std::sort(nodes_.begin(), nodes_.begin() + size_,
              [](const Node& a, const Node& b) { return a.value < b.value; });
    return true;
  }

  bool gather_sources(Node& node) {
    const Value value = node.value;
    const std::span<const Value> sources = shader_.sources(value);
    if (is_computed(value)) {
      return std::all_of(sources.begin(), sources.end(), [&](Value source) { return add(source); });
    }
    const Value start = is_own_phi(value) ? sources[0] : value;
    if (!shader_.is_constant(start) && shader_.position(start) > loop_.begin) return false;
    const std::optional<uint64_t> bits = known_.constant_bits(start);
    node.next_bits = bits.value_or(0);
    return bits && (!is_own_phi(value) || add(sources[1]));
  }

  void compute(Node& node) {
    node.bits = node.next_bits;
    if (!is_computed(node.value)) return;
    const Op op = shader_.op(node.value);
    const std::span<const Value> sources = shader_.sources(node.value);
    std::array<uint64_t, 3> bits = {};
    for (size_t i = 0; i < sources.size(); ++i) bits[i] = find(sources[i])->bits;
    node.bits = evaluate(op, shader_.type(node.value).bits(),
                         shader_.type(sources[sizing_source(op)]).bits(), bits.data(),
                         shader_.interface.float_mode);
  }

  const Shader& shader_;
  const Construct& loop_;
  KnownConstants& known_;
  std::array<Node, kMaxSliceSize> nodes_;
  unsigned size_ = 0;
};

}  // namespace

std::optional<TripCount> count_trips(const Shader& shader, const Construct& loop,
                                     KnownConstants& known, uint32_t max_trips) {
  std::optional<TripCount> first;
  for (unsigned index = 0; index < loop.breaks.size(); ++index) {
    const Value condition = shader.source(loop.breaks[index], 0);
    const auto trips = Slice(shader, loop, known).trips_until(condition, max_trips);
    if (trips && (!first || *trips < first->trips)) first = {index, *trips};
  }
  return first;
}

}  // namespace scoria::nir
