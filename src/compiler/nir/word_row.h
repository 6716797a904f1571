// Packs scalars of any size into 32-bit words and takes them out again, lowest byte first.
#pragma once

#include "compiler/nir/builder.h"

namespace scoria::nir {

struct WordRow {
  static constexpr unsigned kWordBytes = 4;

  // The largest vector, and one more word for when it is not aligned. Unused words are kNoValue.
  std::array<Value, Type::kMaxComponents* 2 + 1> words = {};

  // Parts come in order, each aligned to its size. What follows the last one is zero.
  void insert(Builder& b, unsigned byte, Value part) {
    Value* word = &words[byte / kWordBytes];
    const Value low = b.type_of(part) == kWord ? part : b.u2u(kWord, part);
    *word = *word ? b.ior(*word, b.ishl(low, b.u32(byte % kWordBytes * 8))) : low;
    if (b.type_of(part).bits() == 64) word[1] = b.upper_word(part);
  }

  Value take(Builder& b, unsigned byte, Type type) const {
    const Value* word = &words[byte / kWordBytes];
    if (type.bits() == 64) return b.join_words(word[0], word[1]);
    return type == kWord ? *word : b.u2u(type, b.ushr(*word, b.u32(byte % kWordBytes * 8)));
  }
};

}  // namespace scoria::nir
