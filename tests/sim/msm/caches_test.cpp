// The stale check on Adreno.
#include "sim/adreno/caches.h"

#include "../cache_steps.h"
#include "adreno/a7xx/hw/layouts.h"

namespace scoria::sim::adreno {
namespace {

using namespace scoria::adreno::pm4;
namespace a7xx = scoria::adreno::pm4::a7xx;

struct Model : test::OnePage {
  explicit Model(std::string_view gpu) : caches(job, *scoria::adreno::find_gpu(gpu)) {}

  Caches caches;
  std::function<void()> during_packet = [] {};
};

using Step = test::CacheStep<Model>;
using test::check_each_is_needed;

template <typename Packet>
Step packet(const Packet& fields) {
  return {[words = fields.pack()](Model& model) {
    model.caches.before(static_cast<uint32_t>(Packet::kOpcode), words);
    model.during_packet();
    model.caches.after();
  }};
}

template <typename Register>
Step setting(const Register& value) {
  return {[=](Model& model) { model.caches.note_register(Register::kAddress, value.word()); }};
}

Step reads(const Step& work, Cache cache) { return accessing(work, cache, Access::read); }
Step writes(const Step& work, Cache cache) { return accessing(work, cache, Access::write); }
Step dispatch() { return packet(CpExecCs{}); }
Step blit() { return packet(CpBlit{}); }
Step draw(uint32_t format = 0) {
  return {[=](Model& model) {
    model.caches.before(static_cast<uint32_t>(Opcode::cp_draw_indx_offset), {});
    model.job.coherence->set_format(format);
    model.during_packet();
  }};
}
Step event(Event event) { return packet(CpEventWrite{event}); }
Step event(a7xx::Event event) { return packet(a7xx::CpEventWrite7{event}); }
Step idle() { return packet(CpWaitForIdle{}); }
Step start() { return event(Event::cache_invalidate); }

constexpr const char* kNoWait = "nothing has waited";

TEST_CASE("from a CCU to a shader takes a clean, an invalidation and a wait") {
  check_each_is_needed<Model>(
      "a660", {start(), idle(), reads(dispatch(), Cache::l2), writes(blit(), Cache::color),
               event(Event::pc_ccu_flush_color_ts).or_else("the colour CCU has not been cleaned"),
               event(Event::cache_invalidate).or_else("UCHE has not been invalidated"),
               idle().or_else(kNoWait), reads(dispatch(), Cache::vector)});
  check_each_is_needed<Model>(
      "a750", {event(a7xx::Event::cache_invalidate), idle(), reads(dispatch(), Cache::l2),
               writes(draw(), Cache::depth),
               event(a7xx::Event::ccu_clean_depth).or_else("the depth CCU has not been cleaned"),
               event(a7xx::Event::cache_invalidate).or_else("UCHE has not been invalidated"),
               idle().or_else(kNoWait), reads(dispatch(), Cache::vector)});
}

TEST_CASE("from a shader to a CCU takes the same") {
  check_each_is_needed<Model>(
      "a660", {reads(draw(), Cache::depth), writes(dispatch(), Cache::l2),
               event(Event::cache_flush_ts).or_else("UCHE has not been cleaned"),
               event(Event::pc_ccu_invalidate_depth).or_else("depth CCU has not been invalidated"),
               idle().or_else(kNoWait), reads(draw(), Cache::depth)});
}

TEST_CASE("the colour CCU does not know its own bytes in another format") {
  constexpr const char* kReport = "in another format";
  check_each_is_needed<Model>("a660", {writes(draw(2), Cache::color), reads(draw(2), Cache::color),
                                       event(Event::pc_ccu_flush_color_ts).or_else(kReport),
                                       event(Event::pc_ccu_invalidate_color).or_else(kReport),
                                       idle().or_else(kReport), reads(draw(3), Cache::color)});
}

TEST_CASE("the kernel cleans UCHE after a submission, and no CCU") {
  const Step end = {[](Model& model) { model.caches.end_submission(); }};
  check_each_is_needed<Model>("a660", {writes(dispatch(), Cache::l2), end});
  check_each_is_needed<Model>(
      "a660", {writes(blit(), Cache::color),
               event(Event::pc_ccu_flush_color_ts).or_else("the submission ends"), end});
}

TEST_CASE("the command processor's writes are waited for, and it reads ahead") {
  check_each_is_needed<Model>("a660", {writes(packet(CpMemWrite{}), Cache::none), idle(),
                                       packet(CpWaitMemWrites{}).or_else(kNoWait),
                                       reads(packet(CpMemToMem{}), Cache::none)});
  for (const auto& [gpu, kind] :
       {std::pair("a660", IndirectKind::counted), {"a630", IndirectKind::plain}}) {
    check_each_is_needed<Model>(
        gpu, {writes(dispatch(), Cache::l2), event(Event::cache_flush_ts), idle(),
              packet(CpWaitForMe{}).or_else("reads ahead"),
              reads(packet(CpDrawIndirectMulti{.kind = kind}), Cache::none)});
  }
}

TEST_CASE("descriptors have a cache of their own") {
  check_each_is_needed<Model>(
      "a660",
      {start(), setting(HlsqInvalidateCmd{.cs_bindless = 1}).or_else("descriptor cache has"),
       idle(), reads(dispatch(), Cache::descriptor)});
}

TEST_CASE("a7xx reads through CCHE") {
  check_each_is_needed<Model>(
      "a750", {event(a7xx::Event::cache_invalidate), idle(), reads(dispatch(), Cache::l2),
               writes(dispatch(), Cache::l2),
               packet(a7xx::CpCcheInvalidate{}).or_else("CCHE has not been invalidated"),
               idle().or_else(kNoWait), reads(dispatch(), Cache::l2)});
}

TEST_CASE("the texture cache does not see the stores of its own dispatch") {
  const auto model = std::make_unique<Model>("a660");
  model->caches.before(static_cast<uint32_t>(Opcode::cp_exec_cs), {});
  model->job.store(Cache::l2, Model::kAddress, 1U);
  CHECK(model->job.load<uint32_t>(Cache::l2, Model::kAddress) == 1);
  CHECK_THROWS_WITH(model->job.load<uint32_t>(Cache::vector, Model::kAddress),
                    test::contains("misses what the same work wrote"));
}

}  // namespace
}  // namespace scoria::sim::adreno
