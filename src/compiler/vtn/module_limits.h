// What a module may not exceed. Together these bound the time and memory of a translation.
// docs/vtn.md lists them.
#pragma once

#include <cstdint>

#include "util/error.h"

namespace scoria::vtn {

struct Limit {
  uint32_t most;
  const char* what;

  void check(uint64_t amount) const {
    if (amount > most) [[unlikely]] {
      fail(ErrorKind::unsupported, "the shader exceeds the limit of {} {}", most, what);
    }
  }
};

constexpr uint32_t kMaxModuleWords = 1 << 24;
constexpr uint32_t kMaxIdBound = 1 << 22;

// Walks over a type recurse, so this also bounds the stack.
constexpr Limit kTypeDepth = {255, "levels in a type"};
constexpr Limit kValueScalars = {1 << 18, "scalars in a value"};
constexpr Limit kIoScalars = {128, "scalars in an input or output"};
constexpr Limit kPrivateBytes = {1 << 20, "bytes in private arrays"};
constexpr Limit kPrivateArrays = {UINT16_MAX, "private arrays"};
constexpr Limit kNesting = {1024, "levels of control flow"};
constexpr Limit kCallDepth = {1 << 16, "levels of calls"};
constexpr Limit kInlinedWords = {1 << 23, "words of code after inlining"};
constexpr Limit kNirInstructions = {1 << 21, "nir instructions"};
constexpr Limit kSteps = {1 << 25, "steps of work on composites, phis and decorations"};

// Counts the work that can grow faster than the number of instructions.
class Budget {
 public:
  void charge(uint64_t steps) { kSteps.check(steps_ += steps); }

 private:
  uint64_t steps_ = 0;
};

}  // namespace scoria::vtn
