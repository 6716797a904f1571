// A backward sweep gives each value its place, which is the instruction that it will precede. Its
// users have theirs by then, so a whole chain follows its last link.
#include "compiler/nir/opt/sink.h"

#include <algorithm>

#include "compiler/nir/reorder.h"

namespace scoria::nir {
namespace {

// A value whose first use lies more levels down stays where it is, which keeps the pass linear.
constexpr unsigned kMaxLevels = 16;

// Other loads take too long, and do better early.
constexpr OpSet kAlsoSinking = {Op::extract, Op::vec, Op::load_table, Op::load_uniform,
                                Op::load_push_constant};

class Sinker {
 public:
  Sinker(const Shader& shader, const Uses& uses, RewriteGate& gate)
      : shader_(shader),
        uses_(uses),
        gate_(gate),
        regions_(shader.arena(), 1),
        values_(shader.arena().array<ValueState>(shader.size())),
        moves_(shader) {}

  Moves run() {
    for (uint32_t index = shader_.size() - 1; index > 0; --index) {
      const Value value{index};
      const OpInfo& op_info = info(shader_.op(value));
      if (!uses_.live[value] || op_info.is(kTraitPlaceless)) continue;
      if (op_info.is(kTraitMarker)) {
        visit_marker(value);
      } else {
        visit(value);
      }
    }
    return moves_;
  }

 private:
  // An arm, the body of a loop, or the whole shader. The marker that ends one stands in it.
  struct Region {
    Value construct_begin;
    Value end;
    uint32_t parent;
    uint32_t breaks_left;
    bool is_loop;
  };

  struct ValueState {
    Value first_use = Value{UINT32_MAX};
    Value last_use = kNoValue;
    uint32_t region : 31 = 0;
    bool pinned : 1 = false;
  };

  void note_use(Value value, Value place) {
    ValueState& state = values_[value];
    state.first_use = std::min(state.first_use, place);
    state.last_use = std::max(state.last_use, place);
  }

  void note_phi_uses(std::span<const Value> phis, unsigned source, Value marker) {
    uses_.for_each_live(phis, [&](Value phi) { note_use(shader_.source(phi, source), marker); });
  }

  void enter_region(const Construct& construct, Value end) {
    regions_.push_back(
        {construct.begin, end, region_, construct.breaks.size(), construct.is_loop()});
    region_ = regions_.size() - 1;
  }

  void visit_marker(Value marker) {
    const Construct& construct = shader_.construct_of(marker);
    const Op op = shader_.op(marker);
    if (marker == construct.begin || marker == construct.middle) region_ = regions_[region_].parent;
    if (marker == construct.end || marker == construct.middle) enter_region(construct, marker);
    values_[marker].region = region_;
    for (const Value source : shader_.sources(marker)) note_use(source, marker);
    if (op == Op::break_if) {
      note_phi_uses(construct.end_phis, --regions_[region_].breaks_left, marker);
    } else if (op != Op::begin_if) {
      note_phi_uses(construct.is_loop() ? construct.loop_phis : construct.end_phis,
                    marker == construct.end, marker);
    }
  }

  void visit(Value value) {
    ValueState& state = values_[value];
    state.region = region_;
    const Op op = shader_.op(value);
    Value place = value;
    if ((info(op).is(kTraitAlu) || kAlsoSinking.contains(op)) && !state.pinned) {
      const Value lowest = lowest_place(value);
      if (lowest > value + 1 && pays(value, lowest) && gate_.allow()) {
        moves_.move(value, place = lowest);
      }
    }
    const bool pins = info(op).is(kTraitQuads) || (state.pinned && op == Op::vec);
    for (const Value source : shader_.sources(value)) {
      note_use(source, place);
      values_[source].pinned |= pins;
    }
  }

  Value lowest_place(Value value) const {
    const ValueState& state = values_[value];
    Value place = state.first_use;
    unsigned levels = 0;
    for (uint32_t at = values_[place].region; at != region_; at = regions_[at].parent) {
      if (++levels > kMaxLevels) return value;
      const Region& region = regions_[at];
      if (region.is_loop || state.last_use > region.end) place = region.construct_begin;
    }
    return place;
  }

  // In bits of registers.
  uint32_t weight(Value value) const {
    const Type type = shader_.type(value);
    return std::max(type.bits(), 16U) * type.components();
  }

  bool pays(Value value, Value place) const {
    const Op op = shader_.op(value);
    if (is_comparison(op) || op == Op::extract) return true;
    uint32_t tied_up = 0;
    Value previous = kNoValue;
    for (const Value source : shader_.sources(value)) {
      const bool is_free = shader_.is_constant(source) || shader_.op(source) == Op::argument ||
                           values_[source].last_use >= place || source == previous;
      if (!is_free) tied_up += weight(source);
      previous = source;
    }
    return tied_up <= weight(value);
  }

  const Shader& shader_;
  const Uses& uses_;
  RewriteGate& gate_;
  Vec<Region> regions_;
  uint32_t region_ = 0;
  std::span<ValueState> values_;
  Moves moves_;
};

}  // namespace

Shader sink_values(const Shader& shader, RewriteGate& gate) {
  const Uses uses = analyze_uses(shader);
  return reorder(shader, uses, Sinker(shader, uses, gate).run());
}

}  // namespace scoria::nir
