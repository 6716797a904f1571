// The builder's path for ordinary instructions. builder_control.cpp has markers and phis.
#include "compiler/nir/builder.h"

#include <algorithm>

#include "compiler/nir/evaluate.h"
#include "compiler/nir/opt/rules.h"
#include "util/bits.h"
#include "util/error.h"

namespace scoria::nir {
namespace {

// Rules emit through the builder, so this bounds both the work for one operation and the stack.
constexpr uint32_t kMaxRewriteDepth = 6;

// The store whose data a load can take. A buffer may drop a store that is out of bounds.
Op forwarding_store(Op load) {
  if (load == Op::load_shared) return Op::store_shared;
  return load == Op::load_private ? Op::store_private : Op::nop;
}

// Whether a second instruction just like it may be replaced by the first.
bool may_be_merged(const Operation& operation) {
  const OpInfo& op_info = info(operation.op);
  if (op_info.writes) return false;
  if (operation.op == Op::image_load) {
    return !operation.image().is_volatile && !operation.image().coherent;
  }
  return !op_info.is(kTraitLoad) ||
         !(operation.access().is_volatile || operation.access().coherent);
}

}  // namespace

Builder::Builder(Shader& shader, RewriteGate& gate, Lowering* lowering)
    : shader_(shader),
      gate_(gate),
      lowering_(lowering),
      table_(shader),
      facts_(shader.arena()),
      regions_(shader.arena()),
      first_regions_(shader.arena()),
      assumptions_(shader.arena()) {
  SCORIA_ASSERT(shader.size() == 1);
  facts_.reserve(shader.capacity());
  facts_.push_back({});
  regions_.push_back({.open = true});
}

Value Builder::constant(Type type, uint64_t bits) {
  bits &= low_mask(type.bits());
  Value& entry = table_.constant_entry(type, bits);
  if (entry == kNoValue) {
    entry = shader_.append_constant(type, bits);
    facts_.push_back({bounds_of_constant(type, bits), 0});
  }
  return entry;
}

Value Builder::float_constant(Type type, double value) {
  return constant(type, from_float(value, type.bits()));
}

Value Builder::undef(Type type) {
  const Operation operation{Op::undef, type};
  Value& entry = table_.entry(operation);
  if (entry == kNoValue) entry = append(operation, 0);
  return entry;
}

Value Builder::emit(const Operation& operation) {
  if (info(operation.op).is(kTraitAlu)) {
    if (gate_.is_open()) return emit_alu(operation);
  } else if (operation.op == Op::extract) {
    return extract(operation.sources[0], operation.immediate);
  } else if (operation.op == Op::vec) {
    return vec(operation.sources);
  }
  return lower_or_keep(operation);
}

Value Builder::emit_alu(const Operation& operation) {
  std::array<Value, 3> sources = {};
  const size_t count = operation.sources.size();
  bool all_constant = true;
  for (size_t i = 0; i < count; ++i) {
    sources[i] = operation.sources[i];
    all_constant &= shader_.is_constant(sources[i]);
  }
  if (all_constant && gate_.allow()) return fold(operation);

  // Rules expect a constant on the right.
  if (info(operation.op).is(kTraitCommutative) && shader_.is_constant(sources[0])) {
    std::swap(sources[0], sources[1]);
  }
  if (operation.op == Op::select) {
    if (const Value inverse = earlier_inverse(sources[0]); inverse && gate_.allow()) {
      sources = {inverse, sources[2], sources[1]};
    }
  }
  const Operation canonical{operation.op, operation.type, {sources.data(), count}};
  const Value rewritten = rewrite(canonical);
  if (rewritten) return rewritten;
  const Value lowered = lower(canonical);
  return lowered ? lowered : merge_or_append(canonical);
}

// A comparison that says the opposite, and makes this one needless.
Value Builder::earlier_inverse(Value condition) {
  const Op op = shader_.op(condition);
  if (op < Op::ieq || op > Op::fneu) return kNoValue;
  // ops.py lists them in pairs.
  const unsigned first = static_cast<unsigned>(Op::ieq);
  const auto opposite = static_cast<Op>(first + ((static_cast<unsigned>(op) - first) ^ 1));
  const Value inverse = table_.entry({opposite, kBool, shader_.sources(condition)});
  const bool serves = inverse && inverse < condition && is_visible(inverse) &&
                      shader_[inverse].exact == shader_[condition].exact;
  return serves ? inverse : kNoValue;
}

Value Builder::fold(const Operation& operation) {
  std::array<uint64_t, 3> bits = {};
  for (size_t i = 0; i < operation.sources.size(); ++i) {
    bits[i] = shader_[operation.sources[i]].bits();
  }
  const unsigned size = type_of(operation.sources[sizing_source(operation.op)]).bits();
  return constant(operation.type, evaluate(operation.op, operation.type.bits(), size, bits.data(),
                                           shader_.interface.float_mode));
}

Value Builder::rewrite(const Operation& operation) {
  if (rewrite_depth_ == kMaxRewriteDepth || operation.type.components() != 1) return kNoValue;
  const bool exact = exact_;
  ++rewrite_depth_;
  const Value result = apply_rules(*this, operation);
  --rewrite_depth_;
  exact_ = exact;
  return result;
}

Value Builder::lower_or_keep(const Operation& operation) {
  // Before the lowering, which would hide it: in a dimension of size 1 the id is 0.
  if (operation.op == Op::local_id && shader_.interface.workgroup_size[operation.immediate] == 1 &&
      gate_.allow()) {
    return u32(0);
  }
  if (info(operation.op).is(kTraitDiscard) && bounds(operation.sources[0]).max == 0 &&
      gate_.allow()) {
    return kNoValue;
  }
  if (const Value lowered = lower(operation)) return lowered;
  if (!gate_.is_open() || !may_be_merged(operation)) return append(operation, region_);
  if (const Value stored = forward_store(operation); stored && gate_.allow()) return stored;
  return merge_or_append(operation);
}

Value Builder::lower(const Operation& operation) {
  const bool is_handled = lowering_ && lowering_->handles(operation.op);
  return is_handled ? lowering_->lower(*this, operation) : kNoValue;
}

Value Builder::merge_or_append(const Operation& operation) {
  Value& entry = table_.entry(operation);
  if (entry != kNoValue && is_visible(entry) && is_current(entry) &&
      !is_distant_comparison(entry) && gate_.allow()) {
    if (exact_ && info(operation.op).is(kTraitFloating)) shader_.make_exact(entry);
  } else {
    entry = append(operation, region_);
  }
  return bounds(entry).max == 0 && gate_.allow() ? constant(operation.type, 0) : entry;
}

// Registers for lane masks are few, and comparing again takes one instruction.
bool Builder::is_distant_comparison(Value value) const {
  constexpr uint32_t kMaxDistance = 256;
  return shader_.size() - value > kMaxDistance && is_comparison(shader_.op(value)) &&
         !facts_[value].is_assumed;
}

bool Builder::is_current(Value value) const {
  if (!info(shader_.op(value)).reads) return true;
  bool current = true;
  for_each_bit(shader_.reads(value),
               [&](unsigned state) { current &= last_writes_[state] < value; });
  return current;
}

Value Builder::forward_store(const Operation& load) const {
  const Op store_op = forwarding_store(load.op);
  if (store_op == Op::nop) return kNoValue;
  const Value store = last_writes_[std::countr_zero(info(load.op).reads)];
  if (shader_.op(store) != store_op || !is_visible(store)) return kNoValue;
  const Value data = shader_.source(store, 1);
  const bool same_place = shader_.source(store, 0) == load.sources[0] &&
                          shader_[store].access().object == load.access().object;
  return same_place && type_of(data) == load.type ? data : kNoValue;
}

Value Builder::vec(std::span<const Value> components) {
  if (components.size() == 1) return components[0];
  const Type type(type_of(components[0]).bits(), static_cast<unsigned>(components.size()));

  const bool from_vector = shader_.op(components[0]) == Op::extract;
  const Value whole = from_vector ? shader_.source(components[0], 0) : kNoValue;
  bool is_whole = type_of(whole) == type;
  for (size_t i = 0; is_whole && i < components.size(); ++i) {
    const Instr& instr = shader_[components[i]];
    is_whole = instr.op == Op::extract && instr.words[0] == whole && instr.immediate() == i;
  }
  return is_whole && gate_.allow() ? whole : lower_or_keep({Op::vec, type, components});
}

Value Builder::extract(Value vector, unsigned component) {
  const Type type = type_of(vector);
  SCORIA_ASSERT(component < type.components());
  if (type.components() == 1) return vector;
  if (shader_.op(vector) == Op::vec) return shader_.source(vector, component);
  if (shader_.op(vector) == Op::undef) return undef(type.scalar());
  return lower_or_keep({Op::extract, type.scalar(), {&vector, 1}, component});
}

Value Builder::append(const Operation& operation, uint32_t region) {
  const Value value = shader_.append(operation, exact_, location_);
  const Bounds known = infer_bounds(shader_, value, [&](Value source) { return bounds(source); });
  facts_.push_back({known, region});
  if (!info(operation.op).is(kTraitAlu)) note_writes(shader_.writes(value), value);
  return value;
}

void Builder::note_writes(StateMask states, Value value) {
  for_each_bit(states, [&](unsigned state) { last_writes_[state] = value; });
}

}  // namespace scoria::nir
