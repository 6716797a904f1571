#include "sim/adreno/command_processor.h"

#include <algorithm>
#include <numeric>

#include "adreno/hw/pm4/decode.h"
#include "on_a7xx.h"
#include "sim/core/job.h"
#include "support/catch.h"

namespace scoria::sim::adreno {
namespace {

using namespace scoria::adreno::pm4;
using test::contains;
using Words = std::vector<uint32_t>;

constexpr uint64_t kCommands = 0x1'0010'0000;
constexpr uint64_t kOtherCommands = kCommands + 0x1000;
constexpr uint64_t kData = kCommands + 0x2000;
constexpr uint64_t kProgram = kCommands + 0x3000;
constexpr uint64_t kEnd = kCommands + 0x8000;
constexpr uint32_t kEndProgram = 0x03000000;  // The upper word. All around it are nops.
constexpr uint32_t kNone = Dispatch::kNoRegister;

struct Machine {
  Words memory = Words((kEnd - kCommands) / 4);
  scoria::adreno::Gpu gpu = *scoria::adreno::find_gpu("a660");
  AddressSpace space;
  Options options = {.budget = 10'000};
  Statistics statistics;

  Machine() {
    space.map({kCommands, kEnd - kCommands, reinterpret_cast<std::byte*>(memory.data())});
    at(kProgram + 4) = kEndProgram;
  }

  uint32_t& at(uint64_t address) { return memory.at((address - kCommands) / 4); }
  uint8_t* bytes(uint64_t address) { return reinterpret_cast<uint8_t*>(&at(address)); }

  CommandBuffer place(uint64_t address, const Packets& packets) {
    std::copy(packets.words().begin(), packets.words().end(), &at(address));
    return {address, static_cast<uint32_t>(packets.words().size())};
  }

  void run(const Packets& packets) {
    const CommandBuffer buffers[] = {place(kEnd - kPageSize / 16, test::start_up()),
                                     place(kCommands, packets),
                                     place(kEnd - kPageSize / 8, test::clean_targets(kEnd - 1024))};
    Job job(space, options, "submission 1");
    CommandProcessor(gpu, statistics).run(buffers, job);
  }

  void refuses(const Packets& packets, const std::string& report) {
    CHECK_THROWS_WITH(run(packets), contains(report));
  }
};

Packets raw(const Words& words) { return Packets().append(words); }
Packets write(uint64_t address, uint32_t value) {
  return Packets().add(CpMemWrite{address}, {&value, 1});
}

Words addresses(std::initializer_list<uint64_t> list) {
  Words words;
  for (const uint64_t address : list)
    words.insert(words.end(), {low_word(address), high_word(address)});
  return words;
}

// All that 3x2x1 workgroups of 8x4x2 fibers need.
Packets compute_state() {
  const std::array system_values = {SpCsCntl0{kNone, kNone, kNone, kNone}.word(),
                                    SpCsCntl1{kNone}.word()};
  return Packets()
      .add(CpSetMarker{Marker::compute})
      .set(SpCsConfig{.enabled = true}, SpCsInstrlen{1}, SpCsPvtMemHwStackOffset{})
      .set(HlsqCsCntl{.enabled = true})
      .set(SpFloatCntl{})
      .set(SpModeControl{.isam_mode = IsamMode::gl})
      .set(HlsqSharedConsts{})
      .set(SpCsCtrlReg0{.full_footprint = 1, .merged_registers = true}, SpCsCtrlReg1{1})
      .set(HlsqCsCtrlReg1{1})
      .set(SpCsObjFirstExecOffset{})
      .set_address<SpCsObjStart>(kProgram)
      .set(SpCsPvtMemParam{}, SpCsPvtMemAddr{}, SpCsPvtMemAddr{}, SpCsPvtMemSize{})
      .set_words(SpCsCntl0::kAddress, system_values)
      .set_words(HlsqCsCntl0::kAddress, system_values)
      .set_words(HlsqCsNdrange0::kAddress,
                 Words{HlsqCsNdrange0{3, 7, 3, 1}.word(), 24, 0, 8, 0, 2, 0});
}

Packets dispatch_after(const Packets& change) {
  return compute_state().append(change.words()).add(CpExecCs{3, 2, 1});
}

// A copy of the bytes 3 to 7 at kData to the bytes 1 to 5 at kData + 64.
Packets blit_after(const Packets& change) {
  const Rb2dBlitCntl control = {false, Format::r8_unorm, 0xf, BlitPrecision::unorm8};
  return Packets()
      .set(test::kCachePlaces)
      .set(control, Rb2dUnknown8c01{})
      .set(Gras2dBlitCntl::from_word(control.word()))
      .set(Sp2dDstFormat{.format = Format::r8_unorm, .mask = 0xf})
      .set(SpPs2dSrcInfo{Format::r8_unorm}, SpPs2dSrcSize{8, 2})
      .set_address<SpPs2dSrc>(kData)
      .set(SpPs2dSrcPitch{2})
      .set(Gras2dSrcTlX{3}, Gras2dSrcBrX{7}, Gras2dSrcTlY{}, Gras2dSrcBrY{})
      .set(Rb2dDstInfo{Format::r8_unorm})
      .set_address<Rb2dDst>(kData + 64)
      .set(Rb2dDstPitch{3})
      .set(Gras2dDstTl{1}, Gras2dDstBr{5})
      .append(change.words())
      .add(CpBlit{BlitOperation::scale});
}

Packets blit_control(const Rb2dBlitCntl& control) {
  return Packets()
      .set(control)
      .set(Gras2dBlitCntl::from_word(control.word()))
      .set(Sp2dDstFormat{control.format == Format::r32_uint, control.format, 0xf})
      .set(Rb2dDstInfo{control.format});
}

TEST_CASE("headers have their parity bits, and packets print by name") {
  CHECK(Packets().add(CpWaitForIdle{}).words()[0] == 0x70268000);
  CHECK(Packets().add(CpEventWrite{Event::label}).words()[0] == 0x70460001);
  CHECK(Packets().set(HlsqInvalidateCmd{}).words()[0] == 0x40bb0801);
  CHECK(describe_packet(scoria::adreno::Generation::a6xx,
                        Packets().add(CpExecCs{3, 2, 1}).words()) == "CP_EXEC_CS x=3 y=2 z=1");
  CHECK(describe_packet(scoria::adreno::Generation::a6xx,
                        Packets().set_address<Rb2dDst>(kData).words()) ==
        "set RB_2D_DST[0] value=0x102000\n    RB_2D_DST[1] value=1");
  CHECK_THAT(describe_packet(scoria::adreno::Generation::a6xx, write(kData, 1).words().first(2)),
             contains("cut short: 1 of 3"));
}

TEST_CASE_METHOD(Machine, "a malformed packet stops the job, and the report says where") {
  refuses(Packets().add(CpNop{}).append(Words{0xc0001000}),
          "packet check: not a type 4 or type 7 packet\n  in dword 1 of the IB at 0x100100000");
  for (const unsigned bit : {15, 23, 24}) refuses(raw({0x70268000U ^ 1U << bit}), "parity");
  for (const unsigned bit : {7, 27}) refuses(raw({0x40bb0801U ^ 1U << bit, 0}), "parity");
  refuses(raw({command_header(0x7e, 0)}), "unknown packet");
  refuses(raw({command_header(0x26, 1), 0}), "cannot be 1 dwords long");
  refuses(raw({command_header(0x10, 2), 0}), "past the end");
  refuses(raw({command_header(0x65, 1), 9}), "unknown mode 9");
  refuses(raw({register_header(0x1234, 1), 0}), "unknown register 0x1234");
  refuses(raw({register_header(0xbb11, 1), 2}), "HLSQ_SHARED_CONSTS is set to 0x2");
  refuses(Packets().set(CpAlwaysOnCounter{}), "can only be read");
  refuses(Packets().add(CpSetDrawState{.disable = true}, Words{0}), "last group");
  refuses(Packets().add(CpEventWrite{Event::cache_flush_ts}), "needs an address");
  refuses(Packets().add(CpEventWriteWord{Event::label, kData}), "takes no address");
  refuses(Packets().add(CpMemWrite{kData}), "no data");
  refuses(Packets().add(CpMemToMem{.destination = kData}), "one to three");
  refuses(write(kData + 2, 1), "not aligned");
  refuses(write(kEnd, 1), "not mapped");
}

TEST_CASE_METHOD(Machine, "an IB calls another, but no deeper") {
  const CommandBuffer called = place(kOtherCommands, write(kData, 1));
  const Packets call = Packets().add(CpIndirectBuffer{called.address, called.dwords});
  run(Packets(call).append(write(kData + 4, 2).words()));
  CHECK((at(kData) == 1 && at(kData + 4) == 2));
  place(kOtherCommands, call);
  refuses(call, "cannot call another");
}

TEST_CASE_METHOD(Machine, "the command processor computes, decides and waits") {
  at(kData) = 0xffffffff;
  at(kData + 8) = 3;
  at(kData + 16) = 1;
  at(kData + 36) = 9;
  const Words sources = addresses({kData, kData + 8, kData + 16});
  run(Packets()
          .add(CpMemToMem{.negate = 4, .wide = true, .destination = kData + 24}, sources)
          .add(CpMemToMem{.destination = kData + 32}, sources));
  CHECK(Words(&at(kData + 24), &at(kData + 40)) == Words{1, 1, 3, 9});

  run(Packets()
          .add(CpMemcpy{2, kData + 32, kData + 48})
          .add(CpContextRegBunch{}, Words{PcRestartIndex::kAddress, 5})
          .add(CpRegToMem{PcRestartIndex::kAddress, 1, true, kData + 56})
          .add(CpSetMarker{Marker::direct_render})
          .add(CpCondRegExec{.gmem = true, .condition = Condition::render_mode, .dwords = 4})
          .append(write(kData + 48, 0).words())
          .add(CpCondRegExec{.sysmem = true, .condition = Condition::render_mode, .dwords = 4})
          .append(write(kData + 60, 6).words()));
  CHECK(Words(&at(kData + 48), &at(kData + 64)) == Words{3, 9, 5, 6});
  refuses(Packets().add(CpContextRegBunch{}, Words{PcRestartIndex::kAddress}), "has no value");

  const auto executes = [&](uint64_t first, uint32_t limit) {
    at(kData + 64) = 0;
    run(Packets().add(CpCondExec{first, kData + 8, limit, 4}).append(write(kData + 64, 1).words()));
    return at(kData + 64) == 1;
  };
  CHECK(executes(kData, 4));
  CHECK_FALSE(executes(kData, 3));
  CHECK_FALSE(executes(kData + 4, 4));
  refuses(Packets().add(CpCondExec{kData, kData, 0, 1}), "skips past");

  const uint64_t before = read_counter();
  run(Packets()
          .add(CpEventWriteWord{Event::rb_done_ts, kData, 0x15})
          .add(CpWaitRegMem{Compare::equal, Poll::memory, kData, 5, 0xf})
          .add(CpRegToMem{CpAlwaysOnCounter::kAddress, 2, true, kData + 8}));
  const uint64_t stamp = hw::extract(&at(kData + 8), 0, 64);
  CHECK((before <= stamp && stamp <= read_counter()));
}

TEST_CASE_METHOD(Machine, "dispatches are counted while that is on, and obey the predicate") {
  const auto invocations = [&](const Packets& packets) {
    run(compute_state()
            .append(packets.words())
            .add(CpRegToMem{RbbmPrimctr::kAddress + 20, 1, true, kData + 64}));
    return at(kData + 64);
  };
  const Packets counting = Packets().add(CpEventWrite{Event::start_compute_ctrs});
  CHECK(invocations(Packets().add(CpExecCs{3, 2, 1})) == 0);
  CHECK(invocations(Packets(counting).add(CpExecCs{3, 2, 1})) == 6 * 64);
  std::iota(&at(kData + 4), &at(kData + 16), 2);
  CHECK(invocations(Packets(counting).add(CpExecCsIndirect{kData + 4, 7, 3, 1})) == 24 * 64);
  for (const bool pass_if_zero : {false, true}) {
    CHECK(invocations(Packets(counting)
                          .add(CpDrawPredEnableGlobal{true})
                          .add(CpDrawPredSet{PredicateSource::memory, pass_if_zero, kData})
                          .add(CpExecCs{3, 2, 1})) == (pass_if_zero ? 0 : 6 * 64));
  }
}

TEST_CASE_METHOD(Machine, "a dispatch needs registers that are set, and that agree") {
  const auto refuses_after = [&](const Packets& change, const std::string& report) {
    refuses(dispatch_after(change), report);
  };
  refuses(Packets().add(CpExecCs{1, 1, 1}), "HLSQ_CS_NDRANGE_0 has not been set");
  refuses(Packets().append(dispatch_after({}).words().subspan(2)), "compute mode");
  refuses(compute_state().add(CpExecCs{3, 2, 2}), "global size 2 is not 2 workgroups of 2");
  refuses(compute_state().add(CpExecCsIndirect{kData, 7, 3, 0}), "its workgroup size");
  refuses_after(Packets().add(CpDrawPredEnableGlobal{true}), "no predicate");
  refuses_after(Packets().set(SpCsConfig{}), "enable the stage");
  refuses_after(Packets().set(SpFloatCntl{true}), "infinities");
  refuses_after(Packets().set(SpCsObjFirstExecOffset{1}), "inside a program");
  refuses_after(Packets().set_address<SpCsObjStart>(kProgram + 64), "aligned to 128");
  refuses_after(Packets().set(SpCsInstrlen{128}).set(SpFsInstrlen{1}), "SP_FS_INSTRLEN must");
  refuses_after(Packets().set(SpCsCntl1{}), "SP_CS_CNTL_1 and HLSQ_CS_CNTL_1 differ");
  refuses_after(Packets().set(SpCsCtrlReg0{.thread_size = ThreadSize::wave128}), "wave sizes");
  refuses_after(Packets().set(HlsqCsCntl{33, true}), "132 vec4s, and its RAM holds 128");
  refuses_after(Packets().set(HlsqSharedConsts{true}), "disagree");
  refuses_after(Packets().set(SpCsPvtMemParam{1}), "its fibers need 2097152");
  refuses_after(Packets().set(SpCsPvtMemParam{1}).set(SpCsPvtMemSize{512}), "hardware stack");
  refuses_after(Packets().set(HlsqCsNdrange0{2, 7, 3, 1}), "three dimensions");
  refuses_after(Packets().set_words(HlsqCsNdrangeGlobal::kAddress + 3, Words{1}), "global offset");
  refuses_after(Packets().set(HlsqCsNdrange0{3, 255, 3, 1}, HlsqCsNdrangeGlobal{768}),
                "2048 fibers");
  const Packets base = Packets().set_address<SpCsBindlessBase>(kData);
  refuses_after(base, "HLSQ_CS_BINDLESS_BASE[0] has not been set");
  refuses_after(Packets(base).set_address<HlsqCsBindlessBase>(kData), "descriptors of 64 bytes");
}

TEST_CASE_METHOD(Machine, "loaded state must fit, and come from memory that is there") {
  const auto load = [](StateType type, StateSource source, uint32_t first, uint32_t units,
                       uint64_t address, const Words& data = {}) {
    return Packets().add(
        CpLoadState6Frag{first, type, source, StateBlock::cs_shader, units, address}, data);
  };
  constexpr auto kConstants = StateType::constants;
  run(load(kConstants, StateSource::indirect, 255, 1, kEnd - 16));
  refuses(load(kConstants, StateSource::indirect, 255, 2, kData), "there are 256");
  refuses(load(kConstants, StateSource::indirect, 0, 2, kEnd - 16), "not mapped");
  refuses(load(kConstants, StateSource::indirect, 0, 1, kData + 4), "aligned to 16");
  refuses(load(kConstants, StateSource::indirect, 0, 0, kData), "loads nothing");
  refuses(load(kConstants, StateSource::indirect, 0, 1, kData, {1}), "not direct");
  refuses(load(kConstants, StateSource::direct, 0, 1, 0, {1, 2}), "8 bytes for units that take 16");
  run(load(kConstants, StateSource::direct, 0, 1, 0, {1, 2, 3}));
  refuses(load(StateType::shader, StateSource::indirect, 0, 128, kProgram), "127 lines");
  refuses(load(StateType::ibo, StateSource::indirect, 0, 1, kData), "kind of state");
  refuses(load(StateType::ibo, StateSource::bindless, 0, 1, 5U << 28), "no bindless base 5");
  refuses(load(StateType::ibo, StateSource::bindless, 0, 1, 16), "at 0x40, which is not mapped");
}

TEST_CASE_METHOD(Machine, "the blitter copies and fills exactly its rectangle") {
  using Bytes = std::vector<uint8_t>;
  std::iota(bytes(kData), bytes(kData + 64), 0);
  std::iota(bytes(kData + 128), bytes(kData + 192), 100);
  run(blit_after(Packets().set(Gras2dSrcBrY{1}).set(Gras2dDstBr{5, 1})));
  CHECK(Bytes(bytes(kData + 64), bytes(kData + 72)) == Bytes{0, 3, 4, 5, 6, 7, 0, 0});
  CHECK(Bytes(bytes(kData + 256), bytes(kData + 264)) == Bytes{0, 103, 104, 105, 106, 107, 0, 0});

  run(blit_after(blit_control({true, Format::r32_uint, 0xf, BlitPrecision::int32})
                     .set(Rb2dSrcSolid{0xabcd})
                     .set(Gras2dDstTl{3}, Gras2dDstBr{4})));
  CHECK(Words(&at(kData + 72), &at(kData + 88)) == Words{0, 0xabcd, 0xabcd, 0});
}

TEST_CASE_METHOD(Machine, "the watchdog counts the texels of a blit") {
  options.set(Check::address, Severity::off);
  // By rows, and texel by texel.
  for (const Rb2dUnknown8c01 keeps : {Rb2dUnknown8c01{}, Rb2dUnknown8c01{kBlitKeepsStencil}}) {
    refuses(blit_after(blit_control({true, Format::rgba8_unorm, 0xf, BlitPrecision::unorm8})
                           .set(keeps)
                           .set_words(Rb2dSrcSolid::kAddress, Words(4))
                           .set_address<Rb2dDst>(kEnd)
                           .set(Rb2dDstPitch{64})
                           .set(Gras2dDstTl{}, Gras2dDstBr{999, 999})),
            "watchdog");
  }
}

TEST_CASE_METHOD(Machine, "the blitter scales, flips, converts and tiles") {
  using Bytes = std::vector<uint8_t>;
  for (uint8_t x = 0; x < 8; ++x) bytes(kData)[x] = 40 * x;
  const auto doubled = [&](Rotation rotation, bool linear) {
    run(blit_after(blit_control({false, Format::r8_unorm, 0xf, BlitPrecision::unorm8, rotation})
                       .set(SpPs2dSrcInfo{.format = Format::r8_unorm, .linear_filter = linear})
                       .set(Gras2dSrcTlX{1}, Gras2dSrcBrX{2})
                       .set(Gras2dDstTl{0}, Gras2dDstBr{3})));
    return Bytes(bytes(kData + 64), bytes(kData + 68));
  };
  CHECK(doubled(Rotation::none, false) == Bytes{40, 40, 80, 80});
  CHECK(doubled(Rotation::flip_x, true) == Bytes{90, 70, 50, 30});

  run(blit_after(blit_control({false, Format::rgba8_unorm, 0xf, BlitPrecision::unorm8})
                     .set(Rb2dDstInfo{Format::rgba8_unorm, TileMode::tiled})
                     .set(Rb2dDstPitch{4})
                     .set(Rb2dUnknown8c01{kBlitKeepsStencil})));
  CHECK(Words(&at(kData + 68), &at(kData + 88)) == Words{120, 0, 0, 160, 200});
}

TEST_CASE_METHOD(Machine, "a blit that is inconsistent or not simulated stops the job") {
  const auto refuses_after = [&](const Packets& change, const std::string& report) {
    refuses(blit_after(change), report);
  };
  refuses(Packets().append(blit_after({}).words().subspan(2)), "RB_CCU_CNTL has not been set");
  refuses_after(Packets().set(Gras2dDstTl{6}), "wrong order");
  refuses_after(Packets().set(SpPs2dSrcSize{7, 1}), "outside SP_PS_2D_SRC_SIZE");
  refuses_after(Packets().set(SpPs2dSrcInfo{Format::r32_uint}), "converting");
  refuses_after(Packets().set(SpPs2dSrcInfo{.format = Format::r8_unorm, .compressed = true}),
                "UBWC");
  refuses_after(Packets().set(Rb2dDstInfo{Format::r8_unorm, TileMode::gmem}), "GMEM");
  refuses_after(Packets()
                    .set(Rb2dDstInfo{Format::r8_unorm, TileMode::tiled})
                    .set(SpPs2dSrcInfo{Format::none}),
                "source's format");
  refuses_after(blit_control({false, Format::rg32_float, 0xf, BlitPrecision::float32})
                    .set(Rb2dDstInfo{Format::rg32_float, TileMode::tiled}),
                "no multiple of 128");
  refuses_after(Packets().set(Rb2dDstInfo{Format::r32_uint}), "differ in format");
  refuses_after(Packets().set_address<Rb2dDst>(kData + 4), "aligned to 64");
  refuses_after(blit_control({false, Format::bc1, 0xf, BlitPrecision::unorm8}), "this format");
  refuses_after(blit_control({false, Format::r8_unorm, 0xf, BlitPrecision::int32}), "precision");
  refuses_after(blit_control({false, Format::r8_unorm, 1, BlitPrecision::unorm8}), "some channels");
}

TEST_CASE_METHOD(Machine, "work needs the start-up values, and caches that have their place") {
  const Packets blit = blit_after({});
  const CommandBuffer bare = place(kCommands, blit);
  Job job(space, options);
  CHECK_THROWS_WITH(CommandProcessor(gpu, statistics).run({&bare, 1}, job),
                    contains("UCHE_UNKNOWN_0E12 has not been set"));
  refuses(blit_after(Packets().set(RbCcuCntl{47})), "the colour and depth caches overlap");
  refuses(blit_after(Packets().set(RbCcuCntl{350})), "pass the end of GMEM");
  refuses(Packets(blit).set(RbCcuCntl{49}), "RB_CCU_CNTL changes without a CP_WAIT_FOR_IDLE");
  run(Packets(blit).add(CpWaitForIdle{}).set(RbCcuCntl{49}));
  refuses(dispatch_after(Packets().set(SpCsCtrlReg0{.early_preamble = true})),
          "no early preambles");
  refuses(dispatch_after(Packets()
                             .set(SpCsCtrlReg1{1, ConstantRam::vec4s_512})
                             .set(HlsqCsCtrlReg1{1, ConstantRam::vec4s_512})),
          "512 vec4s of constants");
}

TEST_CASE_METHOD(Machine, "a630 has its own packet, fewer registers and four channels") {
  const Packets tracked =
      Packets().add(CpRegWrite{Tracker::render_control, RbRenderCntl::kAddress, 16});
  // The texel at (64, 0), in the fifth block of its row.
  const auto tiled_word = [&] {
    std::fill(&at(kData + 0x1000), &at(kData + 0x3000), 0);
    run(blit_after(blit_control({true, Format::r32_uint, 0xf, BlitPrecision::int32})
                       .set(Rb2dDstInfo{Format::r32_uint, TileMode::tiled})
                       .set_address<Rb2dDst>(kData + 0x1000)
                       .set(Rb2dDstPitch{8})
                       .set(Rb2dSrcSolid{7})
                       .set(Gras2dDstTl{64}, Gras2dDstBr{64})));
    return std::find(&at(kData + 0x1000), &at(kData + 0x3000), 7) - &at(kData + 0x1000);
  };
  refuses(tracked, "firmware does not have it");
  CHECK(tiled_word() == 20 * 64);

  gpu = *scoria::adreno::find_gpu("a630");
  CHECK(tiled_word() == 16 * 64);
  run(Packets(tracked).add(CpRegToMem{RbRenderCntl::kAddress, 1, true, kData}));
  CHECK(at(kData) == 16);
  refuses(compute_state(), "this GPU does not have HLSQ_CS_CTRL_REG1");
  refuses(Packets().set(PcMultiviewMask{}), "this GPU does not have PC_MULTIVIEW_MASK");
}

struct A750 : Machine {
  A750() { gpu = *scoria::adreno::find_gpu("a750"); }

  // `state` is for a6xx. Returns the report of the fault, or nothing.
  std::string outcome(const Packets& packets, const Packets& state = {}) {
    Words words = test::on_a7xx(test::start_up_values());
    const auto add = [&](std::span<const uint32_t> more) {
      words.insert(words.end(), more.begin(), more.end());
    };
    add(test::on_a7xx(state));
    for (const Packets& more : {test::start_up_a7xx(), packets, test::clean_targets_a7xx()})
      add(more.words());
    std::ranges::copy(words, &at(kCommands));
    const CommandBuffer buffer = {kCommands, static_cast<uint32_t>(words.size())};
    Job job(space, options);
    try {
      CommandProcessor(gpu, statistics).run({&buffer, 1}, job);
    } catch (const Fault& fault) {
      return fault.what();
    }
    return "";
  }
};

TEST_CASE_METHOD(A750, "a7xx's events write what their packet says") {
  using Event = a7xx::Event;
  const uint64_t before = read_counter();
  std::iota(&at(kData + 32), &at(kData + 56), 1);
  REQUIRE(outcome(Packets()
                      .add(a7xx::CpEventWrite7Word{Event::rb_done_ts, true, kData, 5})
                      .add(a7xx::CpEventWrite7Address{.event = Event::rb_done_ts,
                                                      .source = a7xx::EventSource::clock,
                                                      .write = true,
                                                      .address = kData + 8})
                      .set(RbSampleCountControl{.copy = true})
                      .add(a7xx::CpEventWrite7Address{
                          Event::zpass_done, true, true, true, {}, false, kData + 32})) == "");
  CHECK(at(kData) == 5);
  CHECK(hw::extract(&at(kData + 8), 0, 64) >= before);
  CHECK(Words(&at(kData + 32), &at(kData + 56)) == Words{1, 2, 2, 2, 0, 0});
  CHECK_THAT(outcome(Packets().add(a7xx::CpEventWrite7{Event::rb_done_ts})),
             contains("needs an address"));
  CHECK_THAT(
      outcome(Packets().add(CpEventWriteWord{scoria::adreno::pm4::Event::rb_done_ts, kData})),
      contains("writes nothing"));
  CHECK_THAT(outcome(Packets().add(CpRegWrite{Tracker::render_control})),
             contains("unknown packet"));
  CHECK_THAT(outcome(Packets().set(HlsqCsCntl{})), contains("unknown register 0xb987"));
}

TEST_CASE_METHOD(A750, "the generic clear fills the chosen components of a rectangle") {
  const auto clear = [&](const a7xx::RbBlitDstInfo& surface, uint32_t mask,
                         a7xx::ResolveKind kind = a7xx::ResolveKind::clear) {
    std::fill(&at(kData), &at(kData + 128), ~0U);
    return outcome(Packets()
                       .set(a7xx::RbBlitInfo{.kind = kind, .mask = mask}, a7xx::RbBlitClearMode{})
                       .set_words(a7xx::RbBlitClearColor::kAddress, Words{0x44332211, 0, 0, 0})
                       .set(surface)
                       .set_address<a7xx::RbBlitDst>(kData)
                       .set(a7xx::RbBlitDstPitch{1})
                       .set(RbBlitScissor{1, 1}, RbBlitScissor{2, 1})
                       .add(a7xx::CpEventWrite7{a7xx::Event::ccu_resolve}));
  };
  REQUIRE(clear({.swap = Swap::bgra, .format = Format::rgba8_unorm}, 0xf) == "");
  CHECK(Words(&at(kData + 64), &at(kData + 80)) == Words{~0U, 0x44112233, 0x44112233, ~0U});
  CHECK(at(kData + 4) == ~0U);
  REQUIRE(clear({.format = Format::z24_unorm_s8_uint}, 2) == "");
  CHECK(at(kData + 68) == 0x44ffffff);
  REQUIRE(clear({.samples = a7xx::Samples::eight, .format = Format::r8_uint}, 0xf) == "");
  CHECK(Words(&at(kData + 68), &at(kData + 76)) == Words{~0U, 0x11111111});
  CHECK_THAT(clear({.format = Format::bc1}, 0xf), contains("cannot be cleared"));
  CHECK_THAT(clear({}, 0xf, a7xx::ResolveKind::store), contains("GMEM is not simulated"));
}

TEST_CASE_METHOD(A750, "the generic clear leaves its bytes in the CCU in its own format") {
  const auto clear_again_as = [&](Format format) {
    const a7xx::CpEventWrite7 clear = {a7xx::Event::ccu_resolve};
    return outcome(Packets()
                       .set(a7xx::RbBlitInfo{.kind = a7xx::ResolveKind::clear, .mask = 1},
                            a7xx::RbBlitClearMode{})
                       .set_words(a7xx::RbBlitClearColor::kAddress, Words(4))
                       .set_address<a7xx::RbBlitDst>(kData)
                       .set(a7xx::RbBlitDstPitch{1})
                       .set(RbBlitScissor{0, 0}, RbBlitScissor{0, 0})
                       .set(a7xx::RbBlitDstInfo{.format = Format::rgba8_unorm})
                       .add(clear)
                       .set(a7xx::RbBlitDstInfo{.format = format})
                       .add(clear));
  };
  CHECK(clear_again_as(Format::rgba8_uint) == "");
  CHECK_THAT(clear_again_as(Format::rg16_uint), contains("in another format"));
}

TEST_CASE_METHOD(A750, "a7xx's blitter reads a buffer at any texel and pitch") {
  using Bytes = std::vector<uint8_t>;
  std::iota(bytes(kData), bytes(kData + 64), 0);
  const Packets all = blit_after({});
  const Packets state = Packets().append(all.words().subspan(2, all.words().size() - 4));
  const auto copy = [&](a7xx::BlitSource type) {
    return outcome(Packets()
                       .set(a7xx::Tpl12dSrcCntl{5, type})
                       .set(a7xx::SpPs2dSrcPitch{10})
                       .set(Gras2dSrcBrY{1})
                       .set(Gras2dDstBr{5, 1})
                       .add(CpBlit{BlitOperation::scale}),
                   state);
  };
  REQUIRE(copy(a7xx::BlitSource::buffer) == "");
  CHECK(Bytes(bytes(kData + 256), bytes(kData + 264)) == Bytes{0, 18, 19, 20, 21, 22, 0, 0});
  CHECK_THAT(copy(a7xx::BlitSource::surface), contains("the source is not aligned"));
}

TEST_CASE_METHOD(A750, "a dispatch on a7xx needs its own registers") {
  at(kProgram + 4) = 0xe3c20000;  // lock, unlock and end.
  at(kProgram + 12) = 0xe3ca0000;
  at(kProgram + 20) = kEndProgram;
  const Packets own = test::zeros<a7xx::SpCsUnknownA9be, a7xx::SpCsVgprConfig>();
  const auto dispatch = [&](const Packets& change) {
    return outcome(
        Packets(own).set(a7xx::HlsqCsLastLocalSize{7, 3, 1}).append(change).add(CpExecCs{3, 2, 1}),
        compute_state());
  };
  CHECK(dispatch({}) == "");
  CHECK(dispatch(Packets().set(SpCsCtrlReg1{23, ConstantRam::vec4s_512})) == "");
  CHECK_THAT(dispatch(Packets().set(SpCsCtrlReg1{24, ConstantRam::vec4s_512})),
             contains("do not fit"));
  CHECK_THAT(dispatch(Packets().set(a7xx::HlsqCsLastLocalSize{})), contains("a last workgroup"));
  CHECK_THAT(dispatch(Packets().set(a7xx::SpCsCntl1{})), contains("HLSQ_CS_CNTL_1 disagree"));
  CHECK_THAT(dispatch(Packets().set(SpModeControl{false, IsamMode::gl, true})),
             contains("with stsc"));
  CHECK_THAT(outcome(Packets(own).add(CpExecCs{3, 2, 1}), compute_state()),
             contains("HLSQ_CS_LAST_LOCAL_SIZE has not been set"));
}

}  // namespace
}  // namespace scoria::sim::adreno
