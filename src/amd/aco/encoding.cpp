#include "amd/aco/encoding.h"

#include <algorithm>
#include <utility>

#include "amd/aco/accesses.h"
#include "util/error.h"

namespace scoria::aco {
namespace {

using amd::Generation;
using isa::Format;
using isa::Instruction;
using isa::is_vgpr;
using isa::kLiteral;

struct ShortComparison {
  Opcode with_literal;
  Opcode with_immediate;
  bool is_signed;
};

constexpr ShortComparison kShortComparisons[] = {
    {Opcode::s_cmp_eq_i32, Opcode::s_cmpk_eq_i32, true},
    {Opcode::s_cmp_lg_i32, Opcode::s_cmpk_lg_i32, true},
    {Opcode::s_cmp_gt_i32, Opcode::s_cmpk_gt_i32, true},
    {Opcode::s_cmp_ge_i32, Opcode::s_cmpk_ge_i32, true},
    {Opcode::s_cmp_lt_i32, Opcode::s_cmpk_lt_i32, true},
    {Opcode::s_cmp_le_i32, Opcode::s_cmpk_le_i32, true},
    {Opcode::s_cmp_eq_u32, Opcode::s_cmpk_eq_u32, false},
    {Opcode::s_cmp_lg_u32, Opcode::s_cmpk_lg_u32, false},
    {Opcode::s_cmp_gt_u32, Opcode::s_cmpk_gt_u32, false},
    {Opcode::s_cmp_ge_u32, Opcode::s_cmpk_ge_u32, false},
    {Opcode::s_cmp_lt_u32, Opcode::s_cmpk_lt_u32, false},
    {Opcode::s_cmp_le_u32, Opcode::s_cmpk_le_u32, false},
};

struct MultiplyAddForms {
  Opcode general;
  Opcode accumulating;
  Opcode with_literal_addend;
  Opcode with_literal_factor;
};

constexpr MultiplyAddForms kMultiplyAdds[] = {
    {Opcode::v_fma_f32, Opcode::v_fmac_f32, Opcode::v_fmaak_f32, Opcode::v_fmamk_f32},
    {Opcode::v_mad_f32, Opcode::v_mac_f32, Opcode::v_madak_f32, Opcode::v_madmk_f32},
    {Opcode::v_fma_f16, Opcode::v_fmac_f16, Opcode::v_fmaak_f16, Opcode::v_fmamk_f16},
    {Opcode::v_mad_f16, Opcode::v_mac_f16, Opcode::v_madak_f16, Opcode::v_madmk_f16},
};

constexpr unsigned kResultBit = 3;  // Of op_sel.
constexpr isa::Code kFirstVgprWithoutHalves = isa::vgpr(128);

bool fits_immediate(uint32_t value, bool is_signed) {
  return is_signed ? sign_extend(value, 16) == sign_extend(value, 32) : value <= UINT16_MAX;
}

// Returns false if the opcode has no twin.
bool swap_operands(Instruction& machine, Generation generation) {
  const Opcode twin = isa::info(machine.opcode, generation).swapped;
  if (twin == isa::kNoOpcode) return false;
  machine.opcode = twin;
  std::swap(machine.operands[0], machine.operands[1]);
  uint8_t& halves = machine.modifiers.op_sel;
  if ((halves ^ halves >> 1) & 1) halves ^= 0b11;
  return true;
}

// Moves a literal into the 16 bits of a SOPK instruction.
void shorten_scalar(Instruction& machine, bool scc_is_read, Generation generation) {
  Instruction form = machine;
  if (form.operands[0] == kLiteral) swap_operands(form, generation);
  const isa::Code other = form.operands[0];
  const auto use = [&](Opcode opcode, bool is_signed, isa::Code operand = isa::kOff) {
    if (!fits_immediate(form.literal, is_signed)) return;
    machine = {.opcode = opcode,
               .results = form.results,
               .operands = {operand, isa::kOff, isa::kOff, isa::kOff},
               .immediate = static_cast<uint16_t>(form.literal)};
  };
  if (form.opcode == Opcode::s_mov_b32) {
    use(Opcode::s_movk_i32, true);
  } else if (other == form.results[0]) {
    // s_addk sets scc on signed overflow.
    const bool adds =
        form.opcode == Opcode::s_add_i32 || (form.opcode == Opcode::s_add_u32 && !scc_is_read);
    if (adds) use(Opcode::s_addk_i32, true);
    if (form.opcode == Opcode::s_mul_i32) use(Opcode::s_mulk_i32, true);
  } else if (isa::is_scalar_register(other)) {
    for (const ShortComparison& row : kShortComparisons) {
      if (row.with_literal == form.opcode) use(row.with_immediate, row.is_signed, other);
    }
  }
}

// Where a short encoding has a bit for the half, it takes that from the register's number.
bool halves_fit_short_encoding(const Instruction& machine, Generation generation) {
  const unsigned upper = machine.modifiers.op_sel;
  if (!isa::traits(generation).has_register_halves) return upper == 0;
  const auto fits = [&](isa::Slot slot, isa::Code code, unsigned bit) {
    if (!isa::is_half(slot.type) || !is_vgpr(code)) return (upper >> bit & 1) == 0;
    return code < kFirstVgprWithoutHalves;
  };
  const isa::OpcodeInfo& opcode = isa::info(machine.opcode, generation);
  bool all_fit = fits(opcode.results[0], machine.results[0], kResultBit);
  for (unsigned slot = 0; slot < kResultBit; ++slot) {
    all_fit &= fits(opcode.operands[slot], machine.operands[slot], slot);
  }
  return all_fit;
}

void shorten_multiply_add(Instruction& machine, const MultiplyAddForms& forms) {
  auto& operands = machine.operands;
  if (!is_vgpr(operands[1]) && is_vgpr(operands[0])) std::swap(operands[0], operands[1]);
  if (is_vgpr(operands[1]) && operands[2] == machine.results[0]) {
    machine.opcode = forms.accumulating;
    operands[2] = isa::kOff;
  } else if (is_vgpr(operands[1]) && operands[2] == kLiteral) {
    machine.opcode = forms.with_literal_addend;
  } else if (is_vgpr(operands[2]) && (operands[0] == kLiteral || operands[1] == kLiteral)) {
    if (operands[0] == kLiteral) std::swap(operands[0], operands[1]);
    machine.opcode = forms.with_literal_factor;
  }
}

// Of a VOP3 opcode without modifiers.
void try_short_twin(Instruction& machine, Generation generation) {
  for (const MultiplyAddForms& forms : kMultiplyAdds) {
    if (forms.general == machine.opcode && isa::has_opcode(forms.accumulating, generation) &&
        halves_fit_short_encoding(machine, generation)) {
      return shorten_multiply_add(machine, forms);
    }
  }
}

bool has_masks_in_vcc(const Instruction& machine, const isa::OpcodeInfo& opcode) {
  const auto allows = [](isa::Slot slot, isa::Code code) {
    return slot.type != isa::Type::lane_mask || code == isa::kVcc;
  };
  return allows(opcode.results[0], machine.results[0]) &&
         allows(opcode.results[1], machine.results[1]) &&
         allows(opcode.operands[2], machine.operands[2]);
}

// Of a VOP1, VOP2 or VOPC opcode. It swaps the operands if that helps.
bool try_32_bits(Instruction& machine, Generation generation) {
  const isa::OpcodeInfo& opcode = isa::info(machine.opcode, generation);
  if (machine.modifiers != isa::Modifiers{.op_sel = machine.modifiers.op_sel} ||
      !has_masks_in_vcc(machine, opcode) || !halves_fit_short_encoding(machine, generation)) {
    return false;
  }
  if (opcode.format == Format::vop1 || is_vgpr(machine.operands[1])) return true;
  return is_vgpr(machine.operands[0]) && swap_operands(machine, generation);
}

// The short form of DPP has negation and absolute value of its own.
isa::Encoding dpp_encoding(const Instruction& machine, Generation generation) {
  if (!isa::traits(generation).has_vop3_dpp) return isa::Encoding::dpp16;
  const isa::OpcodeInfo& opcode = isa::info(machine.opcode, generation);
  const bool is_short = isa::is_short_vector(opcode.format) && !machine.modifiers.clamp &&
                        machine.modifiers.omod == isa::OutputModifier::none &&
                        has_masks_in_vcc(machine, opcode) &&
                        halves_fit_short_encoding(machine, generation);
  return is_short ? isa::Encoding::dpp16 : isa::Encoding::vop3_dpp16;
}

void add_modifiers(const Instr& instr, unsigned slots, Instruction& machine) {
  isa::Modifiers& modifiers = machine.modifiers;
  for (unsigned slot = 0; slot < slots; ++slot) {
    const unsigned bits = instr.operand(slot).modifiers;
    if (bits == 0) continue;
    const auto mask_of = [&](uint8_t flag) { return bits & flag ? 1U << slot : 0U; };
    modifiers.neg |= mask_of(kNeg);
    modifiers.abs |= mask_of(kAbs);
    modifiers.op_sel |= mask_of(kOpSel);
    modifiers.op_sel_hi |= mask_of(kOpSelHi);
    machine.sdwa.sign_extend |= mask_of(kSignExtend);
  }
  if (instr.definition_count != 0 && instr.definition().modifiers & kOpSel) {
    modifiers.op_sel |= 1U << kResultBit;
  }
}

void choose_vector_form(const Instr& instr, unsigned slots, Instruction& machine,
                        Generation generation) {
  const auto fields = instr.fields<AluFields>();
  machine.modifiers.clamp = fields.clamp;
  machine.modifiers.omod = fields.omod;
  if (fields.sdwa) {
    machine.encoding = isa::Encoding::sdwa;
    std::copy_n(fields.selects.begin(), std::min(slots, 2U), machine.sdwa.operands.begin());
  } else if (fields.dpp != Dpp::none) {
    machine.encoding = dpp_encoding(machine, generation);
    machine.dpp = {.control = fields.dpp_control,
                   .row_mask = static_cast<uint8_t>(~fields.dpp_skipped_rows & 0xf),
                   .bound_control = fields.dpp == Dpp::zero,
                   .fetch_inactive = fields.dpp_reads_inactive};
  } else if (isa::info(machine.opcode, generation).has(isa::Property::vop3)) {
    if (!try_32_bits(machine, generation)) machine.encoding = isa::Encoding::vop3;
  } else if (machine.modifiers == isa::Modifiers{}) {
    try_short_twin(machine, generation);
  }
}

isa::MemoryFields memory_fields(const Instr& instr) {
  const auto fields = instr.fields<MemoryFields>();
  const isa::OpcodeInfo& opcode = info(instr);
  const bool glc_returns = isa::is_vmem(opcode.format) && opcode.is_atomic();
  return {.offset = fields.offset,
          .offset1 = fields.offset1,
          .format = fields.format,
          .glc = glc_returns ? instr.definition_count != 0 : fields.glc,
          .slc = fields.slc,
          .dlc = fields.dlc,
          .offen = fields.offen,
          .idxen = fields.idxen};
}

// Address registers that happen to follow each other need no list.
isa::ImageFields image_fields(const Instr& instr, unsigned slots) {
  isa::ImageFields fields = instr.fields<MemoryFields>().image();
  const unsigned first = code_of(instr.operand(isa::kAddress));
  bool is_run = true;
  unsigned listed = 0;
  for_each_register(instr.operands().subspan(slots), [&](unsigned code) {
    fields.more_addresses[listed++] = static_cast<isa::Code>(code);
    is_run &= code == first + listed;
  });
  if (is_run) fields.more_addresses = {};
  return fields;
}

isa::Code code_of_constant(Operand constant, const isa::OpcodeInfo& opcode, unsigned slot) {
  if (opcode.operands[slot].file == isa::File::literal) return kLiteral;
  const bool is_word =
      opcode.has(isa::Property::mixed_precision) && !(constant.modifiers & kOpSelHi);
  const isa::Type type = is_word ? isa::Type::f32 : opcode.operands[slot].type;
  return isa::inline_constant(sign_extend(constant.data, 32), type).value_or(kLiteral);
}

// Returns whether one is a literal.
bool set_operands(std::span<const Operand> operands, Instruction& machine) {
  bool has_literal = false;
  for (unsigned slot = 0; slot < operands.size(); ++slot) {
    const Operand operand = operands[slot];
    isa::Code& code = machine.operands[slot];
    if (!operand.is_constant()) {
      code = code_of(operand);
      continue;
    }
    code = code_of_constant(operand, isa::info(machine.opcode), slot);
    if (code == kLiteral) machine.literal = operand.data;
    has_literal |= code == kLiteral;
  }
  return has_literal;
}

Instruction dual_encoding(const Instr& dual) {
  const auto half = [&](unsigned index, Opcode opcode) {
    Instruction machine = {.opcode = opcode,
                           .results = {code_of(dual.definition(index)), isa::kOff}};
    const unsigned slots = std::min(slot_count(isa::info(opcode)), kDualOperands);
    set_operands(dual.operands().subspan(size_t{index} * kDualOperands, slots), machine);
    return machine;
  };
  const auto fields = dual.fields<DualFields>();
  return isa::join_dual(half(0, fields.first), half(1, fields.second));
}

Instruction single_encoding(const Instr& instr, Generation generation) {
  SCORIA_ASSERT(instr.opcode <
                isa::kOpcodeCount);  // A text may keep a pseudo-instruction too long.
  const isa::OpcodeInfo& opcode = info(instr);
  Instruction machine = {.opcode = opcode_of(instr)};
  for (unsigned slot = 0; slot < instr.definition_count; ++slot) {
    machine.results[slot] = code_of(instr.definition(slot));
  }
  const unsigned slots = slot_count(opcode);
  const bool has_literal = set_operands(instr.operands().first(slots), machine);

  if (isa::is_valu(opcode.format)) add_modifiers(instr, slots, machine);
  if (opcode.format >= Format::vinterp && opcode.format <= Format::ldsdir) {
    machine.interpolation = instr.fields<isa::InterpolationFields>();
  } else if (isa::is_valu(opcode.format)) {
    choose_vector_form(instr, slots, machine, generation);
  } else if (opcode.format == Format::exp) {
    machine.exported = instr.fields<isa::ExportFields>();
  } else if (!isa::is_salu(opcode.format)) {
    machine.memory = memory_fields(instr);
    if (opcode.format == Format::mimg) machine.image = image_fields(instr, slots);
  } else if (opcode.immediate != isa::Immediate::none) {
    machine.immediate = instr.fields<ImmediateFields>().value;
  } else if (has_literal) {
    shorten_scalar(machine, !instr.removable, generation);
  }
  return machine;
}

}  // namespace

isa::Code constant_code(const Instr& instr, unsigned slot) {
  return code_of_constant(instr.operand(slot), info(instr), slot);
}

Instruction choose_encoding(const Instr& instr, Generation generation) {
  return opcode_of(instr) == kDual ? dual_encoding(instr) : single_encoding(instr, generation);
}

}  // namespace scoria::aco
