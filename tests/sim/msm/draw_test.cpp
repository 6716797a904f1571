#include <algorithm>

#include "adreno/hw/isa/assembly.h"
#include "adreno/hw/pm4/decode.h"
#include "on_a7xx.h"
#include "sim/adreno/command_processor.h"
#include "sim/core/job.h"
#include "support/catch.h"

namespace scoria::sim::adreno {
namespace {

using namespace scoria::adreno::pm4;
using test::contains;
using test::zeros;
using Words = std::vector<uint32_t>;

constexpr uint64_t kCommands = 0x100000;
constexpr uint64_t kGroup = kCommands + 0x1000;
constexpr uint64_t kVertexCode = kCommands + 0x2000;
constexpr uint64_t kFragmentCode = kCommands + 0x2400;
constexpr uint64_t kVertices = kCommands + 0x3000;
constexpr uint64_t kData = kCommands + 0x3100;
constexpr uint64_t kTarget = kCommands + 0x4000;
constexpr uint64_t kEnd = kCommands + 0x5000;
constexpr uint32_t kNone = Dispatch::kNoRegister;
constexpr uint32_t kUntouched = 77;
constexpr GrasBinControl kBins = {.buffers = BufferPlace::system};
constexpr DrawInitiator kTriangles = {Topology::triangles, IndexSource::automatic};

uint32_t bits(float value) { return std::bit_cast<uint32_t>(value); }

// What the simulator needs to be set, and has no other use for.
Packets idle_state() {
  return zeros<VfdModeCntl, HlsqControl5Reg, SpHsConfig, SpDsConfig, SpGsConfig, HlsqHsCntl,
               HlsqDsCntl, HlsqGsCntl, GrasScCntl, GrasLrzCntl, RbLrzCntl, RbAlphaControl,
               RbUnknown8811, RbUnknown88f0, GrasUnknown8110, GrasUnknown80af, VpcSoDisable,
               RbDitherCntl, VpcSoStreamCntl>();
}

// The vertex shader passes its attribute on, as the position and as the varyings 0 and 1.
Packets vertex_state() {
  return Packets()
      .set(SpVsCtrlReg0{.full_footprint = 1, .merged_registers = true})
      .set(SpVsObjFirstExecOffset{}, SpVsObjStart{kVertexCode}, SpVsObjStart{}, SpVsPvtMemParam{},
           SpVsPvtMemAddr{}, SpVsPvtMemAddr{}, SpVsPvtMemSize{})
      .set(SpVsConfig{.enabled = true}, SpVsInstrlen{1}, SpVsPvtMemHwStackOffset{})
      .set(HlsqVsCntl{.enabled = true})
      .set(SpModeControl{.isam_mode = IsamMode::gl})
      .set(VfdControl0{1, 1}, VfdControl1{kNone, kNone, kNone, kNone})
      .set(VfdFetchBaseLo{kVertices}, VfdFetchBaseHi{}, VfdFetchSize{24}, VfdFetchStride{8})
      .set(VfdDecodeInstr{.format = Format::rg32_float})
      .set(VfdDestCntl{0xf, 0})
      .set(SpVsPrimitiveCntl{2}, SpVsOut{0, 3, 0, 0xf})
      .set(SpVsVpcDst{0, 2})
      .set(VpcVsPack{6, 2})
      .set(PcVsOutCntl{6})
      .append(
          zeros<SpFloatCntl, HlsqSharedConsts, VfdAddOffset, VfdIndexOffset, VfdInstanceStartOffset,
                PcPrimitiveCntl0, PcMultiviewCntl, VfdMultiviewCntl, VpcVsClipCntl, VpcVsClipCntlV2,
                GrasVsClCntl, VpcVsLayerCntl, VpcVsLayerCntlV2, GrasVsLayerCntl>()
              .words());
}

// Positions are in pixels. Of 16 by 4, the scissor leaves out the last column.
Packets raster_state() {
  return Packets()
      .set(GrasClCntl{.no_clip = true, .no_viewport = true})
      .set(GrasScScreenScissor{}, GrasScScreenScissor{14, 3})
      .set(GrasScViewportScissor{}, GrasScViewportScissor{99, 99})
      .set(GrasScWindowScissor{}, GrasScWindowScissor{99, 99})
      .set(PcPolygonMode{PolygonMode::triangles})
      .set(VpcPolygonMode{PolygonMode::triangles})
      .set(RbBlendCntl{.sample_mask = 1})
      .set(RbMrtControl{.components = 1}, RbMrtBlendControl{}, RbMrtBufInfo{Format::r32_uint},
           RbMrtPitch{1}, RbMrtArrayPitch{}, RbMrtBaseLo{kTarget}, RbMrtBaseHi{})
      .append(zeros<PcRasterCntl, VpcUnknown9107, GrasSuCntl, GrasRasMsaaCntl, RbRasMsaaCntl,
                    SpTpRasMsaaCntl, GrasDestMsaaCntl, RbDestMsaaCntl, SpTpDestMsaaCntl,
                    RbDepthCntl, GrasSuDepthCntl, RbStencilControl, GrasSuStencilCntl, SpBlendCntl,
                    RbSrgbCntl, SpSrgbCntl, RbDepthPlaneCntl, GrasSuDepthPlaneCntl>()
                  .words());
}

Packets fragment_control(bool pixel_lod, bool full_quads) {
  return Packets().set(SpFsCtrlReg0{.full_footprint = 3,
                                    .branch_stack = 1,
                                    .varyings = true,
                                    .full_quads = full_quads,
                                    .pixel_lod = pixel_lod,
                                    .merged_registers = true});
}

// The shader finds I and J in r0.xy, and leaves its colour in r1.x.
Packets fragment_state() {
  return fragment_control(true, true)
      .set(SpFsObjFirstExecOffset{}, SpFsObjStart{kFragmentCode}, SpFsObjStart{}, SpFsPvtMemParam{},
           SpFsPvtMemAddr{}, SpFsPvtMemAddr{}, SpFsPvtMemSize{})
      .set(SpFsConfig{.enabled = true}, SpFsInstrlen{2})
      .set(HlsqFsCntl{.enabled = true})
      .set(HlsqFsCntl0{.varyings = true})
      .set(VpcCntl0{2, kNoLocation, true, kNoLocation})
      .set(GrasCntl{.perspective_pixel = true})
      .set(RbRenderControl0{.perspective_pixel = true, .varyings = true}, RbRenderControl1{},
           RbFsOutputCntl0{}, RbFsOutputCntl1{1}, RbRenderComponents{1})
      .set(HlsqControl2Reg{kNone, kNone, kNone, kNone}, HlsqControl3Reg{0, kNone, kNone, kNone},
           HlsqControl4Reg{kNone, kNone, kNone, kNone})
      .set(SpFsRenderComponents{1}, SpFsOutputCntl0{false, kNone, kNone, kNone}, SpFsOutputCntl1{1},
           SpFsOutput{4})
      .set(SpFsMrt{.format = Format::r32_uint, .is_uint = true})
      .append(zeros<SpFsPvtMemHwStackOffset, VpcVarDisable, VpcVaryingInterpMode,
                    VpcVaryingPsReplMode, SpFsPrefetchCntl, GrasSampleCntl, RbSampleCntl>()
                  .words());
}

// Leaves the pixel's X in r1.x and its Y in r1.y.
const std::string kPlace = "(rpt1)bary.f (ei)r1.x, (r)0, r0.x\n(rpt5)nop\n";
// Kills the pixels of the first column.
const std::string kKill = kPlace + "cmps.f.lt p0.x, r1.x, (1.0)\n(rpt5)nop\nkill p0.x\n";

Words joined(std::initializer_list<Packets> parts) {
  Words words;
  for (const Packets& part : parts)
    words.insert(words.end(), part.words().begin(), part.words().end());
  return words;
}

Words a6xx_stream(const Packets& last) {
  return joined({test::start_up(), idle_state(), vertex_state(), raster_state(), fragment_state(),
                 test::zeros<RbRenderCntl>()
                     .set(test::kCachePlaces)
                     .set(kBins)
                     .set(RbBinControl::from_word(kBins.word())),
                 last, test::clean_targets(kEnd - 4)});
}

Words a7xx_stream(const Packets& last) {
  Words words;
  for (const Packets& part :
       {test::start_up_values(), idle_state(), vertex_state(), raster_state(), fragment_state()})
    std::ranges::copy(test::on_a7xx(part), std::back_inserter(words));
  const Packets own =
      zeros<a7xx::GrasBinControl, a7xx::RbBinControl, a7xx::SpVsVgprConfig, a7xx::SpFsVgprConfig,
            a7xx::PcRasterCntlV2, a7xx::VpcPrimitiveCntl0, a7xx::VpcMultiviewCntl,
            a7xx::RbUnknown8e06, a7xx::HlsqFsUnknownA9aa, a7xx::SpPsAliasedComponentsControl>()
          .set(a7xx::HlsqControl5Reg{kNone, kNone})
          .set(a7xx::HlsqFsSysvalCntl{2})
          .set(a7xx::RbBufferCntl{0x3ff})
          .set_with_copies<a7xx::PcAttrBufSizeGmem>(a7xx::VpcAttrBufSizeGmem{0x20000})
          .set(a7xx::VpcAttrBufBaseGmem{0x1e0000});
  std::ranges::copy(joined({test::start_up_a7xx(), own, last, test::clean_targets_a7xx()}),
                    std::back_inserter(words));
  return words;
}

struct Canvas {
  scoria::adreno::Gpu gpu = *scoria::adreno::find_gpu("a660");
  Words (*stream)(const Packets&) = a6xx_stream;
  Words memory = Words((kEnd - kCommands) / 4);
  Options options = {.budget = 10'000};
  std::string vertex_shader = "end";

  uint32_t& at(uint64_t address) { return memory.at((address - kCommands) / 4); }
  uint32_t pixel(uint32_t x, uint32_t y) { return at(kTarget + 4 * (uint64_t{16} * y + x)); }
  uint32_t put(uint64_t address, std::span<const uint32_t> words) {
    std::copy(words.begin(), words.end(), &at(address));
    return words.size();
  }

  // Returns the report of the fault, or nothing.
  std::string run(const std::string& shader, const Packets& last) {
    std::fill(&at(kTarget), &at(kTarget + 256), kUntouched);
    put(kVertices, Words{0, 0, bits(32), 0, 0, bits(8)});
    put(kVertexCode, scoria::adreno::isa::assemble(gpu.generation, vertex_shader));
    put(kFragmentCode, scoria::adreno::isa::assemble(gpu.generation, shader));
    const CommandBuffer buffer = {kCommands, put(kCommands, stream(last))};
    AddressSpace space;
    space.map({kCommands, kEnd - kCommands, reinterpret_cast<std::byte*>(memory.data())});
    Job job(space, options);
    Statistics statistics;
    try {
      CommandProcessor(gpu, statistics).run({&buffer, 1}, job);
    } catch (const Fault& fault) {
      return fault.what();
    }
    return "";
  }

  std::string draw(const std::string& shader, Packets change = {}) {
    return run(shader, change.add(CpDrawIndxOffset{kTriangles, 1, 3}));
  }
};

TEST_CASE_METHOD(Canvas, "a triangle's varyings are interpolated, and its samples counted") {
  REQUIRE(run(kPlace + "end", Packets()
                                  .add(CpDrawIndxOffset{kTriangles, 2, 3})
                                  .set(RbSampleCountControl{.copy = true})
                                  .set_address<RbSampleCountAddr>(kData)
                                  .add(CpEventWrite{Event::zpass_done})) == "");
  CHECK(pixel(0, 0) == bits(0.5));
  CHECK(pixel(14, 3) == bits(14.5));
  CHECK(pixel(15, 3) == kUntouched);
  CHECK(at(kData) == 2 * 60);
}

TEST_CASE_METHOD(Canvas, "derivatives need their helpers") {
  const std::string coarse = "dsx (f32)(x)r1.x, r1.x\n(sy)end";
  const std::string fine = "dsxpp.1 (x)r1.x, r1.x\ndsxpp.1.p (x)r1.x, r1.x\n(sy)end";
  for (const std::string& derivative : {coarse, fine}) {
    REQUIRE(draw(kKill + derivative) == "");
    CHECK((pixel(0, 1) == kUntouched && pixel(1, 1) == bits(1) && pixel(14, 1) == bits(1)));
  }
  CHECK(draw(kPlace + coarse, fragment_control(true, false)) == "");
  CHECK_THAT(draw(kPlace + fine, fragment_control(true, false)), contains("did not launch"));
  CHECK_THAT(draw(kPlace + coarse, fragment_control(false, false)), contains("derivative check"));
  CHECK_THAT(draw(kPlace + coarse, Packets().set(SpFsPrefetchCntl{.end_of_quad = true})),
             contains("SP_FS_PREFETCH_CNTL ended"));
  CHECK_THAT(draw(kPlace + "(eq)nop\n" + coarse), contains("a helper that (eq) has ended"));
  CHECK_THAT(draw(kPlace + "(eq)nop\nquad_shuffle.diag (u32)(x)r1.x, r1.y\n(sy)end"),
             contains("derivative check"));
}

TEST_CASE_METHOD(Canvas, "a prefetch or sam reads the texel at the varyings") {
  constexpr uint64_t kTexture = kData + 0x100;
  constexpr uint64_t kSampler = kData + 0x140;
  at(kData + 64 + 12) = 42;
  put(kTexture, TextureDescriptor{.format = Format::r32_uint,
                                  .width = 16,
                                  .height = 4,
                                  .pitch = 64,
                                  .type = TextureType::d2,
                                  .address = kData,
                                  .depth = 1}
                    .pack());
  put(kSampler, SamplerDescriptor{.unnormalized = true}.pack());
  const Packets tables = fragment_control(false, false)
                             .set_address<SpFsTexConst>(kTexture)
                             .set_address<SpFsTexSamp>(kSampler)
                             .set(SpFsTexCount{1});
  const Packets prefetch = Packets(tables).set(
      SpFsPrefetchCntl{1},
      SpFsPrefetchCmd{.first_register = 4, .mask = 1, .operation = PrefetchOperation::sam});
  REQUIRE(draw("bary.f (ei)r63.x, 0, r0.x\n(sy)end", prefetch) == "");
  CHECK((pixel(3, 1) == 42 && pixel(2, 1) == 0));
  CHECK_THAT(draw("bary.f (ei)r63.x, 0, r0.x\nend", prefetch), contains("(sy) is missing"));

  const std::string sampling = kPlace + "sam (u32)(x)r1.x, r1.x, s#0, t#0\n(sy)end";
  CHECK_THAT(draw(sampling, tables), contains("derivative check"));
  put(kSampler, SamplerDescriptor{.unnormalized = true, .no_mipmaps = true}.pack());
  REQUIRE(draw(sampling, tables) == "");
  CHECK(pixel(3, 1) == 42);

  put(kSampler, SamplerDescriptor{.wrap_s = Wrap::clamp_to_border}.pack());
  CHECK_THAT(draw(sampling, tables), contains("the table of border colours is not set"));
  const auto refuses = [&](const TextureDescriptor& texture, const std::string& report) {
    put(kTexture, texture.pack());
    CHECK_THAT(draw(sampling, tables), contains(report));
  };
  refuses({.format = Format::r32_uint}, "its extent is empty");
  refuses({.x = Swizzle{7}, .format = Format::r32_uint}, "a mode is unknown");
  refuses({.format = Format::r32_uint, .type = TextureType::buffer}, "it has unknown bits");
  refuses({.format = Format::r32_uint, .width = 1, .height = 1, .address = 32},
          "not aligned to 64");
  refuses({.tile_mode = TileMode::tiled, .format = Format::rgb32_uint, .width = 1, .height = 1},
          "12 bytes cannot be tiled");
}

TEST_CASE_METHOD(Canvas, "a vertex shader cannot use samgq") {
  vertex_shader = "samgq.base0 (f32)(x)r0.x, r0.x, s#0, t#0\n(sy)end";
  CHECK_THAT(draw("end"), contains("needs samgp0 to samgp3"));
}

TEST_CASE_METHOD(Canvas, "killed fibers are in a ballot unless the option says otherwise") {
  const std::string ballot = kKill + "movmsk.w64 r48.x\n(ss)mov.u32u32 r1.x, r48.x\nend";
  REQUIRE(draw(ballot) == "");
  CHECK(pixel(1, 0) == ~0U);
  options.ballots_omit_killed = true;
  REQUIRE(draw(ballot) == "");
  CHECK(pixel(1, 0) == ~0b0101U);
}

TEST_CASE_METHOD(Canvas, "(eq) ends parked helpers, and may stand before their (jp)") {
  const std::string ballot =
      kKill + "br p0.x, #2\nnop\n(eq)nop\n(jp)movmsk.w64 r48.x\n(ss)mov.u32u32 r1.x, r48.x\nend";
  CHECK_THAT(draw(ballot), contains("helpers take part in a ballot, and (eq) has ended them"));
  options.set(Check::derivative, Severity::off);
  REQUIRE(draw(ballot) == "");
  CHECK(pixel(1, 0) == 0x5ffffffa);
}

TEST_CASE_METHOD(Canvas, "helpers and killed fibers write no memory") {
  at(kData) = 0;
  REQUIRE(draw(kKill + "mov.u32u32 r2.x, " + std::to_string(kData) +
               "\nmov.u32u32 r2.y, 0\nmov.u32u32 r2.z, 1\n(rpt5)nop\n"
               "atomic.g.add.untyped.1d.u32.1.g r2.w, r2.x, r2.z\n(sy)end") == "");
  CHECK(at(kData) == 56);
}

TEST_CASE_METHOD(Canvas, "each check fires on a bad fragment shader") {
  const auto [shader, report] = GENERATE(table<std::string, std::string>({
      {"bary.f r1.x, 0, r0.x\nend", "no (ei) has released"},
      {kPlace + "bary.f r1.x, 0, r0.x\nend", "(ei) has released the varyings"},
      {"cmps.f.lt p0.x, r0.x, (1.0)\n(rpt5)nop\nkill p0.x\nend", "kill comes before"},
      {kKill + "predt\nkill p0.x\nend", "kill while predication is on"},
      {kPlace + "cmps.f.lt p0.x, r1.x, (1.0)\n(rpt5)nop\nbr p0.x, #2\nnop\n(eq)nop\nend",
       "(jp) is missing"},
      {"bary.f (ei)r1.x, 2, r0.x\nend", "varying 2 is beyond"},
      {"bary.f (ei)r1.x, h(0), hr0.x\nend", "half barycentrics"},
      {"flat.b (ei)r1.x, 0, 0\nend", "does not make varying 0 flat"},
      {kPlace + "rcp r1.x, r1.y\nend", "r1.x may still be written"},
      {kPlace + "jump #0", "watchdog"},
  }));
  CHECK_THAT(draw(shader), contains(report));
}

TEST_CASE_METHOD(Canvas, "a draw needs registers that agree, and modes that are simulated") {
  const auto refuses = [&](const Packets& change, const std::string& report) {
    CHECK_THAT(draw(kPlace + "end", change), contains(report));
  };
  const auto with = [](const auto& value) { return Packets().set(value); };
  refuses(with(GrasBinControl{}).set(RbBinControl{}), "GMEM");
  refuses(Packets().add(CpSetMarker{Marker::bin_render_start}), "GMEM");
  refuses(Packets().add(CpEventWrite{Event::blit}), "GMEM");
  refuses(with(RbRenderCntl{.compressed_targets = 1}), "UBWC");
  refuses(with(GrasClCntl{.no_viewport = true}), "GRAS_CL_GUARDBAND_CLIP_ADJ has not been set");
  refuses(with(SpGsConfig{.enabled = true}), "geometry and tessellation");
  refuses(with(HlsqVsCntl{65, true}).set(HlsqFsCntl{64, true}), "516 vec4s of constants");
  refuses(with(HlsqFsCntl{127, true})
              .set(HlsqSharedConsts{true})
              .set(SpModeControl{false, IsamMode::gl, true}),
          "reaches into the shared constants");
  refuses(with(VpcSoStreamCntl{1}), "transform feedback");
  refuses(with(VfdFetchBaseLo{kEnd}), "not mapped");
  refuses(with(VfdDecodeInstr{.format = Format::bc1}), "cannot be fetched");
  refuses(with(VfdDestCntl{0xf, 1}), "beyond the footprint");
  refuses(with(PcVsOutCntl{7}), "different strides");
  refuses(with(SpVsPrimitiveCntl{0}), "needs 1 to 32");
  refuses(with(SpVsVpcDst{0, 3}), "beyond the vertex's stride");
  refuses(with(PcRasterCntl{.discard = true}), "VPC_UNKNOWN_9107 disagree");
  refuses(with(GrasDestMsaaCntl{Samples::two})
              .set(RbDestMsaaCntl{Samples::two})
              .set(SpTpDestMsaaCntl{Samples::two}),
          "differ in their samples");
  refuses(with(HlsqFsCntl0{ThreadSize::wave128, true}), "different wave sizes");
  refuses(with(HlsqFsCntl0{}), "whether there are varyings");
  refuses(with(VpcCntl0{129}), "at most 128");
  refuses(with(VpcVarDisable{2}), "varying 1 is beyond");
  refuses(with(GrasCntl{}), "RB_RENDER_CONTROL0 disagree");
  refuses(with(HlsqControl2Reg{0, kNone, kNone, kNone}), "the face has a register");
  refuses(with(RbFsOutputCntl0{.depth = true}), "RB_FS_OUTPUT_CNTL0 disagree");
  refuses(with(RbDepthCntl{.test = true}), "GRAS_SU_DEPTH_CNTL disagree");
  refuses(with(RbDepthCntl{.bounds = true}), "without reading it");
  refuses(with(RbStencilControl{.test = true}), "GRAS_SU_STENCIL_CNTL disagree");
  refuses(with(SpBlendCntl{1}), "RB_BLEND_CNTL disagree");
  refuses(with(SpFsMrt{Format::r32_uint}), "number type");
  refuses(with(RbMrtBufInfo{Format::bc1}), "cannot be drawn to");
  const RbMrtControl blended = {.blend_color = true, .components = 1};
  refuses(with(blended), "does not read it");
  refuses(with(SpBlendCntl{1})
              .set(RbBlendCntl{1})
              .set(blended, RbMrtBlendControl{BlendFactor::source1_color}),
          "second source");

  const auto refuses_packet = [&](const auto& packet, const std::string& report) {
    CHECK_THAT(run("end", Packets().add(packet)), contains(report));
  };
  refuses_packet(CpDrawIndxOffset{{.topology = Topology::points, .geometry = true}}, "geometry");
  refuses_packet(CpDrawIndxOffset{{Topology::lines_adjacency}}, "adjacency");
  refuses_packet(CpDrawIndxOffset{{Topology::points, IndexSource::buffer}},
                 "does not suit the source");
  refuses_packet(CpDrawIndirectMulti{kTriangles, IndirectKind::indexed}, "does not suit its kind");
}

TEST_CASE_METHOD(Canvas, "a draw state runs at the next draw, and again only if it is dirty") {
  const uint32_t seven = 7;
  const Packets write = Packets().add(CpMemWrite{kData}, {&seven, 1});
  const CpSetDrawState group = {
      .dwords = put(kGroup, write.words()), .sysmem = true, .address = kGroup};
  const auto runs_again = [&](const CpSetDrawState& second) {
    const uint32_t zero = 0;
    REQUIRE(draw(kPlace + "end", Packets()
                                     .add(group)
                                     .add(CpDrawIndxOffset{kTriangles, 1, 3})
                                     .add(second)
                                     .add(CpMemWrite{kData}, {&zero, 1})) == "");
    return at(kData) == seven;
  };
  CpSetDrawState dirty = group;
  dirty.dirty = true;
  CHECK_FALSE(runs_again(group));
  CHECK(runs_again(dirty));
  dirty.sysmem = false;
  CHECK_FALSE(runs_again(dirty));

  put(kGroup, Packets().add(CpDrawIndxOffset{kTriangles, 1, 3}).words());
  CHECK_THAT(draw("end", Packets().add(group)), contains("a draw state cannot draw"));
}

struct A7xxCanvas : Canvas {
  A7xxCanvas() {
    gpu = *scoria::adreno::find_gpu("a750");
    stream = a7xx_stream;
  }
};

TEST_CASE_METHOD(A7xxCanvas, "alias.rt gives a component of an output") {
  const std::string shader = "shps #3\nalias.rt.b32.0 rt0.x, (0x2a)\nshpe\n" + kPlace + "end";
  REQUIRE(draw(shader) == "");
  CHECK(pixel(1, 0) == bits(1.5));
  const Packets aliased =
      Packets().set(a7xx::SpPsAliasedComponentsControl{true}, a7xx::SpPsAliasedComponents{1});
  REQUIRE(draw(shader, aliased) == "");
  CHECK(pixel(1, 0) == 42);
  CHECK_THAT(draw(kPlace + "end", aliased), contains("no alias.rt has given it"));
  CHECK_THAT(draw("shps #3\nalias.rt.b32.0 rt0.x, (0x1)\nalias.tex.b32.0 r40.x, (0x1)"),
             contains("it would hang"));
}

TEST_CASE_METHOD(A7xxCanvas, "a draw on a7xx needs its own registers to agree") {
  const auto refuses = [&](const auto& value, const std::string& report) {
    CHECK_THAT(draw(kPlace + "end", Packets().set(value)), contains(report));
  };
  refuses(a7xx::RbBufferCntl{}, "GMEM");
  refuses(a7xx::PcRasterCntlV2{.discard = true}, "PC_RASTER_CNTL and PC_RASTER_CNTL_V2 differ");
  refuses(a7xx::VpcPrimitiveCntl0{true}, "VPC_PRIMITIVE_CNTL_0 differ");
  refuses(a7xx::VpcAttrBufBaseGmem{0x1d0000}, "the attribute buffer must lie");
  refuses(a7xx::HlsqFsSysvalCntl{3}, "system values take 2 registers");
  refuses(a7xx::GrasFsrConfig{true, 1}, "coarse shading rates");
  refuses(a7xx::RbMrtBufInfo{.format = Format::r32_uint, .compressed = true}, "UBWC");
  gpu.can.needs_fragment_constants = true;
  refuses(a7xx::HlsqFsCntl{0, true}, "constant length must not be zero");
}

}  // namespace
}  // namespace scoria::sim::adreno
