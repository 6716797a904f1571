// SPIR-V's types, with the three layouts that a value of one can have.
#pragma once

#include <span>
#include <string>

#include "compiler/nir/shader.h"
#include "compiler/vtn/module_limits.h"

namespace scoria::vtn {

enum class Base : uint8_t { none, boolean, integer, real, pointer, handle };

// All that matters of a scalar, vector, matrix, handle or pointer that is a value; signedness does
// not. Zero for any other type.
struct alignas(4) Numeric {
  Base base = Base::none;
  uint8_t bits = 0;
  uint8_t components = 0;  // Of a matrix, its rows.
  uint8_t columns = 0;

  static constexpr Numeric of(Base base, unsigned bits, unsigned components = 1) {
    return {base, static_cast<uint8_t>(bits), static_cast<uint8_t>(components), 1};
  }

  constexpr Numeric with(unsigned count) const { return of(base, bits, count); }
  constexpr Numeric booleans() const { return of(Base::boolean, 1, components); }
  nir::Type scalar() const { return nir::Type(bits); }
  bool operator==(Numeric other) const {
    return std::bit_cast<uint32_t>(*this) == std::bit_cast<uint32_t>(other);
  }
};

constexpr Numeric kBoolean = Numeric::of(Base::boolean, 1);
constexpr Numeric kInteger32 = Numeric::of(Base::integer, 32);
constexpr Numeric kReal32 = Numeric::of(Base::real, 32);
constexpr unsigned kMaxComponents = 4;

// What decorations say of the memory behind a variable or a member.
using Qualifiers = uint8_t;
constexpr Qualifiers kNonWritable = 1 << 0;
constexpr Qualifiers kCoherent = 1 << 1;
constexpr Qualifiers kVolatile = 1 << 2;
constexpr Qualifiers kAliased = 1 << 3;
constexpr Qualifiers kNontemporal = 1 << 4;

// What an OpTypeImage says.
struct ImageShape {
  nir::Dimension dimension = nir::Dimension::d2;
  nir::Texel texel = nir::Texel::real;
  bool arrayed = false;
  bool multisampled = false;
  bool is_storage = false;
  bool is_attachment = false;
};

// What decorations say of an input or output, or of a member of one.
struct IoDecorations {
  static constexpr uint32_t kNone = UINT32_MAX;

  uint32_t location = kNone;
  uint32_t built_in = kNone;
  uint8_t component = 0;
  bool is_second_color = false;
  bool invariant = false;
  bool flat = false;
  bool linear = false;
  nir::Weights::Place place = nir::Weights::Place::center;
};

struct Type;

struct Member {
  static constexpr uint32_t kNoOffset = UINT32_MAX;

  const Type* type = nullptr;
  uint32_t first_scalar = 0;
  uint32_t packed_offset = 0;
  uint32_t offset = kNoOffset;
  uint32_t matrix_stride = 0;
  bool row_major = false;
  Qualifiers qualifiers = 0;
  IoDecorations io;
};

// A value is a row of scalars. Memory that only the shader sees is packed, with each scalar aligned
// to its size and a boolean in 32 bits. Other memory is laid out by decorations.
struct Type {
  enum class Kind : uint8_t {
    void_type,
    scalar,
    vector,
    matrix,
    array,
    structure,
    pointer,
    image,
    sampler,
    sampled_image,
    opaque
  };

  Kind kind;
  bool is_value = false;  // It is made of scalars alone, and has a size.
  // Each holds for an array of them too.
  bool is_block = false;
  bool is_buffer_block = false;
  uint8_t alignment = 1;   // Of its largest scalar.
  bool is_signed = false;  // Of a scalar.
  ImageShape image;        // Of an image or a sampled image.
  Numeric numeric;
  uint32_t depth = 1;
  uint32_t length = 0;  // How many parts it has; 0 for a runtime array.
  // Both stop growing at a size beyond every limit.
  uint32_t scalars = 0;
  uint32_t packed_bytes = 0;
  uint32_t array_stride = 0;
  uint32_t storage_class = 0;     // Of a pointer.
  const Type* element = nullptr;  // The component, column, element or pointee.
  const Member* members = nullptr;

  bool is_vector_or_scalar() const { return numeric.columns == 1; }
  const Type& without_arrays() const {
    const Type* inner = this;
    while (inner->kind == Kind::array) inner = inner->element;
    return *inner;
  }
  const Type& part(uint32_t index) const { return members ? *members[index].type : *element; }
  uint32_t first_scalar_of(uint32_t index) const {
    return members ? members[index].first_scalar : index * element->scalars;
  }
};

bool same_parts(const Type& a, const Type& b, Budget& budget);

// Whether the two differ at most in signedness and decorations.
inline bool same_shape(const Type& a, const Type& b, Budget& budget) {
  return &a == &b || same_parts(a, b, budget);
}

// Calls `visit(nir::Type)` for each scalar of a value type, in order.
template <typename Visit>
void for_each_scalar(const Type& type, Budget& budget, Visit&& visit) {
  budget.charge(type.length + 1);
  if (type.numeric.base != Base::none) {
    for (uint32_t i = 0; i < type.scalars; ++i) visit(type.numeric.scalar());
  } else {
    for (uint32_t i = 0; i < type.length; ++i) for_each_scalar(type.part(i), budget, visit);
  }
}

// For messages.
std::string describe(Numeric numeric);
std::string describe(const Type& type);

// The type's numeric form, which must be of that kind.
Numeric as_vector(const Type& type, Base base);  // Or as a scalar.
Numeric as_scalar(const Type& type, Base base);
Numeric as_matrix(const Type& type);
void require_type(const Type& type, Numeric expected);

}  // namespace scoria::vtn
