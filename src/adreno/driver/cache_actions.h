// What a barrier asks of the caches.
//
// Shaders read and write through UCHE. A blit reads through it too, but writes through the colour
// CCU, and attachments go through that and the depth CCU. The encoder cleans them after each
// transfer and each rendering. The host and the command processor use memory. Where there is
// CCHE, each core reads UCHE through its own, which no write keeps up to date.
#pragma once

#include "adreno/hw/gpu.h"
#include "vulkan/encoder.h"

namespace scoria::adreno {

// In the order in which they are done.
struct CacheActions {
  bool clean_ccu = false;
  bool clean_depth_ccu = false;
  bool invalidate_ccu = false;  // These two clean first, as they do not work on dirty lines.
  bool invalidate_depth_ccu = false;
  bool clean_uche = false;
  bool invalidate_uche = false;  // With CCHE.
  bool invalidate_cche = false;
  bool wait_for_memory_writes = false;  // Those of the command processor.
  bool wait_for_idle = false;
  bool stop_prefetch = false;  // The command processor reads nothing until all the above is done.

  bool operator==(const CacheActions&) const = default;
};

CacheActions actions_for(const Gpu& gpu, const vk::Dependency& dependency);

}  // namespace scoria::adreno
