#pragma once

#include "adreno/hw/pm4/pm4.h"

namespace scoria::test {

// As a submission must before it reads anything.
inline adreno::pm4::Packets invalidate_caches() {
  using namespace adreno::pm4;
  return Packets()
      .add(CpEventWrite{Event::cache_invalidate})
      .set(HlsqInvalidateCmd{.cs_bindless = 1, .gfx_bindless = 1})
      .add(CpWaitForIdle{});
}

}  // namespace scoria::test
