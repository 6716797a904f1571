// A draw written by hand gives the right pixels, and each check fires when one thing is damaged.
#include <bit>

#include "sim/amd/scene.h"
#include "support/catch.h"

namespace scoria::sim::amd {
namespace {

using namespace scoria::amd::pm4;
using test::contains;

TEST_CASE("a triangle is interpolated, derived, written and counted") {
  Scene scene(GENERATE("gfx900", "gfx1030", "gfx1100"));
  INFO(scene.gpu.name);
  REQUIRE(scene.run() == "");
  for (uint64_t y = 0; y < 8; ++y) {
    for (uint64_t x = 0; x < 8; ++x) {
      const float expected = x + y < 7 ? 0.25F + (static_cast<float>(y) + 0.5F) / 4 - 1 : 0;
      CHECK(std::bit_cast<float>(scene.at(kPixels + 256 * y + 4 * x)) == expected);
    }
  }
  CHECK(scene.at(kCounts) == 28);
  CHECK(scene.at(kCounts + (scene.gpu.shader_engines * 4 - 1) * uint64_t{16} + 4) == 0x80000000);
}

TEST_CASE("each check fires on a damaged vertex or pixel shader") {
  const auto [stage, good, bad,
              report] = GENERATE(table<int, std::string, std::string, std::string>({
      {0, "v3 done", "v3", "without its last position export"},
      {0, "exp pos0", "exp pos1", "needs pos0 of every vertex"},
      {0, "exp param0", "exp param1", "count check: it exports a parameter beyond the 1"},
      {0, "exp param0", "exp pos1", "was marked as the last"},
      {0, "exp param0", "exp mrt0", "this stage cannot export"},
      {0, "exp param0", "s_mov_b64 exec, 0\nexp param0", "with no lane active"},
      {0, "s_endpgm", "v_mov_b32 v1, 0\ns_endpgm", "s_waitcnt expcnt is missing"},
      {0, "s_endpgm", "s_waitcnt expcnt(1)\nv_mov_b32 v3, 0\nv_mov_b32 v2, 0", "wait check: v2"},
      {0, "s_endpgm", "s_sendmsg 9", "this message is not simulated"},
      {0, "s_endpgm", "v_interp_mov_f32 v4, p0, attr0.x", "only a pixel wave"},
      {1, "s_wqm_b64 exec, exec", "", "derivative check: it reads helper lane"},
      {1, "v_interp_p2_f32", "s_mov_b64 exec, s[2:3]\nv_interp_p2_f32", "derivative check"},
      {1, "s_mov_b32 m0, s0", "", "m0 does not hold"},
      {1, "attr0.y", "attr1.y", "declares only 1 attributes"},
      {1, "done vm", "vm", "marked as done"},
      {1, "v3, off, off, off done", "v3, v3, off, off compr done", "as SPI_SHADER_COL_FORMAT says"},
      {1, "s_endpgm", "again: s_branch again", "the pixel wave from (0, 0)"},
  }));
  INFO(good << " -> " << bad);
  Scene scene;
  scene.edit(stage, good, bad);
  CHECK_THAT(scene.run(), contains(report));
}

TEST_CASE("state that is wrong or not simulated stops a draw") {
  const auto [changed, report] = GENERATE(table<Setting, std::string>({
      {setting(CbColorInfo{.format = ColorFormat::r32, .dcc_enable = true}), "DCC is on"},
      {setting(CbColorInfo{.format = ColorFormat::r32, .compression = true}),
       "FMASK or CMASK is on"},
      {setting(DbZInfo{.tile_surface_enable = true}), "HTILE is on"},
      {setting(CbColorControl{.mode = ColorMode::dcc_decompress}), "a pass that decompresses"},
      {setting(CbColorView{.mip_level = 1}), "a level that it has"},
      {setting(CbColorAttrib{.num_fragments = 1}), "swizzle mode 0 is not simulated"},
      {setting(CbColorAttrib3{.color_sw_mode = SwizzleMode::s_64kb, .resource_level = 1}),
       "not aligned to its blocks"},
      {setting(VgtShaderStagesEn{.gs_en = true}), "geometry and mesh shaders"},
      {setting(VgtPrimitiveType{Topology::patch_list}), "the topology 9"},
      {setting(VgtStrmoutConfig{1}), "VGT_STRMOUT_CONFIG"},
      {setting(PaClVteCntl{}), "a partial viewport transform"},
      {setting(PaSuVtxCntl{}), "PA_SU_VTX_CNTL"},
      {setting(PaScModeCntl0{.line_stipple_enable = true}), "line_stipple_enable"},
      {setting(PaScCliprectRule{}), "PA_SC_CLIPRECT_RULE"},
      {setting(PaClVsOutCntl{.vs_out_misc_vec_ena = true}), "does not have the 2 vectors"},
      {setting(VgtInstanceBaseId{1}), "VGT_INSTANCE_BASE_ID"},
      {setting(SpiVsOutConfig{.prim_export_count = 1}), "prim_export_count"},
      {setting(SpiPsInputEna{}), "needs barycentrics"},
  }));
  Scene scene;
  scene.set({changed});
  CHECK_THAT(scene.run(), contains(report));
}

}  // namespace
}  // namespace scoria::sim::amd
