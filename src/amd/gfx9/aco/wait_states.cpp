// Inserts s_nop where gfx9 does not check a dependency itself.
//
// Needs the waits in place, since any instruction is a wait state. Few instructions can be the
// second of a hazard, and each of those looks back five wait states at most, along every path. A
// block that a back edge comes from has no s_nop yet when it is looked at, which errs to the safe
// side, so one walk is enough. What the assembler adds is scalar, touches no m0, and only makes
// paths longer.
#include "amd/aco/accesses.h"
#include "amd/gfx9/aco/late_rules.h"

namespace scoria::aco::gfx9 {
namespace {

// Wait states between the two instructions.
constexpr unsigned kVectorWriteToMemoryRead = 5;  // Of an SGPR.
constexpr unsigned kVectorWriteToLaneSelect = 4;
constexpr unsigned kVectorWriteToDivFmas = 4;  // Of vcc.
constexpr unsigned kExecWriteToDpp = 5;
constexpr unsigned kVectorWriteToDpp = 2;
constexpr unsigned kSetRegisterToAccess = 2;
constexpr unsigned kM0WriteToUse = 1;
constexpr unsigned kWideStoreToDataWrite = 1;

constexpr unsigned kLaneSelectSlot = 1;
constexpr unsigned kConstantAddressInstructions = 3;
constexpr uint16_t kIdleMask = 7;  // The bits of s_nop that count.

unsigned wait_states_of(const Instr& instr) {
  if (opcode_of(instr) == Opcode::s_nop) {
    return (instr.fields<ImmediateFields>().value & kIdleMask) + 1;
  }
  if (opcode_of(instr) == kBarrier) return 0;  // It may turn out to be nothing.
  return opcode_of(instr) == kConstantAddress ? kConstantAddressInstructions : 1;
}

bool sets_hardware_register(const Instr& instr) {
  return info(instr).immediate == isa::Immediate::hardware_register && instr.definition_count == 0;
}

// It reads data of more than 64 bits one cycle late, unless it spends that on an offset in an SGPR.
bool is_wide_store(const Instr& instr) {
  const isa::OpcodeInfo& opcode = info(instr);
  if (!opcode.has(isa::Property::writes_memory) || !isa::is_vmem(opcode.format) ||
      opcode.format == isa::Format::mimg) {
    return false;
  }
  return instr.operand(isa::kData).reg_class().word_count() > 2 &&
         (!isa::is_buffer(opcode.format) || instr.operand(isa::kScalarOffset).is_constant());
}

class WaitStates {
 public:
  explicit WaitStates(Program& program)
      : program_(program), output_(program.arena()), paths_(program.arena()) {}

  void run() {
    for (Block& block : program_.blocks) {
      block_ = &block;
      output_.clear();
      for (Instr* instr : block.instrs) {
        if (const unsigned missing = missing_before(*instr)) {
          Instr& idle = *output_.push_back(program_.make(Opcode::s_nop));
          idle.set_fields(ImmediateFields{static_cast<uint16_t>(missing - 1)});
          idle.location = instr->location;
        }
        output_.push_back(instr);
      }
      if (output_.size() == block.instrs.size()) continue;
      block.instrs.clear();
      block.instrs.append(output_);
    }
  }

 private:
  // Leads backwards to the end of `instrs`, which are those of `block`.
  struct Path {
    const Block* block;
    std::span<Instr* const> instrs;
    unsigned missing;
  };

  unsigned missing_before(const Instr& instr) {
    const isa::OpcodeInfo& opcode = info(instr);
    unsigned missing = 0;
    if (runs_on_vector_alu(instr)) {
      missing = missing_before_vector(instr);
    } else if (isa::is_vmem(opcode.format)) {
      for (const Operand& operand : instr.operands()) {
        if (operand.file() != File::scalar) continue;
        missing = std::max(missing, after_vector_write(kVectorWriteToMemoryRead, operand));
      }
    } else if (opcode.immediate == isa::Immediate::hardware_register) {
      missing = after(kSetRegisterToAccess, sets_hardware_register);
    }
    if (missing == 0 &&
        (opcode.has(isa::Property::reads_m0) || opcode_of(instr) == Opcode::s_sendmsg)) {
      missing = after(kM0WriteToUse,
                      [](const Instr& earlier) { return overlap(earlier.definitions(), m0()); });
    }
    return missing;
  }

  unsigned missing_before_vector(const Instr& instr) {
    const isa::OpcodeInfo& opcode = info(instr);
    unsigned missing = 0;
    if (isa::is_valu(opcode.format) && instr.fields<AluFields>().dpp != Dpp::none) {
      const auto writes_lanes = [](const Instr& earlier) {
        return runs_on_vector_alu(earlier) && writes_exec(earlier);
      };
      missing = std::max(after(kExecWriteToDpp, writes_lanes),
                         after_vector_write(kVectorWriteToDpp, instr.operand(0)));
    } else if (opcode_of(instr) == Opcode::v_readlane_b32 ||
               opcode_of(instr) == Opcode::v_writelane_b32) {
      missing = after_vector_write(kVectorWriteToLaneSelect, instr.operand(kLaneSelectSlot));
    } else if (opcode.has(isa::Property::reads_vcc)) {
      missing = after_vector_write(kVectorWriteToDivFmas, physical(isa::kVcc, 2));
    }
    if (missing != 0 || (!output_.empty() && runs_on_vector_alu(*output_.back()))) return missing;
    return after(kWideStoreToDataWrite, [&](const Instr& earlier) {
      return is_wide_store(earlier) && writes(instr, earlier.operand(isa::kData));
    });
  }

  unsigned after_vector_write(unsigned wanted, Operand read) {
    if (read.is_constant() || is_special(read, isa::kOff)) return 0;
    return after(wanted, [&](const Instr& earlier) {
      return runs_on_vector_alu(earlier) && writes(earlier, read);
    });
  }

  // How many of the `wanted` wait states are missing since an instruction that `is_cause`.
  template <typename Predicate>
  unsigned after(unsigned wanted, Predicate&& is_cause) {
    unsigned most = 0;
    for (Path path = {block_, output_, wanted};; path = paths_.pop_back()) {
      for (size_t index = path.instrs.size(); index-- > 0 && path.missing > most;) {
        if (is_cause(*path.instrs[index])) most = path.missing;
        path.missing -= std::min(path.missing, wait_states_of(*path.instrs[index]));
      }
      if (path.missing > most) follow_predecessors(path);
      if (paths_.empty()) return most;
    }
  }

  void follow_predecessors(const Path& path) {
    for (const uint32_t index : path.block->predecessors.scalar) {
      const Block& before = program_.blocks[index];
      const bool jumps = before.branch == backend::Branch::none && index + 1 != path.block->index;
      paths_.push_back({&before, before.instrs, path.missing - jumps});
    }
  }

  Program& program_;
  const Block* block_ = nullptr;
  Vec<Instr*> output_;
  Vec<Path> paths_;
};

}  // namespace

void insert_wait_states(Program& program) { WaitStates(program).run(); }

}  // namespace scoria::aco::gfx9
