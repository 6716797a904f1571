// Values that are no single word.
//
// One of 8 or 16 bits lives in the low bits of a register, and the other bits are garbage; so to
// make a value narrower takes no instruction. One of 64 bits lives in a pair.
#include <utility>

#include "amd/aco/isel/emitter.h"

namespace scoria::aco::isel {

using enum isa::Opcode;
using nir::Op;
using nir::Value;

namespace {

constexpr uint32_t kSignBit = 0x80000000;

}  // namespace

Operand Emitter::word_of(Value value, unsigned index) {
  // Its parts spare the copies of a split.
  if (shader_.op(value) == Op::join_words) value = shader_.source(value, std::exchange(index, 0));
  if (shader_.is_constant(value)) {
    return Operand::constant(low_word(shader_[value].bits() >> 32 * index));
  }
  const Operand whole = operand(value);
  if (whole.is_undef()) return Operand::constant(0);
  if (whole.is_constant()) return Operand::constant(index ? -(whole.data >> 31) : whole.data);
  if (whole.reg_class().word_count() == 1) return whole;
  Location& location = locations_[value];
  if (!location.components || !open_regions_[location.components_region]) {
    location.components = split(whole.temp()).data();
    location.components_region = region_stack_.back();
  }
  return location.components[index];
}

Operand Emitter::in_file(Operand word, File file) {
  return word.is_temp() && word.file() == file ? word : copy(word, file);
}

Operand Emitter::scalar_or_constant(Operand word) {
  return word.is_temp() ? in_file(word, File::scalar) : word;
}

// Each of the two instructions gets at most one operand that is no VGPR, besides the carry. That
// may be all that the constant bus has room for.
Temp Emitter::emit_vector_sum(bool subtracts, Words a, Words b) {
  const auto is_vgpr = [](Operand word) { return word.is_temp() && word.file() == File::vector; };
  for (unsigned index = 0; index < 2; ++index) {
    for (Operand* word : {&a[index], &b[index]}) {
      const bool is_constant = word->is_constant();
      if (is_vgpr(*word) || (is_constant && isa::inline_constant(word->data, isa::Type::b32)))
        continue;
      if (index == 1 && traits_.constant_bus_limit == 1) {
        *word = copy(*word, File::vector);
      } else if (is_constant && !traits_.has_vop3_literals) {
        *word = shared_constant(word->data);
      }
    }
    if (!is_vgpr(a[index]) && !is_vgpr(b[index])) a[index] = copy(a[index], File::vector);
  }
  const Temp low = program_.new_temp(vector_class(1));
  const Temp high = program_.new_temp(vector_class(1));
  const Temp carry = program_.new_temp(program_.lane_mask());
  builder_.emit(subtracts ? v_sub_co_u32 : v_add_co_u32, {low, carry}, {a[0], b[0]});
  builder_.emit(subtracts ? v_sub_co_ci_u32 : v_add_co_ci_u32,
                {high, program_.new_temp(program_.lane_mask())}, {a[1], b[1], carry});
  return collect(Words{low, high}, File::vector);
}

Temp Emitter::emit_scalar_sum(bool subtracts, Words a, Words b) {
  for (unsigned index = 0; index < 2; ++index) {
    b[index] = scalar_or_constant(b[index]);
    a[index] = b[index].is_temp() ? scalar_or_constant(a[index]) : in_file(a[index], File::scalar);
  }
  const Temp low = emit_scalar(subtracts ? s_sub_u32 : s_add_u32, scalar_class(1), {a[0], b[0]});
  const Temp high = emit_scalar(subtracts ? s_subb_u32 : s_addc_u32, scalar_class(1), {a[1], b[1]});
  return collect(Words{low, high}, File::scalar);
}

Temp Emitter::join(Words words, File file) {
  if (file == File::scalar) words = {scalar_or_constant(words[0]), scalar_or_constant(words[1])};
  return collect(words, file);
}

Temp Emitter::emit_double_sign(Op op, Words words, File file) {
  const bool negates = op == Op::fneg;
  const Opcode scalar = negates ? s_xor_b32 : s_and_b32;
  const Opcode vector = negates ? v_xor_b32 : v_and_b32;
  const Operand high = in_file(words[1], file);
  words[1] = emit_scalar(file == File::vector ? vector : scalar, high.reg_class(),
                         {Operand::constant(negates ? kSignBit : ~kSignBit), high});
  return join(words, file);
}

void Emitter::emit_part(Value value, unsigned word) {
  const Value source = shader_.source(value, 0);
  const unsigned bits = shader_.type(value).bits();
  Operand part = bits == 64 ? operand(source) : word_of(source, word);
  if (part.is_constant()) part.data &= low_word(low_mask(bits));
  define(value, part.is_temp() ? in_file(part, class_of(value).file()) : part);
}

void Emitter::emit_resizing(Value value) {
  const Op op = shader_.op(value);
  const File file = class_of(value).file();
  const std::span<const Value> sources = shader_.sources(value);
  switch (op) {
    case Op::join_words:
      define(value, join({word_of(sources[0], 0), word_of(sources[1], 0)}, file));
      break;
    case Op::iadd:
    case Op::isub: {
      const Words a = words_of(sources[0]);
      const Words b = words_of(sources[1]);
      define(value, file == File::vector ? emit_vector_sum(op == Op::isub, a, b)
                                         : emit_scalar_sum(op == Op::isub, a, b));
      break;
    }
    case Op::fneg:
    case Op::fabs:
      define(value, emit_double_sign(op, words_of(sources[0]), file));
      break;
    default:
      emit_part(value, op == Op::upper_word);
  }
}

}  // namespace scoria::aco::isel
