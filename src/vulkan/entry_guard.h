// What stands between the application and the functions of api.h.
#pragma once

#include <vulkan/vulkan_core.h>

#include <type_traits>

#include "vulkan/command_buffer.h"

namespace scoria::vk {

template <typename Result>
Result failure_as([[maybe_unused]] VkResult error) {
  if constexpr (std::is_same_v<Result, VkResult>) {
    return error;
  } else {
    return Result();
  }
}

// A command that returns nothing leaves its failure for vkEndCommandBuffer.
template <typename First, typename... Rest>
void keep_failure([[maybe_unused]] VkResult error, [[maybe_unused]] First first, Rest... /*rest*/) {
  if constexpr (std::is_same_v<First, VkCommandBuffer>) {
    CommandBuffer::from(first)->stream().fail(error);
  }
}

template <typename Function>
struct EntryGuard;

template <typename Result, typename... Args>
struct EntryGuard<Result (*)(Args...)> {
  // The driver reports failures by value. Only the text of a message, a dump or a setting lives on
  // the C++ heap, whose exhaustion must not unwind into the application.
  template <Result (*kFunction)(Args...)>
  static VKAPI_ATTR Result VKAPI_CALL call(Args... arguments) noexcept {
    try {
      return kFunction(arguments...);
    } catch (...) {
      keep_failure(VK_ERROR_OUT_OF_HOST_MEMORY, arguments...);
      return failure_as<Result>(VK_ERROR_OUT_OF_HOST_MEMORY);
    }
  }
};

// Returns the address that the loader gets. A table of them needs no start-up code.
template <auto kFunction>
PFN_vkVoidFunction guarded() {
  return reinterpret_cast<PFN_vkVoidFunction>(
      &EntryGuard<decltype(kFunction)>::template call<kFunction>);
}

}  // namespace scoria::vk
