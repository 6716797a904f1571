#pragma once

#include <span>

#include "compiler/nir/shader.h"

namespace scoria::nir {

// The latest value of a shader for each distinct instruction, whatever its exactness.
class ValueTable {
 public:
  explicit ValueTable(const Shader& shader);

  // The entry for such an instruction, or a new one that holds kNoValue. Store a value in a new one
  // before the next call.
  Value& entry(const Operation& operation);
  Value& constant_entry(Type type, uint64_t bits);

 private:
  struct Slot {
    uint32_t hash;
    Value value;
  };

  template <typename Matches>
  Value& probe(uint64_t wide_hash, const Matches& matches);
  void grow();

  const Shader& shader_;
  std::span<Slot> slots_;
  uint32_t used_ = 0;
};

}  // namespace scoria::nir
