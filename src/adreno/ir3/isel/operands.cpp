// Where values are, and the copies that bring them to where an instruction needs them.
#include "adreno/ir3/isel/emitter.h"
#include "util/half.h"

namespace scoria::ir3::isel {
namespace {

// In steps. A copy that is older is made again, so that it takes no register meanwhile.
constexpr uint32_t kCopyLifetime = 48;

bool is_immediate_of(const isa::OpcodeInfo& opcode, uint32_t bits, bool half) {
  constexpr int32_t kLargestAluImmediate = 511;
  if (opcode.format == isa::Format::move) return true;
  if (opcode.format == isa::Format::shift_mask) return bits <= kLargestShiftMaskImmediate;
  if (opcode.modifiers == isa::Modifiers::float_source) {
    return isa::find_table_float(bits, half).has_value();
  }
  const int32_t number = half ? static_cast<int16_t>(bits) : static_cast<int32_t>(bits);
  return number >= -kLargestAluImmediate && number <= kLargestAluImmediate;
}

bool is_vector_temp(Operand operand) { return operand.is_temp() && !is_shared(operand); }

}  // namespace

RegClass Emitter::class_of(Value value) const {
  const nir::Type type = value < shader_.size() ? shader_.type(value) : nir::kWord;
  if (facts_[value].half) return half_class(type.components());
  return full_class(type.bits() == 64 ? 2 : type.components());
}

Temp Emitter::define_temp(Value value) {
  const Temp temp = program_.new_temp(class_of(value));
  locations_[value].operand = temp;
  return temp;
}

// `vector` may lack the first and last components, if nothing reads them.
void Emitter::define_vector(Value value, Temp vector, unsigned first_component) {
  Location& location = locations_[value];
  location.operand = vector;
  const unsigned extracted = facts_[value].extracted;
  if (extracted == 0) return;
  const unsigned count = component_count(vector.reg_class());
  const RegClass part = is_half(vector) ? half_class() : full_class();
  const std::span<Definition> components =
      program_.arena().array(first_component + count, Operand::undef(part));
  location.components = components.data();
  if (count == 1) {
    components[first_component] = vector;
    return;
  }
  for_each_bit(extracted, [&](unsigned index) { components[index] = program_.new_temp(part); });
  const Operand whole = vector;
  builder_.emit(backend::kSplit, components.subspan(first_component), {&whole, 1});
}

Operand Emitter::operand(Value value) const {
  const Operand known = locations_[value].operand;
  if (!known.is_undef()) return known;
  if (facts_.op(value) == Op::argument) return constant_file(facts_.argument_word(value));
  if (shader_.is_constant(value)) return immediate(low_word(shader_[value].bits()));
  return Operand::undef(class_of(value));
}

Operand Emitter::operand(Source source) const {
  return source.is_constant() ? immediate(source.bits) : operand(source.value);
}

bool Emitter::is_register(Source source) const { return is_vector_temp(operand(source)); }

// A half source takes a whole word of the constant file, and converts it if it reads floats.
Operand Emitter::constant_operand(uint32_t bits, const isa::OpcodeInfo& opcode, uint8_t allowed,
                                  bool half) {
  if ((allowed & isa::holds::kImmediate) && is_immediate_of(opcode, bits, half)) {
    return immediate(bits, half);
  }
  if (allowed & isa::holds::kConstant) {
    const bool converts = half && opcode.modifiers == isa::Modifiers::float_source;
    const uint32_t stored = converts ? std::bit_cast<uint32_t>(half_to_float(bits)) : bits;
    if (const std::optional<uint32_t> word = output_.intern(stored))
      return constant_file(*word, half);
  }
  return in_register(immediate(bits), half);
}

Operand Emitter::alu_operand(Source source, const isa::OpcodeInfo& opcode, uint8_t allowed,
                             bool half) {
  Operand result = operand(source);
  const uint8_t needed = is_shared(result) ? isa::holds::kShared : isa::holds::kConstant;
  if (result.is_constant()) {
    // A value that turned out to be a constant still has its modifiers, which no immediate takes.
    if (source.modifiers) allowed &= ~isa::holds::kImmediate;
    result = constant_operand(result.data, opcode, allowed, half);
  } else if (is_vector_temp(result) || half || !(allowed & needed)) {
    result = in_register(result, half);
  }
  return with_modifiers(result, source.modifiers);
}

Temp Emitter::in_register(Operand from, bool half) {
  if (is_vector_temp(from) && is_half(from) == half) return from.temp();
  if (from.is_undef()) return copy(from, half);
  if (copies_block_ != builder_.block().index) copies_ = {};
  copies_block_ = builder_.block().index;
  for (Copy& made : copies_) {
    if (made.temp && is_same_value(made.from, from) && is_half(made.temp) == half &&
        steps_done_ - made.step < kCopyLifetime) {
      made.step = steps_done_;
      return made.temp;
    }
  }
  const Temp temp = copy(from, half);
  copies_[next_copy_++ % copies_.size()] = {from, temp, steps_done_};
  return temp;
}

// All of a value that may be a vector, or have 64 bits.
Temp Emitter::in_registers(Value value) {
  if (shader_.type(value).bits() != 64 || !shader_.is_constant(value)) {
    return in_register(operand(value), facts_[value].half);
  }
  const uint64_t bits = shader_[value].bits();
  return collect(std::array{immediate(low_word(bits)), immediate(high_word(bits))});
}

// A change of width extends with zeros, or truncates.
Temp Emitter::copy(Operand from, bool half) {
  const unsigned count = from.is_undef() ? component_count(from.reg_class()) : 1;
  const Temp temp = program_.new_temp(half ? half_class(count) : full_class(count));
  if (from.is_undef()) {
    builder_.emit(backend::kParallelCopy, {temp}, {Operand::undef(temp.reg_class())});
  } else if (from.is_constant()) {
    builder_.emit(backend::kParallelCopy, {temp}, {immediate(from.data, half)});
  } else {
    const auto type_of = [](bool is_half) { return is_half ? isa::Type::u16 : isa::Type::u32; };
    builder_.emit(Opcode::mov, {temp}, {from},
                  pack(AluFields{.type = type_of(half), .source_type = type_of(is_half(from))}));
  }
  return temp;
}

// For a phi or a collect.
Operand Emitter::copyable(Operand from, bool half) {
  if (from.is_undef()) return Operand::undef(half ? half_class() : full_class());
  if (from.is_constant()) return immediate(from.data, half);
  return is_vector_temp(from) && is_half(from) == half ? from : copy(from, half);
}

Temp Emitter::collect(std::span<const Operand> parts) {
  const auto count = static_cast<unsigned>(parts.size());
  const Definition vector =
      program_.new_temp(is_half(parts[0]) ? half_class(count) : full_class(count));
  builder_.emit(backend::kCollect, {&vector, 1}, parts);
  return vector.temp();
}

void Emitter::emit_vec(Value value) {
  std::array<Operand, nir::Type::kMaxComponents> parts;
  size_t count = 0;
  for (const Value part : shader_.sources(value)) {
    parts[count++] = copyable(operand(part), facts_[value].half);
  }
  define_vector(value, collect({parts.data(), count}));
}

}  // namespace scoria::ir3::isel
