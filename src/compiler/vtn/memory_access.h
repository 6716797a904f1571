// Loads and stores through pointers, in every space.
#pragma once

#include "compiler/vtn/placement.h"

namespace scoria::vtn {

// The operands that nir's memory ops begin with.
struct Address {
  Value descriptor;  // Of a buffer.
  Value offset;
  nir::Access access;
};

class Memory {
 public:
  Memory(Context& context, Placement& placement) : context_(context), placement_(placement) {}

  // Those of Topic::memory.
  void translate(Instruction instruction);

  // The pointee must be a value type, and `values` all its scalars.
  void load(const Pointer& pointer, Value* values);
  void store(const Pointer& pointer, const Value* values);

  Address address_of(const Pointer& pointer);

 private:
  void translate_variable(Instruction instruction);
  void translate_load(Instruction instruction);
  void translate_store(Instruction instruction);
  void translate_copy(Instruction instruction);
  void translate_array_length(Instruction instruction);

  void load_scalars(const Pointer& pointer, Value* values);
  void store_registers(const Pointer& pointer, const Value* values);
  void load_vector(const Pointer& pointer, Value* values);
  void store_vector(const Pointer& pointer, const Value* values);
  uint32_t place_of(const Pointer& pointer);
  Value descriptor_of(const Pointer& pointer);

  Context& context_;
  Placement& placement_;
};

void translate_atomic(Context& context, Memory& memory, Instruction instruction);

}  // namespace scoria::vtn
