// The stale check on AMD.
#include "sim/amd/caches.h"

#include "amd/gfx11/hw/layouts.h"
#include "amd/gfx9/hw/layouts.h"
#include "cache_steps.h"

namespace scoria::sim::amd {
namespace {

using namespace scoria::amd::pm4;
namespace gfx9 = scoria::amd::pm4::gfx9;
namespace gfx11 = scoria::amd::pm4::gfx11;

struct Model : test::OnePage {
  explicit Model(std::string_view gpu) : caches(job, *scoria::amd::find_gpu(gpu), Ring::graphics) {}

  Caches caches;
  std::function<void()> during_packet = [] {};
};

using Step = test::CacheStep<Model>;
using test::check_each_is_needed;

template <typename Packet>
Step packet(const Packet& fields) {
  return {[words = fields.pack()](Model& model) {
    const auto opcode = static_cast<Opcode>(Packet::kOpcode);
    model.caches.before(opcode, words);
    model.during_packet();
    model.caches.after(opcode, words);
  }};
}

template <typename Packet>
Step reads(const Packet& fields, Cache cache, uint64_t offset = 0) {
  return accessing(packet(fields), cache, Access::read, offset);
}

template <typename Packet>
Step writes(const Packet& fields, Cache cache) {
  return accessing(packet(fields), cache, Access::write);
}

constexpr DispatchDirect kDispatch;
constexpr DrawIndexAuto kDraw;
constexpr uint64_t kFence = 0x20000;
constexpr const char* kNoWait = "nothing has waited";

Step partial_flush(Event event) { return packet(EventWrite{event, EventIndex::partial_flush}); }
Step wait_for_compute() { return partial_flush(Event::cs_partial_flush).or_else(kNoWait); }
Step acquire(CacheControl caches) { return packet(AcquireMem{.in_me = true, .caches = caches}); }
Step start() {
  return packet(AcquireMem{.caches = {.gli_inv = InstructionCacheRange::all,
                                      .glk_inv = true,
                                      .glv_inv = true,
                                      .gl1_inv = true,
                                      .gl2_inv = true}});
}
Step release(Event event) {
  return packet(ReleaseMem{.event = event, .data = ReleaseData::value32, .address = kFence});
}
Step wait_for_fence() { return packet(WaitRegMem{.address = kFence}); }

TEST_CASE("a submission starts with stale lines in every cache of the shaders") {
  check_each_is_needed<Model>(
      "gfx1030", {acquire({.gl2_inv = true}).or_else("L2 has not been invalidated"),
                  acquire({.gl1_inv = true}).or_else("L1 has not been invalidated"),
                  acquire({.glk_inv = true}).or_else("the scalar cache has not"),
                  acquire({.gli_inv = InstructionCacheRange::all}).or_else("instruction cache has"),
                  reads(kDispatch, Cache::instruction), reads(kDispatch, Cache::scalar)});
}

TEST_CASE("a dispatch reads another's result after a wait and two invalidations") {
  for (const char* gpu : {"gfx1030", "gfx1100"}) {
    check_each_is_needed<Model>(
        gpu, {start(), reads(kDispatch, Cache::vector), writes(kDispatch, Cache::vector),
              wait_for_compute(), acquire({.gl1_inv = true}).or_else("L1 has not"),
              acquire({.glv_inv = true}).or_else("the vector cache has not"),
              reads(kDispatch, Cache::vector)});
  }
}

TEST_CASE("other bytes, and a page that a cache has not seen, need less") {
  check_each_is_needed<Model>(
      "gfx1030", {start(), writes(kDispatch, Cache::vector), reads(kDispatch, Cache::vector, 1)});
  check_each_is_needed<Model>("gfx1030", {start(), writes(kDispatch, Cache::vector),
                                          wait_for_compute(), reads(kDispatch, Cache::vector)});
}

TEST_CASE("a render target is flushed by an event, for which something must wait") {
  const auto [cache, event] =
      GENERATE(table<Cache, Event>({{Cache::color, Event::flush_and_inv_cb_data_ts},
                                    {Cache::depth, Event::flush_and_inv_db_data_ts}}));
  check_each_is_needed<Model>(
      "gfx1030",
      {start(), writes(kDraw, cache), reads(kDraw, cache),
       release(event).or_else("cache has not been cleaned"), release(Event::bottom_of_pipe_ts),
       wait_for_fence().or_else(kNoWait), reads(kDispatch, Cache::vector)});
  check_each_is_needed<Model>(
      "gfx1030", {start(), writes(kDraw, cache), release(event).or_else("undone"), wait_for_fence(),
                  writes(kDispatch, Cache::vector)});
}

TEST_CASE("the prefetch parser reads arguments ahead of a wait") {
  check_each_is_needed<Model>(
      "gfx1030", {start(), writes(kDispatch, Cache::vector), wait_for_compute(),
                  packet(PfpSyncMe{}).or_else("reads ahead"), reads(DrawIndirect{}, Cache::l2)});
}

TEST_CASE("only a DMA packet waits for the DMA engine") {
  const Step end = {[](Model& model) { model.caches.end_submission(); }};
  const Step sync = packet(DmaData{.sync = true});
  check_each_is_needed<Model>(
      "gfx1030", {start(), writes(DmaData{}, Cache::l2), sync.or_else("the submission ends"), end});
  check_each_is_needed<Model>(
      "gfx1030", {start(), writes(DmaData{}, Cache::l2),
                  packet(DmaData{.raw_wait = true}).or_else(kNoWait), reads(DmaData{}, Cache::l2)});
}

TEST_CASE("GFX9 names its caches in another way") {
  const auto acquire = [](gfx9::CoherenceControl caches) {
    return packet(gfx9::AcquireMem{caches});
  };
  check_each_is_needed<Model>(
      "gfx900", {acquire({.tc_md_action = true, .tc_action = true}),
                 acquire({.tc_action = true}).or_else("L2 has not"),
                 acquire({.tcl1_action = true}).or_else("the vector cache has not"),
                 acquire({.sh_kcache_action = true}).or_else("the scalar cache has not"),
                 reads(kDispatch, Cache::scalar), reads(kDispatch, Cache::vector)});
}

TEST_CASE("GFX11 waits for an event by counting") {
  check_each_is_needed<Model>(
      "gfx1100",
      {start(), writes(kDraw, Cache::color),
       packet(gfx11::ReleaseMem{.event = Event::cache_flush_and_inv_ts, .pws_enable = true})
           .or_else(kNoWait),
       packet(gfx11::AcquireMem{
                  .pws_stage = gfx11::WaitStage::me, .pws_enable2 = true, .pws_enable = true})
           .or_else(kNoWait),
       reads(kDispatch, Cache::vector)});
}

}  // namespace
}  // namespace scoria::sim::amd
