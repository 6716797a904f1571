#include "adreno/ir3/encoding.h"

#include <algorithm>

#include "util/error.h"

namespace scoria::ir3 {
namespace {

using isa::Format;
using isa::Kind;

constexpr unsigned kHalfBits = 16;

void set_immediate(isa::Operand& machine, uint32_t bits, const isa::OpcodeInfo& opcode) {
  if (machine.half) bits &= low_mask(kHalfBits);
  machine.kind = Kind::immediate;
  machine.value = static_cast<int32_t>(bits);
  if (opcode.modifiers == isa::Modifiers::float_source) {
    const std::optional<int32_t> entry = isa::find_table_float(bits, machine.half);
    if (!entry) fail(ErrorKind::internal, "{:#x} is not in the table of floats", bits);
    machine.kind = Kind::table_float;
    machine.value = *entry;
  } else if (machine.half && opcode.category() == isa::Category::alu) {
    machine.value = static_cast<int16_t>(bits);
  }
}

// An undef reads the first register of its file.
void set_operand(isa::Operand& machine, Operand operand, const Instr& instr) {
  const bool relative = operand.modifiers & kRelative;
  machine.half = is_half(operand);
  machine.neg = operand.modifiers & kNeg;
  machine.abs = operand.modifiers & kAbs;
  if (operand.is_constant()) {
    set_immediate(machine, operand.data, info(instr));
  } else if (is_constant_file(operand)) {
    machine.kind = relative ? Kind::relative_constant : Kind::constant;
    machine.value = static_cast<int32_t>(operand.data - kFirstConstant);
  } else if (operand.is_special()) {
    machine.kind = Kind::reg;
    machine.value = static_cast<int32_t>(operand.data);
  } else {
    const unsigned position = operand.is_temp() ? operand.reg : 0;
    unsigned number = machine.half ? position : position / backend::kHalvesPerWord;
    if (operand.file() == File::scalar) number += isa::kFirstShared;
    if (relative) number += instr.fields<AluFields>().element;
    machine.kind = relative ? Kind::relative_reg : Kind::reg;
    machine.value = static_cast<int32_t>(number);
  }
}

void set_alu_fields(isa::Instruction& machine, AluFields fields) {
  machine.type = fields.type;
  machine.source_type = fields.source_type;
  machine.rounding = fields.rounding;
  machine.condition = fields.condition;
  machine.sat = fields.sat;
  machine.ei = fields.ei;
  machine.mixed_signs = fields.mixed_signs;
  machine.high_halves = fields.high_halves;
  machine.sources[0].advances = fields.early;
}

void set_memory_fields(isa::Instruction& machine, const Instr& instr) {
  const isa::OpcodeInfo& opcode = info(instr);
  const auto fields = instr.fields<MemoryFields>();
  machine.type = fields.type;
  machine.shuffle = fields.shuffle;
  machine.index_shift = fields.index_shift;
  machine.adds_a1 = fields.uses_a1;
  machine.resource = {
      .bindless = opcode.sources[isa::kDescriptor] != 0 && fields.base != kNotBindless,
      .base = fields.base,
      .nonuniform = fields.nonuniform,
      .typed = fields.typed,
      .dimensions = fields.dimensions,
      .vector = fields.vector,
      .uses_a1 = fields.uses_a1,
      .three_d = fields.three_d,
      .arrayed = fields.arrayed,
      .offsets = fields.offsets,
      .shadow = fields.shadow,
      .projected = fields.projected};
  if (opcode.format == Format::copy_uniform || opcode.format == Format::copy_shared ||
      opcode.format == Format::broadcast) {
    machine.count = fields.offset;
    return;
  }
  if (opcode.format == Format::texture && !fields.vector) {
    machine.resource.sampler = fields.offset;
    if (!has_data(machine, opcode)) machine.sources[isa::kData] = {};
  } else {
    machine.offset = fields.offset;
  }
  if (opcode.is_atomic()) return;
  const Operand data = instr.definition_count != 0 ? instr.definition() : instr.operand(isa::kData);
  machine.count = component_count(data.reg_class());
  machine.write_mask = low_mask(machine.count);
}

// The operand's place in the next repeat, if it goes on as it did or this is the first repeat.
bool continues(isa::Operand& source, isa::Operand next, unsigned repeat) {
  const int64_t distance = int64_t{next.value} - source.value;
  const bool can_advance = source.kind == Kind::constant ||
                           (source.kind == Kind::reg && next.value < int32_t{isa::kRegisterCount});
  if (repeat == 0) source.advances = can_advance && distance == 1;
  next.value = source.value;
  next.advances = source.advances;
  return next == source && source.kind < Kind::relative_reg &&
         distance == (source.advances ? static_cast<int32_t>(repeat) + 1 : 0);
}

bool reads_results_of(const isa::Instruction& group, const isa::Operand& source) {
  const isa::Operand& result = group.results[0];
  const auto word_of = [](int32_t number, bool half) { return half ? number / 2 : number; };
  const int32_t word = word_of(source.value, source.half);
  return source.kind == Kind::reg && word >= word_of(result.value, result.half) &&
         word <= word_of(result.value + group.repeat, result.half);
}

}  // namespace

isa::Instruction to_machine(const Instr& instr) {
  const isa::OpcodeInfo& opcode = info(instr);
  const Issue issue = issue_of(instr);
  isa::Instruction machine = {.opcode = opcode_of(instr),
                              .sy = issue.sy,
                              .ss = issue.ss,
                              .jp = issue.jp,
                              .repeat = issue.repeat,
                              .nops = issue.nops};
  for (unsigned slot = 0; slot < instr.definition_count; ++slot) {
    set_operand(machine.results[slot], instr.definition(slot), instr);
  }
  for (unsigned slot = 0; slot < std::min<unsigned>(instr.operand_count, isa::kMaxSources);
       ++slot) {
    if (opcode.sources[slot] != 0) set_operand(machine.sources[slot], instr.operand(slot), instr);
  }
  if (opcode.format == Format::move_mask) {
    machine.repeat = instr.definition().reg_class().word_count() - 1;
  } else if (machine.opcode == Opcode::nop) {
    machine.eq = instr.fields<NopFields>().eq;
  } else if (machine.opcode == Opcode::getlast) {
    machine.count = kClusterFibers;
  } else if (opcode.format == Format::barrier) {
    machine.fence = instr.fields<BarrierFields>().fence;
  } else if (opcode.format >= Format::texture) {
    set_memory_fields(machine, instr);
  } else if (opcode.format >= Format::move) {
    set_alu_fields(machine, instr.fields<AluFields>());
  }
  return machine;
}

bool merge_repeat(isa::Instruction& group, const isa::Instruction& next) {
  constexpr unsigned kMostRepeats = 3;
  const isa::Operand& result = next.results[0];
  if (next.opcode != group.opcode || result.value != group.results[0].value + group.repeat + 1) {
    return false;
  }
  const isa::OpcodeInfo& opcode = isa::info(group.opcode);
  if (!opcode.is_alu() || !opcode.has(isa::Property::repeats) || group.repeat == kMostRepeats ||
      group.nops != 0 || result.kind != Kind::reg || result.value >= int32_t{isa::kRegisterCount} ||
      next.ss || next.sy) {
    return false;
  }
  // All else must be equal.
  isa::Instruction merged = group;
  isa::Instruction expected = next;
  for (unsigned slot = 0; slot < isa::kMaxSources; ++slot) {
    if (reads_results_of(group, next.sources[slot]) ||
        !continues(merged.sources[slot], next.sources[slot], group.repeat)) {
      return false;
    }
  }
  expected.sources = merged.sources;
  expected.results[0].value = group.results[0].value;
  expected.ss = group.ss;
  expected.sy = group.sy;
  expected.jp = group.jp;
  expected.repeat = ++merged.repeat;
  if (expected != merged) return false;
  group = merged;
  return true;
}

}  // namespace scoria::ir3
