#include "amd/driver/flushes.h"

#include "util/bits.h"

namespace scoria::amd {

using namespace pm4;

Packets flush_targets_with_fence(const GenerationOps& ops, const Ring& ring) {
  Packets packets;
  packets.write_word(ring.fence, 0);
  if (ops.before_release) packets.append(ops.before_release(ring));
  packets.release(Event::cache_flush_and_inv_ts, ring.fence, ReleaseData::value32, 1);
  packets.wait_for_word(ring.fence, 1);
  return packets;
}

// The event for pixel shaders waits for the stages before them too.
Packets wait_for_shaders(const CacheActions& actions) {
  Packets packets;
  if (actions.wait_for_draws) {
    packets.add(EventWrite{.event = Event::ps_partial_flush, .index = EventIndex::partial_flush});
  }
  if (actions.wait_for_compute) {
    packets.add(EventWrite{.event = Event::cs_partial_flush, .index = EventIndex::partial_flush});
  }
  return packets;
}

// The metadata cache goes with L2, and cannot be written back without being invalidated.
CacheControl rdna_cache_control(const CacheActions& actions) {
  const bool write_back = actions.write_back_l2 || actions.invalidate_l2;
  return {.gli_inv = actions.invalidate_instructions ? InstructionCacheRange::all
                                                     : InstructionCacheRange::none,
          .glm_wb = write_back,
          .glm_inv = write_back,
          .glk_inv = actions.invalidate_shader_data,
          .glv_inv = actions.invalidate_shader_data,
          .gl1_inv = actions.invalidate_shader_data,
          .gl2_inv = actions.invalidate_l2,
          .gl2_wb = write_back};
}

// The prefetching processor waits for an ACQUIRE_MEM anyway.
Packets flush_rdna_caches(const CacheActions& actions) {
  const CacheControl caches = rdna_cache_control(actions);
  Packets packets;
  if (caches.word() != 0) {
    packets.add(
        AcquireMem{.size = low_mask(56), .poll_interval = kAcquirePollInterval, .caches = caches});
  } else if (actions.stall_prefetch) {
    packets.add(PfpSyncMe{});
  }
  return packets;
}

}  // namespace scoria::amd
