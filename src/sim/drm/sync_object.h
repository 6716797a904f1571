#pragma once

#include <deque>
#include <optional>

#include "sim/drm/descriptors.h"
#include "sim/drm/fence.h"

namespace scoria::sim {

// A DRM sync object: nothing, a fence, or a timeline of them. Point 0 means whatever it holds now.
// All its users hold the sync domain's lock.
class SyncObject : public Exportable {
 public:
  // Takes the fence of a point as soon as there is one, and keeps it even through a reset.
  class Watch {
   public:
    Watch(std::shared_ptr<SyncObject> object, uint64_t point);
    Watch(const Watch&) = delete;
    Watch& operator=(const Watch&) = delete;
    ~Watch();

    const std::optional<Fence>& fence() const { return fence_; }

   private:
    friend class SyncObject;
    std::shared_ptr<SyncObject> object_;
    uint64_t point_;
    std::optional<Fence> fence_;
  };

  void reset();
  // Point 0 replaces everything. A later point is reached when it and all before it are signalled.
  void put(uint64_t point, Fence fence);

  uint64_t last_submitted() const { return points_.empty() ? reached_ : points_.back().value; }
  uint64_t last_signalled();

 private:
  struct Point {
    uint64_t value;
    Fence fence;
  };

  std::optional<Fence> find(uint64_t point) const;

  std::optional<Fence> latest_;
  std::deque<Point> points_;  // Those after `reached_`, in order.
  uint64_t reached_ = 0;
  std::vector<Watch*> watches_;
};

// A fence behind a file descriptor.
struct SyncFile : Exportable {
  explicit SyncFile(Fence held) : fence(std::move(held)) {}
  bool is_ready() const override { return fence.is_signalled(); }

  const Fence fence;
};

}  // namespace scoria::sim
