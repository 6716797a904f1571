// Joins pairs of simple VALU instructions of a wave32 into one kDual, which becomes VOPD.
//
// Needs allocated registers, and comes before the waits. Each instruction that has a dual form
// takes the first of the next few that fits and can move up to it. Nothing moves past a memory
// instruction or a write of exec.
#include <optional>

#include "amd/aco/accesses.h"
#include "amd/aco/encoding.h"
#include "amd/gfx11/aco/late_rules.h"

namespace scoria::aco::gfx11 {
namespace {

constexpr unsigned kWindow = 12;
// The two operations must read each slot from different banks of VGPRs.
constexpr std::array<unsigned, kDualOperands> kBanks = {4, 4, 2};
constexpr unsigned kBitsPerSlot = 4;

// An instruction in its 32-bit encoding, with an accumulator as its third operand.
struct Operation {
  Opcode opcode = isa::kNoOpcode;
  isa::Code result = isa::kOff;
  std::array<isa::Code, kDualOperands> operands = {};
  bool has_literal = false;
  uint32_t literal = 0;

  unsigned banks() const {
    unsigned mask = 0;
    for (unsigned slot = 0; slot < kDualOperands; ++slot) {
      if (!isa::is_vgpr(operands[slot])) continue;
      mask |= 1U << (slot * kBitsPerSlot + operands[slot] % kBanks[slot]);
    }
    return mask;
  }
};

class Pairer {
 public:
  explicit Pairer(Program& program) : program_(program), operations_(program.arena()) {}

  void run(Vec<Instr*>& instrs) {
    operations_.clear();
    for (const Instr* instr : instrs) operations_.push_back(operation_of(*instr));
    uint32_t kept = 0;
    for (uint32_t index = 0; index < instrs.size(); ++index) {
      if (!instrs[index]) continue;
      if (operations_[index].opcode != isa::kNoOpcode) find_partner(instrs, index);
      instrs[kept++] = instrs[index];
    }
    instrs.truncate(kept);
  }

 private:
  const isa::OpcodeInfo& facts(Opcode opcode) const {
    return isa::info(opcode, program_.gpu->generation);
  }

  Operation operation_of(const Instr& instr) const {
    if (!isa::is_valu(info(instr).format)) return {};
    const Opcode opcode = opcode_of(instr);
    if (opcode != Opcode::v_fma_f32 && !facts(opcode).can_be_second_dual()) return {};
    const isa::Instruction machine = choose_encoding(instr, program_.gpu->generation);
    const isa::OpcodeInfo& chosen = facts(machine.opcode);
    if (machine.encoding != isa::Encoding::native || !chosen.can_be_second_dual()) return {};
    Operation operation = {
        .opcode = machine.opcode, .result = machine.results[0], .literal = machine.literal};
    unsigned scalars = 0;
    for (unsigned slot = 0; slot < kDualOperands; ++slot) {
      const isa::Code code = operation.operands[slot] = machine.operands[slot];
      operation.has_literal |= code == isa::kLiteral;
      scalars += isa::is_scalar_register(code);
    }
    if (chosen.has(isa::Property::reads_result)) operation.operands.back() = operation.result;
    return scalars + operation.has_literal <= 1 ? operation : Operation{};
  }

  void find_partner(Vec<Instr*>& instrs, uint32_t index) {
    const uint32_t end = std::min(index + 1 + kWindow, instrs.size());
    for (uint32_t later = index + 1; later < end; ++later) {
      if (!instrs[later]) continue;
      Operation first = operations_[index];
      Operation second = operations_[later];
      if (second.opcode != isa::kNoOpcode && arrange(first, second) &&
          can_join({&instrs[index], later - index}, *instrs[later])) {
        instrs[index] = make_dual(first, second, instrs[index]->location);
        instrs[later] = nullptr;
        return;
      }
      if (!can_be_passed(*instrs[later])) return;
    }
  }

  static bool can_be_passed(const Instr& instr) {
    const isa::OpcodeInfo& opcode = info(instr);
    const bool computes = instr.definition_count != 0 || opcode.has(isa::Property::writes_scc);
    return (isa::is_valu(opcode.format) || isa::is_salu(opcode.format)) && computes &&
           !writes_exec(instr);
  }

  // With the first of `passed`, which reads its operands before either writes.
  static bool can_join(std::span<Instr* const> passed, const Instr& moved) {
    for (const Instr* instr : passed) {
      if (!instr) continue;
      for (const Operand& result : results_of(*instr)) {
        if (overlap(moved.operands(), result) || writes(moved, result)) return false;
      }
      if (instr != passed.front() && overlap(instr->operands(), moved.definition())) return false;
    }
    return true;
  }

  // Swaps the two, or the operands of one, until VOPD can hold them. Returns false if it cannot.
  bool arrange(Operation& first, Operation& second) const {
    if (first.result % 2 == second.result % 2) return false;
    if (first.has_literal && second.has_literal && first.literal != second.literal) return false;
    if (!facts(first.opcode).can_be_first_dual()) std::swap(first, second);
    if (!facts(first.opcode).can_be_first_dual()) return false;
    return (first.banks() & second.banks()) == 0 || commute_to_avoid(first, second.banks()) ||
           commute_to_avoid(second, first.banks());
  }

  bool commute_to_avoid(Operation& operation, unsigned banks) const {
    Operation twin = operation;
    twin.opcode = facts(operation.opcode).swapped;
    std::swap(twin.operands[0], twin.operands[1]);
    if (twin.opcode == isa::kNoOpcode || !isa::is_vgpr(twin.operands[1]) || twin.banks() & banks) {
      return false;
    }
    operation = twin;
    return true;
  }

  Instr* make_dual(const Operation& first, const Operation& second, uint32_t location) {
    Instr* dual = program_.create(number_of(kDual), 2, 2 * kDualOperands);
    for (unsigned half = 0; half < 2; ++half) {
      const Operation& operation = half == 0 ? first : second;
      dual->definition(half) = physical(operation.result);
      for (unsigned slot = 0; slot < kDualOperands; ++slot) {
        dual->operand(half * kDualOperands + slot) = operand_of(operation, slot);
      }
    }
    dual->set_fields(DualFields{first.opcode, second.opcode});
    dual->location = location;
    return dual;
  }

  static Operand operand_of(const Operation& operation, unsigned slot) {
    const isa::Code code = operation.operands[slot];
    if (code == isa::kLiteral) return Operand::constant(operation.literal);
    const std::optional<uint64_t> bits = isa::inline_constant_bits(code, isa::Type::b32);
    return bits ? Operand::constant(low_word(*bits)) : physical(code);
  }

  Program& program_;
  Vec<Operation> operations_;  // By position in the block; without an opcode if it has no form.
};

}  // namespace

void pair_instructions(Program& program) {
  if (program.wave_size != 32) return;
  Pairer pairer(program);
  for (Block& block : program.blocks) pairer.run(block.instrs);
}

}  // namespace scoria::aco::gfx11
