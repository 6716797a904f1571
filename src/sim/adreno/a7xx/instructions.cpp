// The instructions that a7xx adds.
#include "sim/adreno/shader/access.h"

namespace scoria::sim::adreno {
namespace {

using isa::Opcode;

Domain domain_of(const isa::Instruction& alias) {
  return isa::is_float(alias.type) ? Domain::floats : Domain::bits;
}

// The texture instruction waits for the source, so it is not checked here.
void alias_source(Wave& wave, const Step& step) {
  const isa::Instruction& instruction = step.instruction;
  Aliases& table = wave.aliases;
  if (table.after_output == wave.position)
    wave.job().report(Check::opcode, "it would hang, as it follows an alias.rt");
  if (table.size == 0) table.declared_size = instruction.count;
  if (table.size == table.declared_size)
    wave.job().stop("opcode check: the first alias.tex made room for {}", table.declared_size);
  const isa::Operand& source = instruction.sources[0];
  const Domain domain = domain_of(instruction);
  table.entries[table.size++] = {
      register_of(instruction.results[0]), source, domain,
      source.kind == isa::Kind::reg ? 0 : wave.peek_uniform(source, domain)};
}

void alias_output(Wave& wave, const Step& step) {
  if (wave.stage().kind != Stage::Kind::fragment || wave.core->preamble != Core::Preamble::running)
    wave.job().report(Check::opcode, "only the preamble of a fragment shader may alias outputs");
  const isa::Operand& source = step.instruction.sources[0];
  if (source.half && source.kind == isa::Kind::constant)
    wave.job().report(Check::opcode, "a half constant does not work in it");
  wave.aliases.after_output = wave.next_position;
  Lanes scratch;
  const Lanes& values = wave.read_source(source, 0, domain_of(step.instruction), scratch);
  if (wave.active == 0) return;
  wave.core->output_aliases[step.instruction.results[0].value] = {values[wave.first_lane],
                                                                  source.half};
}

// False if the GPU's erratum swallows it.
bool takes_effect(Wave& wave, const Step& step) {
  if (!wave.core->gpu.can.needs_stsc_twice) return true;
  isa::Instruction plain = step.instruction;
  plain.sy = plain.jp = false;
  const uint64_t word = isa::encode(wave.core->gpu.generation, plain);
  std::optional<uint64_t>& lone = wave.core->lone_stsc;
  if (lone && lone != word)
    wave.job().report(Check::opcode, "on this GPU each stsc must be issued twice");
  lone = lone == word ? std::nullopt : std::optional(word);
  return !lone;
}

void copy_shared_constants(Wave& wave, const Step& step) {
  const isa::Instruction& instruction = step.instruction;
  const auto& offered = wave.stage().offered_constants;
  const auto first = static_cast<size_t>(instruction.sources[isa::kData].value);
  if (element_bytes(instruction.type) != 4 || instruction.count == 0)
    wave.job().stop("opcode check: it must copy some 32-bit constants");
  if (first + instruction.count > offered.size()) {
    return wave.job().report(Check::count,
                             "it reads up to shared constant {}, and the stage has {}",
                             first + instruction.count - 1, offered.size());
  }
  std::vector<uint32_t> values;
  for (size_t index = first; index < first + instruction.count; ++index) {
    if (!offered[index])
      wave.job().report(Check::reg,
                        "HLSQ_SHARED_CONSTS_IMM[{}] has not been set in this submission", index);
    values.push_back(offered[index].value_or(kPoison));
  }
  if (wave.active != 0 && takes_effect(wave, step))
    wave.write_constants(instruction.offset, values);
}

// Turnip finds that a1.x does not work here, and never copies more than one vec4.
void copy_global(Wave& wave, const Step& step) {
  const isa::Instruction& instruction = step.instruction;
  if (instruction.adds_a1 || instruction.count != 1 || element_bytes(instruction.type) != 4)
    wave.job().stop("opcode check: only a copy of one vec4 without a1.x is simulated");
  const isa::Operand& low = instruction.sources[isa::kAddress];
  std::array<Lanes, 2> scratch;
  const Lanes& lows = wave.read_deciding(low, scratch[0]);
  const Lanes& highs = wave.read_deciding(isa::reg(low.value + 1), scratch[1]);
  if (wave.active == 0) return;
  const uint64_t address =
      (uint64_t{highs[wave.first_lane]} << 32 | lows[wave.first_lane]) + instruction.offset;
  if (address % sizeof(uint32_t) != 0)
    wave.job().report(Check::address, "it reads from {:#x}, which is misaligned", address);
  wave.write_constants(instruction.first_constant,
                       wave.job().load<std::array<uint32_t, 4>>(Cache::l2, address));
}

template <Wave::Lock kBefore, Wave::Lock kAfter>
void change_lock(Wave& wave, const Step& /*step*/) {
  if (wave.lock != kBefore) wave.job().report(Check::opcode, "a wave locks once, and then unlocks");
  wave.lock = kAfter;
}

}  // namespace

void check_aliases(const Wave& wave) {
  const isa::Instruction& instruction = wave.step->instruction;
  const isa::Format format = isa::info(instruction.opcode).format;
  if (format < isa::Format::texture || format > isa::Format::pixel || instruction.offset != 0)
    wave.job().stop(
        "opcode check: alias.tex serves only a texture instruction without an immediate offset");
  if (wave.aliases.size != wave.aliases.declared_size) {
    wave.job().report(Check::opcode, "the first alias.tex announced {} of them, and there are {}",
                      wave.aliases.declared_size, wave.aliases.size);
  }
}

void add_a7xx(Behaviours& all) {
  all[Opcode::alias_tex].run = alias_source;
  all[Opcode::alias_rt].run = alias_output;
  all[Opcode::stsc] = {.run = copy_shared_constants, .wait = Wait::ss};
  all[Opcode::ldg_k] = {.run = copy_global, .wait = Wait::sy};
  all[Opcode::lock].run = change_lock<Wave::Lock::none, Wave::Lock::held>;
  all[Opcode::unlock].run = change_lock<Wave::Lock::held, Wave::Lock::released>;
  // Workgroups run one after another, so none reads what another has yet to write.
  all[Opcode::ccinv].run = all[Opcode::fence].run;
}

}  // namespace scoria::sim::adreno
