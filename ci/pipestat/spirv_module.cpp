#include "spirv_module.h"

#include <cstring>
#include <fstream>

#include "result.h"

namespace scoria::pipestat {
namespace {

constexpr std::size_t kHeaderWords = 5;

std::vector<uint32_t> read_words(const std::filesystem::path& path) {
  std::error_code error;
  const auto bytes = std::filesystem::file_size(path, error);
  std::vector<uint32_t> words(error ? 0 : bytes / sizeof(uint32_t));
  std::ifstream file(path, std::ios::binary);
  if (error || !file.read(reinterpret_cast<char*>(words.data()), words.size() * sizeof(uint32_t))) {
    throw Rejection("invalid", "cannot read " + path.filename().string());
  }
  return words;
}

}  // namespace

uint32_t Instruction::operator[](std::size_t index) const {
  if (index >= operands.size()) throw Rejection("invalid", "instruction lacks an operand");
  return operands[index];
}

std::string Instruction::string_at(std::size_t index) const {
  if (index >= operands.size()) throw Rejection("invalid", "instruction lacks a string");
  const auto tail = operands.subspan(index);
  const auto* text = reinterpret_cast<const char*>(tail.data());
  return {text, strnlen(text, tail.size_bytes())};
}

SpirvModule::SpirvModule(const std::filesystem::path& path) : words_(read_words(path)) {
  if (words_.size() < kHeaderWords || words_[0] != spv::MagicNumber) {
    throw Rejection("invalid", "not SPIR-V");
  }
  for (auto rest = words().subspan(kHeaderWords); !rest.empty();) {
    const uint32_t length = rest[0] >> spv::WordCountShift;
    if (length == 0 || length > rest.size()) throw Rejection("invalid", "bad instruction length");
    instructions_.push_back({spv::Op(rest[0] & spv::OpCodeMask), rest.subspan(1, length - 1)});
    rest = rest.subspan(length);
  }
}

}  // namespace scoria::pipestat
