// How GFX10.3's packets name the caches.
#include "sim/amd/caches.h"

namespace scoria::sim::amd {
namespace {

namespace pm4 = scoria::amd::pm4;

CacheRequest read_acquire(const uint32_t* body) {
  const auto packet = pm4::AcquireMem::unpack(body);
  const pm4::CacheControl caches = packet.caches;
  return {.invalidate_instructions = caches.gli_inv != pm4::InstructionCacheRange::none,
          .invalidate_scalar = caches.glk_inv,
          .invalidate_vector = caches.glv_inv,
          .invalidate_l1 = caches.gl1_inv,
          .invalidate_l2 = caches.gl2_inv,
          .clean_l2 = caches.gl2_wb,
          .holds_prefetch = !packet.in_me};
}

CacheRequest read_release(const uint32_t* body) {
  const auto packet = pm4::ReleaseMem::unpack(body);
  return {.invalidate_vector = packet.glv_inv,
          .invalidate_l1 = packet.gl1_inv,
          .invalidate_l2 = packet.gl2_inv,
          .clean_l2 = packet.gl2_wb};
}

}  // namespace

const CacheDialect kGfx103Caches = {read_acquire, read_release};

}  // namespace scoria::sim::amd
