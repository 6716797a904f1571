// A draw written by hand gives the right pixels, and each check fires when one thing is damaged.
#include <bit>
#include <map>

#include "amd/hw/isa/assembly.h"
#include "sim/amd/command_processor.h"
#include "sim/core/job.h"
#include "sim/stream.h"
#include "support/catch.h"

namespace scoria::sim::amd {
namespace {

using namespace scoria::amd::pm4;
using test::contains;

constexpr uint64_t kCommands = 0x10000;
constexpr uint64_t kVertexCode = kCommands + 0x1000;
constexpr uint64_t kPixelCode = kCommands + 0x2000;
constexpr uint64_t kCounts = kCommands + 0x3000;
constexpr uint64_t kPixels = kCommands + 0x4000;  // 8 by 8 floats, with rows 256 bytes apart.

// The upper left half of the viewport. Its parameter is the position.
const char* const kVertexShader = R"(
    v_and_b32 v1, 1, v0
    v_lshrrev_b32 v2, 1, v0
    v_cvt_f32_u32 v1, v1
    v_cvt_f32_u32 v2, v2
    v_fma_f32 v1, v1, 2.0, -1.0
    v_fma_f32 v2, v2, 2.0, -1.0
    v_mov_b32 v3, 1.0
    exp pos0 v1, v2, v3, v3 done
    exp param0 v1, v2, off, off
    s_endpgm
)";

// Writes the derivative of x, plus y.
const char* const kPixelShader = R"(
    s_mov_b32 m0, s0
    s_mov_b64 s[2:3], exec
    s_wqm_b64 exec, exec
    v_interp_p1_f32 v2, v0, attr0.x
    v_interp_p2_f32 v2, v1, attr0.x
    v_mov_b32 v3, v2 quad_perm:[0,0,0,0] fi:1
    v_sub_f32 v3, v2, v3 quad_perm:[1,1,1,1] fi:1
    s_and_b64 exec, exec, s[2:3]
    v_interp_p1_f32 v2, v0, attr0.y
    v_interp_p2_f32 v2, v1, attr0.y
    v_add_f32 v3, v3, v2
    exp mrt0 v3, off, off, off done vm
    s_endpgm
)";

template <typename Register>
std::pair<uint32_t, uint32_t> setting(const Register& value) {
  return {Register::kAddress, value.word()};
}

struct Scene {
  static constexpr auto kFour = std::bit_cast<uint32_t>(4.0F);

  std::string shaders[2] = {kVertexShader, kPixelShader};
  std::map<uint32_t, uint32_t> registers = {
      setting(SpiShaderPgmLoVs{kVertexCode >> 8}),
      setting(SpiShaderPgmHiVs{}),
      setting(SpiShaderPgmRsrc1Vs{.vgprs = 1}),
      setting(SpiShaderPgmRsrc2Vs{}),
      setting(SpiShaderPgmLoPs{kPixelCode >> 8}),
      setting(SpiShaderPgmHiPs{}),
      setting(SpiShaderPgmRsrc1Ps{.vgprs = 1}),
      setting(SpiShaderPgmRsrc2Ps{}),
      setting(VgtPrimitiveType{Topology::triangle_list}),
      setting(GeIndxOffset{}),
      setting(PaClVteCntl{.transforms = 0x3f, .vtx_w0_fmt = true}),
      setting(PaSuVtxCntl{.pix_center = true, .quant_mode = 5}),
      setting(PaClVportXscale{kFour}),
      setting(PaClVportXoffset{kFour}),
      setting(PaClVportYscale{kFour}),
      setting(PaClVportYoffset{kFour}),
      setting(SpiPsInputEna{{.persp_center = true}}),
      setting(SpiPsInputAddr{{.persp_center = true}}),
      setting(SpiPsInControl{.num_interp = 1}),
      setting(SpiShaderColFormat{1}),
      setting(DbCountControl{.zpass_enable = 1}),
      setting(CbColorControl{.mode = ColorMode::normal, .rop3 = 0xcc}),
      setting(CbColorBase{kPixels >> 8}),
      setting(CbColorInfo{.format = ColorFormat::r32, .number_type = NumberType::floating}),
      setting(CbColorAttrib2{7, 7}),
      setting(CbColorAttrib3{.resource_type = ResourceType::d2, .resource_level = 1})};
  std::vector<uint32_t> memory = std::vector<uint32_t>(0x5000 / 4);

  uint32_t& at(uint64_t address) { return memory.at((address - kCommands) / 4); }

  test::Stream commands() const {
    test::Stream stream;
    stream.add(ClearState{});
    for (const auto& [address, value] : registers) {
      if (kShSpace.contains(address)) stream.set(address, {value});
      if (kContextSpace.contains(address))
        stream.add(SetContextReg{kContextSpace.offset_of(address)}, {value});
      if (kUconfigSpace.contains(address))
        stream.add(SetUconfigReg{kUconfigSpace.offset_of(address)}, {value});
    }
    stream.invalidate_caches().add(NumInstances{1}).add(DrawIndexAuto{3, {IndexSource::counter}});
    return stream.add(EventWriteSample{Event::zpass_done, EventIndex::pixel_pipe, kCounts}).pad();
  }

  // Returns the report of the fault, or nothing.
  std::string run() {
    const test::Stream stream = commands();
    std::copy(stream.words.begin(), stream.words.end(), &at(kCommands));
    for (const unsigned stage : {0, 1}) {
      const std::vector<uint32_t> code =
          scoria::amd::isa::assemble(shaders[stage], scoria::amd::Generation::gfx10_3, 64);
      std::copy(code.begin(), code.end(), &at(stage == 0 ? kVertexCode : kPixelCode));
    }
    AddressSpace space;
    space.map({kCommands, 4 * memory.size(), reinterpret_cast<std::byte*>(memory.data())});
    Job job(space, {.budget = 10'000});
    Statistics statistics;
    const CommandBuffer buffer = {kCommands, stream.size()};
    try {
      CommandProcessor(*scoria::amd::find_gpu("gfx1030"), Ring::graphics, statistics)
          .run({&buffer, 1}, job);
    } catch (const Fault& fault) {
      return fault.what();
    }
    return "";
  }
};

TEST_CASE("a triangle is interpolated, derived, written and counted") {
  Scene scene;
  REQUIRE(scene.run() == "");
  for (uint64_t y = 0; y < 8; ++y) {
    for (uint64_t x = 0; x < 8; ++x) {
      const float expected = x + y < 7 ? 0.25F + (static_cast<float>(y) + 0.5F) / 4 - 1 : 0;
      CHECK(std::bit_cast<float>(scene.at(kPixels + 256 * y + 4 * x)) == expected);
    }
  }
  CHECK(scene.at(kCounts) == 28);
  CHECK(scene.at(kCounts + 15 * uint64_t{16} + 4) == 0x80000000);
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
  std::string& shader = scene.shaders[stage];
  shader.replace(shader.find(good), good.size(), bad);
  CHECK_THAT(scene.run(), contains(report));
}

TEST_CASE("state that is wrong or not simulated stops a draw") {
  using Setting = std::pair<uint32_t, uint32_t>;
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
      {setting(PaClVsOutCntl{.vs_out_misc_vec_ena = true}), "needs pos1"},
      {setting(SpiPsInputEna{}), "needs barycentrics"},
  }));
  Scene scene;
  scene.registers[changed.first] = changed.second;
  CHECK_THAT(scene.run(), contains(report));
}

}  // namespace
}  // namespace scoria::sim::amd
