// Pointers exist only while translating: each is a variable, or an address, and an offset from it.
#pragma once

#include "compiler/vtn/context.h"

namespace scoria::vtn {

enum class Space : uint8_t {
  unsupported,
  // An offset counts scalars.
  registers,
  built_in,
  input,
  // Packed.
  private_array,
  constant_data,
  shared,
  // Laid out by decorations.
  push_constant,
  global,
  uniform_buffer,
  storage_buffer,
  // Without offsets.
  handle,  // Images and samplers.
  texel,
};

constexpr bool counts_scalars(Space space) { return space <= Space::input; }
constexpr bool has_explicit_layout(Space space) { return space >= Space::push_constant; }
constexpr bool has_descriptor(Space space) {
  return space >= Space::uniform_buffer && space <= Space::handle;
}

struct TexelPlace;

// One run of an OpVariable or an OpImageTexelPointer.
struct Storage {
  uint32_t id;
  uint32_t storage_class;
  const Type* type;
  Space space = Space::unsupported;
  bool live = true;  // Until its function returns.
  // Its first nir::Variable, built-in, input, private array, offset or resource. Memory is given
  // out at the first access, so what is unused takes none.
  std::optional<uint32_t> place;
  const TexelPlace* texel = nullptr;
};

struct Pointer {
  Storage* storage;
  const Type* pointee;
  uint32_t offset = 0;
  // Added to the offset. Where offsets count scalars, it picks which of `choices` is.
  Value dynamic = kNoValue;
  std::span<const uint32_t> choices;
  Value descriptor_element = kNoValue;
  // The address of global memory. In a variable pointer, the word that names the variable.
  Value base = kNoValue;
  uint32_t matrix_stride = 0;
  // In global memory: where `offset` was `aligned_offset`, the address had this alignment.
  uint32_t aligned_offset = 0;
  uint8_t alignment_log2 = 0;
  bool row_major = false;
  bool among_descriptors = false;  // The pointee is an array of buffers or handles.
  bool non_uniform = false;        // Lanes may differ in the descriptor element.
  Qualifiers qualifiers = 0;

  Space space() const { return storage->space; }
};

// Returns `bytes`. Accesses promise the alignment of their scalars, but only a layout that is used
// must keep it.
inline uint32_t aligned(uint32_t bytes, const Type& type, const char* what) {
  if (bytes & (type.alignment - 1))
    malformed("the {} {} is not a multiple of {}", what, bytes, type.alignment);
  return bytes;
}

// Moves the pointer to a member, element, column or component of its pointee.
void descend(Context& context, Pointer& pointer, uint32_t index);

// A variable pointer, for the lanes where it points into the variable `buffer`.
Pointer in_buffer(Pointer pointer, const Pointer& buffer);

// The whole offset in bytes, plus `start`.
Value offset_of(Context& context, const Pointer& pointer, uint32_t start);

// Moves a pointer of that type as if its pointee were an element of an array.
void step_to_element(Context& context, Pointer& pointer, const Type& type, uint32_t index_id);

void translate_access_chain(Context& context, Instruction instruction);
void translate_pointer_comparison(Context& context, Instruction instruction);

}  // namespace scoria::vtn
