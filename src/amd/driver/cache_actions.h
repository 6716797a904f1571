#pragma once

#include "vulkan/encoder.h"

namespace scoria::amd {

// What a barrier has the hardware do. The caches in front of L2 write through, and shaders, the
// command processor and its DMA engine all meet in L2. Only the host is behind it. The caches of
// the render targets write back.
struct CacheActions {
  bool wait_for_compute = false;
  bool invalidate_instructions = false;
  bool invalidate_shader_data = false;  // The scalar and vector caches.
  bool write_back_l2 = false;
  bool invalidate_l2 = false;  // Writes it back first.
  // For a graphics ring only.
  bool wait_for_draws = false;
  bool flush_render_targets = false;  // Writes back and invalidates, after all draws.
  bool stall_prefetch = false;        // The processor that reads indices and arguments runs ahead.

  bool operator==(const CacheActions&) const = default;
};

CacheActions actions_for(const vk::Dependency& dependency,
                         vk::QueueKind queue = vk::QueueKind::compute);

}  // namespace scoria::amd
