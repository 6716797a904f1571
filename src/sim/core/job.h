// One submission while it runs: its way to memory, its checks and its watchdog. In a test:
//
//     AddressSpace space;
//     space.map({.address = 0x10000, .size = bytes.size(), .bytes = bytes.data()});
//     Job job(space);
#pragma once

#include <fmt/core.h>

#include <array>
#include <atomic>
#include <cstring>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "sim/core/address_space.h"
#include "sim/core/options.h"

namespace scoria::drm {
class CodeNames;
}

namespace scoria::sim {

// Ends a job. Its text says what happened and where.
class Fault : public std::runtime_error {
 public:
  Fault(const std::string& text, const std::string& wave) : runtime_error(text), wave_(wave) {}

  // The code and the registers of the wave, as whole lines. Empty if none was running.
  const char* wave() const { return wave_.what(); }

 private:
  std::runtime_error wave_;  // Unlike a string, it is copied without throwing.
};

// Ends a job without a report, because its device is being closed.
struct Cancelled {};

// The first cache that an access goes through.
enum class Cache : uint8_t {
  none,
  l2,
  instruction,
  descriptor,
  scalar,
  vector,
  scratch,  // A wave's private memory, where what earlier waves left does not matter.
  color,
  depth,
  // No access names these two itself.
  l1,     // Between the shaders' caches and l2.
  front,  // What a command processor has read ahead.
};
std::string_view cache_name(Cache cache);

class Coherence;
class Job;
class WaveView;

// While it lives, reports say where the job is by asking it: a packet, say, or an instruction.
class Place {
 public:
  explicit Place(Job& job);
  Place(const Place&) = delete;
  Place& operator=(const Place&) = delete;
  virtual ~Place();

  // Completes "in ...".
  virtual std::string describe() const = 0;
  // Null unless the place is a wave's instruction.
  virtual std::unique_ptr<WaveView> view() const;

 private:
  friend class Job;
  Job& owner_;
  const Place* outer_;
};

// Used by one thread.
class Job {
 public:
  // It throws Cancelled soon after `*cancel` is set.
  explicit Job(const AddressSpace& space, const Options& options = {}, std::string name = "a job",
               const std::atomic<bool>* cancel = nullptr);
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;

  const Options& options() const { return options_; }
  const std::string& name() const { return name_; }

  // Memory. The bits of an address above the 48th are zero or repeat it. Where the address check
  // lets the job go on, a bad read gives zeros and a bad write is dropped.

  void read(Cache cache, uint64_t address, void* to, size_t size) {
    const Access access = cache == Cache::instruction ? Access::execute : Access::read;
    if (const std::byte* bytes = cached(address, size, access)) [[likely]] {
      if (coherence) track(cache, access, address, bytes, size);
      std::memcpy(to, bytes, size);
    } else {
      transfer(cache, address, size, access, static_cast<std::byte*>(to), nullptr);
    }
  }

  void write(Cache cache, uint64_t address, const void* from, size_t size) {
    if (std::byte* bytes = cached(address, size, Access::write)) [[likely]] {
      if (coherence) track(cache, Access::write, address, bytes, size);
      std::memcpy(bytes, from, size);
    } else {
      transfer(cache, address, size, Access::write, nullptr, static_cast<const std::byte*>(from));
    }
  }

  template <typename T>
  T load(Cache cache, uint64_t address) {
    T value;
    read(cache, address, &value, sizeof value);
    return value;
  }

  template <typename T>
  void store(Cache cache, uint64_t address, const T& value) {
    write(cache, address, &value, sizeof value);
  }

  // For an integer of up to 64 bits, which must be aligned to its size.
  template <typename T>
  std::atomic_ref<T> atomic(Cache cache, uint64_t address, Access access = Access::read_write) {
    return std::atomic_ref<T>(*static_cast<T*>(locate_atomic(cache, address, sizeof(T), access)));
  }

  // The bytes from `address` to the end of its mapping, valid while the job lives. It reports
  // nothing: where read() or write() have more to do than to copy, the result is empty.
  std::span<std::byte> window(Cache cache, uint64_t address, Access access);

  // The owners of mappings that the submission asked to have resident.
  void set_resident(std::vector<const void*> owners);

  // Sees every access, while a command processor has one.
  Coherence* coherence = nullptr;

  // Checks.

  bool checks(Check check) const { return options_.severity(check) != Severity::off; }

  // Throws a Fault, warns or does nothing, as the options say.
  template <typename... Args>
  void report(Check check, fmt::format_string<Args...> format, Args&&... arguments) {
    vreport(check, format, fmt::make_format_args(arguments...));
  }

  // Throws a Fault whatever the options, where there is no way to go on.
  template <typename... Args>
  [[noreturn]] void stop(fmt::format_string<Args...> format, Args&&... arguments) {
    vstop(format, fmt::make_format_args(arguments...));
  }

  // The first few warnings, which also went to standard error.
  const std::vector<std::string>& warnings() const { return warnings_; }

  // Adds a line for each place where the job is, from the inside out.
  std::string with_places(std::string cause) const;

  // What the driver knows of the code at an address, if it has offered to say.
  void set_code_names(const drm::CodeNames* names) { code_names_ = names; }
  std::string code_name(uint64_t address) const;

  // The watchdog. A step is a packet, or an instruction of a whole wave.

  void spend(uint64_t steps) {
    steps_ += steps;
    if (steps_ > next_watch_) [[unlikely]] {
      watch();
    }
  }
  uint64_t steps() const { return steps_; }

  uint64_t shader_instructions = 0;  // Of whole waves. On Adreno, repeats and nops count.

  // Sleeps a little while waiting for the host or another queue; longer as `attempt` grows.
  // A wait that lasts says where it is, since it may be a hang.
  void pause(unsigned attempt);

 private:
  friend class Place;

  // A mapping, under the upper address bits by which it was reached.
  struct Translation {
    uint64_t address = 0;
    uint64_t size = 0;
    std::byte* bytes = nullptr;
    Access access = Access::none;
    bool resident = true;
  };
  static constexpr size_t kTranslations = 256;

  Translation& translation_for(uint64_t address) {
    return translations_[(address / kPageSize ^ address / kPageSize >> 8) % kTranslations];
  }

  std::byte* cached(uint64_t address, size_t size, Access access) {
    const Translation& entry = translation_for(address);
    const uint64_t offset = address - entry.address;
    const bool hit = offset < entry.size && size <= entry.size - offset;
    return hit && permits(entry.access, access) ? entry.bytes + offset : nullptr;
  }

  void track(Cache cache, Access access, uint64_t address, const std::byte* bytes, size_t size);
  Translation translate(uint64_t address);
  std::byte* checked_bytes(const Translation& entry, Cache cache, uint64_t address, size_t size,
                           Access access);
  void transfer(Cache cache, uint64_t address, size_t size, Access access, std::byte* to,
                const std::byte* from);
  void* locate_atomic(Cache cache, uint64_t address, size_t size, Access access);

  [[gnu::cold]] void vreport(Check check, fmt::string_view format, fmt::format_args arguments);
  [[noreturn, gnu::cold]] void vstop(fmt::string_view format, fmt::format_args arguments);
  [[noreturn]] void fault(const std::string& text);
  void watch();

  AddressSpace::View view_;
  Options options_;
  std::string name_;
  const std::atomic<bool>* cancel_;

  std::array<Translation, kTranslations> translations_ = {};
  std::vector<const void*> resident_;  // Sorted.
  uint64_t nowhere_ = 0;               // What an atomic without memory works on.

  const Place* place_ = nullptr;
  const drm::CodeNames* code_names_ = nullptr;
  std::vector<std::string> warnings_;
  uint64_t steps_ = 0;
  uint64_t next_watch_ = 0;
  bool over_budget_ = false;
};

}  // namespace scoria::sim
