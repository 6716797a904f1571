#include "sim/amd/caches.h"

namespace scoria::sim::amd {
namespace {

namespace pm4 = scoria::amd::pm4;
using pm4::Event;
using pm4::Opcode;

constexpr CacheRole kRoles[] = {
    {Cache::l2, "L2", Cache::none},
    {Cache::l1, "L1", Cache::l2, true},
    {Cache::instruction, "the instruction cache", Cache::l1, true},
    {Cache::scalar, "the scalar cache", Cache::l1, true},
    {Cache::vector, "the vector cache", Cache::l1, true},
    {Cache::color, "the colour cache", Cache::l2},
    {Cache::depth, "the depth cache", Cache::l2},
    {Cache::front, "the prefetch parser", Cache::l2},
};

constexpr const CacheDialect* kDialects[] = {&kGfx103Caches, &kGfx9Caches, &kGfx11Caches};
static_assert(std::size(kDialects) == scoria::amd::kGenerationCount);

}  // namespace

// The fence of the submission before has flushed the colour and depth caches.
Caches::Caches(Job& job, const scoria::amd::Gpu& gpu, Ring ring)
    : dialect_(*kDialects[static_cast<size_t>(gpu.generation)]),
      has_prefetch_(ring == Ring::graphics),
      coherence_(job, kRoles) {
  drain(Event::cache_flush_and_inv_ts, coherence_.now());
  coherence_.excuse_reads();
}

void Caches::begin(Unit unit, bool reads_in_prefetch) {
  coherence_.begin(unit);
  if (reads_in_prefetch && has_prefetch_) coherence_.route(Cache::l2, Cache::front);
}

void Caches::before(Opcode opcode, std::span<const uint32_t> body) {
  switch (opcode) {
    case Opcode::dispatch_direct:
    case Opcode::dispatch_indirect:
      return begin(Unit::compute, true);
    case Opcode::draw_index_auto:
    case Opcode::draw_index_2:
    case Opcode::draw_indirect:
    case Opcode::draw_index_indirect:
    case Opcode::draw_indirect_multi:
    case Opcode::draw_index_indirect_multi:
      return begin(Unit::vertex, true);
    case Opcode::cond_exec:
    case Opcode::set_predication:
    case Opcode::load_sh_reg_index:
    case Opcode::load_context_reg_index:
      return begin(Unit::processor, true);
    case Opcode::write_data:
      return begin(Unit::processor, false);
    case Opcode::copy_data:
      return begin(Unit::processor, pm4::CopyData::unpack(body.data()).engine == pm4::Engine::pfp);
    case Opcode::dma_data:
      if (pm4::DmaData::unpack(body.data()).raw_wait) {
        coherence_.finish(Unit::transfer, coherence_.now());
      }
      return begin(Unit::transfer, false);
    default:
      // Any other packet that writes memory is an event. What these read, they poll or fetch.
      coherence_.move_to(Unit::event);
  }
}

void Caches::after(Opcode opcode, std::span<const uint32_t> body) {
  Reach& now = coherence_.now();
  coherence_.excuse_reads();
  // The command processor's own accesses are over when it takes the next packet.
  coherence_.finish(Unit::processor, now);
  switch (opcode) {
    case Opcode::dma_data:
      if (pm4::DmaData::unpack(body.data()).sync) coherence_.finish(Unit::transfer, now);
      return;
    case Opcode::event_write:
      if (const auto packet = pm4::EventWrite::unpack(body.data());
          packet.index == pm4::EventIndex::partial_flush) {
        drain(packet.event, now);
      }
      return;
    case Opcode::release_mem:
      return release(body);
    case Opcode::wait_reg_mem:
      return wait_for_word(pm4::WaitRegMem::unpack(body.data()));
    case Opcode::acquire_mem:
      return acquire(body);
    case Opcode::pfp_sync_me:
      return apply({.holds_prefetch = true}, now);
    default:
      return;
  }
}

// No event waits for the DMA engine.
void Caches::drain(Event event, Reach& reach) {
  const bool only_compute = event == Event::cs_partial_flush || event == Event::cs_done;
  const bool only_draws = event == Event::vs_partial_flush || event == Event::ps_partial_flush ||
                          event == Event::ps_done;
  if (!only_draws) coherence_.finish(Unit::compute, reach);
  if (only_compute) return;
  coherence_.finish(Unit::vertex, reach);
  if (event == Event::vs_partial_flush) return;
  coherence_.finish(Unit::pixel, reach);
  coherence_.finish(Unit::event, reach);
  const auto flush = [&](Cache cache, Event own_event) {
    if (event != Event::cache_flush_and_inv_ts && event != own_event) return;
    coherence_.clean(cache, reach);
    coherence_.invalidate(cache, reach);
  };
  flush(Cache::color, Event::flush_and_inv_cb_data_ts);
  flush(Cache::depth, Event::flush_and_inv_db_data_ts);
}

void Caches::apply(const CacheRequest& request, Reach& reach) {
  if (request.clean_l2) coherence_.clean(Cache::l2, reach);
  if (request.invalidate_l2) coherence_.invalidate(Cache::l2, reach);
  if (request.invalidate_l1) coherence_.invalidate(Cache::l1, reach);
  if (request.invalidate_instructions) coherence_.invalidate(Cache::instruction, reach);
  if (request.invalidate_scalar) coherence_.invalidate(Cache::scalar, reach);
  if (request.invalidate_vector) coherence_.invalidate(Cache::vector, reach);
  if (request.holds_prefetch) reach.carry(Cache::l2, Cache::front);
}

void Caches::acquire(std::span<const uint32_t> body) {
  const CacheRequest request = dialect_.acquire(body.data());
  if (request.pairs_by_counter) coherence_.now().include(counted_);
  apply(request, coherence_.now());
}

void Caches::release(std::span<const uint32_t> body) {
  const auto packet = pm4::ReleaseMem::unpack(body.data());
  const CacheRequest request = dialect_.release(body.data());
  released_.include(coherence_.now());
  drain(packet.event, released_);
  apply(request, released_);
  if (request.pairs_by_counter) counted_ = released_;
  if (packet.data != pm4::ReleaseData::none) signals_[packet.address] = released_;
}

void Caches::wait_for_word(const pm4::WaitRegMem& packet) {
  // The word may be the upper half of a timestamp.
  for (const uint64_t address : {packet.address, packet.address - sizeof(uint32_t)}) {
    if (const auto signal = signals_.find(address); signal != signals_.end()) {
      coherence_.now().include(signal->second);
      break;
    }
  }
  apply({.holds_prefetch = packet.engine == pm4::Engine::pfp}, coherence_.now());
}

void Caches::end_submission() {
  Reach& now = coherence_.now();
  drain(Event::cache_flush_and_inv_ts, now);
  apply({.clean_l2 = true}, now);
  coherence_.check_written_back(now);
}

}  // namespace scoria::sim::amd
