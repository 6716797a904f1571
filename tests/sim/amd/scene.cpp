#include "sim/amd/scene.h"

#include <bit>

#include "amd/gfx11/hw/layouts.h"
#include "amd/gfx9/hw/layouts.h"
#include "amd/hw/isa/assembly.h"
#include "amd/hw/pm4/decode.h"
#include "sim/amd/command_processor.h"
#include "sim/core/job.h"

namespace scoria::sim::amd {
namespace {

namespace pm4 = scoria::amd::pm4;
using namespace pm4;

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

const char* const kGfx9PixelShader = R"(
    s_mov_b32 m0, s0
    s_nop 0
    v_interp_p1_f32 v2, v0, attr0.y
    v_interp_p2_f32 v2, v1, attr0.y
    v_add_f32 v3, 0x3e800000, v2
    exp mrt0 v3, off, off, off done vm
    s_endpgm
)";

// The ring's descriptor is in s[8:11].
const char* const kGfx11VertexShader = R"(
    s_mov_b64 exec, 1
    exp prim v0, off, off, off done
    s_mov_b64 exec, 7
    v_and_b32 v1, 1, v5
    v_lshrrev_b32 v2, 1, v5
    v_cvt_f32_u32 v1, v1
    v_cvt_f32_u32 v2, v2
    v_fma_f32 v1, v1, 2.0, -1.0
    v_fma_f32 v2, v2, 2.0, -1.0
    v_mov_b32 v3, 1.0
    v_mov_b32 v4, 1.0
    s_lshl_b32 s5, s5, 9
    buffer_store_dwordx4 v[1:4], v5, s[8:11], s5 idxen
    s_waitcnt_vscnt null, 0
    exp pos0 v1, v2, v3, v3 done
    s_endpgm
)";

const char* const kGfx11PixelShader = R"(
    s_mov_b32 m0, s0
    s_mov_b64 s[2:3], exec
    s_wqm_b64 exec, exec
    lds_param_load v2, attr0.y
    s_mov_b64 exec, s[2:3]
    s_waitcnt expcnt(0)
    v_interp_p10_f32 v3, v2, v0, v2
    v_interp_p2_f32_inreg v3, v2, v1, v3
    v_add_f32 v3, 0x3e800000, v3
    exp mrt0 v3, off, off, off done
    s_endpgm
)";

void set_legacy_stage(Scene& scene) {
  scene.shaders[0] = kVertexShader;
  scene.set(
      {setting(SpiShaderPgmLoVs{kVertexCode >> 8}), setting(SpiShaderPgmHiVs{}),
       setting(SpiShaderPgmRsrc1Vs{.vgprs = 1, .sgprs = 1}), setting(SpiShaderPgmRsrc2Vs{}),
       setting(SpiShaderPgmRsrc3Vs{.cu_en = 1}), setting(SpiShaderLateAllocVs{}),
       setting(CbColorInfo{.format = ColorFormat::r32, .number_type = NumberType::floating})});
}

void set_geometry_engine(Scene& scene) {
  scene.set({setting(GeCntl{}), setting(GePcAlloc{}), setting(GeStereoCntl{}),
             setting(GeUserVgprEn{}), setting(GeMaxVtxIndx{UINT32_MAX}),
             setting(SpiShaderPgmRsrc4Ps{}), setting(CbColorAttrib2{7, 7})});
}

void set_gfx10_3(Scene& scene) {
  set_legacy_stage(scene);
  set_geometry_engine(scene);
  scene.shaders[1] = kPixelShader;
  scene.set({setting(SpiShaderPgmRsrc4Vs{}),
             setting(CbColorAttrib3{.resource_type = ResourceType::d2, .resource_level = 1})});
  scene.before.invalidate_caches();
  scene.work.add(EventWriteSample{Event::zpass_done, EventIndex::pixel_pipe, kCounts});
}

void set_gfx9(Scene& scene) {
  namespace own = pm4::gfx9;
  set_legacy_stage(scene);
  scene.shaders[1] = kGfx9PixelShader;
  scene.set({setting(own::IaMultiVgtParam{}), setting(own::GeMaxVtxIndx{UINT32_MAX}),
             setting(PaScVportScissorTl{}), setting(own::CbColorAttrib2{7, 7}),
             setting(own::CbMrtEpitch{63}),
             setting(own::CbColorAttrib{.resource_type = ResourceType::d2})});
  scene.before.add(own::AcquireMem{.caches = {.tc_wb_action = true,
                                              .tcl1_action = true,
                                              .tc_action = true,
                                              .sh_kcache_action = true,
                                              .sh_icache_action = true}});
  scene.work.add(EventWriteSample{Event::zpass_done, EventIndex::pixel_pipe, kCounts});
}

void set_gfx11(Scene& scene) {
  namespace own = pm4::gfx11;
  set_geometry_engine(scene);
  scene.shaders[0] = kGfx11VertexShader;
  scene.shaders[1] = kGfx11PixelShader;
  scene.set({setting(SpiShaderPgmLoEs{kVertexCode >> 8}), setting(SpiShaderPgmHiEs{}),
             setting(SpiShaderPgmRsrc1Gs{.vgprs = 2}), setting(SpiShaderPgmRsrc2Gs{.user_sgpr = 4}),
             setting(SpiShaderPgmRsrc3Gs{.cu_en = 1}), setting(own::SpiShaderPgmRsrc4Gs{}),
             setting(own::VgtShaderStagesEn{.es_en = EsStage::vertex,
                                            .primgen_en = true,
                                            .primgen_passthru_en = true,
                                            .primgen_passthru_no_msg = true}),
             setting(own::VgtGsOutPrimType{OutputPrimitive::triangles}),
             setting(SpiShaderIdxFormat{PositionFormat::one_component}),
             setting(own::SpiGsThrottleCntl1{}), setting(own::SpiGsThrottleCntl2{}),
             setting(own::SpiAttributeRingBase{kRing >> 16}), setting(own::SpiAttributeRingSize{}),
             setting(own::CbColorInfo{ColorFormat::r32, NumberType::floating}),
             setting(own::CbColorAttrib3{.resource_type = ResourceType::d2})});
  const own::BufferDescriptor ring = {.address = kRing,
                                      .stride = 16,
                                      .swizzle_enable = own::BufferSwizzle::bytes16,
                                      .records = kEnd - kRing,
                                      .format = own::TexelFormat::r32g32b32a32_float,
                                      .index_stride = 2};
  uint32_t address = SpiShaderUserDataGs::kAddress - 4;
  for (const uint32_t word : ring.pack()) scene.registers[address += 4] = word;
  const auto [low, high] = own::PixelPipeControl{.stride = 2, .back_ends = 0xffffff}.pack();
  scene.before.invalidate_caches();
  scene.work
      .add(EventWriteSample{Event::pixel_pipe_stat_control, EventIndex::pixel_pipe,
                            uint64_t{high} << 32 | low})
      .add(own::EventWriteZpass{kCounts});
}

test::Stream commands(const Scene& scene) {
  test::Stream stream;
  if (scene.clears_state) stream.add(ClearState{});
  for (const auto& [address, value] : scene.registers) {
    if (kShSpace.contains(address)) stream.set(address, {value});
    if (kContextSpace.contains(address))
      stream.add(SetContextReg{kContextSpace.offset_of(address)}, {value});
    if (kUconfigSpace.contains(address))
      stream.add(SetUconfigReg{kUconfigSpace.offset_of(address)}, {value});
  }
  for (const test::Stream* part : {&scene.before, &scene.work}) {
    stream.words.insert(stream.words.end(), part->words.begin(), part->words.end());
  }
  return stream.pad();
}

}  // namespace

Scene::Scene(std::string_view name) : gpu(*scoria::amd::find_gpu(name)) {
  constexpr auto kFour = std::bit_cast<uint32_t>(4.0F);
  set({setting(SpiShaderPgmLoPs{kPixelCode >> 8}),
       setting(SpiShaderPgmHiPs{}),
       setting(SpiShaderPgmRsrc1Ps{.vgprs = 1, .sgprs = 1}),
       setting(SpiShaderPgmRsrc2Ps{}),
       setting(SpiShaderPgmRsrc3Ps{.cu_en = 1}),
       setting(VgtPrimitiveType{Topology::triangle_list}),
       setting(GeIndxOffset{}),
       setting(GeMinVtxIndx{}),
       setting(VgtInstanceBaseId{}),
       setting(SpiShaderPosFormat{PositionFormat::four_components}),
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
       setting(CbColorBase{kPixels >> 8})});
  work.add(NumInstances{1}).add(DrawIndexAuto{3, {IndexSource::counter}});
  constexpr void (*kSetters[])(Scene&) = {set_gfx10_3, set_gfx9, set_gfx11};
  kSetters[static_cast<size_t>(gpu.generation)](*this);
}

void Scene::set(std::initializer_list<Setting> settings) {
  for (const auto& [address, value] : settings) registers[address] = value;
}

void Scene::edit(int stage, const std::string& good, const std::string& bad) {
  shaders[stage].replace(shaders[stage].find(good), good.size(), bad);
}

void Scene::dispatch(const std::string& shader, std::array<uint32_t, 3> threads) {
  shaders[1] = shader;
  registers.clear();
  // Whatever the generation has.
  for (const hw::Layout& layout : register_table(gpu.generation).layouts) {
    if (!kComputeSpace.contains(layout.number)) continue;
    for (uint32_t index = 0; index < layout.count; ++index)
      registers[layout.number + 4 * index] = 0;
  }
  set({setting(ComputePgmLo{kPixelCode >> 8}), setting(ComputePgmRsrc1{.vgprs = 1, .sgprs = 1}),
       setting(ComputePgmRsrc2{.user_sgpr = 2, .tg_size_en = true, .tidig_comp_cnt = 2}),
       setting(ComputeUserData{kPixels}), setting(ComputeStaticThreadMgmtSe0{1})});
  for (uint32_t axis = 0; axis < 3; ++axis)
    registers[ComputeNumThread::kAddress + 4 * axis] = threads[axis];
  work = {};
  work.add(DispatchDirect{1, 1, 1, {.compute_shader_en = true}});
}

std::string Scene::run() {
  const test::Stream stream = commands(*this);
  std::copy(stream.words.begin(), stream.words.end(), &at(kCommands));
  for (const unsigned stage : {0, 1}) {
    const std::vector<uint32_t> code =
        scoria::amd::isa::assemble(shaders[stage], gpu.generation, 64);
    std::copy(code.begin(), code.end(), &at(stage == 0 ? kVertexCode : kPixelCode));
  }
  AddressSpace space;
  space.map({kCommands, 4 * memory.size(), reinterpret_cast<std::byte*>(memory.data())});
  Job job(space, {.budget = 10'000});
  Statistics statistics;
  const CommandBuffer buffer = {kCommands, stream.size()};
  try {
    CommandProcessor(gpu, Ring::graphics, statistics).run({&buffer, 1}, job);
  } catch (const Fault& fault) {
    return fault.what();
  }
  return "";
}

}  // namespace scoria::sim::amd
