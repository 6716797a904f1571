// An instruction in memory, decoded and made ready to run.
#pragma once

#include "sim/amd/shader/behaviour.h"

namespace scoria::sim::amd {

struct Operand {
  isa::Code code = isa::kOff;
  isa::Type type = isa::Type::none;
  uint8_t dwords = 0;
  bool is_constant = false;
  uint64_t constant = 0;

  RegisterRange range() const { return {code, dwords}; }
};

struct Step {
  uint64_t address = 0;
  uint64_t checked_for_launch = 0;
  std::array<uint32_t, isa::kMaxInstructionDwords> words = {};
  unsigned dwords = 0;  // 0 until it is decoded.

  isa::Instruction instruction;
  const Behaviour* behaviour = nullptr;
  std::array<Operand, isa::kMaxResults> results;
  std::array<Operand, isa::kMaxOperands> operands;

  // Every register that it touches, implicit ones too: first those that it only writes.
  std::array<RegisterRange, isa::kMaxResults + isa::kMaxOperands + isa::kMaxImageAddresses> touched;
  uint8_t written_count = 0;
  uint8_t touched_count = 0;

  // Found when first needed.
  Step* next = nullptr;
  Step* jump = nullptr;

  uint64_t end() const { return address + uint64_t{4} * dwords; }
};

}  // namespace scoria::sim::amd
