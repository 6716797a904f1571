// The `stale` check. The simulator's memory is flat and its work never overlaps, so this follows
// what hardware would do: it notes which work last wrote each byte, and through which cache, and
// reports a read from a cache that the write need not have reached.
//
// A vendor's command processor says when work begins, and what its packets wait for, clean and
// invalidate. A cache is taken to hold all of each page that has passed through it since it was
// invalidated, and everything if the submission has not yet invalidated it.
#pragma once

#include <array>
#include <memory>
#include <unordered_map>
#include <vector>

#include "sim/core/job.h"

namespace scoria::sim {

// What works alongside the others, until something waits for it. `host` stands for all that wrote
// memory before the submission. What an `event` writes is a signal, which anything may poll.
enum class Unit : uint8_t { host, processor, transfer, compute, vertex, pixel, event };

constexpr size_t kUnitCount = static_cast<size_t>(Unit::event) + 1;
constexpr size_t kCacheCount = static_cast<size_t>(Cache::front) + 1;

template <typename T>
struct ByCache : std::array<T, kCacheCount> {
  constexpr T& operator[](Cache cache) { return this->data()[static_cast<size_t>(cache)]; }
  constexpr const T& operator[](Cache cache) const {
    return this->data()[static_cast<size_t>(cache)];
  }
};

// How far writes have come at some moment. Work is numbered in the order in which it began.
class Reach {
 public:
  // Whatever can be read from one cache can now be read from the other.
  void carry(Cache from, Cache to);
  void include(const Reach& other);

 private:
  friend class Coherence;

  // For a unit and the cache that it wrote to: the newest work that each cache shows.
  std::array<ByCache<ByCache<uint32_t>>, kUnitCount> shown_ = {};
  std::array<uint32_t, kUnitCount> finished_ = {};
  ByCache<uint32_t> emptied_ = {};  // The work up to which nothing is left in it.
};

// One of a GPU's caches.
struct CacheRole {
  Cache cache;
  std::string_view name;
  Cache behind;                  // The next one towards memory.
  bool writes_through = false;   // To the first cache behind it that does not.
  bool misses_own_work = false;  // It does not see what the work that reads it has written.
  bool tags_by_format = false;   // It keeps apart the same bytes as texels of two formats.
};

class Coherence {
 public:
  // It watches `job` while it lives, unless the check is off.
  Coherence(Job& job, std::span<const CacheRole> roles);
  Coherence(const Coherence&) = delete;
  Coherence& operator=(const Coherence&) = delete;
  ~Coherence();

  // The accesses from here on are new work. Work may read what it has written itself.
  void begin(Unit unit);
  // The same work goes on in another unit: a draw's pixels after its vertices.
  void move_to(Unit unit) { unit_ = unit; }
  // Until the next work, reads that name `named` come from `actual`.
  void route(Cache named, Cache actual) { routes_[named] = actual; }
  // Until the next work, texels have the format that this number stands for. 0 matches any.
  void set_format(uint32_t format) { format_ = format; }
  // Until the next work, reads are not checked: they poll, or fetch packets.
  void excuse_reads() { checks_reads_ = false; }

  // Adds to `reach` that all work which `unit` has begun is done.
  void finish(Unit unit, Reach& reach) const;
  void clean(Cache cache, Reach& reach) const;
  void invalidate(Cache cache, Reach& reach) const;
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

  // One page of host memory, so that two addresses of one buffer are the same.
  struct Page {
    uint32_t stamp = 0;                  // Of every byte, unless there are
    std::unique_ptr<uint32_t[]> stamps;  // these.
    ByCache<uint32_t> last_use = {};
    ByCache<uint32_t> first_use = {};  // Since the cache was emptied. 0 if it never was.
    uint32_t format = 0;               // In a cache that tags by it,
    uint32_t format_since = 0;         // and from which work on.
  };

  // The last access of one kind to a page. Most are like the one before, and need no check.
  struct Lookup {
    uintptr_t number = 0;
    Page* page = nullptr;
    uint32_t work = 0;
    Unit unit = Unit::host;
    Cache named = Cache::none;
    Access access = Access::none;
    uint32_t format = 0;
    uint32_t good_stamp = 0;
  };

  // One access, as the checks see it.
  struct Touch {
    Cache named;
    Cache cache;  // That it reads from, or that its write lands in.
    Access access;
    uint64_t address;
  };

  Cache home_of(Cache cache) const;
  void use(Cache cache, Page& page);
  Lookup& look_up(uintptr_t number, const Touch& touch);
  void stamp(Page& page, size_t offset, size_t size, const Touch& touch);
  void check(Lookup& lookup, size_t offset, size_t size, const Touch& touch);
  void check_read(const Writer& writer, const Page& page, const Touch& touch, uint64_t address);
  bool holds_in_other_format(const Writer& writer, const Page& page, Cache cache) const;
  void check_write(const Writer& writer, const Touch& touch, uint64_t address);
  static bool shows(const Reach& reach, const Writer& writer, Cache cache);
  std::string explain(const Writer& writer, Cache cache, const Reach& reach) const;

  Job& job_;
  ByCache<CacheRole> roles_ = {};
  Reach now_;

  uint32_t work_ = 0;
  Unit unit_ = Unit::host;
  uint32_t format_ = 0;
  bool checks_reads_ = true;
  ByCache<Cache> routes_ = {};
  ByCache<std::array<uint32_t, kUnitCount>> last_use_ = {};
  // The current work's own stamps: plain and atomic.
  std::array<ByCache<std::array<uint32_t, 2>>, kUnitCount> own_stamps_ = {};

  std::vector<Writer> writers_;
  std::unordered_map<uintptr_t, Page> pages_;
  std::array<Lookup, 512> lookups_ = {};
};

}  // namespace scoria::sim
