// Pointers exist only while translating: each is a variable and an offset into it.
#pragma once

#include "compiler/vtn/context.h"

namespace scoria::vtn {

enum class Space : uint8_t {
  unsupported,
  // An offset counts scalars.
  registers,
  built_in,
  // Packed.
  private_array,
  constant_data,
  shared,
  // Laid out by decorations.
  push_constant,
  uniform_buffer,
  storage_buffer,
};

constexpr bool counts_scalars(Space space) { return space <= Space::built_in; }
constexpr bool has_explicit_layout(Space space) { return space >= Space::push_constant; }
constexpr bool has_descriptor(Space space) { return space >= Space::uniform_buffer; }

// One run of an OpVariable.
struct Storage {
  uint32_t id;
  uint32_t storage_class;
  const Type* type;
  Space space = Space::unsupported;
  bool live = true;  // Until its function returns.
  // Its first nir::Variable, built-in, private array, offset or resource. Memory is given out at
  // the first access, so what is unused takes none.
  std::optional<uint32_t> place;
};

struct Pointer {
  Storage* storage;
  const Type* pointee;
  uint32_t offset = 0;
  // Added to the offset. Where offsets count scalars, it picks one of `vector_length` components.
  Value dynamic = kNoValue;
  Value descriptor_element = kNoValue;
  uint32_t matrix_stride = 0;
  uint8_t vector_length = 0;
  bool row_major = false;
  bool among_descriptors = false;  // The pointee is an array of buffers.
  Qualifiers qualifiers = 0;

  Space space() const { return storage->space; }
};

// Moves the pointer to a member, element, column or component of its pointee.
void descend(Context& context, Pointer& pointer, uint32_t index);

void translate_access_chain(Context& context, Instruction instruction);

}  // namespace scoria::vtn
