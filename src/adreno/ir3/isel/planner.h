// The second walk of selection. It goes backwards and chooses the instructions for each value that
// is needed. One that takes a source's op in marks that op's sources as needed instead.
#pragma once

#include <optional>

#include "adreno/hw/prefetch.h"
#include "adreno/ir3/isel/facts.h"
#include "adreno/ir3/isel/step.h"
#include "compiler/nir/gate.h"

namespace scoria::ir3::isel {

class Planner {
 public:
  Planner(const adreno::Capabilities& can, const nir::Shader& shader, Facts& facts,
          nir::RewriteGate& gate);

  // Before run(). The texels get the registers from `first_register` on.
  void allow_prefetches(unsigned first_register);

  // The last step comes first.
  std::span<const Step> run();
  const adreno::Prefetches& prefetches() const { return prefetches_; }

 private:
  // The sources of a commutative op, of which one is to be absorbed.
  struct Nested {
    Value inner;
    Value other;
  };

  // A boolean with the inversions around it taken off.
  struct Condition {
    Value value;
    bool inverted;
  };

  // planner.cpp
  void plan(Value value);
  void plan_marker(Value marker);
  void plan_other(Value value);
  void plan_discard(Value value);
  bool suits_helpers(Value value) const;
  bool is_dead_if(const nir::Construct& construct, uint32_t first_step) const;
  void push(const Step& step);
  void define(Value value, Step step);
  Source push_temporary(const Step& step, bool half = false);
  Op op(Value value) const { return facts_.op(value); }
  Value input(Value value, unsigned index) const { return shader_.source(value, index); }
  Source source(Value value) const;
  Source source(Value value, unsigned index) const { return source(input(value, index)); }
  bool is_constant(Value value, uint32_t bits) const {
    return source(value).is_constant() && source(value).bits == bits;
  }
  unsigned bits_of(Value value) const { return shader_.type(value).bits(); }
  isa::Width width_of(Value value) const {
    return bits_of(value) <= 16 ? isa::Width::half : isa::Width::full;
  }
  Step direct(Opcode opcode, Value value) const;
  bool can_absorb(Value value, Op inner);
  bool can_absorb_in_sum(Value value, Op inner);
  std::optional<Nested> find_nested(Value value, Op inner);
  static Step convert(Source from, isa::Type source_type, isa::Type type);

  // plan_integer.cpp
  Step match_integer(Value value);
  Step match_add(Value value);
  std::optional<Step> match_multiply_add(Value product, Value addend);
  Step match_absolute(Value value);
  Step match_multiply(Value value);
  Source low_half_of(Value value);
  Step match_and(Value value);
  Step match_or(Value value);
  std::optional<Step> fuse_shift_mask(Value outer, Op inner, Opcode opcode);
  bool fits_shift_mask(Value value) const;
  Step match_bit_count(Value value);
  Step match_find_msb(Value value);
  Step match_dot_product(Value value);
  Source byte_of(Source word, unsigned index, bool is_signed);
  Step match_signed_dot_product(Value value);

  // plan_conversion.cpp
  Step match_resize(Value value);
  Step match_conversion(Value value);
  Step match_pack_halves(Value value);

  // plan_float.cpp
  Step match_float(Value value);
  Step match_float_arithmetic(Value value);
  Step match_float_add(Value value);
  Step multiply_add(Value product, Source addend);
  std::optional<Step> match_products(Value sum, Value addend);
  Step match_saturate(Value value);
  Step match_float_opcode(Value value);
  Source float_source(Value value, bool takes_abs = true);
  Step with_float_sources(Opcode opcode, Value value);

  // plan_boolean.cpp
  Step match_boolean(Value value);
  Step match_comparison(Value value);
  Step match_select(Value value);
  std::optional<Step> match_select_of_flag(Value condition, Value if_true, Value if_false);
  Source full_boolean(Value value);
  Condition strip_not(Value value);
  void plan_branch(Value marker);
  bool compares(Value value) const;
  void plan_predicate(Value value, uint8_t predicate);
  bool is_comparison(Value value) const { return nir::is_comparison(op(value)); }

  // plan_subgroup.cpp
  void plan_subgroup(Value value);
  Step match_shuffle(Value value);
  bool sees_lanes_of(Value value, Value user) const;

  // plan_memory.cpp
  void plan_memory(Value value);
  Step match_address(Value offset, uint32_t field_limit);

  // images.cpp
  void plan_image(Value value);
  std::optional<adreno::Prefetch> as_prefetch(Value value) const;

  const adreno::Capabilities& can_;
  const nir::Shader& shader_;
  Facts& facts_;
  nir::RewriteGate& gate_;
  Vec<Step> steps_;
  bool helpers_may_follow_ = true;  // All that is planned so far suits them.
  adreno::Prefetches prefetches_ = {};
  uint8_t prefetch_count_ = 0;
  uint8_t next_prefetched_register_ = 0;
  Value last_prefetch_ = nir::kNoValue;  // No later sample may be one.
  Vec<uint32_t> open_ifs_;               // Where the step of each one's end_if stands.
};

}  // namespace scoria::ir3::isel
