// The builder's markers and phis, and the regions that decide which values are visible.
#include "compiler/nir/builder.h"
#include "util/error.h"

namespace scoria::nir {

ConstructId Builder::begin_if(Value condition, Control control) {
  const ConstructId construct = shader_.add_construct(control);
  append_marker(Op::begin_if, construct, {condition});
  open_region(construct, false);
  return construct;
}

void Builder::begin_else() {
  const ConstructId construct = close_region();
  append_marker(Op::begin_else, construct);
  open_region(construct, true);
}

ConstructId Builder::end_if() {
  if (!regions_[region_].is_else) begin_else();
  const ConstructId construct = close_region();
  append_marker(Op::end_if, construct);
  return construct;
}

Value Builder::phi(ConstructId construct, Value from_then, Value from_else) {
  if (const Value simpler = simplify_phi(construct, from_then, from_else)) return simpler;
  const Value sources[] = {from_then, from_else};
  return append({Op::phi, type_of(from_then), sources, construct}, region_);
}

Value Builder::simplify_phi(ConstructId construct, Value from_then, Value from_else) {
  if (!is_visible(from_then) || !is_visible(from_else)) return kNoValue;
  const bool is_trivial = from_then == from_else || shader_.op(from_then) == Op::undef ||
                          shader_.op(from_else) == Op::undef;
  if (!(is_trivial || type_of(from_then) == kBool) || !gate_.allow()) return kNoValue;
  if (is_trivial) return shader_.op(from_then) == Op::undef ? from_else : from_then;
  // Logic on booleans is cheaper than merging them, and rules can see into it.
  return select(shader_.source(shader_.construct(construct).begin, 0), from_then, from_else);
}

ConstructId Builder::begin_loop(Control control) {
  const ConstructId construct = shader_.add_construct(control);
  // What the body writes is not known yet, and it reaches the body's start on the next trip.
  note_writes((1 << kStateCount) - 1, append_marker(Op::begin_loop, construct));
  open_region(construct, false);
  return construct;
}

Value Builder::loop_phi(ConstructId loop, Value first) {
  const Value sources[] = {first, first};
  const Value phi = append({Op::loop_phi, type_of(first), sources, loop}, first_regions_[loop]);
  set_next(phi, phi);
  return phi;
}

void Builder::break_if(Value condition) {
  const ConstructId loop = regions_[region_].construct;
  SCORIA_ASSERT(region_ != 0 && shader_.op(shader_.construct(loop).begin) == Op::begin_loop);
  append_marker(Op::break_if, loop, {condition});
}

ConstructId Builder::end_loop() {
  const ConstructId construct = close_region();
  append_marker(Op::end_loop, construct);
  return construct;
}

Value Builder::exit_phi(ConstructId loop, std::span<const Value> sources) {
  SCORIA_ASSERT(!sources.empty() && sources.size() == shader_.construct(loop).breaks.size());
  if (const Value only = only_exit_value(loop, sources); only && gate_.allow()) return only;
  return append({Op::exit_phi, type_of(sources[0]), sources, loop}, region_);
}

// The value from outside the loop that all breaks agree on, if there is one.
Value Builder::only_exit_value(ConstructId loop, std::span<const Value> sources) {
  Value only = kNoValue;
  for (size_t i = 0; i < sources.size(); ++i) {
    if (shader_.op(sources[i]) == Op::undef) continue;
    const Value condition = shader_.source(shader_.construct(loop).breaks[i], 0);
    const Value source = sources[i] == condition ? boolean(true) : sources[i];
    if (!is_visible(source) || (only && only != source)) return kNoValue;
    only = source;
  }
  return only ? only : sources[0];
}

Value Builder::append_marker(Op op, ConstructId construct, std::initializer_list<Value> sources) {
  return append({op, Type(), {sources.begin(), sources.size()}, construct}, region_);
}

void Builder::open_region(ConstructId construct, bool is_else) {
  regions_.push_back({construct, region_, is_else, true, assumptions_.size()});
  region_ = regions_.size() - 1;
  if (!is_else) first_regions_.push_back(region_);
}

ConstructId Builder::close_region() {
  SCORIA_ASSERT(region_ != 0);
  Region& region = regions_[region_];
  while (assumptions_.size() > region.first_assumption) {
    const Assumption assumption = assumptions_.pop_back();
    facts_[assumption.value].bounds = assumption.before;
    facts_[assumption.value].is_assumed = false;
  }
  region.open = false;
  region_ = region.parent;
  return region.construct;
}

// NOLINTNEXTLINE(misc-no-recursion): to a fixed depth.
void Builder::assume(Value condition, bool holds, unsigned depth) {
  constexpr unsigned kMaxDepth = 3;
  if (shader_.is_constant(condition) || facts_[condition].is_assumed || !gate_.allow()) return;
  const Instr instr = shader_[condition];
  const auto [a, b, unused] = instr.words;
  // The inverse is dead code unless something asks for it again.
  if (is_comparison(instr.op)) assume_value(inot(condition), !holds);
  assume_value(condition, holds);
  if (instr.op == Op::ult || instr.op == Op::uge) {
    const bool is_less = holds == (instr.op == Op::ult);
    if (type_of(a) == kWord) assume_at_most(is_less ? a : b, bounds(is_less ? b : a).max - is_less);
    // a < c + 1 means that the sum did not wrap, and so that c >= a.
    const Instr sum = shader_[b];
    if (is_less && depth < kMaxDepth && sum.op == Op::iadd && shader_.is_constant(sum.words[1]) &&
        shader_[sum.words[1]].bits() == 1) {
      assume(uge(sum.words[0], a), true, depth + 1);
    }
  } else if (depth < kMaxDepth && instr.op == Op::inot) {
    assume(a, !holds, depth + 1);
  } else if (depth < kMaxDepth && instr.op == (holds ? Op::iand : Op::ior)) {
    assume(a, holds, depth + 1);
    assume(b, holds, depth + 1);
  }
}

void Builder::assume_value(Value condition, bool holds) {
  Facts& facts = facts_[condition];
  if (facts.is_assumed || shader_.is_constant(condition)) return;
  assumptions_.push_back(
      {condition, std::exchange(facts.bounds, bounds_of_constant(kBool, holds))});
  facts.is_assumed = true;
}

void Builder::assume_at_most(Value value, uint32_t max) {
  Bounds& known = facts_[value].bounds;
  if (max >= known.max || shader_.is_constant(value)) return;
  assumptions_.push_back({value, std::exchange(known, tightened({max, known.zeros}, 32))});
}

Value Builder::escape_regions(Value value) {
  SCORIA_ASSERT(type_of(value).components() == 1);
  const Value first = value;
  while (!is_visible(value)) {
    if (!facts_[value].escaped) {
      const Value phi = escape_one_region(value);
      facts_[value].escaped = phi;
    }
    value = facts_[value].escaped;
  }
  return facts_[first].escaped = value;
}

Value Builder::escape_one_region(Value value) {
  const Region region = regions_[facts_[value].region];
  const Construct& construct = shader_.construct(region.construct);
  if (construct.end == kNoValue) {
    fail(ErrorKind::invalid_input, "a value is used where its definition does not dominate");
  }
  const Type type = type_of(value);
  const Value missing = undef(type);
  if (!construct.is_loop()) {
    const Value sources[] = {region.is_else ? missing : value, region.is_else ? value : missing};
    return append({Op::phi, type, sources, region.construct}, region.parent);
  }
  if (construct.breaks.empty()) return missing;
  const std::span<Value> sources = shader_.arena().array(construct.breaks.size(), missing);
  for (size_t i = 0; i < sources.size(); ++i) {
    if (shader_.position(value) < construct.breaks[i]) sources[i] = value;
  }
  return append({Op::exit_phi, type, sources, region.construct}, region.parent);
}

}  // namespace scoria::nir
