#include "sim/drm/sync_object.h"

#include <algorithm>

namespace scoria::sim {

SyncObject::Watch::Watch(std::shared_ptr<SyncObject> object, uint64_t point)
    : object_(std::move(object)), point_(point), fence_(object_->find(point)) {
  object_->watches_.push_back(this);
}

SyncObject::Watch::~Watch() { std::erase(object_->watches_, this); }

void SyncObject::reset() {
  latest_.reset();
  points_.clear();
  reached_ = 0;
}

void SyncObject::put(uint64_t point, Fence fence) {
  if (point == 0) {
    reset();
  } else {
    if (latest_) fence.merge(*latest_);
    points_.push_back({std::max(point, last_submitted()), fence});
    last_signalled();
  }
  latest_ = std::move(fence);
  for (Watch* watch : watches_) {
    if (!watch->fence_) watch->fence_ = find(watch->point_);
  }
  sync_domain().changed.notify_all();
}

uint64_t SyncObject::last_signalled() {
  for (; !points_.empty() && points_.front().fence.is_signalled(); points_.pop_front()) {
    reached_ = points_.front().value;
  }
  return reached_;
}

std::optional<Fence> SyncObject::find(uint64_t point) const {
  if (point == 0) return latest_;
  if (point <= reached_) return Fence();
  const auto found = std::partition_point(points_.begin(), points_.end(),
                                          [&](const Point& held) { return held.value < point; });
  if (found == points_.end()) return std::nullopt;
  return found->fence;
}

}  // namespace scoria::sim
