#include "sim/core/coherence.h"

#include <algorithm>

namespace scoria::sim {
namespace {

constexpr uint32_t kHostStamp = 0;
constexpr uint32_t kNoStamp = UINT32_MAX;

constexpr std::string_view kUnitNames[] = {"the host or an earlier submission",
                                           "the command processor",
                                           "a transfer",
                                           "a dispatch",
                                           "a vertex shader",
                                           "a draw",
                                           "an event"};

constexpr size_t index_of(Unit unit) { return static_cast<size_t>(unit); }

// These write back, and keep the order of the draws or the transfers that use them.
constexpr bool holds_targets(Cache cache) { return cache == Cache::color || cache == Cache::depth; }

template <size_t kSize>
void raise(std::array<uint32_t, kSize>& values, const std::array<uint32_t, kSize>& floors) {
  for (size_t i = 0; i < kSize; ++i) values[i] = std::max(values[i], floors[i]);
}

}  // namespace

void Reach::carry(Cache from, Cache to) {
  for (auto& of_unit : shown_) {
    for (ByCache<uint32_t>& shown : of_unit) shown[to] = std::max(shown[to], shown[from]);
  }
}

void Reach::include(const Reach& other) {
  for (size_t unit = 0; unit < kUnitCount; ++unit) {
    for (size_t home = 0; home < kCacheCount; ++home) {
      raise(shown_[unit].at(home), other.shown_[unit].at(home));
    }
  }
  raise(finished_, other.finished_);
  raise(emptied_, other.emptied_);
}

Coherence::Coherence(Job& job, std::span<const CacheRole> roles) : job_(job) {
  for (const CacheRole& role : roles) roles_[role.cache] = role;
  roles_[Cache::none].name = "no cache";
  begin(Unit::host);
  writers_.push_back({work_, Unit::host, Cache::none, false});
  finish(Unit::host, now_);
  if (job.checks(Check::stale)) job.coherence = this;
}

Coherence::~Coherence() { job_.coherence = nullptr; }

void Coherence::begin(Unit unit) {
  ++work_;
  unit_ = unit;
  format_ = 0;
  checks_reads_ = true;
  for (size_t cache = 0; cache < kCacheCount; ++cache)
    routes_.at(cache) = static_cast<Cache>(cache);
  own_stamps_ = {};
}

void Coherence::finish(Unit unit, Reach& reach) const {
  reach.finished_[index_of(unit)] = work_;
  for (size_t home = 0; home < kCacheCount; ++home) {
    reach.shown_[index_of(unit)].at(home).at(home) = work_;
  }
}

void Coherence::clean(Cache cache, Reach& reach) const { reach.carry(cache, roles_[cache].behind); }

void Coherence::invalidate(Cache cache, Reach& reach) const {
  reach.carry(roles_[cache].behind, cache);
  // Work that is still running may fill it again.
  if (std::ranges::equal(last_use_[cache], reach.finished_, std::less_equal())) {
    reach.emptied_[cache] = work_;
  }
}

void Coherence::check_written_back(const Reach& reach) {
  for (const Writer& writer : writers_) {
    if (shows(reach, writer, Cache::none)) continue;
    return job_.report(Check::stale, "the submission ends, and memory may lack {}",
                       explain(writer, Cache::none, reach));
  }
}

void Coherence::track(Cache cache, Access access, uint64_t address, const std::byte* bytes,
                      size_t size) {
  const bool writes = permits(access, Access::write);
  if (cache == Cache::scratch || (!writes && !checks_reads_)) return;
  Touch touch = {cache, writes ? home_of(cache) : routes_[cache], access, address};
  for (auto at = reinterpret_cast<uintptr_t>(bytes); size != 0;) {
    const size_t offset = at % kPageSize;
    const size_t length = std::min(size, kPageSize - offset);
    Lookup& lookup = look_up(at / kPageSize, touch);
    check(lookup, offset, length, touch);
    if (writes) stamp(*lookup.page, offset, length, touch);
    at += length;
    touch.address += length;
    size -= length;
  }
}

Cache Coherence::home_of(Cache cache) const {
  while (roles_[cache].writes_through) cache = roles_[cache].behind;
  return cache;
}

void Coherence::use(Cache cache, Page& page) {
  if (roles_[cache].tags_by_format && format_ != 0 && format_ != page.format) {
    if (page.format != 0) page.format_since = work_;
    page.format = format_;
  }
  for (; cache != Cache::none; cache = roles_[cache].behind) {
    const uint32_t emptied = now_.emptied_[cache];
    if (emptied != 0 && page.last_use[cache] <= emptied) page.first_use[cache] = work_;
    page.last_use[cache] = work_;
    last_use_[cache][index_of(unit_)] = work_;
  }
}

Coherence::Lookup& Coherence::look_up(uintptr_t number, const Touch& touch) {
  const size_t hash = (number ^ number >> 8) * 2 + (touch.access == Access::write);
  Lookup& lookup = lookups_[hash % lookups_.size()];
  if (lookup.number != number) lookup = {number, &pages_[number]};
  if (lookup.work != work_ || lookup.unit != unit_ || lookup.named != touch.named ||
      lookup.access != touch.access || lookup.format != format_) {
    lookup = {number, lookup.page, work_, unit_, touch.named, touch.access, format_, kNoStamp};
    use(touch.cache, *lookup.page);
  }
  return lookup;
}

void Coherence::stamp(Page& page, size_t offset, size_t size, const Touch& touch) {
  const bool is_atomic = touch.access == Access::read_write;
  uint32_t& own = own_stamps_[index_of(unit_)][touch.cache][is_atomic];
  if (own == kHostStamp) {
    own = static_cast<uint32_t>(writers_.size());
    writers_.push_back({work_, unit_, touch.cache, is_atomic});
  }
  if (size == kPageSize) {
    page.stamp = own;
    page.stamps.reset();
  }
  if (!page.stamps && page.stamp == own) return;
  if (!page.stamps) {
    page.stamps = std::make_unique_for_overwrite<uint32_t[]>(kPageSize);
    std::fill_n(page.stamps.get(), kPageSize, page.stamp);
  }
  std::fill_n(&page.stamps[offset], size, own);
}

void Coherence::check(Lookup& lookup, size_t offset, size_t size, const Touch& touch) {
  const Page& page = *lookup.page;
  const std::span<const uint32_t> stamps(page.stamps ? &page.stamps[offset] : &page.stamp,
                                         page.stamps ? size : 1);
  for (size_t at = 0; at < stamps.size(); ++at) {
    if (stamps[at] == lookup.good_stamp) continue;
    const Writer& writer = writers_[stamps[at]];
    if (touch.access == Access::write || !checks_reads_) {
      check_write(writer, touch, touch.address + at);
    } else {
      check_read(writer, page, touch, touch.address + at);
    }
    lookup.good_stamp = stamps[at];
  }
}

void Coherence::check_read(const Writer& writer, const Page& page, const Touch& touch,
                           uint64_t address) {
  const std::string_view name = roles_[touch.named].name;
  if (writer.work == work_) {
    if (!roles_[touch.named].misses_own_work) return;
    return job_.report(Check::stale, "a read at {:#x} through {} misses what the same work wrote",
                       address, name);
  }
  if (holds_in_other_format(writer, page, touch.cache)) {
    return job_.report(Check::stale,
                       "a read at {:#x} may miss what {} holds in another format: it has not been "
                       "cleaned and invalidated since",
                       address, name);
  }
  // A cache that first met the page after the write has taken it from the one behind.
  Cache source = touch.cache;
  while (!shows(now_, writer, source) && source != writer.home &&
         page.first_use[source] > writer.work) {
    source = roles_[source].behind;
  }
  if (writer.unit == Unit::event || shows(now_, writer, source)) return;
  const bool is_ordered = (holds_targets(touch.cache) && writer.unit == unit_) ||
                          (writer.is_atomic && touch.access == Access::read_write);
  if (is_ordered && writer.home == touch.cache) return;
  job_.report(Check::stale, "a read at {:#x} through {} may miss {}", address, name,
              explain(writer, source, now_));
}

bool Coherence::holds_in_other_format(const Writer& writer, const Page& page, Cache cache) const {
  if (!roles_[cache].tags_by_format || writer.home != cache || writer.work >= page.format_since)
    return false;
  return !shows(now_, writer, roles_[cache].behind) || page.first_use[cache] <= writer.work;
}

// A line that is still dirty in another cache is written back later, over the new bytes.
void Coherence::check_write(const Writer& writer, const Touch& touch, uint64_t address) {
  if (writer.work == work_ || !holds_targets(writer.home) || writer.home == touch.cache) return;
  const Cache behind = roles_[writer.home].behind;
  if (shows(now_, writer, behind)) return;
  job_.report(Check::stale, "a write at {:#x} through {} may be undone by {}", address,
              roles_[touch.named].name, explain(writer, behind, now_));
}

bool Coherence::shows(const Reach& reach, const Writer& writer, Cache cache) {
  return reach.shown_[index_of(writer.unit)][writer.home][cache] >= writer.work;
}

// Names the first step that is missing on the way from the writer towards memory, and out again to
// `cache`.
std::string Coherence::explain(const Writer& writer, Cache cache, const Reach& reach) const {
  const auto next_shows = [&](Cache at) { return shows(reach, writer, roles_[at].behind); };
  const std::string what = fmt::format("what {} wrote", kUnitNames[index_of(writer.unit)]);
  if (!shows(reach, writer, writer.home)) return what + ": nothing has waited for that";
  for (Cache at = cache; at != Cache::none; at = roles_[at].behind) {
    if (!next_shows(at)) continue;
    if (at == Cache::front) return what + ": the command processor reads ahead of that";
    return fmt::format("{}: {} has not been invalidated since", what, roles_[at].name);
  }
  Cache dirty = writer.home;
  while (next_shows(dirty)) dirty = roles_[dirty].behind;
  return fmt::format("{}: {} has not been cleaned since", what, roles_[dirty].name);
}

}  // namespace scoria::sim
