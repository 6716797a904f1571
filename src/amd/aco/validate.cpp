// Checks each instruction against the opcode table and the rules in ir.h. The shared validator
// checks the blocks, SSA form and its own pseudo-instructions.
#include <algorithm>

#include "amd/aco/encoding.h"
#include "amd/aco/passes.h"
#include "amd/aco/text.h"
#include "util/error.h"

namespace scoria::aco {
namespace {

using backend::Branch;
using isa::Format;
using isa::Property;

class Validator {
 public:
  Validator(const Program& program, const Block& block, const Instr& instr)
      : program_(program),
        block_(block),
        instr_(instr),
        opcode_(instr.opcode < isa::kOpcodeCount
                    ? isa::info(opcode_of(instr), program.gpu->generation)
                    : info(instr)),
        traits_(program.traits()) {}

  void require(bool condition, const char* cause) const {
    if (condition) return;
    fail(ErrorKind::internal, "block {}: {}: {}", block_.index, print(program_, instr_), cause);
  }

  void run() const {
    for (const Definition& result : instr_.definitions()) {
      require(!result.reg_class().is_half(), "16-bit classes are not supported");
    }
    if (program_.allocated) check_register_ends();
    if (instr_.is_pseudo()) return;
    require(!instr_.removable || !has_side_effects(instr_), "it has effects, but is removable");
    if (instr_.opcode >= isa::kOpcodeCount) {
      check_pseudo();
      return;
    }
    require(opcode_.exists(), "this GPU does not have the opcode");
    check_definitions();
    check_operands();
    check_scalar_inputs();
    check_special_registers();
    if (has_alu_fields(opcode_.format)) check_vector_fields();
    if (stream_of(instr_) != Stream::none) check_memory();
    if (opcode_.format == Format::mimg) check_image_address();
    if (opcode_.format == Format::exp) check_export();
    require(opcode_.immediate != isa::Immediate::branch || &instr_ == block_.terminator(),
            "a branch must be the terminator");
  }

 private:
  void check_counts(unsigned definitions, unsigned operands) const {
    require(instr_.definition_count == definitions, "wrong number of definitions");
    require(instr_.operand_count == operands, "wrong number of operands");
  }

  void check_pseudo() const {
    if (opcode_of(instr_) == kBarrier || opcode_of(instr_) == kExitUnlessScc) {
      check_counts(0, 0);
    } else if (is_kill(instr_) || opcode_of(instr_) == kHelpers) {
      check_counts(is_kill(instr_) ? 0 : 1, is_kill(instr_) ? 1 : 0);
      require(program_.stage == HardwareStage::pixel, "only a pixel shader has helper lanes");
    } else if (opcode_of(instr_) == kConstantAddress) {
      check_counts(1, 0);
      require(instr_.definition().reg_class() == scalar_class(2), "an address takes two SGPRs");
    } else if (opcode_of(instr_) == kDual) {
      check_dual();
    } else if (runs_in_whole_wave(instr_)) {
      check_whole_wave();
    } else if (opcode_of(instr_) == kInterpolate) {
      check_counts(1, instr_.operand_count == 0 ? 0 : 2);
      require(program_.has(Opcode::lds_param_load), "this GPU interpolates from LDS");
      require(program_.whole_wave_vgprs >= 1, "too few VGPRs are reserved");
    } else if (opcode_of(instr_) == kExportSources) {
      check_counts(0, 2 * isa::kMaxOperands + 1);
      const auto operands = instr_.operands().first(2 * isa::kMaxOperands);
      const auto is_temp = [](Operand operand) { return operand.is_temp(); };
      require(program_.whole_wave_vgprs >= std::count_if(operands.begin(), operands.end(), is_temp),
              "too few VGPRs are reserved");
      check_export();
    } else {
      require(&instr_ == block_.terminator(), "a branch must be the terminator");
      check_counts(0, block_.branch == Branch::divergent_else ? 0 : 1);
      if (block_.branch == Branch::uniform_if || block_.branch == Branch::uniform_break) {
        require(reads_scc(instr_), "a uniform branch reads scc");
      } else if (block_.branch != Branch::divergent_else) {
        require(instr_.operand(0).reg_class() == program_.lane_mask() && !reads_scc(instr_),
                "a divergent branch reads a lane mask");
      }
    }
  }

  void check_register_ends() const {
    for (const std::span<const Operand> list : {instr_.operands(), instr_.definitions()}) {
      for (const Operand& operand : list) {
        if (operand.is_constant() || operand.is_undef() || is_special(operand, isa::kOff)) continue;
        require(code_of(operand) + operand.reg_class().word_count() <= isa::kOff,
                "it names a register beyond the last");
      }
    }
  }

  // The encoder checks the opcodes and the results.
  void check_dual() const {
    check_counts(2, 2 * kDualOperands);
    require(traits_.has_dual_issue && program_.wave_size == 32, "there is no dual issue here");
    std::optional<uint32_t> literal;
    for (const Operand& operand : instr_.operands()) {
      if (!operand.is_constant() || isa::inline_constant(operand.data, isa::Type::b32)) continue;
      require(literal.value_or(operand.data) == operand.data, "too many literals");
      literal = operand.data;
    }
  }

  void check_whole_wave() const {
    const bool shuffles = opcode_of(instr_) == kShuffle;
    check_counts(shuffles ? 1 : 2, 3);
    const RegClass data = instr_.definition().reg_class();
    require(data.file() == File::vector && instr_.operand(0).is_temp() &&
                instr_.operand(0).reg_class() == data,
            "VGPRs of one size are needed");
    require(program_.whole_wave_vgprs >= 2 * data.word_count(), "too few VGPRs are reserved");
    require(!shuffles || program_.has_shared_vgprs || program_.has(Opcode::v_permlane64_b32),
            "there are no shared VGPRs");
  }

  unsigned words_of(isa::Slot slot) const {
    if (opcode_.format == Format::mimg && slot.file == isa::File::vgpr) {
      return isa::image_data_dwords(opcode_, instr_.fields<MemoryFields>().image());
    }
    return isa::dwords(slot.type, program_.wave_size);
  }

  unsigned further_addresses() const {
    if (opcode_.format != Format::mimg) return 0;
    return std::min<unsigned>(image_address_words(), traits_.max_image_address_ranges) - 1;
  }

  unsigned image_address_words() const {
    return isa::image_address_dwords(opcode_, instr_.fields<MemoryFields>().image());
  }

  void check_register(Operand operand, isa::Slot slot, unsigned words) const {
    const bool is_vector = operand.file() == File::vector;
    require(slot.file != isa::File::vgpr || is_vector, "a VGPR is needed");
    require(slot.file == isa::File::vgpr || slot.file == isa::File::any || !is_vector,
            "a VGPR is not allowed");
    require(slot.file != isa::File::literal, "a constant is needed");
    require(operand.reg_class().word_count() == words || is_special(operand, isa::kNull),
            "a register has the wrong size");
  }

  void check_definitions() const {
    const bool is_vmem_atomic = isa::is_vmem(opcode_.format) && opcode_.is_atomic();
    unsigned results = opcode_.results[0].used() + opcode_.results[1].used();
    if (is_vmem_atomic && instr_.definition_count == 0) results = 0;
    check_counts(results, slot_count(opcode_) + further_addresses() +
                              opcode_.has(Property::reads_result) +
                              (isa::is_valu(opcode_.format) && opcode_.has(Property::reads_vcc)));
    for (unsigned index = 0; index < results; ++index) {
      const Definition result = instr_.definition(index);
      const isa::Slot slot =
          returns_in_data(opcode_) ? opcode_.operands[isa::kData] : opcode_.results[index];
      require(result.is_temp() || result.is_special(), "a definition must be a register");
      check_register(result, slot, words_of(slot));
    }
    if (results != 0 && !program_.allocated) {
      require(instr_.definition().is_tied() ||
                  !(returns_in_data(opcode_) || opcode_.has(Property::reads_result)),
              "the result must be tied");
    }
  }

  bool may_be_off(unsigned slot) const {
    if (opcode_.format == Format::smem) return slot == isa::kSmemOffset;
    if (isa::is_buffer(opcode_.format)) return slot == isa::kAddress && address_words() == 0;
    if (opcode_.format == Format::global) return slot == isa::kScalarBase;
    return opcode_.format == Format::exp ||
           (opcode_.format == Format::scratch && slot != isa::kData);
  }

  unsigned address_words() const {
    if (opcode_.format == Format::mimg) return further_addresses() == 0 ? image_address_words() : 1;
    if (isa::is_buffer(opcode_.format)) {
      const auto fields = instr_.fields<MemoryFields>();
      return fields.offen + fields.idxen;
    }
    const bool has_base = opcode_.format == Format::global &&
                          !is_special(instr_.operand(isa::kScalarBase), isa::kOff);
    return has_base ? 1 : words_of(opcode_.operands[isa::kAddress]);
  }

  void check_operands() const {
    for (unsigned index = 0; index < slot_count(opcode_); ++index) {
      const Operand operand = instr_.operand(index);
      const isa::Slot slot = opcode_.operands[index];
      require(operand.modifiers == 0 || isa::is_valu(opcode_.format), "only VALU has modifiers");
      if (is_special(operand, isa::kOff) || !slot.used()) {
        require(is_special(operand, isa::kOff), "an unused slot must be off");
        require(!slot.used() || may_be_off(index), "an operand is missing");
      } else if (operand.is_constant()) {
        require(slot.file != isa::File::sgpr && slot.file != isa::File::vgpr,
                "a constant is not allowed");
        require(slot.type != isa::Type::b64 || !is_literal(index) ||
                    static_cast<int32_t>(operand.data) >= 0,
                "the literal would be extended with zeros");
      } else if (!operand.is_undef()) {
        const bool is_address = isa::is_vmem(opcode_.format) && index == isa::kAddress;
        check_register(operand, slot, is_address ? address_words() : words_of(slot));
      }
    }
  }

  void check_image_address() const {
    for (const Operand& address : instr_.operands().last(further_addresses())) {
      const bool is_last = &address == &instr_.operands().back();
      const unsigned words = is_last ? image_address_words() - further_addresses() : 1;
      require(
          !address.is_constant() && address.reg_class() == vector_class(words),
          "each word of an address is one VGPR, but for a vector of those that cannot be listed");
    }
  }

  void check_special_registers() const {
    for (const std::span<const Operand> list : {instr_.operands(), instr_.definitions()}) {
      for (const Operand& operand : list) {
        require(traits_.has_null || !is_special(operand, isa::kNull), "there is no null register");
      }
    }
  }

  void check_export() const {
    const auto fields = instr_.fields<isa::ExportFields>();
    require(block_.index + 1 == program_.blocks.size() || program_.is_ngg(),
            "an export must stand in the last block");
    require(fields.target < 64 && (traits_.export_targets >> fields.target & 1),
            "this GPU does not have the target");
    require(traits_.has_export_flags || !(fields.compressed || fields.valid_mask),
            "this GPU's exports have no such flag");
  }

  bool is_literal(unsigned index) const {
    return instr_.operand(index).is_constant() && constant_code(instr_, index) == isa::kLiteral;
  }

  bool is_on_constant_bus(unsigned index) const {
    const Operand operand = instr_.operand(index);
    if (operand.is_constant()) return is_literal(index);
    return !operand.is_undef() && operand.file() == File::scalar &&
           !is_special(operand, isa::kNull);
  }

  bool repeats_earlier_input(unsigned index) const {
    const Operand operand = instr_.operand(index);
    for (unsigned earlier = 0; earlier < index; ++earlier) {
      const Operand other = instr_.operand(earlier);
      if (other.kind != operand.kind || !is_on_constant_bus(earlier)) continue;
      const bool by_register = program_.allocated && operand.is_temp();
      if (by_register ? other.reg == operand.reg : other.data == operand.data) return true;
    }
    return false;
  }

  void check_scalar_inputs() const {
    unsigned inputs = opcode_.has(Property::reads_vcc) + opcode_.has(Property::reads_m0);
    unsigned literals = 0;
    for (unsigned index = 0; index < slot_count(opcode_); ++index) {
      if (!is_on_constant_bus(index) || repeats_earlier_input(index)) continue;
      ++inputs;
      literals += is_literal(index);
    }
    const bool is_valu = has_alu_fields(opcode_.format);
    const bool takes_literal =
        is_valu ? !instr_.fields<AluFields>().sdwa : isa::is_salu(opcode_.format);
    require(literals <= (takes_literal ? 1 : 0), "too many literals");
    if (!is_valu) return;
    require(inputs <= (opcode_.has(Property::one_scalar) ? 1U : traits_.constant_bus_limit),
            "too many scalar inputs for the constant bus");
    require(literals == 0 || traits_.has_vop3_literals || has_32_bit_form(),
            "only a 32-bit encoding has a literal");
  }

  bool is_vgpr(unsigned index) const {
    return !instr_.operand(index).is_constant() && instr_.operand(index).file() == File::vector;
  }

  // With a literal, which takes all of the constant bus.
  bool has_32_bit_form() const {
    const auto fields = instr_.fields<AluFields>();
    const auto is_modified = [](Operand operand) { return operand.modifiers != 0; };
    if (fields.clamp || fields.omod != isa::OutputModifier::none ||
        std::any_of(instr_.operands().begin(), instr_.operands().end(), is_modified)) {
      return false;
    }
    if (opcode_of(instr_) == Opcode::v_mad_f32)
      return (is_vgpr(0) || is_vgpr(1)) && (is_vgpr(2) || is_literal(2));
    if (!isa::is_short_vector(opcode_.format)) return false;
    if (opcode_.format == Format::vop1) return true;
    for (unsigned index = 0; index < instr_.definition_count; ++index) {
      const Definition mask = instr_.definition(index);
      if (opcode_.results[index].type != isa::Type::lane_mask) continue;
      const bool is_settled = mask.is_special() || mask.is_fixed() || program_.allocated;
      if (!is_settled || code_of(mask) != isa::kVcc) return false;
    }
    return is_vgpr(1) || (is_vgpr(0) && opcode_.swapped != isa::kNoOpcode);
  }

  void check_vector_fields() const {
    const auto fields = instr_.fields<AluFields>();
    if (fields.sdwa) check_sdwa();
    if (fields.dpp != Dpp::none) check_dpp(fields);
    const bool picks_halves = opcode_.has(Property::op_sel) || opcode_.format == Format::vop3p;
    for (const Operand& operand : instr_.operands()) {
      require(picks_halves || !(operand.modifiers & kOpSel), "the opcode has no op_sel");
      require(fields.sdwa || !(operand.modifiers & kSignExtend), "only SDWA extends signs");
    }
  }

  void check_sdwa() const {
    require(opcode_.has(Property::sdwa), "the opcode has no SDWA form");
    require(!opcode_.results[1].used() && !opcode_.operands[2].used(),
            "SDWA would need a mask in vcc");
  }

  void check_dpp(AluFields fields) const {
    const bool crosses_rows =
        fields.dpp_control >= isa::kDppWaveShiftLeft && fields.dpp_control < isa::kDppRowShare &&
        fields.dpp_control != isa::kDppRowMirror && fields.dpp_control != isa::kDppRowHalfMirror;
    require(crosses_rows ? traits_.has_dpp_across_rows
                         : fields.dpp_control < isa::kDppRowShare || traits_.has_dpp_row_share,
            "this GPU does not have the DPP control");
    require(!fields.dpp_reads_inactive || traits_.has_dpp8, "DPP cannot read inactive lanes");
    require(opcode_.has(Property::dpp), "the opcode has no DPP form");
    for (const Operand& operand : instr_.operands()) {
      require(!operand.is_constant() && operand.file() == File::vector, "DPP takes VGPRs only");
    }
  }

  bool offset_fits(int32_t offset) const {
    const auto has_bits = [&](unsigned bits) { return offset >= 0 && offset >> bits == 0; };
    switch (opcode_.format) {
      case Format::smem:
        return sign_extend(offset, 21) == offset;
      case Format::ds:
        return has_bits(opcode_.has(Property::two_offsets) ? 8 : 16);
      case Format::mubuf:
      case Format::mtbuf:
        return has_bits(12);
      case Format::mimg:
        return offset == 0;
      default:
        return sign_extend(offset, traits_.global_offset_bits) == offset;
    }
  }

  void check_memory() const {
    const auto fields = instr_.fields<MemoryFields>();
    require(opcode_.format != Format::flat, "FLAT counts on two counters; use GLOBAL");
    require(offset_fits(fields.offset), "the offset does not fit");
    require(!fields.read_only || !opcode_.has(Property::writes_memory), "a write is not read-only");
    require(opcode_.format != Format::scratch ||
                is_special(instr_.operand(isa::kAddress), isa::kOff) ||
                is_special(instr_.operand(isa::kScalarBase), isa::kOff),
            "SCRATCH takes a vector or a scalar address, not both");
    require(opcode_.format != Format::scratch || traits_.has_scratch_without_address ||
                !is_special(instr_.operand(isa::kAddress), isa::kOff) ||
                !is_special(instr_.operand(isa::kScalarBase), isa::kOff),
            "SCRATCH needs an address in a register");
    require(!fields.dlc || traits_.has_dlc, "this GPU has no dlc");
  }

  const Program& program_;
  const Block& block_;
  const Instr& instr_;
  const isa::OpcodeInfo& opcode_;
  const isa::Traits& traits_;
};

}  // namespace

void validate_instructions(const Program& program) {
  for (const Block& block : program.blocks) {
    const Instr* scc_writer = nullptr;
    for (const Instr* instr : block.instrs) {
      const Validator validator(program, block, *instr);
      validator.run();
      if (reads_scc(*instr)) {
        validator.require(scc_writer != nullptr, "nothing in its block has written scc");
        validator.require(!scc_writer->removable, "what wrote scc for it is removable");
      }
      if (writes_scc(*instr)) scc_writer = instr;
    }
  }
}

}  // namespace scoria::aco
