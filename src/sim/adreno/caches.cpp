#include "sim/adreno/caches.h"

#include "adreno/hw/pm4/pm4.h"

namespace scoria::sim::adreno {
namespace {

namespace pm4 = scoria::adreno::pm4;
using pm4::Opcode;

constexpr CacheRole kRoles[] = {
    {Cache::l2, "UCHE", Cache::none},
    {Cache::l1, "CCHE", Cache::l2},
    {Cache::descriptor, "the descriptor cache", Cache::l2},
    {Cache::instruction, "the instruction cache", Cache::l2},
    {.cache = Cache::vector,
     .name = "the texture cache",
     .behind = Cache::l2,
     .misses_own_work = true},
    {.cache = Cache::color,
     .name = "the colour CCU",
     .behind = Cache::none,
     .tags_by_format = true},
    {Cache::depth, "the depth CCU", Cache::none},
    {Cache::front, "the command processor's prefetch", Cache::none},
};

// The blitter's lines match those of no attachment.
constexpr uint32_t kBlitFormat = 1;

constexpr const CacheDialect* kDialects[] = {&kA6xxCaches, &kA7xxCaches};

}  // namespace

// The kernel invalidates both CCUs before each submission.
Caches::Caches(Job& job, const scoria::adreno::Gpu& gpu)
    : gpu_(gpu),
      dialect_(*kDialects[static_cast<size_t>(gpu.generation)]),
      coherence_(job, kRoles) {
  Reach& now = coherence_.now();
  coherence_.invalidate(Cache::color, now);
  coherence_.invalidate(Cache::depth, now);
  now.carry(Cache::none, Cache::front);
  coherence_.excuse_reads();
}

// The texture and instruction caches need no action between one launch and the next.
void Caches::begin_shaders(Unit unit) {
  coherence_.begin(unit);
  const Cache data = gpu_.can.has_cche ? Cache::l1 : Cache::l2;
  coherence_.route(Cache::l2, data);
  coherence_.route(Cache::vector, data);
  coherence_.route(Cache::instruction, Cache::l2);
}

// The firmware waits for earlier packets before it reads the arguments, but not before the count.
void Caches::begin_indirect_draw(std::span<const uint32_t> body) {
  begin_shaders(Unit::vertex);
  const pm4::IndirectKind kind = pm4::IndirectDraw::unpack(body.data()).kind;
  if (kind == pm4::IndirectKind::counted || kind == pm4::IndirectKind::counted_indexed ||
      gpu_.can.needs_wait_for_indirect_draws) {
    coherence_.route(Cache::none, Cache::front);
  }
}

void Caches::before(uint32_t opcode, std::span<const uint32_t> body) {
  Reach& now = coherence_.now();
  switch (static_cast<Opcode>(opcode)) {
    case Opcode::cp_exec_cs:
    case Opcode::cp_exec_cs_indirect:
      return begin_shaders(Unit::compute);
    case Opcode::cp_draw_indx_offset:
      return begin_shaders(Unit::vertex);
    case Opcode::cp_draw_indirect_multi:
      return begin_indirect_draw(body);
    case Opcode::cp_blit:
      begin_shaders(Unit::transfer);
      return coherence_.set_format(kBlitFormat);
    case Opcode::cp_load_state6:
    case Opcode::cp_load_state6_geom:
    case Opcode::cp_load_state6_frag:
      coherence_.begin(Unit::compute);
      return coherence_.route(Cache::instruction, Cache::l2);
    case Opcode::cp_mem_write:
    case Opcode::cp_mem_to_mem:
    case Opcode::cp_reg_to_mem:
    case Opcode::cp_memcpy:
    case Opcode::cp_draw_pred_set:
      return coherence_.begin(Unit::processor);
    case Opcode::cp_wait_mem_writes:
      return coherence_.finish(Unit::processor, now);
    case Opcode::cp_wait_for_idle:
      return now.include(drained());
    case Opcode::cp_wait_for_me:
      return now.carry(Cache::none, Cache::front);
    default:
      return queue(dialect_.request_of(opcode, body));
  }
}

Reach& Caches::drained() {
  queued_.include(coherence_.now());
  for (const Unit unit : {Unit::transfer, Unit::compute, Unit::vertex, Unit::pixel, Unit::event}) {
    coherence_.finish(unit, queued_);
  }
  return queued_;
}

// Any packet that is not work, and writes memory, is an event.
void Caches::queue(const CacheRequest& request) {
  if (request.writes_pixels) return coherence_.begin(Unit::pixel);
  coherence_.move_to(Unit::event);
  if (request.cleans) coherence_.clean(request.cache, drained());
  if (request.invalidates) coherence_.invalidate(request.cache, drained());
  if (request.invalidates && request.cache == Cache::l2) coherence_.invalidate(Cache::l1, queued_);
}

void Caches::note_register(uint32_t address, uint32_t value) {
  if (!dialect_.invalidates_descriptors(address, value)) return;
  coherence_.invalidate(Cache::descriptor, coherence_.now());
  coherence_.invalidate(Cache::descriptor, drained());
}

void Caches::end_submission() {
  coherence_.finish(Unit::processor, drained());
  coherence_.clean(Cache::l2, queued_);
  coherence_.check_written_back(queued_);
}

}  // namespace scoria::sim::adreno
