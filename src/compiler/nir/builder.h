// Builds a shader in program order, and does most of the optimising on the way.
//
// An operation is folded if its sources are constant, rewritten by the rules of opt/rules.py,
// lowered if the target lacks it, and looked up among the values that are visible here. Only then
// is it stored. So a method may return any visible value that is equal to what was asked for.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <span>

#include "compiler/nir/analysis/bounds.h"
#include "compiler/nir/gate.h"
#include "compiler/nir/shader.h"
#include "compiler/nir/value_table.h"

namespace scoria::nir {

class Builder;

// Replaces the ops that a target lacks, whoever emits them: also rules, and the lowering itself.
class Lowering {
 public:
  explicit Lowering(OpSet ops) : ops_(ops) {}

  bool handles(Op op) const { return ops_.contains(op); }
  // Returns what stands for the operation, or kNoValue to keep it. Where the operation has no
  // result, any other value says that it has been replaced.
  virtual Value lower(Builder& builder, const Operation& operation) = 0;

 protected:
  ~Lowering() = default;

 private:
  OpSet ops_;
};

class Builder {
 public:
  // The shader must be empty, and its workgroup size set.
  Builder(Shader& shader, RewriteGate& gate, Lowering* lowering = nullptr);

  Shader& shader() const { return shader_; }
  RewriteGate& gate() const { return gate_; }
  Type type_of(Value value) const { return shader_.type(value); }
  const Bounds& bounds(Value value) const { return facts_[value].bounds; }

  // All that is emitted from now on inherits these.
  void set_exact(bool exact) { exact_ = exact; }
  bool exact() const { return exact_; }
  void set_location(uint32_t location) { location_ = location; }

  Value constant(Type type, uint64_t bits);
  Value float_constant(Type type, double value);
  Value u32(uint32_t value) { return constant(kWord, value); }
  Value f32(float value) { return u32(std::bit_cast<uint32_t>(value)); }
  Value boolean(bool value) { return constant(kBool, value); }
  Value undef(Type type);

  // One method for each op, such as iadd(a, b), u2f(type, a) or load_shared(type, offset, access).
#include "compiler/nir/builder_methods.inc"

  Value emit(const Operation& operation);
  Value emit(Op op, Type type, std::initializer_list<Value> sources, uint32_t immediate = 0) {
    return emit({op, type, {sources.begin(), sources.size()}, immediate});
  }

  // A scalar counts as a vector of one.
  Value vec(std::span<const Value> components);
  Value extract(Value vector, unsigned component);

  ConstructId begin_if(Value condition, Control control = Control::none);
  void begin_else();
  ConstructId end_if();  // Begins an empty else first if need be.
  // Call right after end_if.
  Value phi(ConstructId construct, Value from_then, Value from_else);

  ConstructId begin_loop(Control control = Control::none);
  // At any time while the loop is open. The next value is the phi itself until set_next.
  Value loop_phi(ConstructId loop, Value first);
  // For a loop_phi that has no user yet, when the caller knows what the loop will do to it.
  void set_bounds(Value loop_phi, Bounds bounds) { facts_[loop_phi].bounds = bounds; }
  void set_next(Value loop_phi, Value next) { shader_.set_next(loop_phi, next); }
  void break_if(Value condition);
  ConstructId end_loop();
  // Call right after end_loop, with a value for each break.
  Value exit_phi(ConstructId loop, std::span<const Value> sources);

  // Says that the condition has this value in all lanes that run the rest of the current region.
  // The same then goes for its inverse, for the parts that it implies, and for an upper bound.
  void assume(Value condition, bool holds) { assume(condition, holds, 0); }
  // The constant that a value is assumed to be, or the value itself.
  Value as_assumed(Value value) {
    return facts_[value].is_assumed ? boolean(facts_[value].bounds.max != 0) : value;
  }

  // Late rules ask how many users a value will have. A pass that knows says so as it goes.
  void count_uses(Value value, uint32_t count) {
    facts_[value].uses = std::min(facts_[value].uses + count, 2U);
    counts_uses_ = true;
  }
  bool has_one_use(Value value) const { return counts_uses_ && facts_[value].uses < 2; }

  bool is_visible(Value value) const { return regions_[facts_[value].region].open; }
  // Makes a scalar from a closed region visible here, through phis whose other sources are undef.
  Value escape(Value value) { return is_visible(value) ? value : escape_regions(value); }

 private:
  struct Facts {
    Bounds bounds;
    uint32_t region : 29;
    uint32_t uses : 2 = 0;
    bool is_assumed : 1 = false;  // A boolean that is `bounds.max` here.
    Value escaped = kNoValue;     // The phi that stands for it in an enclosing region.
  };

  struct Region {
    ConstructId construct;
    uint32_t parent;
    bool is_else;
    bool open;
    uint32_t first_assumption;
  };

  struct Assumption {
    Value value;
    Bounds before;
  };

  Value emit_alu(const Operation& operation);
  Value lower_or_keep(const Operation& operation);
  Value earlier_inverse(Value condition);
  Value fold(const Operation& operation);
  Value rewrite(const Operation& operation);
  Value lower(const Operation& operation);
  Value merge_or_append(const Operation& operation);
  Value forward_store(const Operation& load) const;
  bool is_distant_comparison(Value value) const;
  bool is_current(Value value) const;
  Value append(const Operation& operation, uint32_t region);
  Value append_marker(Op op, ConstructId construct, std::initializer_list<Value> sources = {});
  void note_writes(StateMask states, Value value);
  void open_region(ConstructId construct, bool is_else);
  ConstructId close_region();
  void assume(Value condition, bool holds, unsigned depth);
  void assume_value(Value condition, bool holds);
  void assume_at_most(Value value, uint32_t max);
  Value simplify_phi(ConstructId construct, Value from_then, Value from_else);
  Value only_exit_value(ConstructId loop, std::span<const Value> sources);
  Value escape_regions(Value value);
  Value escape_one_region(Value value);

  Shader& shader_;
  RewriteGate& gate_;
  Lowering* lowering_;
  ValueTable table_;
  Vec<Facts> facts_;
  Vec<Region> regions_;
  Vec<uint32_t> first_regions_;  // Of each construct.
  Vec<Assumption> assumptions_;
  uint32_t region_ = 0;
  std::array<Value, kStateCount> last_writes_ = {};
  uint32_t rewrite_depth_ = 0;
  uint32_t location_ = 0;
  bool exact_ = false;
  bool counts_uses_ = false;
};

}  // namespace scoria::nir
