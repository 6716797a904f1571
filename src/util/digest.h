// A hash that is wide enough to stand for its input, as the key of a cache.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace scoria {

using Digest = std::array<uint64_t, 2>;

// The same bytes, cut into other pieces, give another digest.
class Digester {
 public:
  void add_bytes(std::span<const std::byte> bytes);

  // Integers, booleans and enumerators. A struct goes in by its members, as padding has no value.
  template <typename... Numbers>
  void add(Numbers... numbers) {
    const std::array words = {static_cast<uint64_t>(numbers)...};
    add_bytes(std::as_bytes(std::span(words)));
  }

  const Digest& digest() const { return digest_; }

 private:
  Digest digest_ = {};
};

}  // namespace scoria
