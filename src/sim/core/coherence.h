// The `stale` check. The simulator's memory is flat and its work never overlaps, so this follows
// what hardware would do: it notes which work last wrote each byte, and through which cache, and
// reports a read from a cache that the write need not have reached.
//
// A vendor's command processor says when work begins, and what its packets wait for, clean and
// invalidate. A cache is taken to hold any line that it has not been told to drop.
#pragma once

#include <array>
#include <memory>
#include <unordered_map>
#include <vector>

#include "sim/core/job.h"

namespace scoria::sim {

// What works alongside the others, until something waits for it. `host` stands for all that wrote
// memory before the submission.
enum class Unit : uint8_t { host, processor, transfer, compute, vertex, pixel, pipe_end };

constexpr size_t kUnitCount = static_cast<size_t>(Unit::pipe_end) + 1;
constexpr size_t kCacheCount = static_cast<size_t>(Cache::front) + 1;

// How far writes have come at some moment. Work is numbered in the order in which it began.
class Reach {
 public:
  // What `unit` wrote into the cache `home`, up to `work`, can now be read there.
  void arrive(Unit unit, Cache home, uint32_t work);
  // Whatever can be read from one cache can now be read from the other. Towards memory that is a
  // clean, and away from it an invalidation.
  void carry(Cache from, Cache to);
  void include(const Reach& other);

  bool shows(Unit unit, Cache home, uint32_t work, Cache reader) const {
    return newest_[writer_index(unit, home)][static_cast<size_t>(reader)] >= work;
  }

 private:
  static size_t writer_index(Unit unit, Cache home) {
    return static_cast<size_t>(unit) * kCacheCount + static_cast<size_t>(home);
  }

  std::array<std::array<uint32_t, kCacheCount>, kUnitCount* kCacheCount> newest_ = {};
};

// By Cache.
struct CacheTree {
  std::array<Cache, kCacheCount> behind;  // The next one towards memory.
  std::array<Cache, kCacheCount> home;    // Where a write through it lands.
};

class Coherence {
 public:
  // It watches `job` while it lives, unless the check is off.
  Coherence(Job& job, const CacheTree& tree);
  Coherence(const Coherence&) = delete;
  Coherence& operator=(const Coherence&) = delete;
  ~Coherence();

  // The accesses from here on are new work. Work may read what it has written itself.
  void begin(Unit unit);
  // The same work goes on in another unit: a draw's pixels after its vertices.
  void move_to(Unit unit);
  // Until the next work, reads that name `named` come from `actual`.
  void route(Cache named, Cache actual);
  // Until the next work, reads are not checked: they poll, or fetch packets.
  void excuse_reads();

  // Adds to `reach` that all work which `unit` has begun is done.
  void finish(Unit unit, Reach& reach) const;
  void finish_all(Reach& reach) const;
  // What holds for the work that begins next. It may be changed between one work and the next.
  Reach& now() { return now_; }

  // Reports a write that memory would not have with only `reach`.
  void check_written_back(const Reach& reach);

  void track(Cache cache, Access access, uint64_t address, const std::byte* bytes, size_t size);

 private:
  // The writes of one work through one cache. Its index is their stamp.
  struct Writer {
    uint32_t work;
    Unit unit;
    Cache home;
    bool is_atomic;
  };

  // The stamps of one page of host memory, so that two addresses of one buffer share them.
  struct Page {
    uint32_t stamp = 0;                  // Of every byte, unless there are
    std::unique_ptr<uint32_t[]> stamps;  // these.
  };

  struct Lookup {
    uintptr_t number = 0;
    Page* page = nullptr;  // Null if it was never written.
  };

  Lookup& look_up(uintptr_t number);
  uint32_t stamp_for(Cache home, bool is_atomic);
  void check(const Page* page, size_t offset, size_t size, Cache cache, Access access,
             uint64_t address);
  bool may_read(const Writer& writer, Cache cache, bool is_atomic) const;
  bool may_overwrite(const Writer& writer, Cache home) const;
  std::string explain(const Writer& writer, Cache cache) const;
  std::string missing_step(const Writer& writer, Cache cache, const Reach& reach) const;

  Job& job_;
  const CacheTree& tree_;
  Reach now_;

  uint32_t work_ = 0;
  Unit unit_ = Unit::host;
  bool checks_reads_ = true;
  std::array<Cache, kCacheCount> routes_ = {};
  // For the current work: its own stamps, and the last stamp found good, by cache and kind.
  std::array<std::array<uint32_t, 2>, kCacheCount> own_stamps_ = {};
  std::array<std::array<uint32_t, 3>, kCacheCount> good_stamps_ = {};

  std::vector<Writer> writers_;
  std::unordered_map<uintptr_t, Page> pages_;
  std::array<Lookup, 256> lookups_ = {};
};

}  // namespace scoria::sim
