// What a vendor gives values_test.cpp: its compiler and its simulator's shader core, with no driver
// between them.
#pragma once

#include <cstdint>
#include <deque>
#include <span>
#include <vector>

#include "compiler/nir/optimize.h"
#include "sim/core/address_space.h"
#include "util/bits.h"

namespace scoria::test {

// The SCORIA_DEBUG settings with which every shader is compiled.
std::vector<const char*> machine_modes();

// And atomics of 64 bits.
bool has_doubles();

// Runs one workgroup with a storage buffer at set 0, binding 0, and returns what that holds
// afterwards. A failed check of the simulator throws.
std::vector<uint32_t> compile_and_run(const nir::Shader& input, const nir::PassContext& context,
                                      std::span<const uint32_t> buffer,
                                      std::span<const uint32_t> push_constants);

class Memory {
 public:
  explicit Memory(uint64_t first_address) : first_address_(first_address) {}

  // Returns the address.
  uint64_t add(std::span<const uint32_t> words) {
    constexpr uint64_t kSpacing = 1 << 26;
    std::vector<uint32_t>& block = blocks_.emplace_back(words.begin(), words.end());
    block.resize(align_up(block.size() + 1, sim::kPageSize / 4));
    const uint64_t address = first_address_ + blocks_.size() * kSpacing;
    space_.map({.address = address & low_mask(sim::kAddressBits),
                .size = block.size() * 4,
                .bytes = reinterpret_cast<std::byte*>(block.data())});
    return address;
  }

  const sim::AddressSpace& space() const { return space_; }
  const uint32_t* first_block() const { return blocks_.front().data(); }

 private:
  uint64_t first_address_;
  std::deque<std::vector<uint32_t>> blocks_;
  sim::AddressSpace space_;
};

}  // namespace scoria::test
