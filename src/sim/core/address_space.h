// The GPU's view of memory: its page table.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>

namespace scoria::sim {

constexpr unsigned kAddressBits = 48;
constexpr uint64_t kPageSize = 4096;

// What is asked of a mapping, or what it permits.
enum class Access : uint8_t {
  none = 0,
  read = 1,
  write = 2,
  read_write = 3,
  execute = 4,
  all = 7,
};

constexpr Access operator|(Access a, Access b) {
  return static_cast<Access>(static_cast<uint8_t>(a) | static_cast<uint8_t>(b));
}
constexpr bool permits(Access permitted, Access asked) { return (permitted | asked) == permitted; }

struct Mapping {
  uint64_t address = 0;  // Without the bits above kAddressBits.
  uint64_t size = 0;
  std::byte* bytes = nullptr;  // Null in a sparse range, which reads zero and drops writes.
  Access access = Access::all;
  std::shared_ptr<void> owner;  // Keeps the bytes alive, unless whoever mapped them does.
};

// Thread-safe.
class AddressSpace {
 public:
  // False if a part of the range is taken.
  bool map(Mapping mapping);
  // Takes the range out of whatever mappings it touches.
  void unmap(uint64_t address, uint64_t size);
  void unmap_all_of(const void* owner);

  std::optional<Mapping> find(uint64_t address) const;

  // Changes whenever something is unmapped.
  uint64_t generation() const { return generation_; }

 private:
  mutable std::mutex mutex_;
  std::map<uint64_t, Mapping> by_end_;
  std::atomic<uint64_t> generation_ = 0;
};

}  // namespace scoria::sim
