// The second walk of selection. It goes backwards and chooses the instructions for each value that
// is needed. One that takes a source's op in marks that op's sources as needed instead, so what has
// been absorbed by all its users is never looked at again.
#pragma once

#include <initializer_list>
#include <optional>

#include "amd/aco/isel/facts.h"
#include "amd/aco/isel/shared_pairer.h"
#include "amd/aco/isel/step.h"
#include "compiler/isel/memory_access.h"
#include "compiler/nir/gate.h"

namespace scoria::aco::isel {

using isa::Opcode;
using nir::Op;
using nir::Value;

// Some bits of a value of at most 32 bits, extended with zeros or with their sign.
struct BitField {
  Value word = nir::kNoValue;
  unsigned offset = 0;
  unsigned width = 0;
  bool is_signed = false;
};

class Planner {
 public:
  Planner(const nir::Shader& shader, Facts& facts, nir::RewriteGate& gate,
          amd::Generation generation, unsigned wave_size);

  // The last step comes first.
  std::span<const Step> run();

 private:
  // A value with the negations and absolute values around it taken off.
  struct Stripped {
    Value value;
    bool negated = false;
    bool absolute = false;
  };

  // The sources of a commutative op, of which one is to be absorbed.
  struct Nested {
    Value inner;
    Value other;
  };

  // Sets scc to a condition, or to its inverse.
  struct Test {
    Step step;
    bool inverted;
  };

  // What the constant part of an access's offset may be.
  struct OffsetField {
    uint32_t largest;
    uint32_t unit = 1;
    bool wraps_with_vgpr = false;  // The hardware's sum is modulo 2^32, like that of an iadd.
    bool wraps_with_sgpr = false;
  };

  // A word as bytes of another one, each named as v_perm_b32 would.
  struct PlacedBytes {
    Value word;
    bool is_picked;  // It takes more than a shift.
    std::array<uint8_t, 4> bytes = {};
  };

  // planner.cpp
  void plan(Value value);
  void push(const Step& step);
  void define(Value value, Step step);
  Value push_temporary(const Step& step);
  Value source(Value value, unsigned index) const { return shader_.source(value, index); }
  unsigned size_of(Value value) const { return shader_.type(value).bits(); }
  const isa::OpcodeInfo& info_here(Opcode opcode) const { return info(opcode, generation_); }
  bool has(Opcode opcode) const { return info_here(opcode).exists(); }
  bool is_of_shader(Source used) const { return used.is_value() && used.value() < shader_.size(); }
  bool is_left_to_emission(Value value) const;
  void leave_to_emission(Value value);
  Step direct(Opcode opcode, Value value) const;
  std::optional<uint32_t> constant(Value value) const;  // Of at most 32 bits.
  bool in_vgpr(Value value) const { return facts_[value].home == Home::vgpr; }
  bool can_absorb(Value value, Op op);
  bool can_absorb_in_sum(Value value, Op op);
  std::optional<Nested> find_nested(Value value, Op op);
  bool is_widely_used(Value value) const;
  unsigned literal_slots(const Step& step) const;
  bool fits_constant_bus(const Step& step) const;
  std::optional<Step> fuse(Value value, Op inner, Opcode opcode);

  // plan_integer.cpp
  Step match_vector_integer(Value value);
  Step match_vector_add(Value value);
  Step match_vector_multiply(Value value);
  Step match_vector_logic(Value value);
  Step match_min_max(Value value);
  std::optional<Step> match_median(Value value);
  Step match_scalar_integer(Value value);
  Step match_scalar_add(Value value);
  Step match_scalar_field(Value value);
  std::optional<Step> match_masked_shift(Value value);
  Step match_find_msb(Value value);
  Step match_extension(Value value);
  Step match_wide_shift(Value value);
  Step match_lane_id();
  bool has_24_bit_sources(Value value) const;
  bool has_signed_24_bit_sources(Value value) const;

  // plan_fields.cpp
  std::optional<BitField> picked_bits(Value value) const;
  BitField field_of(Value value) const;
  bool is_in_place(Value value, BitField field) const;
  std::optional<BitField> upper_half(Value value);
  std::optional<Step> match_field(Value value);
  bool can_spare_literal(const Step& step) const;
  void select_parts(Step& step);
  bool widen_halves(Step& mixed);
  std::optional<Step> narrow_arithmetic(Value real, bool exact);
  Step narrow_into_upper_half(Value real, bool exact, Value lower);
  PlacedBytes placed_bytes(Value value) const;
  std::optional<Step> match_packing(Value value);

  // plan_float.cpp
  Step match_float(Value value);
  Step match_float_arithmetic(Value value);
  Step match_float_add(Value value);
  std::optional<Step> match_float_min_max(Value value);
  std::optional<Step> match_float_median(Value value);
  Step match_conversion(Value value);
  Step match_sign_change(Value value);
  Step match_unsigned_to_float(Value value);
  Step match_narrowing(Value value);
  void absorb_quad_swizzle(Value value, Step& step);
  Step match_pack_halves(Value value);
  std::optional<Step> match_output_modifier(Value value);
  std::optional<Step> absorb_arithmetic(Value value);
  Stripped strip_sign(Value value);
  Step with_modifiers(Step step);
  Opcode sized(Op op, Value value) const;
  Opcode multiply_add(Value value) const;

  // plan_boolean.cpp
  void plan_boolean(Value value);
  void plan_branch(Value marker);
  Step match_comparison(Value value, bool inverted);
  Step match_scalar_logic(Value value, const BitwiseOpcodes& opcodes);
  std::optional<Step> match_logic_with_comparison(Value value);
  Step match_select(Value value);
  Step select_by_scc(Value condition, Source if_true, Source if_false, Opcode opcode);
  std::optional<Step> match_increment(Value value);
  Step match_elect();
  Stripped strip_not(Value value);
  Source mask_source(Value condition);
  Test match_test(Value condition);
  std::optional<Test> match_zero_test(Value value);

  // plan_memory.cpp
  void plan_memory(Value value);
  OffsetField offset_field(const MemoryAccess& memory) const;
  Step match_offset(Value offset, const OffsetField& field);

  const nir::Shader& shader_;
  Facts& facts_;
  nir::RewriteGate& gate_;
  amd::Generation generation_;
  const isa::Traits& traits_;
  unsigned wave_size_;
  const BitwiseOpcodes& mask_;
  Vec<Step> steps_;
  SharedPairer pairer_;
};

}  // namespace scoria::aco::isel
