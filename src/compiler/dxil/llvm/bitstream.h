// LLVM's bitstream: records in nested blocks, packed into words from the lowest bit up.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "util/bits.h"

namespace scoria::dxil {

// It defines no abbreviations, so each block needs only the four ids that are built in.
class Bitstream {
 public:
  void fixed(uint32_t value, unsigned width) {
    pending_ |= uint64_t{value} << pending_bits_;
    pending_bits_ += width;
    if (pending_bits_ < kWordBits) return;
    words_.push_back(low_word(pending_));
    pending_ >>= kWordBits;
    pending_bits_ -= kWordBits;
  }

  void enter_block(uint32_t block) {
    fixed(kEnterBlock, kIdWidth);
    variable(block, kBlockWidth);
    variable(kIdWidth, kNewIdWidth);
    align();
    length_words_.push_back(words_.size());
    words_.push_back(0);
  }

  void end_block() {
    fixed(kEndBlock, kIdWidth);
    align();
    words_[length_words_.back()] = low_word(words_.size() - length_words_.back() - 1);
    length_words_.pop_back();
  }

  void record(uint32_t code, std::span<const uint64_t> operands) {
    fixed(kPlainRecord, kIdWidth);
    variable(code, kOperandWidth);
    variable(operands.size(), kOperandWidth);
    for (const uint64_t operand : operands) variable(operand, kOperandWidth);
  }

  // Whole once the outermost block has ended.
  std::vector<uint32_t> take() { return std::move(words_); }

 private:
  static constexpr unsigned kWordBits = 32;
  static constexpr unsigned kIdWidth = 2;
  static constexpr unsigned kBlockWidth = 8;
  static constexpr unsigned kNewIdWidth = 4;
  static constexpr unsigned kOperandWidth = 6;
  static constexpr uint32_t kEndBlock = 0;
  static constexpr uint32_t kEnterBlock = 1;
  static constexpr uint32_t kPlainRecord = 3;

  // In chunks of `width` bits, whose highest says that another follows.
  void variable(uint64_t value, unsigned width) {
    const uint32_t more = 1U << (width - 1);
    for (; value >= more; value >>= width - 1) fixed(low_word(value % more) | more, width);
    fixed(low_word(value), width);
  }

  void align() { fixed(0, (kWordBits - pending_bits_) % kWordBits); }

  std::vector<uint32_t> words_;
  std::vector<size_t> length_words_;  // Where each open block keeps its length.
  uint64_t pending_ = 0;
  unsigned pending_bits_ = 0;
};

}  // namespace scoria::dxil
