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
      : program_(program), block_(block), instr_(instr), opcode_(info(instr)) {}

  void require(bool condition, const char* cause) const {
    if (condition) return;
    fail(ErrorKind::internal, "block {}: {}: {}", block_.index, print(program_, instr_), cause);
  }

  void run() const {
    for (const Definition& result : instr_.definitions()) {
      require(!result.reg_class().is_half(), "16-bit classes are not supported");
    }
    if (instr_.is_pseudo()) return;
    require(!instr_.removable || !has_side_effects(instr_), "it has effects, but is removable");
    if (opcode_.format == Format::none) {
      check_pseudo();
      return;
    }
    check_definitions();
    check_operands();
    check_scalar_inputs();
    if (isa::is_valu(opcode_.format) && instr_.fields<AluFields>().sdwa) check_sdwa();
    if (isa::is_valu(opcode_.format) && instr_.fields<AluFields>().dpp != Dpp::none) check_dpp();
    if (stream_of(instr_) != Stream::none) check_memory();
    require(opcode_.format != Format::exp || block_.index + 1 == program_.blocks.size(),
            "an export must stand in the last block");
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
      check_counts(2, 2 * kDualOperands);
      require(isa::traits(program_.gpu->generation).has_dual_issue && program_.wave_size == 32,
              "there is no dual issue here");
    } else if (runs_in_whole_wave(instr_)) {
      check_whole_wave();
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

  void check_whole_wave() const {
    const bool shuffles = opcode_of(instr_) == kShuffle;
    check_counts(shuffles ? 1 : 2, 3);
    const RegClass data = instr_.definition().reg_class();
    require(data.file() == File::vector && instr_.operand(0).is_temp() &&
                instr_.operand(0).reg_class() == data,
            "VGPRs of one size are needed");
    require(program_.whole_wave_vgprs >= 2 * data.word_count(), "too few VGPRs are reserved");
    require(!shuffles || program_.has_shared_vgprs, "there are no shared VGPRs");
  }

  unsigned words_of(isa::Slot slot) const {
    if (opcode_.format == Format::mimg && slot.file == isa::File::vgpr) {
      return isa::image_data_dwords(opcode_, instr_.fields<MemoryFields>().image());
    }
    return isa::dwords(slot.type, program_.wave_size);
  }

  unsigned further_addresses() const {
    if (opcode_.format != Format::mimg) return 0;
    return isa::image_address_dwords(opcode_, instr_.fields<MemoryFields>().image()) - 1;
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
    if (opcode_.format == Format::mimg) return 1;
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
    for (const Operand& address : instr_.operands().last(further_addresses())) {
      require(!address.is_constant() && address.file() == File::vector &&
                  address.size() == position_of(1),
              "each word of an address is one VGPR");
    }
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
    const bool is_valu = isa::is_valu(opcode_.format);
    const bool takes_literal =
        is_valu ? !instr_.fields<AluFields>().sdwa : isa::is_salu(opcode_.format);
    require(literals <= (takes_literal ? 1 : 0), "too many literals");
    require(!is_valu || inputs <= (opcode_.has(Property::one_scalar) ? 1 : 2),
            "too many scalar inputs for the constant bus");
  }

  void check_sdwa() const {
    require(opcode_.has(Property::sdwa), "the opcode has no SDWA form");
    require(!opcode_.results[1].used() && !opcode_.operands[2].used(),
            "SDWA would need a mask in vcc");
  }

  void check_dpp() const {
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
        return sign_extend(offset, 12) == offset;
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
  }

  const Program& program_;
  const Block& block_;
  const Instr& instr_;
  const isa::OpcodeInfo& opcode_;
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
