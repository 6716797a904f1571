#include "sim/core/coherence.h"

#include <algorithm>

namespace scoria::sim {
namespace {

constexpr uint32_t kNoStamp = UINT32_MAX;
constexpr uint32_t kHostWork = 1;

constexpr std::string_view kUnitNames[] = {
    "the host or an earlier submission",
    "the command processor",
    "a transfer",
    "a dispatch",
    "a draw's vertex shader",
    "a draw",
    "an event",
};

constexpr size_t index_of(Cache cache) { return static_cast<size_t>(cache); }

// These keep the order of the draws or transfers that use them.
constexpr bool keeps_order(Cache cache) { return cache == Cache::color || cache == Cache::depth; }

constexpr size_t kind_of(Access access) {
  if (access == Access::write) return 1;
  return access == Access::read_write ? 2 : 0;
}

}  // namespace

void Reach::arrive(Unit unit, Cache home, uint32_t work) {
  uint32_t& newest = newest_[writer_index(unit, home)][index_of(home)];
  newest = std::max(newest, work);
}

void Reach::carry(Cache from, Cache to) {
  for (auto& newest : newest_) {
    newest[index_of(to)] = std::max(newest[index_of(to)], newest[index_of(from)]);
  }
}

void Reach::include(const Reach& other) {
  for (size_t writer = 0; writer < newest_.size(); ++writer) {
    for (size_t cache = 0; cache < kCacheCount; ++cache) {
      newest_[writer][cache] = std::max(newest_[writer][cache], other.newest_[writer][cache]);
    }
  }
}

Coherence::Coherence(Job& job, const CacheTree& tree) : job_(job), tree_(tree) {
  begin(Unit::host);
  writers_.push_back({kHostWork, Unit::host, Cache::none, false});
  finish(Unit::host, now_);
  if (job.checks(Check::stale)) job.coherence = this;
}

Coherence::~Coherence() { job_.coherence = nullptr; }

void Coherence::begin(Unit unit) {
  ++work_;
  checks_reads_ = true;
  for (size_t cache = 0; cache < kCacheCount; ++cache) routes_[cache] = static_cast<Cache>(cache);
  move_to(unit);
}

void Coherence::move_to(Unit unit) {
  unit_ = unit;
  own_stamps_ = {};
  good_stamps_.fill({kNoStamp, kNoStamp, kNoStamp});
}

void Coherence::route(Cache named, Cache actual) { routes_[index_of(named)] = actual; }

void Coherence::excuse_reads() { checks_reads_ = false; }

void Coherence::finish(Unit unit, Reach& reach) const {
  for (const Cache home : tree_.home) reach.arrive(unit, home, work_);
}

void Coherence::finish_all(Reach& reach) const {
  for (size_t unit = 0; unit < kUnitCount; ++unit) finish(static_cast<Unit>(unit), reach);
}

void Coherence::check_written_back(const Reach& reach) {
  for (const Writer& writer : writers_) {
    if (reach.shows(writer.unit, writer.home, writer.work, Cache::none)) continue;
    return job_.report(Check::stale, "the submission ends, and memory lacks what {} wrote: {}",
                       kUnitNames[static_cast<size_t>(writer.unit)],
                       missing_step(writer, Cache::none, reach));
  }
}

void Coherence::track(Cache cache, Access access, uint64_t address, const std::byte* bytes,
                      size_t size) {
  const bool writes = permits(access, Access::write);
  cache = writes ? tree_.home[index_of(cache)] : routes_[index_of(cache)];
  if (!writes && !checks_reads_) return;
  for (auto at = reinterpret_cast<uintptr_t>(bytes); size != 0;) {
    const size_t offset = at % kPageSize;
    const size_t length = std::min(size, kPageSize - offset);
    Lookup& lookup = look_up(at / kPageSize);
    check(lookup.page, offset, length, cache, access, address);
    if (writes) {
      if (!lookup.page) lookup.page = &pages_[lookup.number];
      Page& page = *lookup.page;
      const uint32_t stamp = stamp_for(cache, access == Access::read_write);
      if (length == kPageSize) {
        page = {stamp, nullptr};
      } else if (page.stamps || page.stamp != stamp) {
        if (!page.stamps) {
          page.stamps = std::make_unique_for_overwrite<uint32_t[]>(kPageSize);
          std::fill_n(page.stamps.get(), kPageSize, page.stamp);
        }
        std::fill_n(&page.stamps[offset], length, stamp);
      }
    }
    at += length;
    address += length;
    size -= length;
  }
}

Coherence::Lookup& Coherence::look_up(uintptr_t number) {
  Lookup& lookup = lookups_[(number ^ number >> 8) % lookups_.size()];
  if (lookup.number != number) {
    const auto found = pages_.find(number);
    lookup = {number, found == pages_.end() ? nullptr : &found->second};
  }
  return lookup;
}

uint32_t Coherence::stamp_for(Cache home, bool is_atomic) {
  uint32_t& stamp = own_stamps_[index_of(home)][is_atomic];
  if (stamp == 0) {
    stamp = static_cast<uint32_t>(writers_.size());
    writers_.push_back({work_, unit_, home, is_atomic});
  }
  return stamp;
}

void Coherence::check(const Page* page, size_t offset, size_t size, Cache cache, Access access,
                      uint64_t address) {
  static constexpr uint32_t kHostStamp = 0;
  std::span<const uint32_t> stamps(page ? &page->stamp : &kHostStamp, 1);
  if (page && page->stamps) stamps = {&page->stamps[offset], size};
  uint32_t& good = good_stamps_[index_of(cache)][kind_of(access)];
  for (const uint32_t& stamp : stamps) {
    if (stamp == good) continue;
    good = stamp;
    const Writer& writer = writers_[stamp];
    const uint64_t at = address + (&stamp - stamps.data());
    if (access == Access::write && !may_overwrite(writer, cache)) {
      job_.report(Check::stale, "{} write at {:#x} may be undone by {}", cache_name(cache), at,
                  explain(writer, cache));
    } else if (access != Access::write && !may_read(writer, cache, access == Access::read_write)) {
      job_.report(Check::stale, "{} read at {:#x} may miss {}", cache_name(cache), at,
                  explain(writer, cache));
    }
  }
}

bool Coherence::may_read(const Writer& writer, Cache cache, bool is_atomic) const {
  if (writer.work == work_ || now_.shows(writer.unit, writer.home, writer.work, cache)) return true;
  if (writer.home != cache) return false;
  return (keeps_order(cache) && writer.unit == unit_) || (is_atomic && writer.is_atomic);
}

// A line that is still dirty in another cache is written back later, over the new bytes.
bool Coherence::may_overwrite(const Writer& writer, Cache home) const {
  if (writer.work == work_ || !keeps_order(writer.home) || writer.home == home) return true;
  return now_.shows(writer.unit, writer.home, writer.work, tree_.behind[index_of(writer.home)]);
}

std::string Coherence::explain(const Writer& writer, Cache cache) const {
  return fmt::format("what {} wrote: {}", kUnitNames[static_cast<size_t>(writer.unit)],
                     missing_step(writer, cache, now_));
}

// The first one on the way from the writer's cache, towards memory and then out to `cache`.
std::string Coherence::missing_step(const Writer& writer, Cache cache, const Reach& reach) const {
  const auto shows = [&](Cache at) {
    return reach.shows(writer.unit, writer.home, writer.work, at);
  };
  if (!shows(writer.home)) return "nothing has waited for it";
  Cache uninvalidated = cache;
  for (Cache at = cache; at != Cache::none; at = tree_.behind[index_of(at)]) {
    if (shows(at)) break;
    uninvalidated = at;
  }
  if (!shows(tree_.behind[index_of(uninvalidated)])) {
    Cache dirty = writer.home;
    while (shows(tree_.behind[index_of(dirty)])) dirty = tree_.behind[index_of(dirty)];
    return fmt::format("the {} cache has not been cleaned since", cache_name(dirty));
  }
  if (uninvalidated == Cache::front) return "the command processor reads ahead of it";
  return fmt::format("the {} cache has not been invalidated since", cache_name(uninvalidated));
}

}  // namespace scoria::sim
