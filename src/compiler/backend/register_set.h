// A set of the halves of one register file.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "compiler/backend/operand.h"

namespace scoria::backend {

// Above every file, so that a range which starts here ends beyond any limit.
constexpr unsigned kNoRegister = 0x7fff;

// Ranges are at most 64 halves long.
class RegisterSet {
 public:
  void add(unsigned position, unsigned size) {
    const uint64_t mask = ones(size);
    words_[position / 64] |= mask << position % 64;
    if (crosses(position, size)) words_[position / 64 + 1] |= mask >> (64 - position % 64);
  }

  void remove(unsigned position, unsigned size) {
    const uint64_t mask = ones(size);
    words_[position / 64] &= ~(mask << position % 64);
    if (crosses(position, size)) words_[position / 64 + 1] &= ~(mask >> (64 - position % 64));
  }

  bool overlaps(unsigned position, unsigned size) const {
    const uint64_t mask = ones(size);
    if (words_[position / 64] & mask << position % 64) return true;
    return crosses(position, size) && words_[position / 64 + 1] & mask >> (64 - position % 64);
  }

  // Returns whether anything was new.
  bool add(const RegisterSet& other) {
    uint64_t added = 0;
    for (size_t index = 0; index < words_.size(); ++index) {
      added |= other.words_[index] & ~words_[index];
      words_[index] |= other.words_[index];
    }
    return added != 0;
  }

  // The lowest member at or above `position`, or kNoRegister.
  unsigned next(unsigned position) const {
    for (; position < kMaxFileSize; position = (position / 64 + 1) * 64) {
      const uint64_t rest = words_[position / 64] >> position % 64;
      if (rest) return position + std::countr_zero(rest);
    }
    return kNoRegister;
  }

  // The lowest aligned range that ends by `end` and is clear of this set and of `other`.
  unsigned find_gap(const RegisterSet& other, unsigned size, unsigned alignment,
                    unsigned end) const {
    const uint64_t aligned = kMultiples[std::countr_zero(alignment)];
    for (unsigned word = 0; word * 64 < end; ++word) {
      uint64_t starts = ~(words_[word] | other.words_[word]);
      uint64_t following = ~(words_[word + 1] | other.words_[word + 1]);
      // Each round doubles the length of the free run that a set bit stands for.
      for (unsigned length = 1; length < size;) {
        const unsigned step = length < size - length ? length : size - length;
        starts &= starts >> step | following << (64 - step);
        following &= following >> step;
        length += step;
      }
      if (!(starts & aligned)) continue;
      const unsigned position = word * 64 + std::countr_zero(starts & aligned);
      return position + size <= end ? position : kNoRegister;
    }
    return kNoRegister;
  }

 private:
  // The bits at multiples of 1, 2, 4 and so on.
  static constexpr std::array<uint64_t, 7> kMultiples = {
      0xffffffffffffffff, 0x5555555555555555, 0x1111111111111111, 0x0101010101010101,
      0x0001000100010001, 0x0000000100000001, 0x0000000000000001};

  static uint64_t ones(unsigned size) { return ~uint64_t{0} >> (64 - size); }
  static bool crosses(unsigned position, unsigned size) { return position % 64 + size > 64; }

  std::array<uint64_t, kMaxFileSize / 64 + 1> words_ = {};
};

}  // namespace scoria::backend
