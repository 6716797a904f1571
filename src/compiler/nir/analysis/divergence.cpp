// One forward sweep. In a shader with loops, a value that is uniform so far leaves an edge at each
// of its sources, and turns divergent later if one of them does.
#include "compiler/nir/analysis/divergence.h"

namespace scoria::nir {
namespace {

class DivergenceFinder {
 public:
  DivergenceFinder(const Shader& shader, UndefPhis undef_phis)
      : shader_(shader),
        undef_phis_(undef_phis),
        has_loops_(shader.ops().contains(Op::begin_loop)),
        divergent_(shader.arena().array<bool>(shader.size())),
        first_edges_(shader.arena().array<uint32_t>(has_loops_ ? shader.size() : 0)),
        edges_(shader.arena(), 1),
        worklist_(shader.arena()) {}

  std::span<const bool> run() {
    for (const Value value : values(shader_)) {
      const OpInfo& op_info = info(shader_.op(value));
      if (op_info.divergence == Divergence::divergent) mark(value);
      if (op_info.divergence != Divergence::like_sources) continue;
      for (const Value source : shader_.sources(value)) depend(value, source);
      if (op_info.immediate == Immediate::construct) depend_on_construct(value);
    }
    return divergent_;
  }

 private:
  struct Edge {
    Value user;
    uint32_t next;
  };

  void depend_on_construct(Value value) {
    const Value begin = shader_.construct_of(value).begin;
    const auto is_undef = [&](unsigned i) {
      return shader_.op(shader_.source(value, i)) == Op::undef;
    };
    switch (shader_.op(value)) {
      case Op::break_if:
        depend(begin, value);
        break;
      case Op::phi:
        if (undef_phis_ == UndefPhis::divergent || (!is_undef(0) && !is_undef(1))) {
          depend(value, begin);
        }
        break;
      case Op::begin_if:
      case Op::begin_loop:
      case Op::loop_phi:  // The lanes that are still in a loop have all made the same trips.
        break;
      default:
        depend(value, begin);
    }
  }

  void depend(Value user, Value source) {
    if (divergent_[user]) return;
    if (divergent_[source]) {
      mark(user);
    } else if (has_loops_ && !shader_.is_constant(source)) {
      edges_.push_back({user, first_edges_[source]});
      first_edges_[source] = edges_.size() - 1;
    }
  }

  void mark(Value value) {
    divergent_[value] = true;
    if (!has_loops_ || first_edges_[value] == 0) return;
    worklist_.push_back(value);
    while (!worklist_.empty()) {
      for (uint32_t edge = first_edges_[worklist_.pop_back()]; edge; edge = edges_[edge].next) {
        const Value user = edges_[edge].user;
        if (!std::exchange(divergent_[user], true)) worklist_.push_back(user);
      }
    }
  }

  const Shader& shader_;
  UndefPhis undef_phis_;
  bool has_loops_;
  std::span<bool> divergent_;
  std::span<uint32_t> first_edges_;
  Vec<Edge> edges_;  // Edge 0 ends a list.
  Vec<Value> worklist_;
};

}  // namespace

std::span<const bool> analyze_divergence(const Shader& shader, UndefPhis undef_phis) {
  return DivergenceFinder(shader, undef_phis).run();
}

}  // namespace scoria::nir
