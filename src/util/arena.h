// The bump allocator behind every compiler data structure.
#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <span>
#include <type_traits>
#include <utility>

namespace scoria {

// Where an arena gets its chunks. `allocate` returns 16-byte aligned memory, or null.
struct ChunkSource {
  void* context = nullptr;
  void* (*allocate)(void* context, size_t size) = nullptr;
  void (*release)(void* context, void* memory) = nullptr;

  static ChunkSource heap();
};

// Never runs a destructor. Throws CompileError when its source has no more memory.
class Arena {
 public:
  static constexpr size_t kAlignment = 8;

  explicit Arena(ChunkSource source = ChunkSource::heap()) : source_(source) {}
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena();

  void* allocate(size_t size) {
    size = (size + kAlignment - 1) & ~(kAlignment - 1);
    if (size > static_cast<size_t>(end_ - next_)) [[unlikely]] {
      start_chunk(size);
    }
    return std::exchange(next_, next_ + size);
  }

  template <typename T>
  T* uninitialized(size_t count) {
    static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= kAlignment);
    return static_cast<T*>(allocate(count * sizeof(T)));  // NOLINT(bugprone-sizeof-expression)
  }

  template <typename T, typename... Args>
  T* create(Args&&... arguments) {
    return new (uninitialized<T>(1)) T(std::forward<Args>(arguments)...);
  }

  template <typename T>
  std::span<T> array(size_t count, const T& value = T()) {
    T* items = uninitialized<T>(count);
    for (size_t i = 0; i < count; ++i) new (items + i) T(value);
    return {items, count};
  }

  template <typename T>
  std::span<std::remove_const_t<T>> copy(std::span<T> source) {
    using Item = std::remove_const_t<T>;
    Item* items = uninitialized<Item>(source.size());
    for (size_t i = 0; i < source.size(); ++i) new (items + i) Item(source[i]);
    return {items, source.size()};
  }

  // Ends the life of everything allocated. The newest chunk of ordinary size is kept, so that an
  // arena that is used again soon stops calling its source.
  void reset();

  // The bytes held from the source.
  size_t reserved() const;

 private:
  friend class Scratch;

  struct Chunk {
    Chunk* previous;
    size_t size;  // With this header.
  };

  void start_chunk(size_t needed);
  void use_chunk(Chunk* chunk);

  ChunkSource source_;
  Chunk* newest_ = nullptr;
  std::byte* next_ = nullptr;
  std::byte* end_ = nullptr;
  Arena* scratch_ = nullptr;  // Made at first use.
};

// Lends a pass a second arena for what ends with it, so that later passes use that memory again. An
// arena has one such loan at a time.
class Scratch {
 public:
  explicit Scratch(Arena& owner);
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() { arena_.reset(); }

  Arena& arena() const { return arena_; }

 private:
  static Arena& scratch_of(Arena& owner);

  Arena& arena_;
};

}  // namespace scoria
