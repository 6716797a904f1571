#include "sim/amd/command_processor.h"

#include <algorithm>

#include "amd/hw/pm4/decode.h"
#include "sim/core/job.h"
#include "stream.h"
#include "support/catch.h"

namespace scoria::sim::amd {
namespace {

using namespace scoria::amd::pm4;
using test::contains;
using test::Stream;

constexpr uint64_t kCommands = 0xffff'8000'0010'0000;
constexpr uint64_t kOtherCommands = kCommands + 0x1000;
constexpr uint64_t kProgram = kCommands + 0x2000;
constexpr uint64_t kData = kCommands + 0x3000;
constexpr uint64_t kEnd = kCommands + 0x8000;

constexpr uint32_t kEndProgram = 0xbf810000;
constexpr uint32_t kCodeEnd = 0xbf9f0000;
constexpr ComputeDispatchInitiator kLaunch = {.compute_shader_en = true,
                                              .force_start_at_000 = true};

struct Machine {
  std::vector<uint32_t> memory = std::vector<uint32_t>((kEnd - kCommands) / 4);
  AddressSpace space;
  Options options = {.budget = 10'000};
  Statistics statistics;

  Machine() {
    space.map({kCommands & low_mask(kAddressBits), kEnd - kCommands,
               reinterpret_cast<std::byte*>(memory.data())});
    std::fill_n(&at(kProgram), 256, kCodeEnd);
    at(kProgram) = kEndProgram;
  }

  uint32_t& at(uint64_t address) { return memory.at((address - kCommands) / 4); }
  uint64_t wide_at(uint64_t address) { return uint64_t{at(address + 4)} << 32 | at(address); }

  void place(uint64_t address, const Stream& stream) {
    std::copy(stream.words.begin(), stream.words.end(), &at(address));
  }

  void run(Stream stream, Ring ring = Ring::compute) {
    place(kCommands, stream.pad());
    const Stream preamble = Stream().invalidate_caches().pad();
    const uint64_t preamble_address = kEnd - kPageSize / 16;
    place(preamble_address, preamble);
    const CommandBuffer buffers[] = {{preamble_address, preamble.size()},
                                     {kCommands, stream.size()}};
    Job job(space, options, "submission 1");
    CommandProcessor(*scoria::amd::find_gpu("gfx1030"), ring, statistics).run(buffers, job);
  }
};

// All that a dispatch of 8x4x2 threads needs, but for the register `left_out`.
Stream compute_state(uint32_t left_out = 0) {
  const std::pair<uint32_t, uint32_t> registers[] = {
      {ComputePgmLo::kAddress, low_word(kProgram >> 8)},
      {ComputePgmHi::kAddress, 0x80},
      {ComputePgmRsrc1::kAddress, 0},
      {ComputePgmRsrc2::kAddress, 0},
      {ComputePgmRsrc3::kAddress, 0},
      {ComputeResourceLimits::kAddress, 0},
      {ComputeStaticThreadMgmtSe0::kAddress, ~0U},
      {ComputeStaticThreadMgmtSe1::kAddress, 0},
      {ComputeStaticThreadMgmtSe2::kAddress, 0},
      {ComputeStaticThreadMgmtSe3::kAddress, 0},
      {ComputeNumThread::kAddress, 8},
      {ComputeNumThread::kAddress + 4, 4},
      {ComputeNumThread::kAddress + 8, 2},
  };
  Stream stream;
  for (const auto& [address, value] : registers) {
    if (address != left_out) stream.set(address, {value});
  }
  return stream;
}

Stream& count_invocations(Stream& stream) {
  return stream.add(
      EventWriteSample{Event::sample_pipelinestat, EventIndex::sample_pipelinestat, kData});
}
constexpr uint64_t kInvocations = kData + 10 * sizeof(uint64_t);

TEST_CASE("packets have the encodings that RADV sends") {
  CHECK(encode(DispatchDirect{3, 2, 1, kLaunch}, {.compute = true}) ==
        std::array<uint32_t, 5>{0xc0031502, 3, 2, 1, 5});
  CHECK(BufferDescriptor{.address = kData, .stride = 16, .records = 9, .x = Swizzle::x}.pack() ==
        std::array<uint32_t, 4>{0x00103000, 0x00108000, 9, 4});

  Stream stream = Stream().set(ComputePgmRsrc2{.user_sgpr = 3, .tgid_x_en = true}).write(0x40, 7);
  stream.words.insert(stream.words.end(), {0xc000ee00, 1, 0xc0031502, 3});
  CHECK(describe_stream(scoria::amd::Generation::gfx10_3, stream.words) ==
        "     0  SET_SH_REG\n"
        "          COMPUTE_PGM_RSRC2 user_sgpr=3 tgid_x_en\n"
        "     3  WRITE_DATA destination=memory cache_policy=lru engine=me address=0x40 00000007\n"
        "     8  opcode 0xee 00000001\n"
        "    10  DISPATCH_DIRECT (cut short: 1 of 4 dwords)\n");
}

TEST_CASE_METHOD(Machine, "packets move data") {
  constexpr uint64_t kFilled = kData + 0x100;
  constexpr uint64_t kCopy = kData + 0x2000;
  constexpr uint32_t kBytes = 5000;
  const uint64_t before = read_counter();
  run(Stream()
          .add(WriteData{.destination = Destination::l2, .address = kData}, {1, 2})
          .add(CopyData{.source = Source::memory,
                        .destination = Destination::memory,
                        .two_dwords = true,
                        .source_address = kData,
                        .destination_address = kData + 8})
          .add(LoadShRegIndex{kData, kShSpace.offset_of(ComputeUserData::kAddress), 2})
          .add(CopyData{.destination = Destination::memory,
                        .source_address = ComputeUserData::kAddress / 4 + 1,
                        .destination_address = kData + 16})
          .add(DmaData{.source = DmaSource::data,
                       .source_address = 0x44332211,
                       .destination_address = kFilled,
                       .bytes = kBytes})
          .add(DmaData{.sync = true,
                       .source_address = kFilled + 1,
                       .destination_address = kCopy,
                       .bytes = kBytes - 3,
                       .raw_wait = true})
          .add(ReleaseMem{.event = Event::bottom_of_pipe_ts,
                          .index = EventIndex::end_of_pipe,
                          .data = ReleaseData::timestamp,
                          .address = kData + 24}));
  CHECK(wide_at(kData + 8) == 0x2'0000'0001);
  CHECK(wide_at(kData + 16) == 2);
  CHECK(wide_at(kFilled + kBytes - 4) == 0x44332211);
  CHECK(at(kCopy) == 0x11443322);
  CHECK(at(kCopy + kBytes - 4) == 0x22);
  CHECK(wide_at(kData + 24) >= before);
  CHECK(wide_at(kData + 24) <= read_counter());
}

TEST_CASE_METHOD(Machine, "a call returns, and a chain does not need to") {
  place(kOtherCommands, Stream().write(kData, 1).write(kData + 4, 1).pad());
  const bool chain = GENERATE(false, true);
  Stream stream = Stream().write(kData + 4, 2).pad(4);
  stream.add(IndirectBuffer{.address = kOtherCommands, .dwords = 16, .chain = chain});
  if (!chain) stream.write(kData, 3);
  run(stream, Ring::graphics);
  CHECK(at(kData) == (chain ? 1 : 3));
  CHECK(at(kData + 4) == 1);
}

TEST_CASE_METHOD(Machine, "conditions skip packets") {
  const uint32_t condition = GENERATE(0, 9);
  at(kData) = condition;
  run(Stream()
          .add(CondExec{.address = kData, .dwords = 5})
          .write(kData + 4, 1)
          .add(SetPredication{
              .draw_visible = true, .operation = Predicate::bool32, .address = kData})
          .add(WriteData{.destination = Destination::memory, .address = kData + 8}, {1},
               {.predicate = true})
          .write(kData + 12, 1),
      Ring::graphics);
  CHECK(at(kData + 4) == (condition ? 1 : 0));
  CHECK(at(kData + 8) == (condition ? 1 : 0));
  CHECK(at(kData + 12) == 1);
}

TEST_CASE_METHOD(Machine, "each form of dispatch launches its grid") {
  constexpr uint64_t kGrid = kData + 0x100;
  place(kGrid, {{3, 2, 1}});
  Stream stream = compute_state();
  Ring ring = Ring::compute;
  uint64_t expected = uint64_t{24} * 8 * 2;
  SECTION("direct") { stream.add(DispatchDirect{3, 2, 1, kLaunch}); }
  SECTION("indirect") { stream.add(DispatchIndirectMec{kGrid, kLaunch}); }
  SECTION("indirect on the graphics ring") {
    stream.add(SetBase{BaseIndex::indirect_arguments, kData}).add(DispatchIndirect{0x100, kLaunch});
    ring = Ring::graphics;
  }
  SECTION("from a base") {
    stream.set(ComputeStart::kAddress, {5, 0, 1});
    stream.add(DispatchDirect{8, 2, 2, {.compute_shader_en = true}});
  }
  SECTION("in threads") {
    ComputeDispatchInitiator initiator = kLaunch;
    initiator.use_thread_dimensions = true;
    stream.add(DispatchDirect{19, 4, 3, initiator});
    expected = uint64_t{19} * 4 * 3;
  }
  SECTION("empty") {
    stream.add(DispatchDirect{3, 0, 1, kLaunch});
    expected = 0;
  }
  run(count_invocations(stream), ring);
  CHECK(wide_at(kInvocations) == expected);
  CHECK(statistics.dispatches == 1);
}

// Each is added to a good stream, between its registers and its dispatch.
struct Damage {
  std::string check;
  std::string cause;
  Stream packets;
  Ring ring = Ring::compute;
};

std::vector<Damage> damaged_packets() {
  constexpr Ring kGraphics = Ring::graphics;
  return {
      {"packet", "not a type 3 packet", {{0x80000000}}},
      {"packet", "unknown packet", {{0xc000ee00, 0}}},
      {"packet", "runs past the end", {{0xc1001000}}},
      {"packet", "cannot be 5 dwords", Stream().add(DispatchDirect{1, 1, 1, kLaunch}, {0})},
      {"packet", "unknown bits 0x80 in dword 0", {{0xc0004600, 0x487}}},
      {"packet", "unknown event 1", Stream().add(EventWrite{static_cast<Event>(1)})},
      {"packet", "needs the index 4", Stream().add(EventWrite{Event::cs_partial_flush})},
      {"packet", "cannot carry",
       Stream().add(EventWrite{Event::cs_done, EventIndex::end_of_shader})},
      {"packet", "does not have this event", Stream().add(EventWrite{Event::vgt_flush})},
      {"packet", "does not have this packet", Stream().add(PfpSyncMe{})},
      {"packet", "no predication", Stream().add(Nop{}, {0}, {.predicate = true})},
      {"packet", "compute bit", Stream().add(DispatchDirect{1, 1, 1, kLaunch}, {}, {})},
      {"packet", "compute_shader_en", Stream().add(DispatchDirect{1, 1, 1})},
      {"packet", "takes an address", Stream().add(DispatchIndirect{0, kLaunch})},
      {"packet", "takes an offset", Stream().add(DispatchIndirectMec{kData, kLaunch}), kGraphics},
      {"packet", "no SET_BASE", Stream().add(DispatchIndirect{0, kLaunch}), kGraphics},
      {"packet", "wrong source of indices", Stream().add(DrawIndexAuto{.count = 3}), kGraphics},
      {"packet", "no NUM_INSTANCES", Stream().add(DrawIndexAuto{3, {IndexSource::counter}}),
       kGraphics},
      {"packet", "does not have this packet", Stream().add(NumInstances{1})},
      {"packet", "sets no register", Stream().add(SetShReg{})},
      {"packet", "no data", Stream().add(WriteData{})},
      {"packet", "waiting for a register", Stream().add(WaitRegMem{})},
      {"packet", "skips past the end", Stream().add(CondExec{kData, 100})},
      {"packet", "part of a dword",
       Stream().add(DmaData{.source = DmaSource::data, .destination_address = kData, .bytes = 6})},
      {"packet", "valid bit", Stream().add(IndirectBuffer{kOtherCommands, 8})},
      {"packet", "not call one",
       Stream().add(IndirectBuffer{kOtherCommands, 8, false, false, true})},
      {"packet", "must be the last", Stream().add(IndirectBuffer{kOtherCommands, 8, true}),
       kGraphics},
      {"packet", "cannot call another", Stream().add(IndirectBuffer{kCommands, 48}), kGraphics},
      {"packet", "positive multiple of 8", Stream().add(IndirectBuffer{kCommands, 7}), kGraphics},
      {"address", "not aligned to 32", Stream().add(IndirectBuffer{kCommands + 4, 8}), kGraphics},
      {"address", "not aligned to 4", Stream().write(kData + 2, 0)},
      {"address", "write of 4 bytes at 0xffff800000108000", Stream().write(kEnd, 0)},
      {"address", "read of 4 bytes at 0x10,", Stream().wait(0x10, 0)},
      {"address", "not mapped",
       Stream().add(DmaData{.source_address = kData, .destination_address = kEnd - 4, .bytes = 5})},
  };
}

std::vector<Damage> damaged_registers() {
  return {
      {"register", "unknown register 0xbffc", Stream().set(0xbffc, {0})},
      {"register", "cannot reach register 0xc000", Stream().set(0xc000, {0})},
      {"register", "no register SPI_SHADER_PGM_HI_VS", Stream().set(SpiShaderPgmHiVs{})},
      {"register", "COMPUTE_PGM_HI is set to 0xff80",
       Stream().set(ComputePgmHi::kAddress, {0xff80})},
      {"register", "no compute unit", Stream().set(ComputeStaticThreadMgmtSe0{})},
      {"register", "priv is set", Stream().set(ComputePgmRsrc1{.priv = true})},
      {"register", "trap_present is set", Stream().set(ComputePgmRsrc2{.trap_present = true})},
      {"register", "17 user SGPRs", Stream().set(ComputePgmRsrc2{.user_sgpr = 17})},
      {"register", "66048 bytes of LDS", Stream().set(ComputePgmRsrc2{.lds_size = 129})},
      {"register", "1032 threads", Stream().set(ComputeNumThread{.full = 129})},
      {"register", "gives 0 threads", Stream().set(ComputeNumThread{})},
      {"register", "COMPUTE_START[0] has not been set",
       Stream().add(DispatchDirect{1, 1, 1, {.compute_shader_en = true}})},
      {"register", "has no room",
       Stream().set(ComputePgmRsrc2{.scratch_en = true}).set(ComputeTmpringSize{})},
  };
}

TEST_CASE_METHOD(Machine, "one damaged packet stops a good stream") {
  const Damage damage = GENERATE(from_range(damaged_packets()), from_range(damaged_registers()));
  Stream stream = compute_state();
  stream.words.insert(stream.words.end(), damage.packets.words.begin(), damage.packets.words.end());
  stream.add(DispatchDirect{1, 1, 1, kLaunch});
  CHECK_THROWS_WITH(run(stream, damage.ring), contains(damage.check + " check: ") &&
                                                  contains(damage.cause) &&
                                                  contains("in submission 1"));
}

TEST_CASE_METHOD(Machine, "a dispatch needs each of its registers") {
  const Stream whole = compute_state();
  for (size_t offset = 1; offset < whole.size(); offset += 3) {
    const uint32_t address = kShSpace.address_of(whole.words[offset]);
    CHECK_THROWS_WITH(run(compute_state(address).add(DispatchDirect{1, 1, 1, kLaunch})),
                      contains(register_table(scoria::amd::Generation::gfx10_3).name(address) +
                               " has not been set") &&
                          contains("dword 36 of the IB at 0xffff800000100000: DISPATCH_DIRECT"));
  }
}

TEST_CASE_METHOD(Machine, "the watchdog stops an IB that chains to itself") {
  const Stream loop = Stream().write(kData, 1).pad(4).add(
      IndirectBuffer{.address = kCommands, .dwords = 16, .chain = true, .valid = true});
  CHECK_THROWS_WITH(run(loop), contains("watchdog check: still running after 10000"));
}

TEST_CASE_METHOD(Machine, "a check that is off skips the packet") {
  options.set(Check::packet, Severity::off);
  run(Stream{{0xc000ee00, 0}}.write(kData, 1));
  CHECK(at(kData) == 1);
}

}  // namespace
}  // namespace scoria::sim::amd
