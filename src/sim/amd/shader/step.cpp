#include "sim/amd/shader/step.h"

#include <algorithm>

#include "amd/hw/isa/assembly.h"
#include "sim/amd/shader/wave.h"
#include "sim/core/job.h"

namespace scoria::sim::amd {
namespace {

using isa::Format;

Operand operand_of(const isa::Instruction& instruction, const isa::OpcodeInfo& opcode,
                   unsigned slot, unsigned wave_size) {
  Operand operand = {
      .code = instruction.operands[slot],
      .type = opcode.operands[slot].type,
      .dwords = static_cast<uint8_t>(isa::operand_dwords(instruction, opcode, slot, wave_size))};
  const bool mixed = opcode.format == isa::Format::vop3p && operand.type == isa::Type::f16;
  if (mixed && (instruction.modifiers.op_sel_hi >> slot & 1) == 0) operand.type = isa::Type::f32;

  std::optional<uint64_t> constant = isa::inline_constant_bits(operand.code, operand.type);
  if (operand.code == isa::kNull || operand.code == isa::kOff) constant = 0;
  if (operand.code == isa::kLiteral) {
    constant = instruction.literal;
    if (operand.type == isa::Type::i64) constant = sign_extend(instruction.literal, 32);
    if (operand.type == isa::Type::f64) constant = uint64_t{instruction.literal} << 32;
  }
  operand.is_constant = constant.has_value();
  operand.constant = constant.value_or(0);
  return operand;
}

void repeat_inline_half(Operand& operand) {
  if (operand.is_constant && operand.code != isa::kLiteral)
    operand.constant = (operand.constant & 0xffff) * 0x10001;
}

void list_touched_registers(Step& step, unsigned wave_size) {
  const Behaviour& behaviour = *step.behaviour;
  step.touched_count = 0;
  const auto touch = [&](RegisterRange range) {
    const bool is_register = isa::is_vgpr(range.first) || isa::is_scalar_register(range.first);
    if (is_register && range.first != isa::kNull && range.count != 0)
      step.touched[step.touched_count++] = range;
  };
  for (const Operand& result : step.results) touch(result.range());
  step.written_count = step.touched_count;
  for (const Operand& operand : step.operands) touch(operand.range());
  for (const isa::Code code : step.instruction.image.more_addresses) {
    if (isa::is_vgpr(code)) touch({code, 1});
  }
  if (behaviour.reads_vcc) touch({isa::kVcc, static_cast<uint16_t>(wave_size / 32)});
  if (behaviour.reads_m0) touch({isa::kM0, 1});
}

Unit unit_of(Format format) {
  if (isa::is_salu(format)) return Unit::scalar;
  if (isa::is_vmem(format)) return Unit::memory;
  switch (format) {
    case Format::smem:
      return Unit::scalar_memory;
    case Format::ds:
      return Unit::lds;
    case Format::exp:
      return Unit::exports;
    case Format::ldsdir:
      return Unit::parameters;
    default:
      return Unit::vector;
  }
}

// Only kernels take their operand through DPP.
bool is_simulated(const isa::Instruction& instruction) {
  const Behaviour& behaviour = behaviour_of(instruction.opcode);
  return behaviour.run != nullptr &&
         (behaviour.kernel != nullptr || !isa::is_dpp(instruction.encoding));
}

void prepare(Step& step, const Program& program) {
  const unsigned wave_size = program.wave_size;
  const isa::Instruction& instruction = step.instruction;
  const isa::OpcodeInfo& opcode = isa::info(instruction.opcode, program.gpu->generation);
  step.behaviour = &behaviour_of(instruction.opcode);
  step.unit = unit_of(opcode.format);
  step.clears_upper_half = core_rules(*program.gpu).short_encodings_clear_upper_half &&
                           isa::is_short_vector(opcode.format) && !step.behaviour->keeps_upper_half;
  for (unsigned slot = 0; slot < isa::kMaxResults; ++slot) {
    step.results[slot] = {
        .code = instruction.results[slot],
        .type = opcode.results[slot].type,
        .dwords = static_cast<uint8_t>(isa::result_dwords(instruction, opcode, slot, wave_size))};
  }
  for (unsigned slot = 0; slot < isa::kMaxOperands; ++slot)
    step.operands[slot] = operand_of(instruction, opcode, slot, wave_size);
  if (instruction.opcode == isa::Opcode::v_pk_fmac_f16 &&
      core_rules(*program.gpu).packed_fmac_repeats_constants) {
    repeat_inline_half(step.operands[0]);
  }
  if (step.behaviour->result_is_last_operand) step.operands[2] = step.results[0];
  list_touched_registers(step, wave_size);
}

// Both operations read their sources before either writes.
void run_dual(Wave& wave, const Step& step) {
  const auto& [first, second] = *step.parts;
  Lanes& result = wave.writable_vector(first.results[0].code, wave.exec());
  Lanes other = result;
  first.behaviour->run(wave, first);
  std::swap(result, other);
  second.behaviour->run(wave, second);
  result = other;
}

void prepare_dual(Step& step, const Program& program) {
  static const Behaviour kDual = {run_dual};
  step.behaviour = &kDual;
  step.parts = std::make_unique<std::array<Step, 2>>();
  for (unsigned side = 0; const isa::Instruction& half : isa::split_dual(step.instruction)) {
    Step& part = (*step.parts)[side++];
    part.instruction = half;
    prepare(part, program);
  }
  const auto& [first, second] = *step.parts;
  step.touched_count = 0;
  for (const auto ranges : {first.written(), second.written(), first.read(), second.read()}) {
    for (const RegisterRange range : ranges) step.touched[step.touched_count++] = range;
  }
  step.written_count = first.written_count + second.written_count;
}

// A vector instruction gets its scalar registers and its literal over a narrow bus.
void check_constant_bus(const Step& step, unsigned limit, Job& job) {
  const isa::Instruction& instruction = step.instruction;
  // Interpolation takes m0 on another path, and so does v_writelane.
  const bool m0_is_free = instruction.opcode == isa::Opcode::v_writelane_b32 ||
                          isa::is_interpolation(isa::info(instruction.opcode).format);
  decltype(Step::touched) read;
  unsigned count = 0;
  for (const RegisterRange range : step.read()) {
    const auto is_same = [&](RegisterRange other) { return other.first == range.first; };
    if (isa::is_vgpr(range.first) || (range.first == isa::kM0 && m0_is_free)) continue;
    if (std::none_of(read.begin(), read.begin() + count, is_same)) read[count++] = range;
  }
  count += std::ranges::count(instruction.operands, isa::kLiteral) != 0 ||
           std::ranges::count(instruction.dual.operands, isa::kLiteral) != 0;
  if (count > limit) {
    job.report(Check::opcode, "it reads {} scalar registers or literals, and only {} can reach it",
               count, limit);
  }
}

// Each source has one port to each bank of registers, which the two operations cannot share.
void check_dual(const std::array<Step, 2>& parts, const Program& program, Job& job) {
  constexpr unsigned kBanks[] = {4, 4, 2};
  if (program.wave_size != kBlockLanes) job.report(Check::opcode, "dual issue needs wave32");
  for (unsigned slot = 0; slot < std::size(kBanks); ++slot) {
    const isa::Code first = parts[0].operands[slot].code;
    const isa::Code second = parts[1].operands[slot].code;
    if (isa::is_vgpr(first) && isa::is_vgpr(second) &&
        first % kBanks[slot] == second % kBanks[slot]) {
      job.report(Check::opcode, "its two operations read {} and {} from the same bank",
                 isa::register_name(first, 1), isa::register_name(second, 1));
    }
  }
  for (const Step& part : parts) check_constant_bus(part, 1, job);
}

void check_registers(const Step& step, const Program& program, Job& job) {
  for (unsigned index = 0; index < step.touched_count; ++index) {
    const RegisterRange range = step.touched[index];
    if (!isa::is_vgpr(range.first)) {
      if (range.count > 1 && range.first % 2 != 0)
        job.stop("opcode check: a lane mask starts at an odd register");
    } else if (range.first + range.count > isa::vgpr(program.vgprs + program.shared_vgprs)) {
      job.report(Check::count, "{} is beyond the {} vector registers that the shader declares",
                 isa::register_name(range.first, range.count),
                 program.vgprs + program.shared_vgprs);
    }
  }
}

}  // namespace

void decode(Step& step, const Program& program, Job& job) {
  step.next = step.jump = nullptr;
  step.dwords = 0;
  step.parts.reset();
  const unsigned dwords = isa::decode(step.words, program.gpu->generation, step.instruction);
  if (dwords == 0 || !is_simulated(step.instruction)) {
    job.stop("opcode check: unknown instruction or mode {:#010x} {:#010x}", step.words[0],
             step.words[1]);
  }
  step.dwords = dwords;
  prepare(step, program);
  if (step.instruction.encoding == isa::Encoding::dual) prepare_dual(step, program);
}

void check_operands(const Step& step, const Program& program, Job& job) {
  if (step.unit == Unit::vector) {
    const unsigned limit = core_rules(*program.gpu).constant_bus_limit;
    check_constant_bus(step, std::min<unsigned>(limit, step.behaviour->most_scalar_operands), job);
  }
  if (step.parts) check_dual(*step.parts, program, job);
  check_registers(step, program, job);
}

}  // namespace scoria::sim::amd
