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
  if (type == Type::b16 || type == Type::f16) return 16;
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

unsigned result_dwords(const Instruction& instruction, unsigned slot, unsigned wave_size) {
  const OpcodeInfo& opcode = info(instruction.opcode);
  if (is_vmem(opcode.format) && opcode.is_atomic() && !instruction.memory.glc) return 0;
  return dwords(opcode.results[slot].type, wave_size);
}

unsigned operand_dwords(const Instruction& instruction, unsigned slot, unsigned wave_size) {
  const OpcodeInfo& opcode = info(instruction.opcode);
  if (instruction.operands[slot] == kOff || !opcode.operands[slot].used()) return 0;
  if (slot == kAddress) {
    if (opcode.format == Format::mubuf) return instruction.memory.offen + instruction.memory.idxen;
    if (opcode.format == Format::global && instruction.operands[kScalarBase] != kOff) return 1;
  }
  return dwords(opcode.operands[slot].type, wave_size);
}

}  // namespace scoria::amd::isa
