// The packets of a barrier that several generations share.
#pragma once

#include "amd/driver/generation.h"

namespace scoria::amd {

constexpr uint32_t kAcquirePollInterval = 10;

// Only an event at the end of the pipe tells when the targets' caches are written back. All shaders
// have ended by then, so this takes the place of wait_for_shaders().
Packets flush_targets_with_fence(const GenerationOps& ops, const Ring& ring);
Packets wait_for_shaders(const CacheActions& actions);

// Of GFX10.3 and GFX11.
pm4::CacheControl rdna_cache_control(const CacheActions& actions);
Packets flush_rdna_caches(const CacheActions& actions);

}  // namespace scoria::amd
