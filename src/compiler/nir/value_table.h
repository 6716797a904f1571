#pragma once

#include <algorithm>
#include <span>

#include "compiler/nir/shader.h"

namespace scoria::nir {

// The latest value of a shader for each distinct instruction, whatever its exactness.
//
// Most instructions are the first to use their youngest source. They are kept with that source,
// where the next lookup finds them without a hash, and only the others go into a table.
class ValueTable {
 public:
  explicit ValueTable(const Shader& shader);

  // The entry for such an instruction, or a new one that holds kNoValue. It is valid until the
  // next call.
  Value& entry(const Operation& operation) {
    Value youngest = kNoValue;
    for (const Value source : operation.sources) youngest = std::max(youngest, source);
    if (youngest >= first_users_.size()) first_users_.resize(shader_.capacity());
    Value& first = first_users_[youngest];
    return !first || is_equal(first, operation) ? first : hashed_entry(operation);
  }
  Value& constant_entry(Type type, uint64_t bits);

 private:
  struct Slot {
    uint32_t hash;
    Value value;
  };

  bool is_equal(Value value, const Operation& operation) const;
  Value& hashed_entry(const Operation& operation);
  template <typename Matches>
  Value& probe(uint64_t wide_hash, const Matches& matches);
  void grow();

  const Shader& shader_;
  Vec<Value> first_users_;
  std::span<Slot> slots_;
  uint32_t used_ = 0;
};

}  // namespace scoria::nir
