#include "amd/hw/isa/instruction.h"

#include "amd/hw/isa/float_constants.h"
#include "util/bits.h"

namespace scoria::amd::isa {
namespace {

constexpr int kLargestInteger = 64;
constexpr int kSmallestInteger = -16;
constexpr Code kLastPositive = kZero + kLargestInteger;
constexpr Code kLastNegative = kLastPositive - kSmallestInteger;

constexpr unsigned constant_width(Type type) {
  if (is_half(type)) return 16;
  return dwords(type, 32) == 2 ? 64 : 32;
}

constexpr uint64_t float_bits(const FloatConstant& constant, Type type) {
  if (type == Type::f16 || type == Type::f16x2) return constant.f16;
  return constant_width(type) == 64 ? constant.f64 : constant.f32 & low_mask(constant_width(type));
}

}  // namespace

std::optional<Code> inline_constant(uint64_t bits, Type type) {
  const unsigned width = constant_width(type);
  const int64_t value = sign_extend(bits, width);
  if (value >= kSmallestInteger && value <= kLargestInteger) {
    return static_cast<Code>(value >= 0 ? kZero + value : kLastPositive - value);
  }
  if (type == Type::b16) return std::nullopt;
  for (unsigned index = 0; index < kFloatConstants.size(); ++index) {
    if (float_bits(kFloatConstants[index], type) == (bits & low_mask(width))) {
      return static_cast<Code>(kFirstFloatConstant + index);
    }
  }
  return std::nullopt;
}

std::optional<uint64_t> inline_constant_bits(Code code, Type type) {
  if (code >= kZero && code <= kLastNegative) {
    const int64_t value = code <= kLastPositive ? code - kZero : kLastPositive - code;
    return static_cast<uint64_t>(value) & low_mask(constant_width(type));
  }
  if (!is_float_constant(code)) return std::nullopt;
  return float_bits(kFloatConstants[code - kFirstFloatConstant], type);
}

std::array<Instruction, 2> split_dual(const Instruction& instruction) {
  const DualFields& dual = instruction.dual;
  return {{{.opcode = instruction.opcode,
            .results = instruction.results,
            .operands = instruction.operands,
            .literal = instruction.literal},
           {.opcode = dual.opcode,
            .results = {dual.result, kOff},
            .operands = {dual.operands[0], dual.operands[1], dual.operands[2], kOff},
            .literal = instruction.literal}}};
}

Instruction join_dual(const Instruction& first, const Instruction& second) {
  Instruction joined = first;
  joined.encoding = Encoding::dual;
  joined.dual = {second.opcode,
                 second.results[0],
                 {second.operands[0], second.operands[1], second.operands[2]}};
  for (const Code code : second.operands) {
    if (code == kLiteral) joined.literal = second.literal;
  }
  return joined;
}

unsigned image_address_dwords(const OpcodeInfo& opcode, const ImageFields& fields) {
  constexpr uint8_t kCoordinates[] = {1, 2, 3, 3, 2, 3, 3, 4};  // By Dimension.
  constexpr uint8_t kGradients[] = {1, 2, 3, 2, 1, 2, 2, 2};    // Along each axis of the screen.
  const auto dimension = static_cast<unsigned>(fields.dimension);
  const auto packed = [](unsigned count, bool halves) { return halves ? (count + 1) / 2 : count; };
  const unsigned coordinates = opcode.has(Property::no_coordinates) ? 0 : kCoordinates[dimension];
  const unsigned gradients = opcode.has(Property::takes_gradients) ? kGradients[dimension] : 0;
  const bool half_gradients =
      opcode.has(Property::half_gradients) || (fields.a16 && opcode.has(Property::a16_gradients));
  return opcode.has(Property::takes_offset) + opcode.has(Property::takes_bias) +
         opcode.has(Property::takes_reference) + 2 * packed(gradients, half_gradients) +
         packed(coordinates + opcode.has(Property::takes_level), fields.a16);
}

unsigned image_data_dwords(const OpcodeInfo& opcode, const ImageFields& fields) {
  const unsigned components = opcode.has(Property::gathers) ? 4 : std::popcount(fields.dmask);
  return fields.d16 ? (components + 1) / 2 : components;
}

unsigned result_dwords(const Instruction& instruction, const OpcodeInfo& opcode, unsigned slot,
                       unsigned wave_size) {
  if (is_vmem(opcode.format) && opcode.is_atomic() && !instruction.memory.glc) return 0;
  if (opcode.format == Format::mimg && opcode.results[slot].used()) {
    const bool compares = opcode.operands[kData].type == Type::b64;
    return image_data_dwords(opcode, instruction.image) / (compares ? 2 : 1);
  }
  return dwords(opcode.results[slot].type, wave_size);
}

unsigned operand_dwords(const Instruction& instruction, const OpcodeInfo& opcode, unsigned slot,
                        unsigned wave_size) {
  if (instruction.operands[slot] == kOff || !opcode.operands[slot].used()) return 0;
  if (opcode.format == Format::mimg && slot <= kData) {
    if (slot == kData) return image_data_dwords(opcode, instruction.image);
    return instruction.image.is_scattered() ? 1 : image_address_dwords(opcode, instruction.image);
  }
  if (slot == kAddress) {
    if (is_buffer(opcode.format)) return instruction.memory.offen + instruction.memory.idxen;
    if (opcode.format == Format::global && instruction.operands[kScalarBase] != kOff) return 1;
  }
  return dwords(opcode.operands[slot].type, wave_size);
}

}  // namespace scoria::amd::isa
