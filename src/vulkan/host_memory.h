// Host memory, always through the application's allocation callbacks.
#pragma once

#include <vulkan/vulkan_core.h>

#include <cstddef>
#include <cstring>
#include <new>
#include <span>
#include <type_traits>
#include <utility>

namespace scoria::vk {

template <typename T>
class Owned;

class Allocator {
 public:
  static constexpr size_t kAlignment = 16;

  // The C heap.
  Allocator() = default;

  // The callbacks if there are any, and else the same source as this allocator.
  Allocator child(const VkAllocationCallbacks* callbacks, VkSystemAllocationScope scope) const;
  // For memory that is released before the command returns.
  Allocator temporary() const { return child(nullptr, VK_SYSTEM_ALLOCATION_SCOPE_COMMAND); }

  void* allocate(size_t size) const;
  void release(void* memory) const;

  // Empty if there is no memory.
  template <typename T, typename... Args>
  Owned<T> make(Args&&... arguments) const {
    static_assert(alignof(T) <= kAlignment);
    void* memory = allocate(sizeof(T));
    return {memory ? new (memory) T(std::forward<Args>(arguments)...) : nullptr, *this};
  }

  // By value, as the allocator may be a member of the object.
  template <typename T>
  static void destroy(T* object, Allocator allocator) {
    if (!object) return;
    object->~T();
    allocator.release(object);
  }

 private:
  void* user_data_ = nullptr;
  PFN_vkAllocationFunction allocate_ = nullptr;
  PFN_vkFreeFunction release_ = nullptr;
  VkSystemAllocationScope scope_ = VK_SYSTEM_ALLOCATION_SCOPE_OBJECT;
};

// The one owner of an object. If T is a base class, it must be the first and have a virtual
// destructor.
template <typename T>
class Owned {
 public:
  Owned() = default;
  Owned(T* object, const Allocator& allocator) : object_(object), allocator_(allocator) {}
  template <typename Derived>
  Owned(Owned<Derived>&& other)  // NOLINT(google-explicit-constructor): as unique_ptr converts.
      : object_(other.release()), allocator_(other.allocator()) {}
  Owned(Owned&& other) noexcept : object_(other.release()), allocator_(other.allocator_) {}
  Owned& operator=(Owned&& other) noexcept {
    std::swap(object_, other.object_);
    std::swap(allocator_, other.allocator_);
    return *this;
  }
  ~Owned() { Allocator::destroy(object_, allocator_); }

  explicit operator bool() const { return object_ != nullptr; }
  T& operator*() const { return *object_; }
  T* operator->() const { return object_; }
  T* release() { return std::exchange(object_, nullptr); }
  const Allocator& allocator() const { return allocator_; }

 private:
  T* object_ = nullptr;
  Allocator allocator_;
};

// A growable array of plain data. What may allocate returns a VkResult and, if it fails, changes
// nothing.
template <typename T>
class HostVec {
 public:
  explicit HostVec(const Allocator& allocator) : allocator_(allocator) {}
  HostVec(const HostVec&) = delete;
  HostVec& operator=(const HostVec&) = delete;
  ~HostVec() { allocator_.release(items_); }

  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T* data() { return items_; }
  const T* data() const { return items_; }
  T* begin() { return items_; }
  const T* begin() const { return items_; }
  T* end() { return items_ + size_; }
  const T* end() const { return items_ + size_; }
  T& operator[](size_t index) { return items_[index]; }
  const T& operator[](size_t index) const { return items_[index]; }
  T& back() { return items_[size_ - 1]; }
  std::span<const T> span() const { return {items_, size_}; }

  [[nodiscard]] VkResult reserve(size_t capacity) {
    static_assert(std::is_trivially_copyable_v<T> && alignof(T) <= Allocator::kAlignment);
    if (capacity <= capacity_) return VK_SUCCESS;
    if (capacity < 2 * capacity_) capacity = 2 * capacity_;
    auto* items = static_cast<T*>(allocator_.allocate(capacity * kItemSize));
    if (!items) return VK_ERROR_OUT_OF_HOST_MEMORY;
    if (size_) std::memcpy(static_cast<void*>(items), items_, size_ * kItemSize);
    allocator_.release(std::exchange(items_, items));
    capacity_ = capacity;
    return VK_SUCCESS;
  }

  [[nodiscard]] VkResult append(std::span<const T> items) {
    const VkResult result = reserve(size_ + items.size());
    if (result != VK_SUCCESS || items.empty()) return result;
    std::memcpy(static_cast<void*>(end()), items.data(), items.size_bytes());
    size_ += items.size();
    return VK_SUCCESS;
  }

  [[nodiscard]] VkResult push_back(const T& item) { return append({&item, 1}); }

  // These two need room that was reserved before.
  void push_reserved(const T& item) { new (items_ + size_++) T(item); }
  void insert_reserved(T* position, const T& item) {
    std::memmove(static_cast<void*>(position + 1), position, (end() - position) * kItemSize);
    new (position) T(item);
    ++size_;
  }

  // Takes in items that were written to reserved room at end().
  void extend_reserved(size_t count) { size_ += count; }

  void erase(T* position) {
    --size_;
    std::memmove(static_cast<void*>(position), position + 1, (end() - position) * kItemSize);
  }

  void clear() { size_ = 0; }

 private:
  static constexpr size_t kItemSize = sizeof(T);  // NOLINT(bugprone-sizeof-expression)

  Allocator allocator_;
  T* items_ = nullptr;
  size_t size_ = 0;
  size_t capacity_ = 0;
};

}  // namespace scoria::vk
