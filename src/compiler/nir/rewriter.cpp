#include "compiler/nir/rewriter.h"

#include "util/error.h"

namespace scoria::nir {

// Twice what vtn may build. One op can be lowered to a hundred.
constexpr uint32_t kMostInstructions = 1 << 22;

Rewriter::Rewriter(const Shader& old, const Uses& uses, RewriteGate& gate, Lowering* lowering)
    : old_(old),
      uses_(uses),
      new_(old.arena(), old.interface, uses.live_count + uses.live_count / 2),
      builder_(new_, gate, lowering),
      variables_(builder_),
      kept_(old.arena()),
      map_(old.arena().array<Value>(old.size())),
      sources_(old.arena()),
      loops_(old.arena()) {}

Shader Rewriter::run() {
  for (uint32_t at = 1; at < old_.size(); ++at) {
    const Value value{at};
    const OpInfo& op_info = info(old_.op(value));
    if (!uses_.live[value] || op_info.is(kTraitPlaceless)) continue;
    if (new_.size() > kMostInstructions) [[unlikely]] {
      fail(ErrorKind::unsupported,
           "the shader exceeds the limit of {} nir instructions after unrolling and lowering",
           kMostInstructions);
    }
    builder_.set_exact(old_[value].exact);
    builder_.set_location(old_.location(value));
    if (op_info.is(kTraitMarker)) {
      at = visit_marker(value);
    } else {
      map_[value] = visit(value);
      if (counts_uses_) builder_.count_uses(map_[value], uses_.counts[value]);
    }
  }
  return new_;
}

Value Rewriter::copy(Value value) {
  const Instr& instr = old_[value];
  const std::span<const Value> old_sources = old_.sources(value);
  sources_.resize(old_sources.size());
  for (size_t i = 0; i < old_sources.size(); ++i) sources_[i] = mapped(old_sources[i]);
  const uint32_t immediate = info(instr.op).immediate == Immediate::none ? 0 : instr.immediate();
  return builder_.emit({instr.op, instr.type, sources_, immediate});
}

Value Rewriter::map_leaf(Value value) {
  const Instr& instr = old_[value];
  SCORIA_ASSERT(instr.op == Op::constant || instr.op == Op::undef);
  return map_[value] = instr.op == Op::constant ? builder_.constant(instr.type, instr.bits())
                                                : builder_.undef(instr.type);
}

Value Rewriter::visit_marker(Value marker) {
  const Construct& construct = old_.construct_of(marker);
  switch (old_.op(marker)) {
    case Op::begin_if:
      variables_.begin_if(mapped_source(marker, 0), construct.control);
      break;
    case Op::begin_else:
      keep_phi_sources(construct, 0);
      variables_.begin_else();
      break;
    case Op::end_if:
      end_if(construct, 1);
      break;
    case Op::begin_loop:
      loops_.push_back({kept_.size()});
      begin_loop(construct);
      break;
    case Op::break_if:
      keep_exit_sources(construct, loops_.back().breaks++);
      variables_.break_if(mapped_source(marker, 0));
      break;
    default:
      end_loop(construct, loops_.pop_back().first_kept, true);
  }
  return marker;
}

// Until the if ends, a phi stands for what its first arm gave it.
void Rewriter::keep_phi_sources(const Construct& construct, unsigned index) {
  uses_.for_each_live(construct.end_phis,
                      [&](Value phi) { map_[phi] = mapped_source(phi, index); });
}

void Rewriter::end_if(const Construct& construct, unsigned index) {
  sources_.clear();
  uses_.for_each_live(construct.end_phis,
                      [&](Value phi) { sources_.push_back(mapped_source(phi, index)); });
  const ConstructId id = variables_.end_if();
  const Value* from_else = sources_.begin();
  uses_.for_each_live(construct.end_phis,
                      [&](Value phi) { map_[phi] = builder_.phi(id, map_[phi], *from_else++); });
}

void Rewriter::begin_loop(const Construct& construct) {
  const ConstructId id = variables_.begin_loop(construct.control);
  uses_.for_each_live(construct.loop_phis, [&](Value phi) {
    const Value first = mapped_source(phi, 0);
    map_[phi] = is_invariant(old_, phi) ? first : builder_.loop_phi(id, first);
    if (!is_invariant(old_, phi)) bound_counter(phi, first);
  });
}

void Rewriter::bound_counter(Value loop_phi, Value first) {
  const std::optional<Counter> counter = find_counter(old_, loop_phi);
  if (!counter || !builder_.gate().allow()) return;
  const Bounds step = builder_.bounds(mapped(counter->step));
  const Bounds limit = counter->limit ? builder_.bounds(mapped(counter->limit)) : Bounds();
  builder_.set_bounds(map_[loop_phi],
                      counter_bounds(*counter, builder_.bounds(first), step, limit));
}

void Rewriter::keep_exit_sources(const Construct& construct, unsigned index) {
  uses_.for_each_live(construct.end_phis,
                      [&](Value phi) { kept_.push_back(mapped_source(phi, index)); });
}

void Rewriter::end_loop(const Construct& construct, uint32_t first_kept, bool repeats) {
  uses_.for_each_live(construct.loop_phis, [&](Value phi) {
    if (repeats && !is_invariant(old_, phi)) builder_.set_next(map_[phi], mapped_source(phi, 1));
  });
  const ConstructId id = variables_.end_loop();

  uint32_t phi_count = 0;
  uses_.for_each_live(construct.end_phis, [&](Value) { ++phi_count; });
  uint32_t first = first_kept;
  uses_.for_each_live(construct.end_phis, [&](Value phi) {
    sources_.clear();
    for (uint32_t i = first++; i < kept_.size(); i += phi_count) sources_.push_back(kept_[i]);
    map_[phi] = sources_.empty() ? builder_.undef(old_.type(phi)) : builder_.exit_phi(id, sources_);
  });
  kept_.truncate(first_kept);
}

}  // namespace scoria::nir
