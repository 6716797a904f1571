#include "sim/core/job.h"

#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "drm/kernel.h"
#include "sim/core/coherence.h"
#include "sim/core/inspect.h"
#include "util/bits.h"
#include "util/text.h"

namespace scoria::sim {
namespace {

constexpr size_t kMostWarnings = 10;
constexpr uint64_t kStepsBetweenWatches = 1 << 14;
constexpr unsigned kShortestPauseMicroseconds = 20;
constexpr unsigned kMostPauseDoublings = 7;
constexpr unsigned kPausesBeforeNotice = 4000;  // About ten seconds.

constexpr std::string_view kCacheNames[] = {"direct", "L2",     "instruction", "descriptor",
                                            "scalar", "vector", "scratch",     "color",
                                            "depth",  "L1",     "read-ahead"};

bool is_canonical(uint64_t address) {
  return address >> kAddressBits == 0 ||
         static_cast<uint64_t>(sign_extend(address, kAddressBits)) == address;
}

std::string_view verb(Access access) {
  if (access == Access::read_write) return "atomic";
  if (access == Access::execute) return "fetch";
  return access == Access::write ? "write" : "read";
}

}  // namespace

std::string_view cache_name(Cache cache) { return kCacheNames[static_cast<size_t>(cache)]; }

Place::Place(Job& job) : owner_(job), outer_(job.place_) { job.place_ = this; }

Place::~Place() { owner_.place_ = outer_; }

std::unique_ptr<WaveView> Place::view() const { return nullptr; }

Job::Job(const AddressSpace& space, const Options& options, std::string name,
         const std::atomic<bool>* cancel)
    : view_(space), options_(options), name_(std::move(name)), cancel_(cancel) {}

void Job::track(Cache cache, Access access, uint64_t address, const std::byte* bytes, size_t size) {
  coherence->track(cache, access, address, bytes, size);
}

// The size is zero if nothing is mapped there.
Job::Translation Job::translate(uint64_t address) {
  if (!is_canonical(address)) return {};
  const uint64_t low = address & low_mask(kAddressBits);
  const std::optional<Mapping> mapping = view_.find(low);
  if (!mapping) return {};
  const bool resident =
      mapping->always_resident || !checks(Check::residency) ||
      std::binary_search(resident_.begin(), resident_.end(), mapping->owner.get());
  const Translation entry = {address - low + mapping->address, mapping->size, mapping->bytes,
                             mapping->access, resident};
  if (entry.bytes && resident) translation_for(address) = entry;
  return entry;
}

// Null if there is no memory behind the address, or none that may be used so.
std::byte* Job::checked_bytes(const Translation& entry, Cache cache, uint64_t address, size_t size,
                              Access access) {
  if (entry.size != 0 && !entry.bytes) return nullptr;
  if (!entry.resident) {
    report(Check::residency, "the buffer at {:#x} is not in the submission's list", address);
  }
  if (permits(entry.access, access)) return entry.bytes + (address - entry.address);
  const char* cause = !is_canonical(address) ? "not a canonical address"
                      : entry.size == 0      ? "not mapped"
                                             : "not mapped for that";
  report(Check::address, "{} {} of {} bytes at {:#x}, which is {}", cache_name(cache), verb(access),
         size, address, cause);
  return nullptr;
}

void Job::transfer(Cache cache, uint64_t address, size_t size, Access access, std::byte* to,
                   const std::byte* from) {
  for (size_t done = 0; done < size;) {
    const uint64_t at = address + done;
    const Translation entry = translate(at);
    const uint64_t room =
        entry.size != 0 ? entry.size - (at - entry.address) : kPageSize - at % kPageSize;
    const size_t length = std::min<uint64_t>(size - done, room);
    std::byte* bytes = checked_bytes(entry, cache, at, size - done, access);
    if (coherence && bytes) track(cache, access, at, bytes, length);
    if (to && bytes) std::memcpy(to + done, bytes, length);
    if (to && !bytes) std::memset(to + done, 0, length);
    if (from && bytes) std::memcpy(bytes, from + done, length);
    done += length;
  }
}

void* Job::locate_atomic(Cache cache, uint64_t address, size_t size, Access access) {
  nowhere_ = 0;
  if (address % size != 0) {
    report(Check::address, "the address {:#x} is not aligned to {} bytes", address, size);
    return &nowhere_;
  }
  std::byte* bytes = cached(address, size, access);
  if (!bytes) bytes = checked_bytes(translate(address), cache, address, size, access);
  if (coherence && bytes) track(cache, access, address, bytes, size);
  return bytes ? static_cast<void*>(bytes) : &nowhere_;
}

std::span<std::byte> Job::window(Cache /*cache*/, uint64_t address, Access access) {
  const Translation entry =
      cached(address, 1, access) ? translation_for(address) : translate(address);
  if (!entry.bytes || !entry.resident || !permits(entry.access, access)) return {};
  return std::span(entry.bytes, entry.size).subspan(address - entry.address);
}

void Job::set_resident(std::vector<const void*> owners) {
  resident_ = std::move(owners);
  std::sort(resident_.begin(), resident_.end());
}

std::string Job::with_places(std::string cause) const {
  for (const Place* place = place_; place; place = place->outer_) {
    append(cause, "\n  in {}", place->describe());
    const std::unique_ptr<WaveView> wave = place->view();
    const std::string name = wave ? code_name(wave->instruction_address()) : "";
    if (!name.empty()) append(cause, "\n  in {}", name);
  }
  append(cause, "\n  in {}", name_);
  return cause;
}

std::string Job::code_name(uint64_t address) const {
  return code_names_ ? code_names_->describe(address) : "";
}

void Job::fault(const std::string& text) {
  for (const Place* place = place_; place; place = place->outer_) {
    if (const std::unique_ptr<WaveView> wave = place->view()) {
      throw Fault(text, show_wave(*this, *wave));
    }
  }
  throw Fault(text, "");
}

void Job::vreport(Check check, fmt::string_view format, fmt::format_args arguments) {
  const Severity severity = options_.severity(check);
  if (severity == Severity::off) return;
  if (severity == Severity::warn && warnings_.size() == kMostWarnings) return;
  const std::string text = with_places(fmt::format(
      "{} check: {}", kCheckNames[static_cast<size_t>(check)], fmt::vformat(format, arguments)));
  if (severity == Severity::stop) fault(text);
  warnings_.push_back(text);
  std::fprintf(stderr, "scoria-sim: warning: %s\n%s", text.c_str(),
               warnings_.size() == kMostWarnings ? "  (no more warnings for this one)\n" : "");
}

void Job::vstop(fmt::string_view format, fmt::format_args arguments) {
  fault(with_places(fmt::vformat(format, arguments)));
}

void Job::watch() {
  if (cancel_ && *cancel_) throw Cancelled();
  if (steps_ > options_.budget && !over_budget_) {
    over_budget_ = true;
    report(Check::watchdog,
           "still running after {} instructions and packets; SCORIA_SIM=budget=N allows more",
           options_.budget);
  }
  next_watch_ = steps_ + kStepsBetweenWatches;
  if (!over_budget_) next_watch_ = std::min(next_watch_, options_.budget);
}

void Job::pause(unsigned attempt) {
  if (cancel_ && *cancel_) throw Cancelled();
  if (attempt == kPausesBeforeNotice) {
    std::fprintf(stderr, "scoria-sim: %s\n", with_places("note: still waiting").c_str());
  }
  usleep(kShortestPauseMicroseconds << std::min(attempt, kMostPauseDoublings));
}

}  // namespace scoria::sim
