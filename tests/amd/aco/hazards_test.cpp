// Runs random programs through the late passes, walks their machine code along random paths, and
// holds each trace against the hardware's rules as they are stated.
#include <map>
#include <set>

#include "amd/aco/assemble.h"
#include "amd/aco/late_rules.h"
#include "amd/aco/text.h"
#include "support/catch.h"
#include "util/random.h"

namespace scoria::aco {
namespace {

using enum isa::Opcode;
using isa::Instruction;
using Registers = std::set<unsigned>;

class Generator {
 public:
  Generator(Program& program, uint64_t seed) : program_(program), random_(seed) {}

  // Any block may branch to any other.
  void add_blocks(unsigned count, std::span<const Opcode> opcodes, unsigned longest) {
    program_.allocated = true;
    for (unsigned index = 0; index < count; ++index) program_.add_block();
    for (Block& block : program_.blocks) {
      for (unsigned left = random_.below(longest + 1); left-- > 0;) {
        block.instrs.push_back(make(opcodes[random_.below(opcodes.size())]));
      }
      if (block.index + 1 == count) break;
      const unsigned other = random_.below(count);
      const bool jumps = other > block.index && random_.below(4) == 0;
      program_.add_edge(File::scalar, block.index, jumps ? other : block.index + 1);
      if (jumps || other == block.index + 1) continue;
      program_.add_edge(File::scalar, block.index, other);
      block.branch = backend::Branch::divergent_if;
      block.instrs.push_back(program_.make(s_cbranch_execz));
    }
    program_.blocks.back().instrs.push_back(program_.make(s_endpgm));
  }

 private:
  Operand vgprs(unsigned words = 1) { return physical(isa::vgpr(random_.below(6)), words); }
  Operand sgprs(unsigned words) { return physical(random_.below(4 / words) * words, words); }
  Operand mask() {
    const unsigned words = program_.wave_size / 32;
    return random_.below(2) ? physical(isa::kVcc, words) : sgprs(words);
  }
  Operand any() {
    const Operand choices[] = {vgprs(), vgprs(), vgprs(), sgprs(1),
                               Operand::constant(64 + random_.below(3))};
    return choices[random_.below(std::size(choices))];
  }

  Instr* make(Opcode opcode) {
    Program& program = program_;
    switch (number_of(opcode)) {
      case number_of(v_mov_b32):
      case number_of(v_rcp_f32):
        return program.make(opcode, {vgprs()}, {any()});
      case number_of(v_not_b32): {
        Instr* instr = program.make(opcode, {vgprs()}, {vgprs()});
        instr->set_fields(AluFields{.dpp = Dpp::keep});
        return instr;
      }
      case number_of(v_fma_f32):
        return program.make(opcode, {vgprs()}, {any(), vgprs(), vgprs()});
      case number_of(v_cndmask_b32):
        return program.make(opcode, {vgprs()}, {vgprs(), vgprs(), mask()});
      case number_of(v_cmp_eq_u32):
        return program.make(opcode, {mask()}, {vgprs(), vgprs()});
      case number_of(v_readlane_b32):
        return program.make(opcode, {sgprs(1)}, {vgprs(), sgprs(1)});
      case number_of(s_mov_b64):
        return program.make(opcode, {random_.below(2) ? program.exec() : mask()}, {mask()});
      case number_of(buffer_store_dwordx3):
        return program.make(opcode, {}, {off(), vgprs(3), sgprs(4), Operand::constant(0)});
      case number_of(kConstantAddress):
        return program.make(opcode, {sgprs(2)});
      default:
        return program.make(opcode, {vgprs()}, {any(), vgprs()});
    }
  }

  Program& program_;
  Random random_;
};

struct Step {
  Instruction machine;
  bool is_valu;
  Registers reads;
  Registers writes;
};

Step step_of(const Instruction& machine, const Program& program) {
  const isa::OpcodeInfo& opcode = isa::info(machine.opcode, program.gpu->generation);
  Step step = {machine, isa::is_valu(opcode.format)};
  const auto add = [](Registers& registers, isa::Code code, unsigned count) {
    if (!isa::is_vgpr(code) && !isa::is_scalar_register(code)) return;
    for (unsigned word = 0; word < count; ++word) registers.insert(code + word);
  };
  for (unsigned slot = 0; slot < isa::kMaxOperands; ++slot) {
    add(step.reads, machine.operands[slot],
        isa::operand_dwords(machine, opcode, slot, program.wave_size));
  }
  add(step.writes, machine.results[0], isa::result_dwords(machine, opcode, 0, program.wave_size));
  if (opcode.has(isa::Property::reads_result)) step.reads.insert(machine.results[0]);
  return step;
}

using Trace = std::vector<Step>;

Trace walk(const Program& program, const Code& code, Random& random) {
  Trace trace;
  for (int64_t position = 0; trace.size() < 80;) {
    Instruction machine;
    position += isa::decode(code.words.subspan(position), program.gpu->generation, machine);
    if (machine.opcode == s_endpgm) break;
    trace.push_back(step_of(machine, program));
    if (machine.opcode == s_branch || (machine.opcode == s_cbranch_execz && random.below(2))) {
      position += static_cast<int16_t>(machine.immediate);
    }
  }
  return trace;
}

Registers common(const Registers& a, const Registers& b, unsigned first, unsigned end) {
  Registers both;
  for (const unsigned code : a) {
    if (code >= first && code < end && b.contains(code)) both.insert(code);
  }
  return both;
}
Registers common_vgprs(const Registers& a, const Registers& b) {
  return common(a, b, isa::kFirstVgpr, isa::kOff);
}
Registers common_sgprs(const Registers& a, const Registers& b) {
  return common(a, b, 0, isa::kVccHi + 1);
}

// These name the rule that the last step breaks, if any.
using Rules = std::string_view (*)(std::span<const Step> trace);

std::string_view gfx9_rules(std::span<const Step> trace) {
  const Step& last = trace.back();
  const Opcode opcode = last.machine.opcode;
  unsigned between = 0;
  for (size_t index = trace.size() - 1; index-- > 0 && between < 5;) {
    const Step& step = trace[index];
    if (step.is_valu && !common_sgprs(step.writes, last.reads).empty()) {
      if (opcode == buffer_store_dwordx3) return "descriptor";
      if (opcode == v_readlane_b32 && between < 4) return "lane";
    }
    if (opcode == v_not_b32 && between < 2 && !common_vgprs(step.writes, last.reads).empty()) {
      return "DPP";
    }
    if (step.machine.opcode == buffer_store_dwordx3 && between < 1 &&
        !common_vgprs(step.reads, last.writes).empty()) {
      return "data";
    }
    between += step.machine.opcode == s_nop ? step.machine.immediate + 1 : 1;
  }
  return {};
}

isa::DependencyCounts counts_of(const Step& step) {
  if (step.machine.opcode == buffer_store_dwordx3) return {.valu_vgpr_writes = 0};
  if (step.machine.opcode != s_waitcnt_depctr) return {};
  return isa::DependencyCounts::unpack(step.machine.immediate);
}

std::string_view gfx11_vgpr_rules(std::span<const Step> trace) {
  Registers wanted = trace.back().reads;
  unsigned valus = 0;
  unsigned transcendentals = 0;
  std::vector<unsigned> seconds;  // How many VALU follow each write that may be the second.
  size_t crossed = 0;             // So many of them come after a write of exec.
  for (size_t index = trace.size() - 1; index-- > 0;) {
    const Step& step = trace[index];
    if (counts_of(step).valu_vgpr_writes == 0) break;
    if (step.writes.contains(isa::kExec)) crossed = seconds.size();
    if (!step.is_valu) continue;
    if (step.machine.opcode == v_rcp_f32) {
      const bool is_read = !common_vgprs(step.writes, trace.back().reads).empty();
      if (is_read && valus < 6 && transcendentals < 2) return "transcendental";
      ++transcendentals;
    }
    for (const unsigned code : common_vgprs(step.writes, wanted)) {
      if (crossed != 0 && valus - seconds[crossed - 1] - 1 <= 2) return "forwarding";
      if (valus <= 4) seconds.push_back(valus);
      wanted.erase(code);
    }
    ++valus;
  }
  return {};
}

// Whether a VALU read it as a lane mask, and no later one any SGPR.
bool was_mask(std::span<const Step> trace, unsigned code) {
  for (size_t index = trace.size(); index-- > 0;) {
    const Step& step = trace[index];
    if (!step.is_valu || common_sgprs(step.reads, step.reads).empty()) continue;
    return step.machine.opcode == v_cndmask_b32 && step.reads.contains(code);
  }
  return false;
}

std::string_view gfx11_rules(std::span<const Step> trace) {
  const Step& last = trace.back();
  if (last.machine.opcode == buffer_store_dwordx3) return {};
  for (const unsigned code : common_sgprs(last.reads, last.reads)) {
    bool scalar_waited = false;
    bool vector_waited = false;
    for (size_t index = trace.size() - 1; index-- > 0;) {
      const Step& step = trace[index];
      const isa::DependencyCounts counts = counts_of(step);
      scalar_waited |= counts.salu_sgpr_writes == 0;
      vector_waited |= counts.valu_vgpr_writes == 0 ||
                       (code >= isa::kVcc ? counts.valu_vcc_writes : counts.valu_sgpr_writes) == 0;
      if (!step.writes.contains(code)) continue;
      const bool waited = step.is_valu ? vector_waited : scalar_waited;
      if (!waited && was_mask(trace.first(index + 1), code)) return "mask";
      break;
    }
  }
  return last.is_valu ? gfx11_vgpr_rules(trace) : "";
}

std::set<std::string_view> broken_rules(std::string_view gpu, Rules rules, bool resolves) {
  constexpr Opcode kOpcodes[] = {
      v_mov_b32,      v_rcp_f32, v_not_b32, v_add_f32, v_cndmask_b32,    v_cmp_eq_u32,
      v_readlane_b32, s_mov_b64, v_add_f32, s_mov_b64, kConstantAddress, buffer_store_dwordx3};
  std::set<std::string_view> broken;
  for (uint64_t seed = 0; seed < (resolves ? 600 : 60); ++seed) {
    Arena arena;
    Program program(arena, *amd::find_gpu(gpu), 64);
    Generator(program, seed).add_blocks(7, kOpcodes, 5);
    if (resolves) late_rules(program).resolve_hazards(program);
    const Code code = assemble(program, false);
    Random random(seed);
    for (unsigned path = 0; path < 4; ++path) {
      const Trace trace = walk(program, code, random);
      for (size_t length = 1; length <= trace.size(); ++length) {
        const std::string_view rule = rules(std::span(trace).first(length));
        if (rule.empty()) continue;
        if (resolves) FAIL(rule << " at step " << length << " of\n" << disassemble(program, code));
        broken.insert(rule);
      }
    }
  }
  return broken;
}

TEST_CASE("no path lacks a wait state of gfx9") {
  CHECK(broken_rules("gfx900", gfx9_rules, false).size() == 4);
  CHECK(broken_rules("gfx900", gfx9_rules, true).empty());
}

TEST_CASE("no path meets a hazard of gfx11") {
  CHECK(broken_rules("gfx1100", gfx11_rules, false).size() == 3);
  CHECK(broken_rules("gfx1100", gfx11_rules, true).empty());
}

using Values = std::map<unsigned, uint32_t>;

// Over integers, which tell the operands apart just as well.
uint32_t result_of(const Instruction& machine, const Values& values) {
  const auto read = [&](isa::Code code) {
    if (code == isa::kLiteral) return machine.literal;
    return values.contains(code) ? values.at(code) : code * 0x9e3779b9U;
  };
  const uint32_t a = read(machine.operands[0]);
  const uint32_t b = read(machine.operands[1]);
  switch (machine.opcode) {
    case v_mov_b32:
      return a;
    case v_sub_f32:
      return a - b;
    case v_subrev_f32:
      return b - a;
    case v_fmac_f32:
      return a * b + read(machine.results[0]);
    case v_add_nc_u32:
      return a + b;
    case v_fma_f32:
    case v_fmaak_f32:
    case v_fmamk_f32:
      return a * b + read(machine.operands[2]);
    default:
      return (a * 3 + b) * 5 + read(machine.operands[2]) + number_of(machine.opcode);
  }
}

Values evaluate(const Program& program, unsigned& pairs) {
  Values values;
  Random random(0);
  for (const Step& step : walk(program, assemble(program, false), random)) {
    if (step.machine.encoding != isa::Encoding::dual) {
      values[step.machine.results[0]] = result_of(step.machine, values);
      continue;
    }
    ++pairs;
    const auto [x, y] = isa::split_dual(step.machine);
    CHECK(x.results[0] % 2 != y.results[0] % 2);
    for (const unsigned slot : {0, 1}) {
      const bool both = isa::is_vgpr(x.operands[slot]) && isa::is_vgpr(y.operands[slot]);
      CHECK((!both || x.operands[slot] % 4 != y.operands[slot] % 4));
    }
    const uint32_t first = result_of(x, values);
    const uint32_t second = result_of(y, values);
    values[x.results[0]] = first;
    values[y.results[0]] = second;
  }
  return values;
}

TEST_CASE("dual issue keeps every value") {
  constexpr Opcode kOpcodes[] = {v_mov_b32,    v_sub_f32,    v_fma_f32,     v_cndmask_b32,
                                 v_add_nc_u32, v_cmp_eq_u32, v_readlane_b32};
  unsigned pairs = 0;
  for (uint64_t seed = 0; seed < 1000; ++seed) {
    Arena arena;
    Program program(arena, *amd::find_gpu("gfx1100"), 32);
    Generator(program, seed).add_blocks(1, kOpcodes, 16);
    const Values before = evaluate(program, pairs);
    late_rules(program).pair_instructions(program);
    const std::string text = print(program);
    INFO(text);
    REQUIRE(evaluate(parse(arena, text), pairs) == before);
  }
  CHECK(pairs > 300);
}

}  // namespace
}  // namespace scoria::aco
