// For hardware whose offsets count larger units than bytes.
#pragma once

#include "compiler/nir/builder.h"

namespace scoria::nir {

// Rounds down. It takes the index out of a scale_index of that unit.
Value offset_in_units(Builder& builder, Value bytes, unsigned unit_log2);

// Loads the four words at 16 times `row`.
class RowLoader {
 public:
  virtual Value load_row(Builder& builder, Value descriptor, Value row) = 0;

 protected:
  ~RowLoader() = default;
};

// A load of 32-bit words at any byte offset, picked from the rows that hold them.
Value load_from_rows(Builder& builder, const Operation& load, Value descriptor, RowLoader& loader);

}  // namespace scoria::nir
