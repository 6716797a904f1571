// a6xx's cache events.
#include "sim/adreno/caches.h"

#include "adreno/hw/pm4/pm4.h"

namespace scoria::sim::adreno {
namespace {

using namespace scoria::adreno::pm4;

CacheRequest request_of(uint32_t opcode, std::span<const uint32_t> body) {
  if (static_cast<Opcode>(opcode) != Opcode::cp_event_write) return {};
  switch (CpEventWrite::unpack(body.data()).event) {
    case Event::pc_ccu_flush_color_ts:
      return {.cache = Cache::color, .cleans = true};
    case Event::pc_ccu_flush_depth_ts:
      return {.cache = Cache::depth, .cleans = true};
    case Event::pc_ccu_invalidate_color:
      return {.cache = Cache::color, .invalidates = true};
    case Event::pc_ccu_invalidate_depth:
      return {.cache = Cache::depth, .invalidates = true};
    case Event::cache_flush_ts:
      return {.cache = Cache::l2, .cleans = true};
    case Event::cache_invalidate:
      return {.cache = Cache::l2, .invalidates = true};
    default:
      return {};
  }
}

}  // namespace

const CacheDialect kA6xxCaches = {request_of, invalidates_bindless<HlsqInvalidateCmd>};

}  // namespace scoria::sim::adreno
