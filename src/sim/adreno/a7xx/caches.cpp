// a7xx's cache events. Those called flush both clean and invalidate.
#include "sim/adreno/caches.h"

#include "adreno/a7xx/hw/layouts.h"

namespace scoria::sim::adreno {
namespace {

namespace a7xx = scoria::adreno::pm4::a7xx;
using a7xx::Event;

CacheRequest request_of(Event event) {
  switch (event) {
    case Event::ccu_clean_color:
      return {.cache = Cache::color, .cleans = true};
    case Event::ccu_clean_depth:
      return {.cache = Cache::depth, .cleans = true};
    case Event::cache_clean:
      return {.cache = Cache::l2, .cleans = true};
    case Event::ccu_invalidate_color:
      return {.cache = Cache::color, .invalidates = true};
    case Event::ccu_invalidate_depth:
      return {.cache = Cache::depth, .invalidates = true};
    case Event::cache_invalidate:
      return {.cache = Cache::l2, .invalidates = true};
    case Event::ccu_flush_color:
      return {.cache = Cache::color, .cleans = true, .invalidates = true};
    case Event::ccu_flush_depth:
      return {.cache = Cache::depth, .cleans = true, .invalidates = true};
    case Event::cache_flush:
      return {.cache = Cache::l2, .cleans = true, .invalidates = true};
    case Event::ccu_resolve:
      return {.writes_pixels = true};
    default:
      return {};
  }
}

CacheRequest request_of(uint32_t opcode, std::span<const uint32_t> body) {
  switch (static_cast<a7xx::Opcode>(opcode)) {
    case a7xx::Opcode::cp_cche_invalidate:
      return {.cache = Cache::l1, .invalidates = true};
    case a7xx::Opcode::cp_event_write7:
      return request_of(a7xx::CpEventWrite7::unpack(body.data()).event);
    default:
      return {};
  }
}

}  // namespace

const CacheDialect kA7xxCaches = {request_of, invalidates_bindless<a7xx::HlsqInvalidateCmd>};

}  // namespace scoria::sim::adreno
