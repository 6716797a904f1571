// What differs between the generations' packets, launches and back ends, and the checks of each.
#include <bit>

#include "amd/gfx11/hw/layouts.h"
#include "amd/gfx9/hw/layouts.h"
#include "amd/hw/pm4/decode.h"
#include "sim/amd/scene.h"
#include "support/catch.h"

namespace scoria::sim::amd {
namespace {

using namespace scoria::amd::pm4;
using test::contains;
namespace nine = scoria::amd::pm4::gfx9;
namespace eleven = scoria::amd::pm4::gfx11;

constexpr float kFirstPixel = -0.625F;

float pixel(Scene& scene, uint64_t x = 0, uint64_t y = 0) {
  return std::bit_cast<float>(scene.at(kPixels + 256 * y + 4 * x));
}

TEST_CASE("a draw reports a register that nobody has set") {
  const char* const gpu = GENERATE("gfx900", "gfx1030", "gfx1100");
  const Scene whole(gpu);
  const hw::RegisterTable table = register_table(whole.gpu.generation);
  for (const auto& [address, value] : whole.registers) {
    // CLEAR_STATE sets the former, and the shader's own check sees the latter.
    if (kContextSpace.contains(address) || table.find(address)->count == 32) continue;
    Scene scene(gpu);
    scene.registers.erase(address);
    CHECK_THAT(scene.run(), contains(table.name(address) + " has not been set"));
  }
  Scene uncleared(gpu);
  uncleared.clears_state = false;
  CHECK_THAT(uncleared.run(), contains("has not been set"));
}

TEST_CASE("a dispatch reports a register that nobody has set") {
  const auto [gpu, address] = GENERATE(table<std::string, uint32_t>({
      {"gfx900", ComputePgmRsrc1::kAddress},
      {"gfx900", ComputeStaticThreadMgmtSe3::kAddress},
      {"gfx1030", ComputePgmRsrc3::kAddress},
      {"gfx1100", ComputePgmRsrc3::kAddress},
      {"gfx1100", eleven::ComputeStaticThreadMgmtSe4::kAddress + 4},
      {"gfx1100", eleven::ComputeDispatchInterleave::kAddress},
  }));
  Scene scene(gpu);
  scene.dispatch("s_endpgm", {1, 1, 1});
  REQUIRE(scene.run() == "");
  scene.registers.erase(address);
  CHECK_THAT(scene.run(),
             contains(register_table(scene.gpu.generation).name(address) + " has not been set"));
}

TEST_CASE("each generation refuses state that it lacks or cannot run") {
  const auto [gpu, changed, report] = GENERATE(table<std::string, Setting, std::string>({
      {"gfx900", setting(GeCntl{}), "unknown register"},
      {"gfx900", setting(SpiPsInControl{.ps_w32_en = true}), "unknown bits"},
      {"gfx900", setting(CbColorInfo{.format = ColorFormat::r32, .dcc_enable = true}), "DCC is on"},
      {"gfx900", setting(CbColorInfo{.format = ColorFormat::r32, .fast_clear = true}),
       "CMASK is on"},
      {"gfx900", setting(nine::DbZInfo{.tile_surface_enable = true}), "HTILE is on"},
      {"gfx900", setting(nine::CbColorAttrib{.num_fragments = 1}), "swizzle mode 0"},
      {"gfx900", setting(nine::CbMrtEpitch{7}), "has a pitch of 8"},
      {"gfx900", setting(SpiShaderPgmRsrc1Vs{.vgprs = 1, .sgprs = 14}), "120 SGPRs"},
      {"gfx900", setting(SpiShaderPgmRsrc1Vs{.vgprs = 1, .vgpr_comp_cnt = 1}),
       "STEP_RATE_0 is zero"},
      {"gfx1100", setting(SpiShaderPgmLoVs{}), "unknown register"},
      {"gfx1100", setting(VgtShaderStagesEn{}), "only as NGG"},
      {"gfx1100", setting(eleven::CbColorFdccControl{.fdcc_enable = true}), "DCC is on"},
      {"gfx1100", setting(DbZInfo{.tile_surface_enable = true}), "HTILE is on"},
      {"gfx1100", setting(CbColorControl{.mode = ColorMode::resolve}), "a pass that decompresses"},
      {"gfx1100", setting(eleven::CbColorAttrib{.num_fragments = 1}), "swizzle mode 0"},
      {"gfx1100", setting(eleven::VgtGsOutPrimType{}), "VGT_GS_OUT_PRIM_TYPE is not"},
      {"gfx1100", setting(SpiShaderIdxFormat{}), "SPI_SHADER_IDX_FORMAT"},
      {"gfx1100", setting(eleven::SpiAttributeRingSize{.mem_size = 1}), "is not mapped"},
      {"gfx1100", setting(eleven::SpiAttributeRingSize{.mem_size = 50}), "bytes of attribute ring"},
      {"gfx1100", setting(SpiShaderPgmRsrc2Ps{.shared_vgpr_cnt = 1}), "shared_vgpr_cnt"},
      {"gfx1100", setting(SpiShaderPgmRsrc2Ps{.scratch_en = true}),
       "SCRATCH_BASE_HI has not been set"},
      {"gfx1100", setting(eleven::VgtShaderStagesEn{.es_en = EsStage::vertex, .primgen_en = true}),
       "before s_sendmsg has allocated"},
  }));
  Scene scene(gpu);
  scene.set({changed});
  CHECK_THAT(scene.run(), contains(report));
}

TEST_CASE("linear depth is refused") {
  const auto [gpu, info] =
      GENERATE(table<std::string, uint32_t>({{"gfx900", nine::DbZInfo::kAddress},
                                             {"gfx1030", DbZInfo::kAddress},
                                             {"gfx1100", DbZInfo::kAddress}}));
  Scene scene(gpu);
  scene.set(
      {setting(DbDepthControl{.z_enable = true}), {info, DbZInfo{DepthFormat::float32}.word()}});
  CHECK_THAT(scene.run(), contains("a swizzle mode for depth"));
}

TEST_CASE("the generations' shaders must export in their own ways") {
  const auto [gpu, stage, good, bad, report] =
      GENERATE(table<std::string, int, std::string, std::string, std::string>({
          {"gfx1100", 0, "exp prim", "s_mov_b32 m0, 0x1003\ns_sendmsg 9\nexp prim",
           "allocated already"},
          {"gfx1100", 0, "s5 idxen", "s5 idxen offset:4", "two pieces of a swizzled buffer"},
          {"gfx900", 1, "exp mrt0 v3, off, off, off done vm", "", "marked as done"},
          {"gfx900", 1, "exp mrt0", "s_mov_b64 exec, 0\nexp mrt0", "the wave kills pixels"},
          {"gfx1030", 1, "exp mrt0", "s_mov_b64 exec, 0\nexp mrt0", "the wave kills pixels"},
          {"gfx1100", 1, "exp mrt0", "s_mov_b64 exec, 0\nexp mrt0", "the wave kills pixels"},
      }));
  Scene scene(gpu);
  scene.set({setting(SpiShaderColFormat{})});
  scene.edit(stage, good, bad);
  CHECK_THAT(scene.run(), contains(report));
}

TEST_CASE("vertex indices are clamped") {
  Scene scene;
  scene.set({setting(GeMaxVtxIndx{1})});
  REQUIRE(scene.run() == "");
  CHECK(scene.at(kCounts) == 0);
}

TEST_CASE("eliminating fast clears leaves the pixels alone") {
  Scene scene("gfx900");
  scene.at(kPixels) = 7;
  scene.set({setting(CbColorControl{.mode = ColorMode::eliminate_fast_clear, .rop3 = 0xcc})});
  REQUIRE(scene.run() == "");
  CHECK(scene.at(kPixels) == 7);
  scene.set({setting(CbColorInfo{.format = ColorFormat::r32, .fast_clear = true})});
  CHECK_THAT(scene.run(), contains("CMASK is on"));
}

TEST_CASE("a resolve averages all samples, though the rasteriser has one") {
  Scene scene("gfx900");
  scene.set({setting(CbColorControl{.mode = ColorMode::resolve, .rop3 = 0xcc})});
  // The scene's target becomes the second.
  for (const uint32_t address :
       {CbColorBase::kAddress, CbColorInfo::kAddress, nine::CbColorAttrib2::kAddress}) {
    scene.registers[address + CbColorBase::kStep] = scene.registers[address];
  }
  scene.registers[nine::CbMrtEpitch::kAddress + 4] = 63;
  scene.set(
      {setting(CbColorBase{kRing >> 8}),
       setting(nine::CbColorAttrib{.num_fragments = 1, .color_sw_mode = SwizzleMode::z_4kb})});
  scene.at(kRing) = std::bit_cast<uint32_t>(1.0F);
  scene.at(kRing + 4) = std::bit_cast<uint32_t>(2.0F);
  REQUIRE(scene.run() == "");
  CHECK(pixel(scene) == 1.5F);
}

TEST_CASE("gfx9 needs its scissors again after any other context register") {
  Scene scene("gfx900");
  const DrawIndexAuto draw = {3, {IndexSource::counter}};
  const auto set = [&](uint32_t address) {
    scene.work.add(SetContextReg{kContextSpace.offset_of(address)}, {0});
  };
  scene.work.add(draw);
  set(CbBlendConstant::kAddress);
  const bool repeats = GENERATE(false, true);
  if (repeats) set(PaScVportScissorTl::kAddress);
  scene.work.add(draw);
  const std::string report = scene.run();
  CHECK(report.empty() == repeats);
  if (!repeats) CHECK_THAT(report, contains("loses its scissors"));
}

TEST_CASE("gfx9 needs zpass_done just before a release") {
  const nine::ReleaseMem release = {Event::bottom_of_pipe_ts, EventIndex::end_of_pipe};
  Scene scene("gfx900");
  scene.work.add(release);
  CHECK(scene.run() == "");
  scene.work.add(release);
  CHECK_THAT(scene.run(), contains("no zpass_done comes just before it"));
}

TEST_CASE("gfx11 blends one sample only with its rate overridden") {
  Scene scene("gfx1100");
  scene.set({setting(CbBlendConstant{std::bit_cast<uint32_t>(2.0F)}),
             setting(eleven::CbBlendControl{.color_src = eleven::BlendFactor::constant_color,
                                            .enable = true})});
  CHECK_THAT(scene.run(), contains("overrides the intrinsic rate"));
  scene.set({setting(eleven::DbShaderControl{.override_intrinsic_rate_enable = true,
                                             .override_intrinsic_rate = 2})});
  REQUIRE(scene.run() == "");
  CHECK(pixel(scene) == 2 * kFirstPixel);
}

TEST_CASE("gfx11 takes both sources of a pixel from neighbouring lanes") {
  Scene scene("gfx1100");
  scene.set({setting(SpiShaderColFormat{0x11}), setting(CbTargetMask{0xf}),
             setting(eleven::CbBlendControl{.color_src = eleven::BlendFactor::src1_color,
                                            .enable = true}),
             setting(eleven::DbShaderControl{.override_intrinsic_rate_enable = true,
                                             .override_intrinsic_rate = 2})});
  // Lane 0 has 2 and 4, and lane 1 has 3 and 5.
  scene.shaders[1] = R"(
      s_wqm_b64 exec, exec
      v_mbcnt_lo_u32_b32 v0, -1, 0
      v_and_b32 v0, 1, v0
      v_cvt_f32_u32 v0, v0
      v_add_f32 v1, 4.0, v0
      v_add_f32 v0, 2.0, v0
      exp dual_src_blend0 v0, off, off, off
      exp dual_src_blend1 v1, off, off, off done
      s_endpgm)";
  REQUIRE(scene.run() == "");
  CHECK(pixel(scene, 0) == 2 * 3);
  CHECK(pixel(scene, 1) == 4 * 5);
  scene.edit(1, "dual_src_blend1", "mrt1");
  CHECK_THAT(scene.run(), contains("must go to dual_src_blend0 and 1"));
}

TEST_CASE("gfx11 takes the alpha for coverage from the depth export") {
  const std::string alpha = GENERATE("0", "1.0");
  Scene scene("gfx1100");
  scene.set(
      {setting(DbAlphaToMask{.enable = true}), setting(SpiShaderZFormat{ExportFormat::ar32})});
  scene.edit(1, "exp mrt0", "v_mov_b32 v4, " + alpha + "\nexp mrtz v4, v4, off, off\nexp mrt0");
  REQUIRE(scene.run() == "");
  CHECK(pixel(scene) == (alpha == "0" ? 0 : kFirstPixel));
}

TEST_CASE("gfx11 keeps a primitive's parameters after the vertex's") {
  Scene scene("gfx1100");
  scene.set({setting(SpiVsOutConfig{.prim_export_count = 1}),
             setting(eleven::SpiPsInputCntl{.parameter = 1, .prim_attr = true})});
  scene.registers[SpiShaderUserDataGs::kAddress + 4] += 16 << 16;  // The ring's stride.
  scene.edit(0, "s5 idxen", "s5 idxen offset:16");
  REQUIRE(scene.run() == "");
  CHECK(pixel(scene, 0, 3) == 0.25F - 1);  // Everywhere the y of lane 0.
}

TEST_CASE("gfx11 sets context registers in packed pairs") {
  Scene scene("gfx1100");
  scene.registers.erase(CbColorBase::kAddress);
  scene.registers.erase(SpiShaderColFormat::kAddress);
  const uint32_t offsets = kContextSpace.offset_of(CbColorBase::kAddress) |
                           kContextSpace.offset_of(SpiShaderColFormat::kAddress) << 16;
  const size_t header = scene.before.size();
  scene.before.add(eleven::SetContextRegPairsPacked{2}, {offsets, kPixels >> 8, 1});
  CHECK_THAT(describe_stream(scene.gpu.generation, scene.before.words),
             contains("CB_COLOR_BASE[0] value=0x140") && contains("SPI_SHADER_COL_FORMAT value=1"));
  CHECK_THAT(scene.run(), contains("lacks reset_filter_cam"));
  scene.before.words[header] |= Header{.reset_filter_cam = true}.word();
  REQUIRE(scene.run() == "");
  CHECK(pixel(scene) == kFirstPixel);
  scene.before.words[header + 1] = 4;
  CHECK_THAT(scene.run(), contains("cannot hold pairs of 4 registers"));
}

TEST_CASE("packets that a generation lacks or that are malformed there are refused") {
  using test::Stream;
  const auto [gpu, stream, report] = GENERATE(table<std::string, Stream, std::string>({
      {"gfx900", Stream().invalidate_caches(), "cannot be 7 dwords long"},
      {"gfx1030", Stream().add(eleven::EventWriteZpass{kCounts}), "unknown packet"},
      {"gfx1100",
       Stream().add(EventWriteSample{Event::zpass_done, EventIndex::pixel_pipe, kCounts}),
       "does not have this event"},
      {"gfx1100", Stream().add(EventWrite{Event::flush_and_inv_db_meta}),
       "does not have this event"},
      {"gfx1100", Stream().add(eleven::EventWriteZpass{kCounts}), "no pixel_pipe_stat_control"},
      {"gfx1100", Stream().add(eleven::AcquireMem{.pws_enable = true}), "both of its enables"},
      {"gfx1100",
       Stream().add(eleven::AcquireMem{
           .pws_enable2 = true, .pws_enable = true, .caches = {.gl2_inv = true}}),
       "only a wait in the command processor"},
  }));
  Scene scene(gpu);
  scene.work = stream;
  CHECK_THAT(scene.run(), contains(report));
}

TEST_CASE("a wave's ids are where its generation puts them") {
  // The last wave, which has one lane, stores its first three VGPRs and its size register.
  const auto [gpu, ids, size] = GENERATE(table<std::string, std::vector<uint32_t>, uint32_t>(
      {{"gfx900", {0, 4, 12}, 0x42},
       {"gfx1030", {0, 4, 12}, 0x100042},
       {"gfx1100", {4 << 10 | 12 << 20}, 0x100042}}));
  Scene scene(gpu);
  scene.dispatch(R"(
      s_cmp_lt_i32 s2, 0
      s_cbranch_scc1 end
      v_mov_b32 v3, s2
      v_mov_b32 v4, 0
      global_store_dwordx4 v4, v[0:3], s[0:1]
    end:
      s_endpgm)",
                 {1, 5, 13});
  REQUIRE(scene.run() == "");
  for (size_t index = 0; index < ids.size(); ++index)
    CHECK(scene.at(kPixels + 4 * index) == ids[index]);
  CHECK(scene.at(kPixels + 12) == size);
}

TEST_CASE("gfx11 gives a wave its scratch, in granules of 256 bytes for each engine") {
  Scene scene("gfx1100");
  scene.dispatch("v_mov_b32 v1, 7\nv_mov_b32 v0, 4\nscratch_store_dword v0, v1, off\ns_endpgm",
                 {1, 1, 1});
  scene.set({setting(ComputePgmRsrc2{.scratch_en = true}),
             setting(eleven::ComputeTmpringSize{3, 2}),
             setting(eleven::ComputeDispatchScratchBaseLo{kRing >> 8})});
  REQUIRE(scene.run() == "");
  CHECK(scene.at(kRing + (3 * 6 - 1) * uint64_t{512} + 256) == 7);
  scene.set({setting(eleven::ComputeTmpringSize{3, 1})});
  CHECK_THAT(scene.run(), contains("beyond the 4 bytes that each lane has"));
}

TEST_CASE("a pixel wave's LDS counts in its generation's granules") {
  const auto [gpu, last] = GENERATE(table<std::string, int>({{"gfx1030", 508}, {"gfx1100", 1020}}));
  for (const int offset : {last, last + 4}) {
    Scene scene(gpu);
    scene.set({setting(SpiShaderPgmRsrc2Ps{.extra_lds_size = 1})});
    scene.edit(
        1, "s_mov_b32 m0",
        "v_mov_b32 v4, 0\nds_write_b32 v4, v4 offset:" + std::to_string(offset) + "\ns_mov_b32 m0");
    CHECK(scene.run().starts_with("count check") == (offset != last));
  }
}

TEST_CASE("a workgroup's VGPRs must fit, as the hardware rounds them") {
  const auto [gpu, wgp_mode, most] =
      GENERATE(table<std::string, bool, uint32_t>({{"gfx900", false, 64},
                                                   {"gfx1030", false, 64},
                                                   {"gfx1030", true, 128},
                                                   {"gfx1100", false, 96}}));
  Scene scene(gpu);
  scene.dispatch("s_endpgm", {1024, 1, 1});
  scene.set({setting(ComputePgmRsrc1{.vgprs = most / 4 - 1, .sgprs = 1, .wgp_mode = wgp_mode})});
  CHECK(scene.run() == "");
  scene.set({setting(ComputePgmRsrc1{.vgprs = most / 4, .sgprs = 1, .wgp_mode = wgp_mode})});
  CHECK_THAT(scene.run(),
             contains("waves of " + std::to_string(most + scene.gpu.wave64_vgpr_granule)));
}

}  // namespace
}  // namespace scoria::sim::amd
