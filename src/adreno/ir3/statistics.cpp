#include "adreno/ir3/statistics.h"

#include <algorithm>

#include "adreno/ir3/access.h"
#include "adreno/ir3/occupancy.h"

namespace scoria::ir3 {
namespace {

// Of (ss) or (sy).
struct Waits {
  uint32_t count = 0;
  uint32_t stalled = 0;
  uint32_t cycles_left = 0;

  void step(bool waits, uint32_t cycles, uint32_t new_latency) {
    count += waits;
    if (waits) stalled += std::exchange(cycles_left, 0);
    cycles_left = std::max(cycles_left - std::min(cycles_left, cycles), new_latency);
  }
};

// Each repeat and each folded nop counts as an instruction. The preamble counts apart.
struct Counts {
  uint32_t all = 0;
  uint32_t preamble = 0;
  uint32_t nops = 0;
  uint32_t moves = 0;
  uint32_t conversions = 0;
  uint32_t private_stores = 0;
  uint32_t private_loads = 0;
  std::array<uint32_t, 8> by_category = {};
  Waits ss;
  Waits sy;
  bool in_preamble = false;

  void add(const adreno::Gpu& gpu, const Instr& instr) {
    const Opcode opcode = opcode_of(instr);
    const Issue issue = issue_of(instr);
    const uint32_t runs =
        opcode == Opcode::movmsk ? instr.definition().reg_class().word_count() : 1 + issue.repeat;
    if (opcode == Opcode::stp)
      private_stores += component_count(instr.operand(isa::kData).reg_class());
    if (opcode == Opcode::ldp) private_loads += component_count(instr.definition().reg_class());
    in_preamble |= opcode == Opcode::shps;
    if (in_preamble) {
      preamble += runs + issue.nops;
      in_preamble = opcode != Opcode::shpe;
      return;
    }
    all += runs + issue.nops;
    nops += opcode == Opcode::nop ? runs : issue.nops;
    by_category[static_cast<unsigned>(info(instr).category())] += runs;
    by_category[0] += issue.nops;
    if (opcode == Opcode::mov) {
      const auto fields = instr.fields<AluFields>();
      ++(fields.type == fields.source_type ? moves : conversions);
    }
    const Timing timing = instr.definition_count != 0 ? timing_of(gpu, instr) : Timing::none;
    ss.step(issue.ss, runs + issue.nops, timing == Timing::ss ? kSsLatency : 0);
    sy.step(issue.sy, runs + issue.nops, timing == Timing::sy ? kSyLatency : 0);
  }
};

}  // namespace

std::span<const Statistic> gather_statistics(const Program& program, const Code& code) {
  Counts counts;
  for (const Block& block : program.blocks) {
    for (const Instr* instr : block.instrs) counts.add(*program.gpu, *instr);
  }
  const Statistic statistics[] = {
      {"Max Waves Per Core", "The most waves that share a core", resident_waves(program)},
      {"Instruction Count", "Instructions outside the preamble, with nops and repeats", counts.all},
      {"Code size", "Dwords of instructions, with the padding", code.padded_words},
      {"NOPs Count", "Idle slots, folded ones too", counts.nops},
      {"MOV Count", "Moves that do not convert", counts.moves},
      {"COV Count", "Moves that convert", counts.conversions},
      {"Registers used", "vec4s of full registers, which cover the half ones",
       register_vec4s(program)},
      {"Instructions with SS sync bit", "Waits for the SFU, local memory and shared registers",
       counts.ss.count},
      {"Instructions with SY sync bit", "Waits for other memory", counts.sy.count},
      {"Estimated cycles stalled on SS", "A guess, with each block run once", counts.ss.stalled},
      {"Estimated cycles stalled on SY", "A guess, with each block run once", counts.sy.stalled},
      {"cat0 instructions", "Flow control and nops", counts.by_category[0]},
      {"cat1 instructions", "Moves", counts.by_category[1]},
      {"cat2 instructions", "Arithmetic with up to two sources", counts.by_category[2]},
      {"cat3 instructions", "Arithmetic with three sources", counts.by_category[3]},
      {"cat4 instructions", "Special functions", counts.by_category[4]},
      {"cat5 instructions", "Texture instructions", counts.by_category[5]},
      {"cat6 instructions", "Memory instructions", counts.by_category[6]},
      {"cat7 instructions", "Barriers and fences", counts.by_category[7]},
      {"STP Count", "Components stored to private memory", counts.private_stores},
      {"LDP Count", "Components loaded from private memory", counts.private_loads},
      {"Preamble Instruction Count", "Instructions of the preamble", counts.preamble},
      {"Subgroup size", "Fibers of a wave", program.wave_size},
      {"Branch stack", "Points where fibers may be parked at once", program.usage.branch_stack},
  };
  return program.arena().copy(std::span<const Statistic>(statistics));
}

}  // namespace scoria::ir3
