// Bit counting and rearranging that several units do.
#pragma once

#include <bit>
#include <cstdint>

namespace scoria::sim {

constexpr uint32_t kNoBit = ~0U;

constexpr uint32_t lowest_one(auto value) { return value == 0 ? kNoBit : std::countr_zero(value); }

// Counted from the top.
constexpr uint32_t highest_one(auto value) { return value == 0 ? kNoBit : std::countl_zero(value); }

template <typename T>
constexpr uint32_t highest_unlike_sign(T value) {
  return highest_one(std::countl_one(value) != 0 ? static_cast<T>(~value) : value);
}

constexpr uint32_t reverse_bits(uint32_t value) {
  value = (value & 0x55555555) << 1 | (value >> 1 & 0x55555555);
  value = (value & 0x33333333) << 2 | (value >> 2 & 0x33333333);
  value = (value & 0x0f0f0f0f) << 4 | (value >> 4 & 0x0f0f0f0f);
  return __builtin_bswap32(value);
}

}  // namespace scoria::sim
