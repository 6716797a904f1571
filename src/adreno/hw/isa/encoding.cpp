// Instructions to words and back. layout.h says where the fields are.
#include "adreno/hw/isa/instruction.h"
#include "adreno/hw/isa/layout.h"
#include "util/bits.h"
#include "util/error.h"

namespace scoria::adreno::isa {
namespace {

using layout::Bits;

class Writer {
 public:
  static constexpr bool kReads = false;
  const Dialect& dialect;

  explicit Writer(const Dialect& spoken) : dialect(spoken) {}
  uint64_t word() const { return word_; }
  bool fits() const { return fits_; }

  void require(bool condition) { fits_ &= condition; }
  void fixed(Bits bits, uint64_t number) {
    require(number >> bits.width == 0);
    word_ |= number << bits.first;
  }
  void value(auto field, Bits bits, int64_t bias = 0) {
    fixed(bits, static_cast<int64_t>(field) - bias);
  }
  void signed_value(int32_t field, Bits low, Bits high = {}) {
    require(sign_extend(field, low.width + high.width) == field);
    fixed(low, field & low_mask(low.width));
    fixed(high, int64_t{field} >> low.width & low_mask(high.width));
  }
  bool is(bool condition, Bits bits, unsigned number) {
    if (condition) fixed(bits, number);
    return condition;
  }
  bool flag(bool condition, unsigned position) { return is(condition, {position, 1}, 1); }
  static void infer(const auto& /*field*/, const auto& /*value*/) {}

 private:
  uint64_t word_ = 0;
  bool fits_ = true;
};

// Clears each field that it reads, so that bits of unknown meaning are left over.
class Reader {
 public:
  static constexpr bool kReads = true;
  const Dialect& dialect;

  Reader(const Dialect& spoken, uint64_t word) : dialect(spoken), word_(word) {}
  bool matched() const { return matches_ && word_ == 0; }

  void require(bool condition) { matches_ &= condition; }
  void fixed(Bits bits, uint64_t number) { require(take(bits) == number); }
  template <typename T>
  void value(T& field, Bits bits, int64_t bias = 0) {
    const int64_t number = static_cast<int64_t>(take(bits)) + bias;
    field = static_cast<T>(number);
    require(static_cast<int64_t>(field) == number);
  }
  void signed_value(int32_t& field, Bits low, Bits high = {}) {
    const uint64_t number = take(low) | take(high) << low.width;
    field = static_cast<int32_t>(sign_extend(number, low.width + high.width));
  }
  bool is(bool /*condition*/, Bits bits, unsigned number) {
    if ((word_ >> bits.first & low_mask(bits.width)) != number) return false;
    take(bits);
    return true;
  }
  bool flag(bool /*condition*/, unsigned position) { return take({position, 1}) != 0; }
  template <typename T>
  static void infer(T& field, const auto& value) {
    field = static_cast<T>(value);
  }

 private:
  uint64_t take(Bits bits) {
    const uint64_t field = word_ & low_mask(bits.width) << bits.first;
    word_ ^= field;
    return field >> bits.first;
  }

  uint64_t word_;
  bool matches_ = true;
};

// A mask of `holds`.
uint8_t class_of(const Operand& operand, Modifiers modifiers) {
  const bool floats = modifiers == Modifiers::float_source;
  const auto number = static_cast<unsigned>(operand.value);
  switch (operand.kind) {
    case Kind::none:
      return holds::kNothing;
    case Kind::reg:
      if (number < kRegisterCount || number == kNoRegister) return holds::kRegister;
      if (is_shared(number)) return holds::kShared;
      if (is_predicate(number)) return holds::kPredicate;
      return number == kA0 || number == kA1 ? holds::kAddress : 0;
    case Kind::constant:
      return holds::kConstant;
    case Kind::immediate:
      return floats ? 0 : holds::kImmediate;
    case Kind::table_float:
      return floats ? holds::kImmediate : 0;
    default:
      return holds::kRelative;
  }
}

bool has_legal_operands(const Instruction& instruction, const OpcodeInfo& opcode) {
  for (unsigned slot = 0; slot < kMaxResults && opcode.results[slot] != 0; ++slot) {
    if ((class_of(instruction.results[slot], Modifiers::none) & opcode.results[slot]) == 0)
      return false;
  }
  // A sam that only fetches its descriptors needs no fiber's register either.
  const bool scalar =
      (opcode.is_alu() && is_shared(instruction.results[0].value)) ||
      (instruction.opcode == Opcode::sam && instruction.results[0].value == kNoRegister);
  for (unsigned slot = 0; slot < kMaxSources; ++slot) {
    if (opcode.sources[slot] == 0) continue;
    const uint8_t allowed = opcode.sources[slot] | (scalar ? holds::kShared : 0);
    if ((class_of(instruction.sources[slot], opcode.modifiers) & allowed) == 0) return false;
  }
  return true;
}

bool has_legal_type(const Instruction& instruction, const OpcodeInfo& opcode,
                    const Dialect& spoken) {
  if (!opcode.is_atomic() || instruction.type == Type::u32 || instruction.type == Type::s32)
    return true;
  return instruction.type == kWideAtomic && opcode.memory == Memory::buffer &&
         spoken.has_wide_atomics;
}

bool has_legal_modifiers(const Instruction& instruction, const OpcodeInfo& opcode,
                         const Dialect& spoken) {
  const Category category = opcode.category();
  const bool has_abs =
      category != Category::ternary &&
      (opcode.modifiers == Modifiers::float_source || opcode.modifiers == Modifiers::signed_source);
  const bool has_neg = opcode.modifiers != Modifiers::none || category == Category::flow ||
                       opcode.format == Format::dot;
  for (const Operand& source : instruction.sources) {
    if ((source.abs && !has_abs) || (source.neg && !has_neg)) return false;
  }
  if (!has_legal_type(instruction, opcode, spoken)) return false;
  const bool has_nops = category == Category::alu || category == Category::ternary;
  const bool has_sat =
      (has_nops && opcode.format != Format::shift_mask && opcode.format != Format::varying) ||
      category == Category::special;
  const bool repeats = opcode.has(Property::repeats) || opcode.format == Format::move_mask;
  return (!instruction.ss || opcode.takes_ss()) && (instruction.nops == 0 || has_nops) &&
         (!instruction.sat || has_sat) && (instruction.repeat == 0 || repeats) &&
         (!instruction.eq || instruction.opcode == Opcode::nop);
}

}  // namespace

uint64_t encode(Generation generation, const Instruction& instruction) {
  const OpcodeInfo& opcode = info(instruction.opcode);
  SCORIA_ASSERT(opcode.format != Format::none);
  if (!opcode.exists_in(generation))
    fail(ErrorKind::internal, "this generation does not have {}", opcode.name);
  Writer writer(dialect(generation));
  if (!has_legal_operands(instruction, opcode))
    fail(ErrorKind::internal, "an operand is not allowed in {}", opcode.name);
  if (!has_legal_modifiers(instruction, opcode, writer.dialect))
    fail(ErrorKind::internal, "a modifier is not allowed on {}", opcode.name);
  layout::fields(writer, instruction);
  if (!writer.fits())
    fail(ErrorKind::internal, "a value or a width does not fit the fields of {}", opcode.name);
  return writer.word();
}

bool decode(Generation generation, uint64_t word, Instruction& instruction) {
  const auto category = static_cast<Category>(word >> layout::kCategory.first);
  for (uint16_t index = kFirstOpcode; index < kOpcodeCount; ++index) {
    const OpcodeInfo& opcode = kOpcodeTable[index];
    if (opcode.category() != category || !opcode.exists_in(generation)) continue;
    instruction = {.opcode = Opcode{index}};
    Reader reader(dialect(generation), word);
    layout::fields(reader, instruction);
    if (reader.matched())
      return has_legal_operands(instruction, opcode) &&
             has_legal_modifiers(instruction, opcode, reader.dialect);
  }
  return false;
}

}  // namespace scoria::adreno::isa
