// Each function makes one change that keeps most of an input's structure, so that the mutant gets
// past the first checks. They take any input.
#pragma once

#include <iterator>
#include <string>
#include <string_view>
#include <vector>

#include "util/random.h"

namespace scoria::fuzz {

using Words = std::vector<uint32_t>;

constexpr uint32_t kGeneratorWord = 2;  // Of the header of a SPIR-V module.

// spirv_mutator.cpp
void mutate_module(Words& words, Random& random);

// mutators.cpp
uint32_t mutated_word(uint32_t word, Random& random);
void mutate_bytes(std::string& bytes, Random& random);
void mutate_text(std::string& text, std::string_view other, Random& random);
// A capture, or a Fossilize archive, best one whose entries are stored without a checksum.
void mutate_archive(std::string& archive, std::string_view other, Random& random);

// There must be one.
template <typename Items>
auto& pick(Items& items, Random& random) {
  return items[random.below(static_cast<uint32_t>(std::size(items)))];
}

// Bytes beyond the last whole word are dropped.
inline Words words_of(std::string_view bytes) {
  Words words(bytes.size() / sizeof(uint32_t));
  bytes.copy(reinterpret_cast<char*>(words.data()), words.size() * sizeof(uint32_t));
  return words;
}

inline std::string bytes_of(const Words& words) {
  return {reinterpret_cast<const char*>(words.data()), words.size() * sizeof(uint32_t)};
}

}  // namespace scoria::fuzz
