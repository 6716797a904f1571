// Each strict check is silent on a good shader, and fires when one thing in it is damaged.
#include "sim/inspection.h"
#include "sim/shader/machine.h"
#include "support/catch.h"

namespace scoria::sim::amd {
namespace {

using test::contains;

// For two waves of 64 lanes.
const char* const kGoodShader = R"(
    s_add_u32 s10, s6, s8
    s_setreg_b32 hwreg(HW_REG_FLAT_SCR_LO), s10
    s_setreg_b32 hwreg(HW_REG_FLAT_SCR_HI), s7
    v_lshlrev_b32 v1, 2, v0
    ds_write_b32 v1, v0
    s_waitcnt lgkmcnt(0) ; the store
    s_barrier
    v_sub_nc_u32 v2, 508, v1
    s_load_dword s11, s[4:5], 0x0
    ds_read_b32 v3, v2
    ds_read_b32 v4, v2 offset:512
    s_waitcnt lgkmcnt(1)
    v_mov_b32 v5, v3
    ds_read_b32 v4, v1
    s_waitcnt lgkmcnt(0) ; the loads
    v_fma_f32 v5, s11, s10, v4
    buffer_load_dword v6, v1, s[0:3], 0 offen
    global_load_dword v7, v1, s[4:5]
    global_store_dword v1, v5, s[4:5]
    s_waitcnt vmcnt(1)
    scratch_store_dword off, v6, off offset:12
    global_load_dword v7, v2, s[4:5]
    s_mov_b64 exec, 1
    global_load_dword v8, v1, s[4:5]
    s_mov_b64 exec, 2
    v_mov_b32 v8, 0
    v_readlane_b32 s12, v8, 1
    ds_add_u32 v1, v8 offset:512
    s_mov_b32 m0, 15
    v_movrels_b32 v15, v0
    s_mov_b32 s12, 3
  again:
    s_sub_u32 s12, s12, 1
    s_cbranch_scc0 again
    s_endpgm
)";

std::string damaged(const std::string& good, const std::string& bad) {
  std::string shader = kGoodShader;
  const size_t at = shader.find(good);
  REQUIRE(at != std::string::npos);
  return shader.replace(at, good.size(), bad);
}

TEST_CASE("the checks are silent on a good shader") {
  Machine machine(64, 128);
  machine.options.seed = GENERATE(1, 2, 3);
  CHECK(machine.run(kGoodShader) == "");
}

TEST_CASE("each check fires on its kind of damage") {
  const auto [good, bad, report] = GENERATE(table<std::string, std::string, std::string>({
      {"s_barrier", ".long 0xbfff0000", "opcode check: unknown instruction or mode 0xbfff0000"},
      {"ds_write_b32 v1, v0", ".long 0xd8360000, 1", "opcode check: unknown instruction or mode"},
      {"s_endpgm", "", "opcode check: the wave ran past the end"},
      {"s11, s10, v4", "s11, s10, 1.5", "opcode check: it reads 3 scalar registers"},
      {"v_mov_b32 v5, v3", "v_lshlrev_b64 v[5:6], s0, s[4:5]", "only 1 can reach it"},
      {"v_mov_b32 v5, v3", "v_cmp_eq_u32 s[13:14], 0, v3", "starts at an odd register"},
      {"HW_REG_FLAT_SCR_HI", "7", "hardware register 7 is not modelled"},
      {"s_barrier", "s_setreg_imm32_b32 hwreg(HW_REG_MODE), 0x200", "bits 0x200 of the mode"},
      {"s_barrier", "s_or_b32 s3, s3, 0x80000000", "the descriptor is not a buffer's"},
      {"s_load_dword s11, s[4:5], 0x0", "s_buffer_load_dword s11, s[0:3], -4", "negative offset"},

      {"lgkmcnt(1)", "lgkmcnt(2)", "wait check: v3 is used"},
      {"v_mov_b32 v5, v3", "v_mov_b32 v5, s11", "wait check: s11 is used"},
      {"v_mov_b32 v5, v3", "v_mov_b32 v4, v3", "wait check: v4 is used"},
      {"v_mov_b32 v5, v3", "s_load_dword s11, s[4:5], 0x4", "wait check: s11 is used"},
      {"v_mov_b32 v5, v3", "global_load_dword v4, v1, s[4:5]", "wait check: v4 is used"},
      {"ds_read_b32 v4, v1", "ds_read_b32 v4, v4", "wait check: v4 is used"},
      {"vmcnt(1)", "vmcnt(2)", "s_waitcnt vmcnt is missing"},
      {"s_waitcnt vmcnt(1)", "s_waitcnt_vscnt null, 0", "wait check: v6 is used"},
      {"exec, 2", "exec, 3", "wait check: v8 is used"},
      {"s12, v8, 1", "s12, v8, 0", "wait check: v8 is used"},
      {"m0, 15", "m0, 7", "wait check: v7 is used"},
      {"s_waitcnt lgkmcnt(0) ; the store", "", "did not wait for lgkmcnt before s_barrier"},

      {"v15, v0", "v16, v0", "count check: v16 is beyond the 16 vector registers"},
      {"global_load_dword v7,", "global_load_dwordx2 v[15:16],", "count check: v[15:16] is beyond"},
      {"m0, 15", "m0, 16", "count check: m0 selects v16"},
      {"v2 offset:512", "v2 offset:516", "count check: lane 0 accesses LDS at 0x400"},
      {"v1, v0\n", "v1, v0 offset:516\n", "count check: lane 63 accesses LDS at 0x400"},
      {"offset:12", "offset:16", "count check: lane 0 accesses scratch at 0x10"},

      {"offset:12", "offset:2", "address check: lane 0 accesses scratch at 0x2"},
      {"v8 offset:512", "v8 offset:514", "address check: lane 1 has a misaligned atomic"},
      {"s[4:5], 0x0", "s[4:5], 0x1000", "address check"},
      {"v1, v5, s[4:5]", "v1, v5, s[4:5] offset:-4", "address check"},

      {"v7, v2, s", "v7, v9, s", "undefined check: lane 0 of v9 was never written"},
      {"s[0:3], 0 offen", "s[0:3], s20 offen", "undefined check: s20 was never written"},
      {"s_setreg_b32 hwreg(HW_REG_FLAT_SCR_HI), s7", "", "flat_scratch was never written"},
      {"s_cbranch_scc0", "s_cbranch_vccz", "undefined check: vcc_lo was never written"},
      {"s_add_u32 s10, s6, s8", "s_cbranch_scc0 0", "undefined check: scc was never written"},

      {"s12, s12, 1", "s12, s12, 0", "watchdog check"},
  }));
  INFO(good << " -> " << bad);
  CHECK_THAT(Machine(64, 128).run(damaged(good, bad)), contains(report));
}

TEST_CASE("the prefetch must stay inside the mapping") {
  Machine machine(32);
  machine.dispatch.program.address += 4096 - 256;
  std::string fills_a_line;
  for (int count = 0; count < 15; ++count) fills_a_line += "s_nop 0\n";
  CHECK(machine.run(fills_a_line + "s_endpgm") == "");
  CHECK_THAT(machine.run(fills_a_line + "s_nop 0\ns_endpgm"),
             contains("address check: the instruction prefetch"));
}

TEST_CASE("code that is already decoded is checked against each dispatch") {
  Machine machine(64, 128);
  REQUIRE(machine.run(kGoodShader) == "");
  machine.dispatch.program.vgprs = 12;
  CHECK_THAT(machine.run(kGoodShader), contains("v15 is beyond the 12 vector registers"));
}

TEST_CASE("a report names the shader, the wave and the instruction") {
  CHECK_THAT(Machine(32, 64).run("v_lshlrev_b32 v0, 5, v0\nds_write_b32 v0, v0\ns_endpgm"),
             contains("in the shader at 0x100000, wave 1 of workgroup (0, 0, 0), at offset 0x4: "
                      "ds_write_b32 v0, v0"));
}

TEST_CASE("a report shows the driver's source line, the code and the registers") {
  const SourceLines lines;
  Machine machine(32, 34);
  machine.code_names = &lines;
  CHECK_THAT(machine.run("v_mov_b32 v1, 0x3fc00000\n"
                         "v_lshlrev_b32 v2, 5, v0\n"
                         "s_nop 0\n"
                         "ds_write_b32 v2, v1\n"
                         "s_endpgm"),
             contains("at offset 0x10: ds_write_b32 v2, v1\n  in line 2\n"));
  CHECK_THAT(machine.faulting_wave, contains("    0x0008  v_lshlrev_b32_e32 v2, 5, v0\n"
                                             "    0x000c  s_nop 0\n"
                                             "  > 0x0010  ds_write_b32 v2, v1\n"
                                             "    0x0018  s_endpgm\n"));
  CHECK_THAT(machine.faulting_wave, contains("active lanes: 0x3\n"));
  CHECK_THAT(machine.faulting_wave, contains("registers:\n    v1=0x3fc00000(1.5)\n"));
  CHECK_THAT(machine.faulting_wave, contains("1 invocation=33:0:0        0x00000420\n"));
  CHECK_THAT(machine.faulting_wave, contains("s2=0x00001000") && contains("v0=0x00000020"));
}

TEST_CASE("a hang and an unknown instruction are shown too") {
  Machine machine(64);
  CHECK_THAT(machine.run("s_mov_b32 s20, 7\nagain:\ns_branch again"), contains("watchdog"));
  CHECK_THAT(machine.faulting_wave, contains("> 0x0004  s_branch") && contains("s20=0x00000007"));
  CHECK_THAT(machine.run("s_nop 0\n.long 0xffffffff"), contains("unknown instruction"));
  CHECK_THAT(machine.faulting_wave, contains("s_nop 0\n  > 0x0004  .long 0xffffffff\n"));
}

TEST_CASE("a trace follows one invocation, and leaves out what it does not run") {
  const SourceLines lines;
  Machine machine(32, 48);
  machine.code_names = &lines;
  machine.dispatch.end_workgroup = {2, 3, 1};
  const auto trace = [&] {
    return standard_error_of([&] {
      machine.run(R"(
          v_add_nc_u32 v0, 3, v0
          s_mov_b32 exec_lo, 1
          v_mov_b32 v1, 9
          s_mov_b32 exec_lo, -1
          s_cmp_eq_u32 s2, 0
          s_endpgm)");
    });
  };
  CHECK(trace() == "");
  machine.options.traced[0] = {48 + 34, 2, 0};
  const std::string text = trace();
  CHECK_THAT(text, contains("wave 1 of workgroup (1, 2, 0)"));
  CHECK_THAT(text, contains("lane 2, invocation=82:2:0, starts with:\n s0=0x00000000"));
  CHECK_THAT(text, contains("lane 2: 0x0000 v_add_nc_u32_e32 v0, 3, v0 v0=0x00000025 <- "
                            "v0=0x00000022\n"));
  CHECK_THAT(text, contains("exec_lo=0x00000001 (the lane goes inactive)\n") && !contains("v_mov"));
  CHECK_THAT(text, contains(": line 1\n") && contains(": line 2\n"));
  CHECK_THAT(text, contains("s_cmp_eq_u32 s2, 0 scc=0 <- s2=0x00001000\n"));
  CHECK(text.find("starts with") == text.rfind("starts with"));

  machine.options.only = std::stoull(text.substr(text.find("trace ") + 6)) + 2;
  CHECK(trace() == "");
  CHECK_THAT(trace(), contains("s_endpgm"));
  CHECK(trace() == "");
}

TEST_CASE("with a check off, the shader runs on") {
  Machine machine(64, 128);
  machine.options.set(Check::count, Severity::off);
  CHECK(machine.run(damaged("v2 offset:512", "v2 offset:65532")) == "");
}

}  // namespace
}  // namespace scoria::sim::amd
