// A SPIR-V file, split into instructions.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include <spirv/unified1/spirv.hpp>

namespace scoria::pipestat {

struct Instruction {
  spv::Op opcode;
  std::span<const uint32_t> operands;

  // Both throw Rejection if the instruction is too short.
  uint32_t operator[](std::size_t index) const;
  std::string string_at(std::size_t index) const;
};

class SpirvModule {
 public:
  // Throws Rejection if the file is unreadable or is not a sequence of instructions.
  explicit SpirvModule(const std::filesystem::path& path);
  SpirvModule(SpirvModule&&) = default;  // Not copyable: instructions_ points into words_.

  uint32_t version() const { return words_[1]; }
  std::span<const uint32_t> words() const { return words_; }
  std::span<const Instruction> instructions() const { return instructions_; }

 private:
  std::vector<uint32_t> words_;
  std::vector<Instruction> instructions_;
};

}  // namespace scoria::pipestat
