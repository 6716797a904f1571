// The GPU memory of one command buffer: its packets, and the data that they point at.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "vulkan/host_memory.h"
#include "vulkan/suballocator.h"
#include "vulkan/winsys.h"

namespace scoria::vk {

// It grows by chunks of doubling size. Nothing is patched after finish(), so the same stream may be
// pending many times. After a failure writes are dropped, and status() keeps the first error.
class CommandStream {
 public:
  static constexpr size_t kMaxChunks = 90;

  CommandStream(Device& device, QueueKind queue, const Allocator& allocator)
      : device_(device),
        queue_(queue),
        commands_(allocator),
        uploads_(allocator),
        notes_(allocator) {}
  CommandStream(const CommandStream&) = delete;
  CommandStream& operator=(const CommandStream&) = delete;
  ~CommandStream() { reset(); }

  Device& device() const { return device_; }
  QueueKind queue() const { return queue_; }
  size_t word_count() const { return word_count_; }

  // Takes whole packets, and keeps them in one segment.
  void emit(std::span<const uint32_t> words);
  // Copies the packets of a finished stream between two of its word counts. Its uploads stay where
  // they are.
  void append(const CommandStream& other, size_t begin, size_t end);
  // Returns the address of a copy, aligned to at least 64 bytes, or 0 after a failure.
  uint64_t upload(std::span<const std::byte> data, size_t alignment = 1);
  // Adds a comment to the `cmds` dump, if that is on.
  void annotate(std::string_view prefix, std::string_view text);

  void fail(VkResult error);
  VkResult status() const { return status_; }
  VkResult finish();
  void reset();

  size_t segment_count() const { return commands_.size(); }
  CommandSegment segment(size_t index) const;
  std::string print() const;

 private:
  struct Chunk {
    Suballocation memory;
    size_t used = 0;  // In bytes.

    std::span<const uint32_t> words() const {
      return {reinterpret_cast<const uint32_t*>(memory.host), used / sizeof(uint32_t)};
    }
  };

  struct Note {
    size_t position;  // In words, from the start of the stream.
    std::array<char, 120> text;
  };

  static bool has_room(const HostVec<Chunk>& chunks, size_t size);
  bool add_chunk(HostVec<Chunk>& chunks, size_t size);
  void pad_segment();

  Device& device_;
  QueueKind queue_;
  HostVec<Chunk> commands_;
  HostVec<Chunk> uploads_;
  HostVec<Note> notes_;
  size_t word_count_ = 0;
  VkResult status_ = VK_SUCCESS;
};

}  // namespace scoria::vk
