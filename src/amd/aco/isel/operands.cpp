// Where values are, and the copies that bring them to where an instruction needs them.
#include <algorithm>

#include "amd/aco/isel/emitter.h"

namespace scoria::aco::isel {

using nir::Value;

RegClass Emitter::class_of(Value value) const {
  const Home home = facts_[value].home;
  if (home == Home::mask) return program_.lane_mask();
  return RegClass::words(home == Home::vgpr ? File::vector : File::scalar,
                         div_round_up(shader_.type(value).bytes(), 4));
}

void Emitter::define(Value value, Operand operand) {
  locations_[value].operand = operand;
  if (facts_[value].extracted) locations_[value].components = split(operand.temp()).data();
}

Temp Emitter::define_temp(Value value) {
  const Temp temp = program_.new_temp(class_of(value));
  locations_[value].operand = temp;
  return temp;
}

Operand Emitter::operand(Value value) {
  const Operand known = locations_[value].operand;
  if (!known.is_undef()) return known;
  const RegClass reg_class = class_of(value);
  if (!shader_.is_constant(value)) return Operand::undef(reg_class);
  if (shader_.type(value).bits() == 64) return wide_constant(value);
  const auto bits = static_cast<uint32_t>(shader_[value].bits());
  return Operand::constant(shader_.type(value) == nir::kBool ? -bits : bits, reg_class);
}

// Each type of operand extends a literal in its own way, so only small integers stay constants.
Operand Emitter::wide_constant(Value value) {
  const uint64_t bits = shader_[value].bits();
  const bool is_small =
      isa::inline_constant(bits, isa::Type::b64) && sign_extend(bits, 64) == sign_extend(bits, 32);
  if (is_small) return Operand::constant(low_word(bits), scalar_class(2));
  Reusable& reusable = locations_[value].copies.scalar;
  return is_available(reusable) ? reusable.temp
                                : remember(reusable, collect(words_of(value), File::scalar));
}

// For an ALU instruction, to which any constant will do as undef.
Operand Emitter::operand(Source source, RegClass reg_class) {
  if (source == Source::exec()) return program_.exec();
  if (source.is_constant()) return Operand::constant(source.bits(), reg_class);
  const Operand result = operand(source.value());
  return result.is_undef() ? Operand::constant(0, reg_class) : result;
}

Operand Emitter::scalar_or_constant(Value value) {
  const Operand result = operand(value);
  return result.is_temp() ? in_file(value, File::scalar) : result;
}

Temp Emitter::in_file(Value value, File file) {
  const Operand home = operand(value);
  if (home.is_temp() && home.file() == file) return home.temp();
  Reusable& reusable = locations_[value].copies[file];
  return is_available(reusable) ? reusable.temp : remember(reusable, copy(home, file));
}

Temp Emitter::in_file(Source source, RegClass reg_class) {
  if (source.is_value()) return in_file(source.value(), reg_class.file());
  return copy(operand(source, reg_class), reg_class.file());
}

// For the constants that selection makes up, which are no values of the shader.
Temp Emitter::shared_constant(uint32_t bits) {
  for (const SharedConstant& known : shared_constants_) {
    if (known.bits == bits && is_available(known.copy)) return known.copy.temp;
  }
  std::shift_right(shared_constants_.begin(), shared_constants_.end(), 1);
  shared_constants_[0].bits = bits;
  return remember(shared_constants_[0].copy, copy(Operand::constant(bits), File::scalar));
}

Temp Emitter::remember(Reusable& reusable, Temp temp) const {
  reusable = {temp, region_stack_.back()};
  return temp;
}

// From VGPRs to SGPRs, the value must be the same in all active lanes.
Temp Emitter::copy(Operand from, File file) {
  if (from.is_undef()) from = Operand::constant(0, from.reg_class());
  if (file == File::vector || !from.is_temp()) {
    const Temp result = program_.new_temp(from.reg_class().in(file));
    builder_.emit(backend::kParallelCopy, {result}, {from});
    return result;
  }
  std::array<Operand, nir::Type::kMaxComponents> words;
  size_t count = 0;
  for (const Temp word : split(from.temp())) {
    words[count++] = emit_scalar(Opcode::v_readfirstlane_b32, scalar_class(1), {word});
  }
  return collect({words.data(), count}, File::scalar);
}

Temp Emitter::collect(std::span<const Operand> parts, File file) {
  if (parts.size() == 1 && parts[0].is_temp() && parts[0].file() == file) return parts[0].temp();
  unsigned words = 0;
  for (const Operand part : parts) words += part.reg_class().word_count();
  const Temp result = program_.new_temp(RegClass::words(file, words));
  builder_.emit(backend::kCollect, std::array{Definition(result)}, parts);
  return result;
}

std::span<const Temp> Emitter::split(Temp vector) {
  const std::span<Temp> words =
      program_.arena().array<Temp>(vector.reg_class().word_count(), vector);
  if (words.size() == 1) return words;
  std::array<Definition, nir::Type::kMaxComponents> definitions;
  for (size_t index = 0; index < words.size(); ++index) {
    words[index] = program_.new_temp(RegClass::words(vector.file(), 1));
    definitions[index] = words[index];
  }
  builder_.emit(backend::kSplit, {definitions.data(), words.size()}, std::array{Operand(vector)});
  return words;
}

Temp Emitter::leading_words(Temp vector, unsigned words) {
  const unsigned rest = vector.reg_class().word_count() - words;
  if (rest == 0) return vector;
  const Temp result = program_.new_temp(RegClass::words(vector.file(), words));
  builder_.emit(backend::kSplit, {result, Operand::undef(RegClass::words(vector.file(), rest))},
                {vector});
  return result;
}

Temp Emitter::gather(std::span<const Value> components, File file) {
  if (components.size() == 1) return in_file(components[0], file);
  std::array<Operand, nir::Type::kMaxComponents> parts;
  for (size_t index = 0; index < components.size(); ++index) {
    const Value component = components[index];
    parts[index] = file == File::scalar ? scalar_or_constant(component) : operand(component);
  }
  return collect({parts.data(), components.size()}, file);
}

}  // namespace scoria::aco::isel
