// One backward sweep finds nearly everything, as sources precede their users. What a loop_phi or a
// construct revives behind the sweep goes through a worklist.
//
// Only effects and phis keep a construct alive. Any other value in it can only matter through one
// of its effects or its own phis.
#include "compiler/nir/analysis/uses.h"

namespace scoria::nir {
namespace {

class UseFinder {
 public:
  explicit UseFinder(const Shader& shader)
      : shader_(shader),
        counts_(shader.arena().array<uint32_t>(shader.size())),
        live_(shader.arena().array<bool>(shader.size())),
        behind_(shader.arena()) {}

  Uses run() {
    Vec<Value> open(shader_.arena(), 1, kNoValue);
    for (uint32_t index = shader_.size() - 1; index > 0; --index) {
      const Value value{index};
      const Op op = shader_.op(value);
      if (!info(op).is(kTraitAlu | kTraitPlaceless)) {
        if (op == Op::end_if || op == Op::end_loop) open.push_back(value);
        if (has_effect(value)) keep_effect(value, open);
        if (op == Op::begin_if || op == Op::begin_loop) open.pop_back();
      }
      if (!live_[value]) continue;
      visit(value, value);
      while (!behind_.empty()) visit(behind_.pop_back(), value);
    }
    return {counts_, live_, live_count_};
  }

 private:
  bool has_effect(Value value) const {
    const Op op = shader_.op(value);
    if (op == Op::end_loop) return shader_.construct_of(value).breaks.empty();
    return !info(op).is(kTraitMarker) && shader_.writes(value) != 0;
  }

  // `open` holds the end markers of the constructs around it. Those that have been kept for an
  // effect are struck out, so that none is visited twice.
  void keep_effect(Value effect, std::span<Value> open) {
    live_[effect] = true;
    for (Value* end = &open.back(); *end; --end) {
      mark_construct(shader_.construct_of(std::exchange(*end, kNoValue)), effect);
    }
  }

  void mark(Value value, Value sweep) {
    if (value > sweep && !live_[value]) behind_.push_back(value);
    live_[value] = true;
  }

  void visit(Value value, Value sweep) {
    ++live_count_;
    for (const Value source : shader_.sources(value)) {
      ++counts_[source];
      mark(source, sweep);
    }
    if (info(shader_.op(value)).is(kTraitPhi)) mark_construct(shader_.construct_of(value), sweep);
  }

  // All its markers live or die together.
  void mark_construct(const Construct& construct, Value sweep) {
    if (live_[construct.begin]) return;
    mark(construct.begin, sweep);
    mark(construct.end, sweep);
    if (!construct.is_loop()) mark(construct.middle, sweep);
    for (const Value marker : construct.breaks) mark(marker, sweep);
  }

  const Shader& shader_;
  std::span<uint32_t> counts_;
  std::span<bool> live_;
  Vec<Value> behind_;
  uint32_t live_count_ = 0;
};

}  // namespace

Uses analyze_uses(const Shader& shader) {
  if (!shader.known_uses || shader.known_uses->live.size() != shader.size()) {
    shader.known_uses = shader.arena().create<Uses>(UseFinder(shader).run());
  }
  return *shader.known_uses;
}

}  // namespace scoria::nir
