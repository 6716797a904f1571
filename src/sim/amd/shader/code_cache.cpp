#include "sim/amd/shader/code_cache.h"

#include <algorithm>
#include <utility>

#include "amd/hw/isa/assembly.h"
#include "sim/core/job.h"
#include "sim/core/record.h"
#include "util/bits.h"

namespace scoria::sim::amd {
namespace {

constexpr size_t kMostSteps = 1 << 17;
constexpr uint64_t kCacheLineBytes = 64;
constexpr uint64_t kPrefetchedLines = 3;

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

void decode(Step& step, const Program& program, Job& job) {
  const unsigned wave_size = program.wave_size;
  step.next = step.jump = nullptr;
  step.dwords = 0;
  isa::Instruction& instruction = step.instruction;
  const unsigned dwords = isa::decode(step.words, program.gpu->generation, instruction);
  const isa::OpcodeInfo& opcode = isa::info(instruction.opcode, program.gpu->generation);
  if (dwords == 0 || behaviour_of(instruction.opcode).run == nullptr) {
    job.stop("opcode check: unknown instruction or mode {:#010x} {:#010x}", step.words[0],
             step.words[1]);
  }
  step.dwords = dwords;
  step.behaviour = &behaviour_of(instruction.opcode);
  for (unsigned slot = 0; slot < isa::kMaxResults; ++slot) {
    step.results[slot] = {
        .code = instruction.results[slot],
        .type = opcode.results[slot].type,
        .dwords = static_cast<uint8_t>(isa::result_dwords(instruction, opcode, slot, wave_size))};
  }
  for (unsigned slot = 0; slot < isa::kMaxOperands; ++slot)
    step.operands[slot] = operand_of(instruction, opcode, slot, wave_size);
  if (step.behaviour->result_is_last_operand) step.operands[2] = step.results[0];
  list_touched_registers(step, wave_size);
}

// A vector instruction gets its scalar registers and its literal over a narrow bus.
void check_constant_bus(const Step& step, Job& job) {
  std::array<isa::Code, isa::kMaxOperands + 1> read;
  const auto first = read.begin();
  auto last = first;
  for (unsigned index = step.written_count; index < step.touched_count; ++index) {
    const isa::Code code = step.touched[index].first;
    if (!isa::is_vgpr(code) && std::find(first, last, code) == last) *last++ = code;
  }
  const auto& operands = step.instruction.operands;
  const auto count =
      last - first + (std::count(operands.begin(), operands.end(), isa::kLiteral) != 0);
  if (count > step.behaviour->most_scalar_operands) {
    job.report(Check::opcode, "it reads {} scalar registers or literals, and only {} can reach it",
               count, step.behaviour->most_scalar_operands);
  }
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

void check_prefetch(const Step& step, Job& job) {
  const uint64_t last_line =
      ((step.end() - 1) / kCacheLineBytes + kPrefetchedLines) * kCacheLineBytes;
  if (job.window(Cache::instruction, last_line, Access::execute).empty()) {
    job.report(Check::address, "the instruction prefetch reaches {:#x}, where no code is mapped",
               last_line);
  }
}

}  // namespace

void CodeCache::begin_launch() {
  if (steps_.size() > kMostSteps) steps_.clear();
  ++launch_number_;
}

Step& CodeCache::find(uint64_t address) {
  Step& step = steps_[address];
  step.address = address;
  return step;
}

void CodeCache::refresh(Step& step, const Program& program, Job& job) const {
  const unsigned known_dwords = std::exchange(step.dwords, 0);  // Reports must not show stale text.
  decltype(step.words) words = {job.load<uint32_t>(Cache::instruction, step.address)};
  const std::span<const std::byte> mapped =
      job.window(Cache::instruction, step.address, Access::execute);
  const bool is_whole = mapped.size() >= sizeof words;
  if (is_whole) std::memcpy(words.data(), mapped.data(), sizeof words);
  for (uint64_t index = 1; index < words.size() && !is_whole; ++index) {
    const uint64_t address = step.address + 4 * index;
    if (job.window(Cache::instruction, address, Access::execute).empty()) break;
    words[index] = job.load<uint32_t>(Cache::instruction, address);
  }
  step.dwords = known_dwords;
  if (known_dwords == 0 || words != step.words) {
    step.words = words;
    decode(step, program, job);
    if (is_recording())
      record_instruction(isa::print(step.instruction, program.gpu->generation, program.wave_size));
  }
  if (isa::is_valu(isa::info(step.instruction.opcode).format)) check_constant_bus(step, job);
  check_registers(step, program, job);
  check_prefetch(step, job);
  step.checked_for_launch = launch_number_;
}

}  // namespace scoria::sim::amd
