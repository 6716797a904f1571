// Replaces copies, spills and reloads by hardware instructions, and sets up scratch memory.
//
// Needs allocated registers. Afterwards only kBarrier, kConstantAddress and kExitUnlessScc are left
// of the pseudo-instructions, no operand is undef, and the logical CFG is gone. Only the prologue
// and exact writes change scc. A register that this pass names is a special operand.
//
// Scalar slot n is a lane of the last VGPRs. Vector slots follow the private bytes in scratch.
#include <algorithm>
#include <optional>

#include "amd/aco/passes.h"
#include "amd/aco/whole_wave.h"
#include "compiler/backend/copies.h"
#include "util/error.h"

namespace scoria::aco {
namespace {

constexpr unsigned kWord = backend::kHalvesPerWord;
constexpr unsigned kWordBytes = sizeof(uint32_t);
constexpr std::array kScratchStores = {Opcode::scratch_store_dword, Opcode::scratch_store_dwordx2,
                                       Opcode::scratch_store_dwordx3,
                                       Opcode::scratch_store_dwordx4};
constexpr std::array kScratchLoads = {Opcode::scratch_load_dword, Opcode::scratch_load_dwordx2,
                                      Opcode::scratch_load_dwordx3, Opcode::scratch_load_dwordx4};

using aco::physical;

Operand physical(backend::Register place, unsigned size) {
  SCORIA_ASSERT(size % kWord == 0);
  const unsigned index = place.position / kWord;
  return physical(place.file == File::vector ? isa::vgpr(index) : isa::sgpr(index), size / kWord);
}

class Lowering final : public backend::CopyEmitter {
 public:
  explicit Lowering(Program& program) : program_(program), lowered_(program.arena()) {}

  void run() {
    for (Block& block : program_.blocks) {
      lowered_.clear();
      spare_value_.reset();
      if (block.index == 0 && program_.scratch_bytes() != 0 && !program_.gpu->can.sets_up_scratch)
        set_up_scratch();
      for (Instr* instr : block.instrs) lower(*instr);
      block.instrs.clear();
      block.instrs.append(lowered_);
      block.logical = false;
      block.predecessors.vector.clear();
      block.successors.vector = {};
    }
  }

  void move(backend::Register to, backend::Register from, unsigned size) override {
    copy(physical(to, size), physical(from, size));
  }

  void load_constant(backend::Register to, uint64_t value, unsigned size) override {
    const Operand result = physical(to, size);
    if (size == kWord || high_word(value) == 0 || isa::inline_constant(value, isa::Type::b64)) {
      copy(result, Operand::constant(low_word(value), scalar_class(size / kWord)));
    } else {  // s_mov_b64 would extend its literal with zeros.
      copy(physical(result.data), Operand::constant(low_word(value)));
      copy(physical(result.data + 1), Operand::constant(high_word(value)));
    }
  }

  void swap(backend::Register a, backend::Register b, unsigned size) override {
    if (a.file == File::vector) {
      emit(Opcode::v_swap_b32, {physical(a, size)}, {physical(b, size), physical(a, size)});
      ++program_.usage.copies;
    } else {  // Three s_xor would overwrite scc.
      const Operand spare = physical(take_spare());
      copy(spare, physical(a, size));
      copy(physical(a, size), physical(b, size));
      copy(physical(b, size), spare);
    }
  }

 private:
  Instr& emit(Opcode opcode, std::initializer_list<Definition> definitions,
              std::initializer_list<Operand> operands) {
    Instr* instr = lowered_.push_back(program_.make(opcode, definitions, operands));
    instr->location = location_;
    return *instr;
  }

  isa::Code take_spare() {
    spare_value_.reset();
    return program_.use_spare_sgprs();
  }

  Operand spare_with(uint32_t value) {
    if (spare_value_ != value)
      emit(Opcode::s_mov_b32, {physical(take_spare())}, {Operand::constant(value)});
    spare_value_ = value;
    return physical(program_.spare_sgprs);
  }

  void copy(Definition to, Operand from) {
    const Opcode scalar_move = to.size() == kWord ? Opcode::s_mov_b32 : Opcode::s_mov_b64;
    emit(to.file() == File::vector ? Opcode::v_mov_b32 : scalar_move, {to}, {from});
    ++program_.usage.copies;
  }

  void lower(Instr& instr) {
    if (writes_inactive_lanes(instr)) {
      spare_value_.reset();
      expand_whole_wave(program_, instr, lowered_);
      return;
    }
    if (!instr.is_pseudo()) [[likely]] {
      for (unsigned slot = 0; slot < instr.operand_count; ++slot) {
        if (instr.operand(slot).is_undef()) instr.operand(slot) = stand_in(instr, slot);
      }
      if (is_exact_write(instr)) {
        run_without_helpers(instr);
      } else {
        lowered_.push_back(&instr);
      }
      return;
    }
    location_ = instr.location;
    if (instr.opcode == backend::kParallelCopy) {
      backend::sequence_copies(instr, {.vector = kWord, .scalar = 2 * kWord}, *this);
    } else if (instr.opcode == backend::kSpill || instr.opcode == backend::kReload) {
      const bool is_store = instr.opcode == backend::kSpill;
      const Operand value = is_store ? instr.operand(0) : instr.definition();
      const uint32_t slot = instr.fields<backend::SpillFields>().slot;
      if (value.file() == File::scalar) {
        access_lanes(value, slot, is_store);
      } else {
        access_scratch(value, slot, is_store);
      }
    } else {
      SCORIA_ASSERT(instr.opcode == backend::kLogicalBegin || instr.opcode == backend::kLogicalEnd);
    }
  }

  // Writes in a row share one switch.
  void run_without_helpers(Instr& write) {
    const Operand saved = Operand::special(take_spare(), program_.lane_mask());
    if (!lowered_.empty() && lowered_.back() == last_return_to_quads_) {
      lowered_.pop_back();
    } else {
      emit(program_.for_lanes(Opcode::s_and_saveexec_b32, Opcode::s_and_saveexec_b64), {saved},
           {program_.exact_mask()});
    }
    lowered_.push_back(&write);
    last_return_to_quads_ =
        &emit(program_.for_lanes(Opcode::s_mov_b32, Opcode::s_mov_b64), {program_.exec()}, {saved});
  }

  Operand stand_in(const Instr& instr, unsigned slot) {
    const unsigned words = instr.operand(slot).reg_class().word_count();
    if (instr.definition_count != 0 && instr.definition().is_tied() &&
        instr.definition().operand_index() == slot) {
      return physical(code_of(instr.definition()), words);
    }
    const isa::OpcodeInfo& opcode = info(instr);
    const isa::File file = slot < slot_count(opcode) ? opcode.operands[slot].file : isa::File::vgpr;
    if (file == isa::File::sgpr) return physical(isa::sgpr(0), words);
    if (file != isa::File::vgpr) return Operand::constant(0, scalar_class(words));
    return physical(isa::vgpr(0), words);
  }

  void access_lanes(Operand value, uint32_t slot, bool is_store) {
    const unsigned first_vgpr = program_.usage.vgprs - program_.spill_vgprs();
    for (unsigned word = 0; word < value.reg_class().word_count(); ++word) {
      const Operand part = physical(code_of(value) + word);
      const Operand holder = physical(isa::vgpr(first_vgpr + (slot + word) / program_.wave_size));
      const Operand lane = Operand::constant((slot + word) % program_.wave_size);
      if (is_store) {
        emit(Opcode::v_writelane_b32, {holder}, {part, lane, holder});
      } else {
        emit(Opcode::v_readlane_b32, {part}, {holder, lane});
      }
    }
  }

  void access_scratch(Operand value, uint32_t slot, bool is_store) {
    const unsigned words = value.reg_class().word_count();
    for (unsigned word = 0; word < words; word += kScratchLoads.size()) {
      const unsigned count = std::min<unsigned>(words - word, kScratchLoads.size());
      const Operand part = physical(code_of(value) + word, count);
      uint32_t offset = align_up(program_.private_bytes, kWordBytes) + (slot + word) * kWordBytes;
      Operand base = off();
      const uint32_t range = 1U << (program_.traits().global_offset_bits - 1);
      if (offset >= range || !program_.traits().has_scratch_without_address) {
        base = spare_with(offset - offset % range);
        offset %= range;
      }
      Instr& access = is_store ? emit(kScratchStores[count - 1], {}, {off(), part, base})
                               : emit(kScratchLoads[count - 1], {part}, {off(), off(), base});
      access.set_fields(MemoryFields{.offset = static_cast<int32_t>(offset)});
    }
  }

  void set_up_scratch() {
    using isa::HardwareRegister;
    const Operand low = physical(isa::sgpr(0));
    const Operand high = physical(isa::sgpr(1));
    const bool is_sgpr = program_.traits().has_flat_scratch_sgprs;
    const isa::Code sum = is_sgpr ? isa::kFlatScratch : isa::sgpr(0);
    program_.usage.sgprs = std::max(program_.usage.sgprs, program_.scratch_offset_sgpr + 1);
    emit(Opcode::s_add_u32, {physical(sum)}, {low, physical(program_.scratch_offset_sgpr)})
        .removable = false;
    emit(Opcode::s_addc_u32, {physical(sum + 1)}, {high, Operand::constant(0)});
    if (is_sgpr) return;
    emit(Opcode::s_setreg_b32, {}, {low})
        .set_fields(ImmediateFields{HardwareRegister{HardwareRegister::kFlatScratchLo}.pack()});
    emit(Opcode::s_setreg_b32, {}, {high})
        .set_fields(ImmediateFields{HardwareRegister{HardwareRegister::kFlatScratchHi}.pack()});
  }

  Program& program_;
  Vec<Instr*> lowered_;
  uint32_t location_ = 0;
  std::optional<uint32_t> spare_value_;  // What the first spare SGPR is known to hold.
  const Instr* last_return_to_quads_ = nullptr;
};

}  // namespace

void lower_pseudos(Program& program) { Lowering(program).run(); }

}  // namespace scoria::aco
