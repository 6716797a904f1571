#pragma once

#include <cstddef>
#include <cstdint>

namespace scoria::sim {

// The memory of a GEM object. A kernel driver derives its own kind.
class Buffer {
 public:
  // A memfd of zeros. Where a mapping can be duplicated only that is kept, so buffers use up no
  // file descriptors.
  explicit Buffer(uint64_t size);
  // Memory that stays the application's.
  Buffer(std::byte* bytes, uint64_t size) : bytes_(bytes), size_(size), borrowed_(true) {}
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  virtual ~Buffer();

  std::byte* bytes() const { return bytes_; }
  uint64_t size() const { return size_; }
  bool is_borrowed() const { return borrowed_; }

  // A second mapping of its first bytes, which may outlive the buffer.
  void* map_again(size_t size) const;

 private:
  std::byte* bytes_ = nullptr;
  uint64_t size_;
  int file_ = -1;
  bool borrowed_ = false;
};

}  // namespace scoria::sim
