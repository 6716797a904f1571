#include "sim/drm/fence.h"

#include <algorithm>

#include "sim/core/immortal.h"

namespace scoria::sim {

bool Fence::is_signalled() const {
  return std::all_of(parts_.begin(), parts_.end(),
                     [](const Part& part) { return *part.progress >= part.sequence; });
}

void Fence::merge(const Fence& other) {
  for (const Part& added : other.parts_) {
    const auto same = std::find_if(parts_.begin(), parts_.end(), [&](const Part& part) {
      return part.progress == added.progress;
    });
    if (same != parts_.end()) {
      same->sequence = std::max(same->sequence, added.sequence);
    } else if (*added.progress < added.sequence) {
      parts_.push_back(added);
    }
  }
}

SyncDomain& sync_domain() {
  static Immortal<SyncDomain> domain;
  return domain.value;
}

bool wait_for(const Fence& fence, int64_t deadline) {
  std::unique_lock lock(sync_domain().mutex);
  return sync_domain().wait(lock, deadline, [&] { return fence.is_signalled(); });
}

}  // namespace scoria::sim
