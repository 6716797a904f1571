// GFX11's packets name the caches as GFX10.3's do, and add pixel wait sync.
#include "sim/amd/caches.h"

#include "amd/gfx11/hw/layouts.h"

namespace scoria::sim::amd {
namespace {

namespace gfx11 = scoria::amd::pm4::gfx11;

// A wait that leaves events outstanding, or that holds only a stage of the pipe, counts for
// nothing.
CacheRequest read_acquire(const uint32_t* body) {
  const auto packet = gfx11::AcquireMem::unpack(body);
  CacheRequest request = kGfx103Caches.acquire(body);
  if (packet.pws_enable && packet.pws_enable2) {
    request.holds_prefetch = packet.pws_stage == gfx11::WaitStage::pfp;
    request.pairs_by_counter = packet.pws_count == 0 &&
                               (request.holds_prefetch || packet.pws_stage == gfx11::WaitStage::me);
  }
  return request;
}

CacheRequest read_release(const uint32_t* body) {
  const auto packet = gfx11::ReleaseMem::unpack(body);
  CacheRequest request = kGfx103Caches.release(body);
  request.invalidate_scalar = packet.glk_inv;
  request.pairs_by_counter = packet.pws_enable;
  return request;
}

}  // namespace

const CacheDialect kGfx11Caches = {read_acquire, read_release};

}  // namespace scoria::sim::amd
