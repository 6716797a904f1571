// One instruction of an opened module, and the two ways to refuse it.
#pragma once

#include <cstring>
#include <string_view>

#include "compiler/vtn/grammar.h"
#include "util/error.h"

namespace scoria::vtn {

// These take the cause alone: translate() adds the word offset and the opcode.
template <typename... Args>
[[noreturn]] void malformed(fmt::format_string<Args...> format, Args&&... arguments) {
  throw_error(ErrorKind::invalid_input, format, fmt::make_format_args(arguments...));
}

template <typename... Args>
[[noreturn]] void unsupported(fmt::format_string<Args...> format, Args&&... arguments) {
  throw_error(ErrorKind::unsupported, format, fmt::make_format_args(arguments...));
}

class Instruction {
 public:
  Instruction() = default;
  explicit Instruction(const uint32_t* words) : words_(words) {}

  explicit operator bool() const { return words_ != nullptr; }
  bool operator==(const Instruction&) const = default;

  const uint32_t* words() const { return words_; }
  spv::Op opcode() const { return static_cast<spv::Op>(opcode_of(words_[0])); }
  Shape shape() const { return shape_of(opcode()); }
  uint32_t size() const { return word_count_of(words_[0]); }
  Instruction next() const { return Instruction(words_ + size()); }

  // For the words that the grammar demands, which open_module has seen to be there.
  uint32_t operator[](uint32_t word) const { return words_[word]; }
  std::span<const uint32_t> from(uint32_t word) const { return {words_ + word, size() - word}; }

  uint32_t at(uint32_t word) const {
    if (word >= size()) malformed("it has {} words and needs {}", size(), word + 1);
    return words_[word];
  }

  std::string_view string(uint32_t word) const {
    const char* start = reinterpret_cast<const char*>(words_ + word);
    const size_t room = from(word).size_bytes();
    const size_t length = strnlen(start, room);
    if (length == room) malformed("a string has no end");
    return {start, length};
  }

 private:
  const uint32_t* words_ = nullptr;
};

}  // namespace scoria::vtn
