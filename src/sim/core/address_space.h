// The GPU's view of memory: its page table.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>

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
  bool always_resident = true;  // Otherwise a job may use it only if it lists the owner.
};

// Thread-safe.
class AddressSpace {
 public:
  // What a job sees. A kernel holds back an unmap until the jobs submitted before it are done, and
  // drivers rely on that, so a view goes on seeing whatever is unmapped while it lives.
  class View {
   public:
    explicit View(const AddressSpace& space);
    View(const View&) = delete;
    View& operator=(const View&) = delete;
    ~View();

    std::optional<Mapping> find(uint64_t address) const;

   private:
    const AddressSpace& space_;
    uint64_t number_;
  };

  // False if a part of the range is taken.
  bool map(Mapping mapping);
  // Takes the range out of whatever mappings it touches.
  void unmap(uint64_t address, uint64_t size);
  // Removes the mapping that starts there. False if there is none, or if it is another owner's.
  bool unmap_at(uint64_t address, const void* owner);
  void unmap_all_of(const void* owner);

 private:
  struct Retired {
    uint64_t last_view;  // The newest one that sees it.
    Mapping mapping;
  };

  void retire(Mapping mapping);

  mutable std::mutex mutex_;
  std::map<uint64_t, Mapping> by_end_;
  mutable std::deque<Retired> retired_;
  mutable std::set<uint64_t> views_;
  mutable uint64_t next_view_ = 0;
};

}  // namespace scoria::sim
