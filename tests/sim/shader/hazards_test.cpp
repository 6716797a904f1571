// What gfx9 and gfx11 leave to the compiler. Each shader marks its remedy as <GOOD|BAD>: it must
// run in silence with the first, and be reported with the second, which falls just short.
#include "sim/shader/machine.h"
#include "support/catch.h"

namespace scoria::sim::amd {
namespace {

using test::contains;

// Slashes separate its lines.
std::string variant_of(std::string text, bool good) {
  const size_t open = text.find('<');
  const size_t bar = text.find('|');
  const size_t close = text.find('>');
  text = text.substr(0, open) +
         (good ? text.substr(open + 1, bar - open - 1) : text.substr(bar + 1, close - bar - 1)) +
         text.substr(close + 1);
  std::replace(text.begin(), text.end(), '/', '\n');
  return "v_mov_b32 v1, 0\nv_mov_b32 v2, 0\n" + text + "\ns_endpgm";
}

void check_remedy(Machine&& machine, const std::string& text, const std::string& report) {
  INFO(text);
  CHECK(machine.run(variant_of(text, true)) == "");
  CHECK_THAT(machine.run(variant_of(text, false)), contains(report));
}

TEST_CASE("gfx9 needs its wait states") {
  const auto [text, report] = GENERATE(table<std::string, std::string>({
      {"v_readfirstlane_b32 s10, v1 / s_nop <4|3> / buffer_load_dword v3, off, s[0:3], s10",
       "delay check: a VALU instruction writes s10, and a memory instruction reads it after 4 of "
       "5"},
      {"v_readfirstlane_b32 s10, v1 / s_nop <3|2> / v_readlane_b32 s11, v0, s10", "selects a lane"},
      {"v_cmp_eq_u32 s[10:11], 0, v0 / s_nop <3|2> / v_writelane_b32 v1, 0, s11", "selects a lane"},
      {"v_cmp_eq_u32 vcc, 0, v0 / s_nop 2 / <v_nop|> / v_div_fmas_f32 v3, v1, v1, v1",
       "v_div_fmas reads it after 3 of 4"},
      {"v_cmpx_eq_u32 vcc, 0, v1 / s_nop <4|3> / v_mov_b32 v3, v0 row_mirror", "writes exec_lo"},
      {"s_nop <1|0> / v_mov_b32 v3, v2 row_mirror", "writes v2, and DPP reads it after 1 of 2"},
      {"s_setreg_imm32_b32 hwreg(HW_REG_MODE, 0, 4), 0 / s_nop <1|0> / s_getreg_b32 s10, hwreg(1)",
       "s_setreg writes a hardware register"},
      {"s_mov_b32 m0, 0 / <s_nop 0|> / s_movrels_b32 s10, s0", "a SALU instruction writes m0"},
      {"global_store_dwordx3 v1, v[0:2], s[4:5] / <s_nop 0|> / v_mov_b32 v2, 1",
       "more than 64 bits reads v2"},
      {"s_mov_b32 s10, 0 / buffer_store_dwordx3 v[0:2], off, s[0:3], <s10|0> / v_mov_b32 v2, 1",
       "more than 64 bits reads v2"},
  }));
  check_remedy(Machine(64, 0, "gfx900"), text, report);
}

TEST_CASE("gfx9 has a narrow constant bus, its own counters and counted scalar registers") {
  const auto [text, report] = GENERATE(table<std::string, std::string>({
      {"v_fma_f32 v3, s0, <s0|s1>, v1", "reads 2 scalar registers or literals, and only 1"},
      {"s_mov_b64 vcc, 0 / v_cndmask_b32 v3, <0|s0>, v1, vcc", "only 1 can reach it"},
      {"s_mov_b32 m0, 0 / v_writelane_b32 v1, s0, <m0|s1>", "only 1 can reach it"},
      {"global_load_dword v3, v1, s[4:5] / global_store_dword v1, v1, s[4:5] / "
       "s_waitcnt vmcnt(<1|2>) / v_mov_b32 v4, v3",
       "wait check: v3 is used"},
      {"v_mov_b32 v3, s4 / v_mov_b32 v4, s5 / flat_load_dword v5, v[3:4] / "
       "global_load_dword v6, v1, s[4:5] / s_waitcnt vmcnt(<0|1>) lgkmcnt(0) / v_mov_b32 v4, v5",
       "wait check: v5 is used"},
      {"s_mov_b32 s<23|24>, 0",
       "count check: the shader declares 24 scalar registers, but uses 25"},
      {"s_mov_b32 s<21|22>, 0 / s_mov_b64 vcc, 0", "uses 23 and needs 2 more"},
      {"s_mov_b32 flat_scratch_lo, 0 / s_mov_b32 s<17|18>, 0", "uses 19 and needs 6 more"},
      {"s_add_u32 flat_scratch_lo, s6, s8 / <s_mov_b32 flat_scratch_hi, s7|> / "
       "scratch_store_dword v1, v2, off",
       "flat_scratch was never written"},
  }));
  Machine machine(64, 0, "gfx900");
  machine.dispatch.program.sgprs = 24;
  check_remedy(std::move(machine), text, report);
}

TEST_CASE("gfx11 needs waits between ALU instructions") {
  const std::string exec_changes = "v_mov_b32 v3, 0 / s_mov_b64 exec, 1 / ";
  const std::string mask = "s_mov_b64 s[10:11], 1 / v_cndmask_b32 v3, v1, v2, s[10:11] / ";
  const std::string vcc = "s_mov_b64 vcc, 1 / v_cndmask_b32 v3, v1, v2, vcc / ";
  const std::string nops = "v_nop / v_nop / v_nop / v_nop / ";
  const auto [text, report] = GENERATE_COPY(table<std::string, std::string>({
      {"v_cmpx_eq_u32 0, v1 / <v_nop|s_nop 7> / v_permlane64_b32 v3, v1", "VcmpxPermlane"},
      {"v_rcp_f32 v3, v1 / s_waitcnt_depctr <0xfff|0x1fff> / v_mov_b32 v4, v3", "VALUTransUse: v3"},
      {"v_rcp_f32 v3, v1 / " + nops + "v_nop / <v_nop|> / v_mov_b32 v4, v3", "VALUTransUse"},
      {"v_rcp_f32 v3, v1 / v_exp_f32 v4, v1 / <v_log_f32 v4, v1|v_nop> / v_fmac_f32 v3, v1, v1",
       "VALUTransUse"},
      {"v_rcp_f32 v3, v1 / <ds_store_b32 v1, v1|> / v_mov_b32 v4, v3", "VALUTransUse"},
      {exec_changes + "v_mov_b32 v4, 0 / <s_waitcnt_depctr 0xfff|> / v_or_b32 v5, v3, v4",
       "VALUPartialForwarding: v3"},
      {exec_changes + "v_nop / v_nop / <v_nop|> / v_mov_b32 v4, 0 / v_or_b32 v5, v3, v4",
       "VALUPartialForwarding"},
      {exec_changes + "v_mov_b32 v4, 0 / " + nops + "<v_nop|> / v_or_b32 v5, v3, v4",
       "VALUPartialForwarding"},
      {mask + "s_mov_b32 s11, 0 / s_waitcnt_depctr <0xfffe|0xf1ff> / s_mov_b32 s12, s11",
       "VALUMaskWrite: s11"},
      {mask + "v_mov_b32 v4, <s0|exec_lo> / s_mov_b32 s10, 0 / v_mov_b32 v4, s10", "VALUMaskWrite"},
      {mask + "v_cmp_eq_u32 s[10:11], 0, v0 / s_waitcnt_depctr <0xf1ff|0xfffd> / v_mov_b32 v4, s10",
       "VALUMaskWrite"},
      {mask + "v_cmp_eq_u32 s[10:11], 0, v0 / s_mov_b32 <s12|m0>, 0 / v_mov_b32 v4, s10",
       "VALUMaskWrite"},
      {vcc + "v_cmp_eq_u32 vcc, 0, v0 / s_waitcnt_depctr <0xfffd|0xf1ff> / s_mov_b32 s12, vcc_lo",
       "VALUMaskWrite: vcc_lo"},
  }));
  check_remedy(Machine(64, 0, "gfx1100"), text, report);
}

TEST_CASE("gfx11 needs waits for whole registers and before it lets go of them") {
  const auto [text, report] = GENERATE(table<std::string, std::string>({
      {"s_mov_b64 exec, 1 / global_load_b32 v3, v1, s[4:5] / s_mov_b64 exec, 2 / "
       "<s_waitcnt vmcnt(0)|> / v_mov_b32 v3, 0",
       "wait check: v3 is used"},
      {"scratch_store_b32 off, v1, off / global_store_b32 v1, v1, s[4:5] / "
       "s_waitcnt_vscnt null, <1|2> / s_nop 0 / s_sendmsg 3",
       "wait check: the wave gives up its scratch"},
      {"<s_nop 0|> / s_sendmsg 3", "delay check: MSG_DEALLOC_VGPRS must follow s_nop"},
      {"s_nop 0 / s_sendmsg 3 / <s_nop 0|v_mov_b32 v1, 0>", "has given up its vector registers"},
  }));
  check_remedy(Machine(64, 0, "gfx1100"), text, report);
}

TEST_CASE("a parameter load waits for those who used its register, and is waited for") {
  const std::string load = "lds_param_load v3, attr0.x";
  const std::string store = "v_mov_b32 v3, 0 / global_store_b32 v1, v3, s[4:5] / ";
  const auto [text, report] = GENERATE_COPY(table<std::string, std::string>({
      {"v_mov_b32 v4, v3 / v_nop / v_nop / " + load + " wait_vdst:<2|3>", "LdsDirectVALU: v3"},
      {"v_mov_b32 v3, 0 / v_rcp_f32 v4, v1 / v_nop / " + load + " wait_vdst:<0|1>",
       "LdsDirectVALU"},
      {store + "<s_waitcnt_depctr 0xffe3|> / " + load, "LdsDirectVMEM: v3"},
      {store + "<s_waitcnt_vscnt null, 0|s_waitcnt 0> / " + load, "LdsDirectVMEM"},
      {"v_mov_b32 v3, 0 / ds_store_b32 v1, v3 / <v_nop|s_nop 7> / " + load, "LdsDirectVMEM"},
      {load + " / lds_param_load v4, attr0.y / v_interp_p10_f32 v5, v3, v1, v3 wait_exp:<1|2>",
       "wait check: v3 is used while the load"},
      {load + " / exp mrt0 v1, off, off, off / s_waitcnt expcnt(<0|1>) / v_mov_b32 v4, v3",
       "s_waitcnt expcnt is missing"},
  }));
  Machine machine(64, 0, "gfx1100");
  machine.stage = GraphicsPort::Stage::pixel;
  check_remedy(std::move(machine), text, report);
}

TEST_CASE("a parameter load fills each quad that has an active lane") {
  Machine machine(32, 0, "gfx1100");
  machine.stage = GraphicsPort::Stage::pixel;
  REQUIRE(machine.run(R"(s_mov_b32 exec_lo, 0x80
                         v_mov_b32 v0, 0
                         v_mov_b32 v1, 0.5
                         lds_param_load v2, attr0.x
                         v_interp_p10_f32 v3, v2, v1, v2
                         v_interp_p2_f32 v4, v2, v1, v3
                         global_store_b64 v0, v[3:4], s[4:5]
                         s_endpgm)") == "");
  CHECK(std::bit_cast<float>(machine.data[0]) == 2);
  CHECK(std::bit_cast<float>(machine.data[1]) == 4);
}

TEST_CASE("gfx9 needs a wait state between m0 and an interpolation") {
  Machine machine(64, 0, "gfx900");
  machine.stage = GraphicsPort::Stage::pixel;
  check_remedy(std::move(machine),
               "s_mov_b32 m0, m0 / <s_nop 0|> / v_interp_mov_f32 v3, p0, attr0.x",
               "a SALU instruction writes m0");
}

TEST_CASE("the attribute ring is written before the last position leaves") {
  const std::string store = "buffer_store_b32 v1, v1, s[0:3], 0 idxen";
  const std::string position = "exp pos0 v1, v1, v1, v1 done";
  const auto [text, report] = GENERATE_COPY(table<std::string, std::string>({
      {store + " / <s_waitcnt_vscnt null, 0|> / " + position, "attribute ring may be in flight"},
      {position + " / <|" + store + ">", "after the last position export"},
  }));
  Machine machine(64, 0, "gfx1100");
  machine.stage = GraphicsPort::Stage::ngg;
  machine.dispatch.program.user_data[1] |= 0xc0100000;  // Swizzled, with a stride of 16 bytes.
  check_remedy(std::move(machine), text, report);
}

TEST_CASE("a gfx9 image instruction reads as many coordinates as its descriptor has axes") {
  // A linear 2D image of one 32-bit texel, where `data` is.
  const std::string image =
      "s_lshr_b64 s[12:13], s[4:5], 8 / s_mov_b32 s13, 0x10400000 / s_mov_b32 s14, 0 / "
      "s_mov_b32 s15, 0x90000fac / s_mov_b64 s[16:17], 0x7e000 / s_mov_b64 s[18:19], 0 / ";
  const auto [text, report] = GENERATE(table<std::string, std::string>({
      {"ds_read_b32 v2, v1 / <s_waitcnt lgkmcnt(0)|> / image_load v3, v1, s[12:19] dmask:1",
       "wait check: v2"},
      {"v_mov_b32 v14, 0 / v_mov_b32 v15, 0 / image_load v3, v<14|15>, s[12:19] dmask:1",
       "count check: the address of this image runs beyond"},
  }));
  check_remedy(Machine(64, 0, "gfx900"), image + text, report);
}

TEST_CASE("dual issue has its own limits") {
  const auto [text, report] = GENERATE(table<std::string, std::string>({
      {"v_dual_mov_b32 v2, v1 :: v_dual_mov_b32 v3, v<3|5>", "v1 and v5 from the same bank"},
      {"v_dual_add_f32 v2, 0, v1 :: v_dual_and_b32 v3, 0, v<2|1>", "from the same bank"},
      {"v_dual_fmac_f32 v2, 0, v1 :: v_dual_fmamk_f32 v3, 0, 0x1234, v<5|4>", "v2 and v4"},
      {"v_dual_mov_b32 v2, s0 :: v_dual_fmaak_f32 v3, <v1|s1>, v1, 0x1234", "it reads 3 scalar"},
      {"s_mov_b32 vcc_lo, 0 / v_dual_cndmask_b32 v2, <0|s0>, v1 :: v_dual_mov_b32 v3, 0", "only 1"},
      {"global_load_b32 v5, v1, s[4:5] / v_dual_mov_b32 v2, 0 :: v_dual_mov_b32 v3, v<1|5>",
       "wait check: v5"},
      {"v_rcp_f32 v5, v1 / v_dual_mov_b32 v2, 0 :: v_dual_mov_b32 v3, v<1|5>", "VALUTransUse"},
  }));
  check_remedy(Machine(32, 0, "gfx1100"), text, report);
  CHECK_THAT(Machine(64, 0, "gfx1100").run("v_dual_mov_b32 v2, 0 :: v_dual_mov_b32 v3, 0"),
             contains("dual issue needs wave32"));
}

}  // namespace
}  // namespace scoria::sim::amd
