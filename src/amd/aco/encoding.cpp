#include "amd/aco/encoding.h"

#include <algorithm>
#include <utility>

namespace scoria::aco {
namespace {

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

bool fits_immediate(uint32_t value, bool is_signed) {
  return is_signed ? sign_extend(value, 16) == sign_extend(value, 32) : value <= UINT16_MAX;
}

void swap_operands(Instruction& machine) {
  machine.opcode = isa::info(machine.opcode).swapped;
  std::swap(machine.operands[0], machine.operands[1]);
}

bool can_swap(const Instruction& machine) {
  return isa::info(machine.opcode).swapped != isa::kNoOpcode;
}

// Moves a literal into the 16 bits of a SOPK instruction.
void shorten_scalar(Instruction& machine, bool scc_is_read) {
  Instruction form = machine;
  if (form.operands[0] == kLiteral && can_swap(form)) swap_operands(form);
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

void shorten_fma(Instruction& machine) {
  const bool is_half = machine.opcode == Opcode::v_fma_f16;
  auto& operands = machine.operands;
  if (!is_vgpr(operands[1]) && is_vgpr(operands[0])) std::swap(operands[0], operands[1]);
  if (is_vgpr(operands[1]) && operands[2] == machine.results[0]) {
    machine.opcode = is_half ? Opcode::v_fmac_f16 : Opcode::v_fmac_f32;
    operands[2] = isa::kOff;
  } else if (is_vgpr(operands[1]) && operands[2] == kLiteral) {
    machine.opcode = is_half ? Opcode::v_fmaak_f16 : Opcode::v_fmaak_f32;
  } else if (is_vgpr(operands[2]) && (operands[0] == kLiteral || operands[1] == kLiteral)) {
    if (operands[0] == kLiteral) std::swap(operands[0], operands[1]);
    machine.opcode = is_half ? Opcode::v_fmamk_f16 : Opcode::v_fmamk_f32;
  }
}

// Of a VOP1, VOP2 or VOPC opcode without modifiers. It swaps the operands if that helps.
bool try_32_bits(Instruction& machine) {
  const isa::OpcodeInfo& opcode = isa::info(machine.opcode);
  const auto allows = [](isa::Slot slot, isa::Code code) {
    return slot.type != isa::Type::lane_mask || code == isa::kVcc;
  };
  if (!allows(opcode.results[0], machine.results[0]) ||
      !allows(opcode.results[1], machine.results[1]) ||
      !allows(opcode.operands[2], machine.operands[2])) {
    return false;
  }
  if (opcode.format == Format::vop1 || is_vgpr(machine.operands[1])) return true;
  if (!is_vgpr(machine.operands[0]) || !can_swap(machine)) return false;
  swap_operands(machine);
  return true;
}

void add_modifiers(const Instr& instr, unsigned slots, Instruction& machine) {
  constexpr unsigned kResultBit = 3;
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

void choose_vector_form(const Instr& instr, unsigned slots, Instruction& machine) {
  const auto fields = instr.fields<AluFields>();
  add_modifiers(instr, slots, machine);
  machine.modifiers.clamp = fields.clamp;
  machine.modifiers.omod = fields.omod;
  const bool is_plain = machine.modifiers == isa::Modifiers{};
  if (fields.sdwa) {
    machine.encoding = isa::Encoding::sdwa;
    std::copy_n(fields.selects.begin(), std::min(slots, 2U), machine.sdwa.operands.begin());
  } else if (fields.dpp != Dpp::none) {
    machine.encoding = isa::Encoding::dpp16;
    machine.dpp = {.control = fields.dpp_control,
                   .row_mask = static_cast<uint8_t>(~fields.dpp_skipped_rows & 0xf),
                   .bound_control = fields.dpp == Dpp::zero,
                   .fetch_inactive = fields.dpp_reads_inactive};
  } else if (info(instr).has(isa::Property::vop3)) {
    if (!is_plain || !try_32_bits(machine)) machine.encoding = isa::Encoding::vop3;
  } else if (is_plain && has_accumulating_form(machine.opcode)) {
    shorten_fma(machine);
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
  for (unsigned index = 0; slots + index < instr.operand_count; ++index) {
    fields.more_addresses[index] = code_of(instr.operand(slots + index));
    is_run &= fields.more_addresses[index] == first + 1 + index;
  }
  if (is_run) fields.more_addresses = {};
  return fields;
}

}  // namespace

isa::Code constant_code(const Instr& instr, unsigned slot) {
  const isa::OpcodeInfo& opcode = info(instr);
  const Operand constant = instr.operand(slot);
  if (opcode.operands[slot].file == isa::File::literal) return kLiteral;
  const bool is_word =
      opcode.has(isa::Property::mixed_precision) && !(constant.modifiers & kOpSelHi);
  const isa::Type type = is_word ? isa::Type::f32 : opcode.operands[slot].type;
  return isa::inline_constant(sign_extend(constant.data, 32), type).value_or(kLiteral);
}

Instruction choose_encoding(const Instr& instr) {
  const isa::OpcodeInfo& opcode = info(instr);
  Instruction machine = {.opcode = opcode_of(instr)};
  for (unsigned slot = 0; slot < instr.definition_count; ++slot) {
    machine.results[slot] = code_of(instr.definition(slot));
  }
  const unsigned slots = slot_count(opcode);
  bool has_literal = false;
  for (unsigned slot = 0; slot < slots; ++slot) {
    const Operand operand = instr.operand(slot);
    isa::Code& code = machine.operands[slot];
    if (!operand.is_constant()) {
      code = code_of(operand);
      continue;
    }
    code = constant_code(instr, slot);
    if (code == kLiteral) machine.literal = operand.data;
    has_literal |= code == kLiteral;
  }

  if (isa::is_valu(opcode.format)) {
    choose_vector_form(instr, slots, machine);
  } else if (isa::is_interpolation(opcode.format)) {
    machine.interpolation = instr.fields<isa::InterpolationFields>();
  } else if (opcode.format == Format::exp) {
    machine.exported = instr.fields<isa::ExportFields>();
  } else if (!isa::is_salu(opcode.format)) {
    machine.memory = memory_fields(instr);
    if (opcode.format == Format::mimg) machine.image = image_fields(instr, slots);
  } else if (opcode.immediate != isa::Immediate::none) {
    machine.immediate = instr.fields<ImmediateFields>().value;
  } else if (has_literal) {
    shorten_scalar(machine, !instr.removable);
  }
  return machine;
}

}  // namespace scoria::aco
