#pragma once

#include <cstdint>

namespace scoria::sim {

// Numbered as in Vulkan and on both vendors' GPUs.
enum class Compare : uint8_t {
  never,
  less,
  equal,
  less_equal,
  greater,
  not_equal,
  greater_equal,
  always,
};

template <typename T>
constexpr bool holds(Compare compare, T reference, T stored) {
  switch (compare) {
    case Compare::never:
      return false;
    case Compare::less:
      return reference < stored;
    case Compare::equal:
      return reference == stored;
    case Compare::less_equal:
      return reference <= stored;
    case Compare::greater:
      return reference > stored;
    case Compare::not_equal:
      return reference != stored;
    case Compare::greater_equal:
      return reference >= stored;
    case Compare::always:
      break;
  }
  return true;
}

}  // namespace scoria::sim
