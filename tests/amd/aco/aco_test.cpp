#include <algorithm>
#include <map>
#include <set>

#include "amd/aco/assemble.h"
#include "amd/aco/builder.h"
#include "amd/aco/comparisons.h"
#include "amd/aco/late_rules.h"
#include "amd/aco/occupancy.h"
#include "amd/aco/passes.h"
#include "amd/aco/pipeline.h"
#include "amd/aco/statistics.h"
#include "amd/aco/text.h"
#include "amd/hw/isa/assembly.h"
#include "compiler/backend/dependencies.h"
#include "compiler/backend/inspector.h"
#include "compiler/backend/validate.h"
#include "support/catch.h"
#include "support/text_test.h"
#include "util/text.h"

namespace scoria::aco {
namespace {

const amd::Gpu& gpu() { return *amd::find_gpu("gfx1030"); }

// Also checks that the assembly text gives the same words. Leaves the padding out.
std::string assembly_of(const Program& program, const Code& code) {
  std::string text = disassemble(program, code);
  CHECK(isa::assemble(text, program.gpu->generation, program.wave_size) ==
        std::vector<uint32_t>(code.words.begin(), code.words.end()));
  const size_t padding = text.find("  s_code_end\n");
  if (padding == std::string::npos) return text;
  const size_t data = text.find('\n', text.rfind("s_code_end")) + 1;
  return text.substr(0, padding) + text.substr(data);
}

// Which instructions, named by their locations, pass which in 200 random schedules.
std::string possible_orders(const std::string& input) {
  std::set<std::pair<uint32_t, uint32_t>> seen;
  for (uint32_t seed = 0; seed < 200; ++seed) {
    Arena arena;
    Program program = parse(arena, input);
    backend::Liveness liveness = backend::compute_liveness(program);
    shuffle(program, liveness, seed);
    validate_instructions(program);
    backend::validate(program);
    std::vector<uint32_t> earlier;
    for (const Instr* instr : program.blocks[0].instrs) {
      if (instr->location == 0) continue;
      for (const uint32_t location : earlier) seen.emplace(location, instr->location);
      earlier.push_back(instr->location);
    }
  }
  std::string text;
  for (const auto& pair : seen) {
    if (pair.first > pair.second) append(text, "!{} passes !{}\n", pair.first, pair.second);
  }
  return text;
}

void run_pass(const std::string& name, Program& program) {
  if (name == "validate") {
    validate_instructions(program);
  } else if (name == "exec_masks") {
    insert_exec_masks(program);
    backend::validate(program);
  } else if (name == "schedule") {
    backend::Liveness liveness = backend::compute_liveness(program);
    schedule(program, liveness);
    backend::validate(program);
  } else if (name == "allocate") {
    backend::Liveness liveness = backend::compute_liveness(program);
    note_last_uses(program);
    allocate_registers(program, liveness, spill(program, liveness, false), true);
  } else if (name == "lower_pseudos") {
    lower_pseudos(program);
  } else if (name == "branches") {
    simplify_branches(program);
  } else if (name == "dual_issue") {
    late_rules(program).pair_instructions(program);
  } else if (name == "hazards") {
    late_rules(program).resolve_hazards(program);
  } else if (name == "alu_delays") {
    late_rules(program).insert_delays(program);
  } else {
    REQUIRE((name == "waits" || name == "fullsync"));
    insert_waits(program, name == "fullsync");
  }
}

// Each pass works on what the text of the one before parses to.
std::string run_passes(const std::vector<std::string>& run, const std::string& input) {
  std::string text = input;
  for (const std::string& name : run) {
    if (name == "orders") return possible_orders(text);
    Arena arena;
    Program program = parse(arena, text);
    if (name == "assemble" || name == "fullnop") {
      return assembly_of(program, assemble(program, name == "fullnop"));
    }
    if (name == "statistics") {
      return backend::print_statistics(gather_statistics(program, assemble(program, false)));
    }
    run_pass(name, program);
    validate_instructions(program);
    text = print(program);
    CHECK(print(parse(arena, text)) == text);
  }
  return text;
}

TEST_CASE("aco's text tests") { test::check_text_tests("amd/aco/text", run_passes); }

std::string validation_error(const std::string& line, const std::string& name = "gfx1030") {
  Arena arena;
  try {
    validate_instructions(parse(arena, "program " + name +
                                           " wave=64\nblock 0\n"
                                           "%1:v1, %2:s1, %3:s1, %4:s1, %5:s2, %6:s4 = entry\n" +
                                           line));
  } catch (const CompileError& error) {
    return error.what();
  }
  return "no error";
}

TEST_CASE("the validator and the parser name what is wrong") {
  const std::pair<const char*, const char*> cases[] = {
      {"%9:v1 = v_fma_f32 %2, %2, 0x1234", "no error"},
      {"%9:v1 = v_fma_f32 %2, %3, %4", "constant bus"},
      {"%9:v1 = v_fma_f32 %2, %3, 0x1234", "constant bus"},
      {"%9:v1 = v_cndmask_b32 %2, %3, %5", "constant bus"},
      {"%9:v2 = v_lshlrev_b64 %2, %5", "constant bus"},
      {"%9:v1 = v_add_f32 0x1234, 0x1235", "too many literals"},
      {"%9:v1 = v_add_f32 0x1234, %1 | sdwa", "too many literals"},
      {"%9:s2 = s_mov_b64 -100:s2", "extended with zeros"},
      {"%9:s1 = s_add_u32 %1, %2", "a VGPR is not allowed"},
      {"%9:v1 = ds_read_b32 %2", "a VGPR is needed"},
      {"%9:v1 = ds_read_b32 0", "a constant is not allowed"},
      {"%9:v2 = ds_read_b32 %1", "wrong size"},
      {"%9:s1 = v_cmp_eq_u32 %1, %1", "wrong size"},
      {"%9:v1 = v_add_f32 %1", "wrong number of operands"},
      {"%9:v1 = v_fmac_f32 %1, %1, %1", "must be tied"},
      {"%9:v1 = buffer_load_dword $off, $off, %6, 0 | offen", "an operand is missing"},
      {"%9:v1 = buffer_load_dword $off, $off, %6, 0 | offset=4096", "does not fit"},
      {"%9:s1 = s_cselect_b32 1, 0", "nothing in its block has written scc"},
      {"s_cmp_eq_u32 %2, 0\n%9:s1 = s_cselect_b32 1, 0", "is removable"},
      {"s_cbranch_execz", "must be the terminator"},
      {"%9:v1 = ds_read_b32 %1 | clamp", "4: there is no field 'clamp' here"},
      {"%9:v2 = ds_read2_b32 %1 | offset1=256", "4: 256 is out of range for offset1"},
      {"barrier | memory=galaxy", "4: 'galaxy' is no value of memory"},
  };
  for (const auto& item : cases) {
    const std::string error = validation_error(item.first);
    INFO(item.first << " gives: " << error);
    CHECK(error.find(item.second) != std::string::npos);
  }
}

TEST_CASE("the validator knows each generation's rules") {
  const std::array<const char*, 3> cases[] = {
      {"gfx900", "%9:v1 = v_add_f32 %1, 0x1234", "no error"},
      {"gfx900", "%9:v1 = v_mad_f32 %1, %1, 0x1234", "no error"},
      {"gfx900", "%9:s2{fixed=s106} = v_cmp_eq_u32 0x1234, %1", "no error"},
      {"gfx900", "%9:s2 = v_cmp_eq_u32 0x1234, %1", "only a 32-bit encoding"},
      {"gfx900", "%9:v1 = v_fma_f32 %1, %1, 0x1234", "only a 32-bit encoding"},
      {"gfx900", "%9:v1 = v_add_f32 %1{abs}, 0x1234", "only a 32-bit encoding"},
      {"gfx900", "%9:v1 = v_lshlrev_b32 %1, 0x1234", "only a 32-bit encoding"},
      {"gfx900", "%9:v1 = v_add_f32 %2, %3", "constant bus"},
      {"gfx900", "%9:v1 = v_cndmask_b32 %2, %1, %5", "constant bus"},
      {"gfx900", "%9:v1 = v_xor3_b32 %1, %1, %1", "does not have the opcode"},
      {"gfx900", "%9:v1 = v_mov_b32 %1 | dpp=zero dpp_control=0x161", "the DPP control"},
      {"gfx900", "%9:v1 = v_mov_b32 %1 | dpp=zero reads_inactive", "inactive lanes"},
      {"gfx900", "%9:v1 = v_add_f16 %1{op_sel}, %1", "no op_sel"},
      {"gfx900", "%9:v1 = scratch_load_dword $off, $off, $off", "needs an address"},
      {"gfx900", "%9:v1 = buffer_load_dword $off, $off, %6, 0 | dlc", "no dlc"},
      {"gfx900", "%9:v1 = buffer_load_dword $off, $off, %6, $null", "no null register"},
      {"gfx900", "%7:s8 = collect %6, %6\n%9:v1 = image_load %1, $off, %7, %1 | dmask=1 dim=2d",
       "wrong number of operands"},
      {"gfx1030", "%9:v1 = v_mov_b32 %1 | dpp=zero dpp_control=0x142", "the DPP control"},
      {"gfx1030", "%9:v1 = scratch_load_dword %1, $off, $off | offset=2048", "does not fit"},
      {"gfx1100", "%9:v1 = scratch_load_dword %1, $off, $off | offset=2048", "no error"},
      {"gfx1100", "%9:v1 = v_add_f16 %1{op_sel}, %1", "no error"},
      {"gfx1100", "%9:v1 = v_add_f32 %1, %1 | sdwa", "no SDWA form"},
      {"gfx1100", "%9:v1 = v_interp_p1_f32 %1", "does not have the opcode"},
      {"gfx1100", "exp %1, $off, $off, $off | target=9", "does not have the target"},
      {"gfx1100", "exp %1, $off, $off, $off | compressed", "no such flag"},
  };
  for (const auto& item : cases) {
    const std::string error = validation_error(item[1], item[0]);
    INFO(item[0] << ": " << item[1] << " gives: " << error);
    CHECK(error.find(item[2]) != std::string::npos);
  }
}

TEST_CASE("shared VGPRs and a wave's own have 256 numbers together") {
  Arena arena;
  Program program = parse(arena, "program gfx1030 wave=64 invocations=64\nblock 0\n  s_endpgm\n");
  CHECK(most_vgprs(program) == isa::kVgprCount);
  program.has_shared_vgprs = true;
  CHECK(most_vgprs(program) + program.shared_vgprs() == isa::kVgprCount);
  CHECK(free_vgprs(program, 230) + program.shared_vgprs() == isa::kVgprCount);
}

TEST_CASE("each comparison has its v_cmpx, and that of its negation") {
  const std::map<std::string, std::string> integer_negations = {
      {"lt", "ge"}, {"ge", "lt"}, {"le", "gt"}, {"gt", "le"}, {"eq", "ne"}, {"ne", "eq"}};
  const auto name_of = [](std::optional<Opcode> opcode) {
    return std::string(opcode ? isa::info(*opcode).name : "none");
  };
  for (uint16_t number = isa::kFirstOpcode; number < isa::kOpcodeCount; ++number) {
    const auto opcode = static_cast<Opcode>(number);
    const std::string name = name_of(opcode);
    const std::string prefix = "v_cmp_";
    if (!name.starts_with(prefix)) {
      CHECK(name_of(comparison_into_exec(opcode, true)) == "none");
      continue;
    }
    const std::string type = name.substr(name.rfind('_'));
    const std::string relation = name.substr(prefix.size(), name.rfind('_') - prefix.size());
    std::string negation = relation[0] == 'n' ? relation.substr(1) : "n" + relation;
    if (relation == "o" || relation == "u") negation = relation == "o" ? "u" : "o";
    if (type[1] != 'f') negation = integer_negations.at(relation);
    CHECK(name_of(comparison_into_exec(opcode, true)) ==
          fmt::format("v_cmpx_{}{}", relation, type));
    CHECK(name_of(comparison_into_exec(opcode, false)) ==
          (relation == "class" ? "none" : fmt::format("v_cmpx_{}{}", negation, type)));
  }
}

TEST_CASE("occupancy follows registers, LDS and whole workgroups") {
  struct Case {
    unsigned wave_size, invocations, lds_bytes, vgprs;
    unsigned waves, free, most;
  };
  const Case cases[] = {
      {64, 64, 0, 10, 16, 32, 256},      {64, 64, 0, 33, 12, 40, 256},
      {32, 64, 0, 65, 12, 80, 256},      {64, 1024, 0, 40, 12, 40, 128},
      {64, 1024, 0, 41, 8, 64, 128},     {32, 1024, 0, 100, 8, 128, 128},
      {64, 256, 32768, 10, 4, 128, 256}, {64, 64, 65536, 10, 1, 256, 256},
  };
  for (const Case& item : cases) {
    Arena arena;
    Program program(arena, gpu(), item.wave_size);
    program.workgroup_invocations = item.invocations;
    program.lds_bytes = item.lds_bytes;
    INFO("case " << &item - cases);
    CHECK(waves_per_simd(program, item.vgprs) == item.waves);
    CHECK(free_vgprs(program, item.vgprs) == item.free);
    CHECK(most_vgprs(program) == item.most);
  }
}

TEST_CASE("on gfx9 SGPRs limit occupancy too, and a workgroup has one compute unit") {
  Arena arena;
  Program program(arena, *amd::find_gpu("gfx900"), 64);
  program.workgroup_invocations = 64;
  program.usage.sgprs = 78;
  CHECK(waves_per_simd(program, 24) == 10);
  CHECK(free_sgprs(program, 10) == 78);
  CHECK(free_sgprs(program, 10, 32) == 94);
  program.private_bytes = 4;
  CHECK(allocated_sgprs(program, 78) == 96);
  CHECK(waves_per_simd(program, 24) == 8);
  CHECK(free_vgprs(program, 24) == 32);
  CHECK(free_sgprs(program, 100) == 102);
  program.lds_bytes = 8192;
  CHECK(waves_per_simd(program, 24) == 2);
  program.workgroup_invocations = 1024;
  CHECK(most_vgprs(program) == 64);
}

// Follows the code with a fixed scc, as far as branches and addresses go. Returns how many s_nop it
// passed before it came to s_endpgm or to `stop_after` of them.
unsigned nops_on_path(const amd::Gpu& gpu, std::span<const uint32_t> code, bool scc,
                      unsigned stop_after) {
  unsigned nops = 0;
  int64_t address = 0;
  for (int64_t position = 0; nops < stop_after;) {
    isa::Instruction machine;
    const unsigned length = isa::decode(code.subspan(position), gpu.generation, machine);
    if (length == 0 || machine.opcode == Opcode::s_code_end) FAIL("left the code");
    position += length;
    const Opcode opcode = machine.opcode;
    if (opcode == Opcode::s_endpgm) break;
    nops += opcode == Opcode::s_nop;
    if (opcode == Opcode::s_getpc_b64) address = position * 4;
    if (opcode == Opcode::s_add_u32) address += machine.literal;
    if (opcode == Opcode::s_addc_u32 && machine.operands[1] != isa::kZero) address -= 1LL << 32;
    if (opcode == Opcode::s_setpc_b64) position = address / 4;
    if (opcode == Opcode::s_branch ||
        opcode == (scc ? Opcode::s_cbranch_scc1 : Opcode::s_cbranch_scc0)) {
      position += static_cast<int16_t>(machine.immediate);
    }
  }
  return nops;
}

TEST_CASE("branches reach across any distance") {
  const unsigned length = GENERATE(32760U, 32766U, 32767U, 40000U);
  const amd::Gpu& gpu = *amd::find_gpu(GENERATE("gfx1030", "gfx900", "gfx1100"));
  Arena arena;
  Program program(arena, gpu, 64);
  Builder builder(program);
  builder.begin_loop();
  builder.emit(Opcode::s_cmp_eq_u32, {}, {Operand::constant(0), Operand::constant(0)});
  builder.break_if(builder.branch(scc()), false);
  for (unsigned i = 0; i < length; ++i) builder.emit(Opcode::s_nop, {}, {});
  builder.end_loop();
  builder.emit(Opcode::s_nop, {}, {});
  builder.emit(Opcode::s_endpgm, {}, {});
  builder.finish();
  const Binary binary = generate_code(program, {}, nullptr);
  CHECK(nops_on_path(gpu, binary.code, true, 2) == 1);
  CHECK(nops_on_path(gpu, binary.code, false, 2 * length + 2) == 2 * length + 2);
  if (gpu.can.allocates_sgprs && binary.assembled.has_long_branch) {
    CHECK(binary.sgprs == program.spare_sgprs + 2U);
  }
}

TEST_CASE("edited assembly finds its constant data again, and long branches stay as they are") {
  const amd::Gpu& gpu = *amd::find_gpu(GENERATE("gfx1030", "gfx900", "gfx1100"));
  const auto code_with = [&](Arena& arena, unsigned nops_at_end) {
    std::string text = fmt::format("program {} wave=64\ndata 0x11\nallocated\n", gpu.name);
    text += "block 0 branch=divergent_if\n$s0:s2 = constant_address\ns_cbranch_execz\n";
    text += "block 1 linear=0\n";
    for (unsigned i = 0; i < 33000; ++i) text += "s_barrier\n";
    text += "block 2 linear=1,0\n";
    for (unsigned i = 0; i < nops_at_end; ++i) text += "s_nop\n";
    return assemble(parse(arena, text + "s_endpgm\n"), false);
  };
  Arena arena;
  std::string text = disassemble(code_with(arena, 0), gpu, 64);
  for (unsigned i = 0; i < 40; ++i) text.insert(text.find("s_endpgm"), "s_nop 0\n");
  CHECK(std::ranges::equal(reassemble(text, gpu, 64, 1, arena).words, code_with(arena, 40).words));
}

TEST_CASE("the dependency graph orders exactly what conflicts, with few edges") {
  using backend::DependencyGraph;
  constexpr unsigned kCount = 20;
  constexpr unsigned kClasses = 3;
  Random random(1);
  Arena arena;
  DependencyGraph graph(arena);
  for (unsigned round = 0; round < 300; ++round) {
    graph.clear();
    const auto sparse = [&] { return random.below(1 << kClasses) & random.below(1 << kClasses); };
    std::vector<backend::Ordering> orderings;
    std::vector<uint32_t> expected;  // For each instruction, a bit for each that must precede it.
    std::vector<uint32_t> reached;   // For each node, likewise, and its own bit.
    size_t edges = 0;
    for (unsigned index = 0; index < kCount; ++index) {
      const backend::Ordering added = {sparse(), sparse() & sparse()};
      uint32_t before = 1U << index;
      for (unsigned other = 0; other < index; ++other) {
        if ((added.classes & orderings[other].conflicts) != 0 ||
            (added.conflicts & orderings[other].classes) != 0) {
          before |= expected[other];
        }
      }
      orderings.push_back(added);
      expected.push_back(before);
      const DependencyGraph::Node node = graph.add(added);
      while (reached.size() <= node) {
        uint32_t bits = reached.size() == node ? 1U << index : 0;
        for (const auto earlier : graph.predecessors(reached.size())) bits |= reached[earlier];
        edges += graph.predecessors(reached.size()).size();
        reached.push_back(bits);
      }
      REQUIRE(reached[node] == before);
    }
    CHECK(edges <= size_t{2} * kClasses * kCount);
  }
}

}  // namespace
}  // namespace scoria::aco
