// The conventions of Vulkan's structs and calls: chains, counted arrays, fixed strings and results.
#pragma once

#include <vulkan/vulkan_core.h>

#include <cstring>
#include <span>
#include <string_view>

// Returns from the calling function unless the call gives VK_SUCCESS.
#define SCORIA_TRY(call)                                                  \
  do {                                                                    \
    if (const VkResult tried = (call); tried != VK_SUCCESS) return tried; \
  } while (false)

namespace scoria::vk {

template <typename T>
const T* find_chained(const void* chain, VkStructureType type) {
  const auto* link = static_cast<const VkBaseInStructure*>(chain);
  while (link && link->sType != type) link = link->pNext;
  return reinterpret_cast<const T*>(link);
}

template <typename T>
T* find_chained(void* chain, VkStructureType type) {
  return const_cast<T*>(find_chained<T>(static_cast<const void*>(chain), type));
}

// Cuts the text to fit, and fills the rest with zeros.
inline void copy_text(std::string_view text, std::span<char> out) {
  std::memset(out.data(), 0, out.size());
  text.copy(out.data(), out.size() - 1);
}

// The result of a call that is made twice: once for the count, and once for the items.
template <typename T>
class OutArray {
 public:
  OutArray(uint32_t* count, T* items)
      : count_(count), items_(items), capacity_(items ? *count : 0) {
    *count_ = 0;
  }

  // Counts an item. Returns where to write it, or null if the caller does not take it.
  T* next() {
    if (!items_) {
      ++*count_;
      return nullptr;
    }
    if (*count_ < capacity_) return &items_[(*count_)++];
    incomplete_ = true;
    return nullptr;
  }

  VkResult result() const { return incomplete_ ? VK_INCOMPLETE : VK_SUCCESS; }

 private:
  uint32_t* count_;
  T* items_;
  uint32_t capacity_;
  bool incomplete_ = false;
};

}  // namespace scoria::vk
