// One backward sweep finds nearly everything, as sources precede their users. What a loop_phi or a
// construct revives behind the sweep goes through a worklist.
#include "compiler/nir/analysis/uses.h"

namespace scoria::nir {
namespace {

class UseFinder {
 public:
  explicit UseFinder(const Shader& shader)
      : shader_(shader),
        counts_(shader.arena().array<uint32_t>(shader.size())),
        live_(shader.arena().array<bool>(shader.size())),
        enclosing_(shader.arena().array<Value>(shader.size())),
        behind_(shader.arena()) {}

  Uses run() {
    Vec<Value> open(shader_.arena(), 1, kNoValue);
    for (sweep_ = shader_.size() - 1; sweep_ > 0; --sweep_) {
      const Value value{sweep_};
      const Op op = shader_.op(value);
      if (op == Op::begin_if || op == Op::begin_loop) open.pop_back();
      enclosing_[value] = open.back();
      if (op == Op::end_if || op == Op::end_loop) open.push_back(shader_.construct_of(value).begin);

      if (has_effect(value)) live_[value] = true;
      if (live_[value]) visit(value);
      while (!behind_.empty()) visit(behind_.pop_back());
    }
    return {counts_, live_};
  }

 private:
  bool has_effect(Value value) const {
    const Op op = shader_.op(value);
    if (info(op).is(kTraitAlu)) return false;
    if (op == Op::end_loop) return shader_.construct_of(value).breaks.empty();
    return !info(op).is(kTraitMarker) && shader_.writes(value) != 0;
  }

  void mark(Value value) {
    if (std::exchange(live_[value], true)) return;
    if (value >= sweep_) behind_.push_back(value);
  }

  void visit(Value value) {
    for (const Value source : shader_.sources(value)) {
      ++counts_[source];
      mark(source);
    }
    const OpInfo& op_info = info(shader_.op(value));
    if (op_info.immediate == Immediate::construct) mark_construct(shader_.construct_of(value));
    if (!op_info.is(kTraitPlaceless) && enclosing_[value] && !live_[enclosing_[value]]) {
      mark_construct(shader_.construct_of(enclosing_[value]));
    }
  }

  // All its markers live or die together.
  void mark_construct(const Construct& construct) {
    if (live_[construct.begin]) return;
    mark(construct.begin);
    mark(construct.end);
    if (!construct.is_loop()) mark(construct.middle);
    for (const Value marker : construct.breaks) mark(marker);
  }

  const Shader& shader_;
  std::span<uint32_t> counts_;
  std::span<bool> live_;
  std::span<Value> enclosing_;  // The begin marker of the innermost construct.
  Vec<Value> behind_;
  uint32_t sweep_ = 0;
};

}  // namespace

Uses analyze_uses(const Shader& shader) { return UseFinder(shader).run(); }

}  // namespace scoria::nir
