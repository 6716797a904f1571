#pragma once

#include <cstdint>

namespace scoria::nir {

// Every optional rewrite asks here once, just before it is made. `noopt` closes the gate, and a
// limit lets a search find the one rewrite that breaks a shader.
class RewriteGate {
 public:
  static constexpr uint64_t kUnlimited = UINT64_MAX;

  explicit RewriteGate(uint64_t limit = kUnlimited) : limit_(limit) {}

  bool is_open() const { return count_ < limit_; }
  uint64_t count() const { return count_; }

  bool allow() {
    if (!is_open()) return false;
    ++count_;
    return true;
  }

 private:
  uint64_t limit_;
  uint64_t count_ = 0;
};

}  // namespace scoria::nir
