#include "compiler/nir/opt/simplify.h"

#include <algorithm>

#include "compiler/nir/analysis/region_costs.h"
#include "compiler/nir/analysis/trip_count.h"
#include "compiler/nir/rewriter.h"

namespace scoria::nir {
namespace {

// About what the branches and mask changes of an if cost, and the stall of taking one.
constexpr uint32_t kMaxFlattenCost = 12;

struct UnrollLimit {
  uint32_t trips;
  uint32_t cost;
};
constexpr UnrollLimit kOrdinaryUnroll = {32, 832};
// It may move an array from memory into registers.
constexpr UnrollLimit kArrayUnroll = {64, 8192};
constexpr UnrollLimit kHintedUnroll = {1024, 32768};
// Unrolling stops when the shader has grown by this many instructions, however the loops nest.
constexpr uint32_t kMaxGrowth = 1 << 17;

bool is_worth_flattening(const Construct& construct, const RegionCost& whole) {
  if (construct.control == Control::keep || whole.unspeculatable != 0) return false;
  return construct.control == Control::remove || whole.cost <= kMaxFlattenCost;
}

// `room` is the number of instructions that the shader may still gain.
uint32_t most_trips_to_unroll(const Construct& loop, const RegionCost& body, uint32_t room) {
  if (loop.control == Control::keep) return 0;
  const bool hinted = loop.control == Control::remove;
  // A single trip copies little or nothing twice, so it always pays.
  if (body.loops != 0 && !hinted) return 1;
  const UnrollLimit limit = hinted                       ? kHintedUnroll
                            : body.counted_accesses != 0 ? kArrayUnroll
                                                         : kOrdinaryUnroll;
  return std::max(1U, std::min({limit.trips, limit.cost / std::max(body.cost, 1U),
                                room / (body.instructions + 1)}));
}

// Asks of each construct what the Simplifier would, at a fraction of the cost of a run.
class Scout final : KnownConstants {
 public:
  explicit Scout(const Shader& shader)
      : shader_(shader), uses_(analyze_uses(shader)), costs_(shader, uses_) {}

  bool finds_work() {
    for (uint32_t index = 0; index < shader_.construct_count(); ++index) {
      const ConstructId id{index};
      const Construct& construct = shader_.construct(id);
      if (!uses_.live[construct.begin]) continue;
      if (construct.is_loop() ? has_loop_work(construct, id) : has_if_work(construct, id))
        return true;
    }
    return false;
  }

 private:
  std::optional<uint64_t> constant_bits(Value value) override {
    return shader_.is_constant(value) ? std::optional(shader_[value].bits()) : std::nullopt;
  }

  bool is_decided(Value marker) const { return shader_.is_constant(shader_.source(marker, 0)); }

  bool has_if_work(const Construct& construct, ConstructId id) const {
    return is_decided(construct.begin) || is_worth_flattening(construct, costs_.whole(id)) ||
           (costs_.then_arm(id).instructions == 0 && costs_.whole(id).instructions > 1);
  }

  bool has_loop_work(const Construct& loop, ConstructId id) {
    const auto is_idle = [&](Value phi) { return uses_.live[phi] && is_invariant(shader_, phi); };
    const uint32_t max_trips = most_trips_to_unroll(loop, costs_.whole(id), kMaxGrowth);
    return std::ranges::any_of(loop.breaks, [&](Value marker) { return is_decided(marker); }) ||
           std::ranges::any_of(loop.loop_phis, is_idle) ||
           count_trips(shader_, loop, *this, max_trips);
  }

  const Shader& shader_;
  Uses uses_;
  RegionCosts costs_;
};

class Simplifier final : public Rewriter, KnownConstants {
 public:
  Simplifier(const Shader& shader, const Uses& uses, RewriteGate& gate)
      : Rewriter(shader, uses, gate),
        costs_(shader, uses),
        frames_(shader.arena()),
        incoming_(shader.arena()) {}

 private:
  enum class Plan : uint8_t { copy, one_arm, else_first, flatten, unroll };

  struct Frame {
    Plan plan;
    uint32_t first_kept;
    unsigned breaks = 0;         // Met so far in this trip.
    TripCount remaining = {};    // Of a loop that is being unrolled,
    uint32_t open_ifs = 0;       // whose other breaks each put the rest into an if.
    Value condition = kNoValue;  // Of a flattened if.
    bool in_else = false;
    bool has_exit = false;  // Of a loop that is copied.
  };

  Value visit(Value value) override {
    if (is_unreachable_ && info(old_.op(value)).writes) {
      return old_.type(value) == Type() ? kNoValue : builder_.undef(old_.type(value));
    }
    if (!info(old_.op(value)).is(kTraitDiscard)) return copy(value);
    Value condition = mapped_source(value, 0);
    for (const Frame& frame : frames_) {
      if (frame.plan != Plan::flatten) continue;
      condition = builder_.iand(condition,
                                frame.in_else ? builder_.inot(frame.condition) : frame.condition);
    }
    return builder_.emit(old_.op(value), Type(), {condition});
  }

  Value visit_marker(Value marker) override {
    const Construct& construct = old_.construct_of(marker);
    if (is_unreachable_ && marker == construct.begin) return skip(construct);
    is_unreachable_ = false;
    switch (old_.op(marker)) {
      case Op::begin_if:
        return enter_if(construct, old_.construct_id(marker));
      case Op::begin_else:
        return leave_then(construct);
      case Op::end_if:
        return leave_else(construct);
      case Op::begin_loop:
        return enter_loop(construct, old_.construct_id(marker));
      case Op::break_if:
        return frames_.back().plan == Plan::unroll ? unroll_break(construct, marker)
                                                   : copy_break(construct, marker);
      default:
        return frames_.back().plan == Plan::unroll ? start_trip(construct, 1)
                                                   : leave_loop(construct, true);
    }
  }

  std::optional<uint64_t> constant_bits(Value value) override {
    const Value current = mapped(value);
    return new_.is_constant(current) ? std::optional(new_[current].bits()) : std::nullopt;
  }

  bool allow() { return builder_.gate().allow(); }
  void open_frame(Plan plan) { frames_.push_back({plan, kept_.size()}); }

  Value skip(const Construct& construct) {
    uses_.for_each_live(construct.end_phis,
                        [&](Value phi) { set_mapped(phi, builder_.undef(old_.type(phi))); });
    return construct.end;
  }

  void begin_if(Value condition, Control control) {
    variables_.begin_if(condition, control);
    builder_.assume(condition, true);
  }

  Value enter_if(const Construct& construct, ConstructId id) {
    const Value condition = mapped_source(construct.begin, 0);
    if (new_.is_constant(condition) && allow()) {
      open_frame(Plan::one_arm);
      return new_[condition].bits() ? construct.begin : construct.middle;
    }
    if (is_worth_flattening(construct, costs_.whole(id)) && allow()) {
      open_frame(Plan::flatten);
      frames_.back().condition = condition;
      return construct.begin;
    }
    if (costs_.then_arm(id).instructions == 0 && allow()) {
      open_frame(Plan::else_first);
      begin_if(builder_.inot(condition), construct.control);
      return construct.middle;
    }
    open_frame(Plan::copy);
    begin_if(condition, construct.control);
    return construct.begin;
  }

  Value leave_then(const Construct& construct) {
    keep_phi_sources(construct, 0);
    if (frames_.back().plan == Plan::one_arm) {
      frames_.pop_back();
      return construct.end;
    }
    frames_.back().in_else = true;
    if (frames_.back().plan == Plan::copy) {
      variables_.begin_else();
      builder_.assume(mapped_source(construct.begin, 0), false);
    }
    return construct.middle;
  }

  Value leave_else(const Construct& construct) {
    switch (frames_.back().plan) {
      case Plan::one_arm:
        keep_phi_sources(construct, 1);
        break;
      case Plan::flatten:
        uses_.for_each_live(construct.end_phis, [&](Value phi) {
          const Value condition = mapped_source(construct.begin, 0);
          set_mapped(phi, builder_.select(condition, mapped(phi), mapped_source(phi, 1)));
        });
        break;
      case Plan::else_first:
        keep_phi_sources(construct, 1);
        variables_.begin_else();
        builder_.assume(mapped_source(construct.begin, 0), true);
        end_if(construct, 0);
        break;
      default:
        end_if(construct, 1);
    }
    frames_.pop_back();
    return construct.end;
  }

  std::optional<TripCount> trips_to_unroll(const Construct& loop, ConstructId id) {
    const RegionCost body = costs_.whole(id);
    const uint32_t room =
        old_.size() + kMaxGrowth - std::min(new_.size(), old_.size() + kMaxGrowth);
    const uint32_t max_trips = room ? most_trips_to_unroll(loop, body, room) : 0;
    return count_trips(old_, loop, *this, max_trips);
  }

  Value enter_loop(const Construct& loop, ConstructId id) {
    if (const std::optional<TripCount> count = trips_to_unroll(loop, id); count && allow()) {
      open_frame(Plan::unroll);
      frames_.back().remaining = *count;
      return start_trip(loop, 0);
    }
    open_frame(Plan::copy);
    begin_loop(loop);
    return loop.begin;
  }

  Value copy_break(const Construct& loop, Value marker) {
    const unsigned index = frames_.back().breaks++;
    const Value condition = mapped_source(marker, 0);
    const bool is_known = new_.is_constant(condition) && allow();
    if (is_known && !new_[condition].bits()) return marker;
    keep_exit_sources(loop, index);
    variables_.break_if(condition);
    frames_.back().has_exit = true;
    if (is_known) {
      return leave_loop(loop, false);
    }
    builder_.assume(condition, false);
    return marker;
  }

  Value leave_loop(const Construct& loop, bool repeats) {
    const Frame frame = frames_.pop_back();
    end_loop(loop, frame.first_kept, repeats);
    is_unreachable_ = !frame.has_exit && allow();
    return loop.end;
  }

  // Gives each loop_phi its first or its next value.
  Value start_trip(const Construct& loop, unsigned source) {
    incoming_.clear();
    uses_.for_each_live(loop.loop_phis,
                        [&](Value phi) { incoming_.push_back(mapped_source(phi, source)); });
    const Value* incoming = incoming_.begin();
    uses_.for_each_live(loop.loop_phis, [&](Value phi) { set_mapped(phi, *incoming++); });
    frames_.back().breaks = 0;
    return loop.begin;
  }

  Value unroll_break(const Construct& loop, Value marker) {
    Frame& frame = frames_.back();
    const unsigned index = frame.breaks++;
    if (index == frame.remaining.break_index) {
      return frame.remaining.trips-- == 0 ? finish_unrolling(loop, index) : marker;
    }
    const Value condition = mapped_source(marker, 0);
    if (new_.is_constant(condition)) {
      return new_[condition].bits() ? finish_unrolling(loop, index) : marker;
    }
    keep_exit_sources(loop, index);
    begin_if(builder_.inot(condition), Control::none);
    ++frame.open_ifs;
    return marker;
  }

  Value finish_unrolling(const Construct& loop, unsigned break_index) {
    keep_phi_sources(loop, break_index);
    uint32_t phi_count = 0;
    uses_.for_each_live(loop.end_phis, [&](Value) { ++phi_count; });
    for (uint32_t open = frames_.pop_back().open_ifs; open > 0; --open) {
      const ConstructId id = variables_.end_if();
      const Value* left_early = kept_.end() - phi_count;
      uses_.for_each_live(loop.end_phis, [&](Value phi) {
        set_mapped(phi, builder_.phi(id, mapped(phi), *left_early++));
      });
      kept_.truncate(kept_.size() - phi_count);
    }
    return loop.end;
  }

  RegionCosts costs_;
  Vec<Frame> frames_;
  Vec<Value> incoming_;
  bool is_unreachable_ = false;  // From a loop without an exit to the next marker around it.
};

}  // namespace

Simplified simplify(const Shader& shader, RewriteGate& gate) {
  const Uses uses = analyze_uses(shader);
  const Shader result = Simplifier(shader, uses, gate).run();
  const bool may_gain_more = can_simplify(result);
  return {result, may_gain_more};
}

bool can_simplify(const Shader& shader) {
  return shader.construct_count() != 0 && Scout(shader).finds_work();
}

}  // namespace scoria::nir
