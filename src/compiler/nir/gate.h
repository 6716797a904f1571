#pragma once

#include <cstdint>

namespace scoria::nir {

// Every optional rewrite asks here once, just before it is made. `noopt` closes the gate, and a
// limit lets a search find the one rewrite that breaks a shader.
class RewriteGate {
 public:
  static constexpr uint64_t kUnlimited = UINT64_MAX;

  // The text of a rule, or a file of the compiler with a line that is not 0.
  struct Origin {
    const char* name = nullptr;
    unsigned line = 0;
  };

  explicit RewriteGate(uint64_t limit = kUnlimited) : limit_(limit) {}

  bool is_open() const { return count_ < limit_; }
  uint64_t count() const { return count_; }
  // Of the rewrite that reached the limit, if one did.
  Origin last() const { return last_; }

  bool allow(const char* name = __builtin_FILE(), unsigned line = __builtin_LINE()) {
    if (!is_open()) return false;
    if (++count_ == limit_) [[unlikely]] {
      last_ = {name, line};
    }
    return true;
  }

 private:
  uint64_t limit_;
  uint64_t count_ = 0;
  Origin last_;
};

}  // namespace scoria::nir
