#include "compiler/nir/rewriter.h"

#include "util/error.h"

namespace scoria::nir {
namespace {

class Copier final : public Rewriter {
 public:
  using Rewriter::Rewriter;
};

}  // namespace

Rewriter::Rewriter(const Shader& old, const Uses& uses, RewriteGate& gate, Lowering* lowering)
    : old_(old),
      uses_(uses),
      new_(old.arena(), old.interface, old.size()),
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
    builder_.set_exact(old_[value].exact);
    builder_.set_location(old_.location(value));
    if (op_info.is(kTraitMarker)) {
      at = visit_marker(value);
    } else {
      map_[value] = visit(value);
    }
  }
  return new_;
}

Value Rewriter::copy(Value value) {
  const Instr& instr = old_[value];
  sources_.clear();
  for (const Value source : old_.sources(value)) sources_.push_back(mapped(source));
  const bool has_immediate = info(instr.op).immediate != Immediate::none;
  return builder_.emit({instr.op, instr.type, sources_, has_immediate ? instr.immediate() : 0});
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
  for_each_live(construct.end_phis, [&](Value phi) { map_[phi] = mapped_source(phi, index); });
}

void Rewriter::end_if(const Construct& construct, unsigned index) {
  const ConstructId id = variables_.end_if();
  for_each_live(construct.end_phis, [&](Value phi) {
    map_[phi] = builder_.phi(id, map_[phi], mapped_source(phi, index));
  });
}

bool Rewriter::is_invariant(Value loop_phi) const {
  const Value next = old_.source(loop_phi, 1);
  return next == loop_phi || next == old_.source(loop_phi, 0);
}

void Rewriter::begin_loop(const Construct& construct) {
  const ConstructId id = variables_.begin_loop(construct.control);
  for_each_live(construct.loop_phis, [&](Value phi) {
    const Value first = mapped_source(phi, 0);
    map_[phi] = is_invariant(phi) ? first : builder_.loop_phi(id, first);
  });
}

void Rewriter::keep_exit_sources(const Construct& construct, unsigned index) {
  for_each_live(construct.end_phis, [&](Value phi) { kept_.push_back(mapped_source(phi, index)); });
}

void Rewriter::end_loop(const Construct& construct, uint32_t first_kept, bool repeats) {
  for_each_live(construct.loop_phis, [&](Value phi) {
    if (repeats && !is_invariant(phi)) builder_.set_next(map_[phi], mapped_source(phi, 1));
  });
  const ConstructId id = variables_.end_loop();

  uint32_t phi_count = 0;
  for_each_live(construct.end_phis, [&](Value) { ++phi_count; });
  uint32_t first = first_kept;
  for_each_live(construct.end_phis, [&](Value phi) {
    sources_.clear();
    for (uint32_t i = first++; i < kept_.size(); i += phi_count) sources_.push_back(kept_[i]);
    map_[phi] = sources_.empty() ? builder_.undef(old_.type(phi)) : builder_.exit_phi(id, sources_);
  });
  kept_.truncate(first_kept);
}

Shader remove_dead_code(const Shader& shader) {
  RewriteGate closed(0);
  const Uses uses = analyze_uses(shader);
  return Copier(shader, uses, closed).run();
}

}  // namespace scoria::nir
