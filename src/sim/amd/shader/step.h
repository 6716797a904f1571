// An instruction in memory, decoded and made ready to run.
#pragma once

#include <memory>
#include <span>

#include "sim/amd/program.h"
#include "sim/amd/shader/behaviour.h"

namespace scoria::sim {
class Job;
}

namespace scoria::sim::amd {

// Where an instruction goes. Interpolation is the vector unit's; `parameters` is LDSDIR.
enum class Unit : uint8_t { scalar, scalar_memory, vector, memory, lds, exports, parameters };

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
  Unit unit = Unit::scalar;
  bool clears_upper_half = false;
  std::array<Operand, isa::kMaxResults> results;
  std::array<Operand, isa::kMaxOperands> operands;

  // Every register that it touches, implicit ones too: first those that it only writes.
  std::array<RegisterRange, isa::kMaxResults + isa::kMaxOperands + isa::kMaxImageAddresses> touched;
  uint8_t written_count = 0;
  uint8_t touched_count = 0;

  // The operations of a dual instruction. Its own results and operands are those of the first.
  std::unique_ptr<std::array<Step, 2>> parts;

  // Found when first needed.
  Step* next = nullptr;
  Step* jump = nullptr;

  uint64_t end() const { return address + uint64_t{4} * dwords; }

  std::span<const RegisterRange> all_touched() const { return {touched.data(), touched_count}; }
  std::span<const RegisterRange> written() const { return all_touched().first(written_count); }
  std::span<const RegisterRange> read() const { return all_touched().subspan(written_count); }
};

// Fills in the rest of a step from its words.
void decode(Step& step, const Program& program, Job& job);

// The checks that need no wave: of its operands, and of its registers against the program's.
void check_operands(const Step& step, const Program& program, Job& job);

}  // namespace scoria::sim::amd
