// The OpType instructions.
#include <algorithm>

#include "compiler/vtn/decorations.h"
#include "compiler/vtn/handles.h"
#include "compiler/vtn/topics.h"
#include "util/bits.h"

namespace scoria::vtn {
namespace {

using Kind = Type::Kind;

uint32_t saturate(uint64_t size) {
  constexpr uint64_t kBeyondEveryLimit = 1 << 30;
  return static_cast<uint32_t>(std::min(size, kBeyondEveryLimit));
}

// Only OpTypeForwardPointer lets a type name itself, or one that follows it.
const Type& part_type(Context& context, uint32_t id) {
  const Id::Kind kind = context.id(id).kind;
  if (kind == Id::Kind::unused)
    malformed("%{} must be declared first, so that no type is cyclic", id);
  if (kind != Id::Kind::type && id == context.current[1])
    malformed("the type is cyclic: it contains itself");
  return context.type(id);
}

bool has_size(Features features, Base base, uint32_t bits) {
  if (bits == 64) return features & (base == Base::real ? kFeatureFloat64 : kFeatureInt64);
  if (bits == 16 || (bits == 8 && base == Base::integer)) return features & kFeatureNarrowTypes;
  return bits == 32 || base == Base::boolean;
}

Type scalar_type(Context& context, Base base, uint32_t bits) {
  if (!has_size(context.features, base, bits)) {
    malformed("a width of {} bits needs a capability that the module does not declare", bits);
  }
  const auto bytes = static_cast<uint8_t>(base == Base::boolean ? sizeof(uint32_t) : bits / 8);
  return {.kind = Kind::scalar,
          .is_value = true,
          .alignment = bytes,
          .numeric = Numeric::of(base, bits),
          .scalars = 1,
          .packed_bytes = bytes};
}

Type sequence_type(Kind kind, const Type& element, uint32_t length) {
  return {.kind = kind,
          .is_value = element.is_value && length != 0,
          .is_block = element.is_block,
          .is_buffer_block = element.is_buffer_block,
          .alignment = element.alignment,
          .depth = element.depth + 1,
          .length = length,
          .scalars = saturate(uint64_t{element.scalars} * length),
          .packed_bytes = saturate(uint64_t{element.packed_bytes} * length),
          .element = &element};
}

Type vector_or_matrix_type(Kind kind, const Type& element, uint32_t length) {
  if (length < 2 || length > kMaxComponents) malformed("the count {} is not 2, 3 or 4", length);
  Type type = sequence_type(kind, element, length);
  type.numeric = element.numeric;
  if (kind == Kind::vector) {
    if (element.kind != Kind::scalar) malformed("a component cannot be {}", describe(element));
    type.numeric.components = static_cast<uint8_t>(length);
  } else {
    if (element.kind != Kind::vector || element.numeric.base != Base::real) {
      malformed("a column cannot be {}", describe(element));
    }
    type.numeric.columns = static_cast<uint8_t>(length);
  }
  return type;
}

Type array_type(Context& context, Instruction instruction, uint32_t length) {
  const Type& element = part_type(context, instruction[2]);
  Type type = sequence_type(Kind::array, element, length);
  const auto stride = find_decoration(context, instruction[1], spv::DecorationArrayStride);
  type.array_stride = stride.value_or(0);
  return type;
}

uint32_t array_length(Context& context, uint32_t id) {
  const uint32_t length = context.constant_integer(id);
  // Shaders leave an array unused by specializing its length to 0.
  if (length == 0 && !context.id(id).specialized) malformed("the length of an array is 0");
  return std::max(length, 1U);
}

void decorate_member(Member& member, const Decoration& decoration) {
  if (decoration.kind == spv::DecorationOffset) {
    member.offset = decoration.operand;
  } else if (decoration.kind == spv::DecorationMatrixStride) {
    member.matrix_stride = decoration.operand;
  }
  member.row_major |= decoration.kind == spv::DecorationRowMajor;
  member.qualifiers |= qualifier_of(decoration);
  decorate_io(member.io, decoration);
}

Type structure_type(Context& context, Instruction instruction) {
  const std::span<Member> members = context.arena.array<Member>(instruction.size() - 2);
  Type type = {.kind = Kind::structure, .is_value = true, .members = members.data()};
  for (const uint32_t id : instruction.from(2)) {
    const Type& part = part_type(context, id);
    const uint32_t offset = align_up(type.packed_bytes, part.alignment);
    members[type.length++] = {.type = &part, .first_scalar = type.scalars, .packed_offset = offset};
    type.is_value &= part.is_value;
    type.alignment = std::max(type.alignment, part.alignment);
    type.depth = std::max(type.depth, part.depth + 1);
    type.scalars = saturate(uint64_t{type.scalars} + part.scalars);
    type.packed_bytes = saturate(uint64_t{offset} + part.packed_bytes);
  }
  type.packed_bytes = align_up(type.packed_bytes, type.alignment);
  for (const Decoration* item = context.decorations[instruction[1]]; item; item = item->next) {
    if (item->member == Decoration::kWhole) {
      type.is_block |= item->kind == spv::DecorationBlock;
      type.is_buffer_block |= item->kind == spv::DecorationBufferBlock;
    } else if (item->member < members.size()) {
      decorate_member(members[item->member], *item);
    } else {
      malformed("member {} is decorated, but there are {}", item->member, members.size());
    }
  }
  return type;
}

constexpr Type kUnknownPointee = {Kind::void_type};

// pointer_values.cpp says what the scalars of a pointer hold.
Numeric pointer_scalars(Context& context, uint32_t storage_class) {
  if (storage_class == spv::StorageClassPhysicalStorageBuffer) {
    context.require(kFeatureDeviceAddress);
    return Numeric::of(Base::pointer, 64);
  }
  const bool may_vary = storage_class == spv::StorageClassStorageBuffer ||
                        storage_class == spv::StorageClassWorkgroup;
  return may_vary && (context.features & kFeatureVariablePointers)
             ? Numeric::of(Base::pointer, 32, 3)
             : Numeric();
}

// No walk over a type goes into the pointee of a pointer that is a value, so it may form a cycle.
Type pointer_type(Context& context, Instruction instruction, const Type& pointee) {
  Type type = {.kind = Kind::pointer, .storage_class = instruction[2], .element = &pointee};
  type.numeric = pointer_scalars(context, type.storage_class);
  type.is_value = type.numeric.base == Base::pointer;
  if (!type.is_value) {
    type.depth += pointee.depth;
    return type;
  }
  type.alignment = type.numeric.bits / 8;
  type.scalars = type.numeric.components;
  type.packed_bytes = type.scalars * type.alignment;
  const auto stride = find_decoration(context, instruction[1], spv::DecorationArrayStride);
  type.array_stride = stride.value_or(0);
  return type;
}

Type handle_type(Kind kind, ImageShape image = {}) {
  const uint32_t words = kind == Kind::sampled_image ? 2 * kHandleWords : kHandleWords;
  return {.kind = kind,
          .is_value = true,
          .alignment = sizeof(uint32_t),
          .image = image,
          .numeric = Numeric::of(Base::handle, 32, words),
          .scalars = words,
          .packed_bytes = words * uint32_t{sizeof(uint32_t)}};
}

nir::Dimension dimension_of(uint32_t dim) {
  // clang-format off
  switch (dim) {
    case spv::Dim1D:          return nir::Dimension::d1;
    case spv::Dim2D:
    case spv::DimSubpassData: return nir::Dimension::d2;
    case spv::Dim3D:          return nir::Dimension::d3;
    case spv::DimCube:        return nir::Dimension::cube;
    case spv::DimBuffer:      return nir::Dimension::buffer;
    default: unsupported("the dimension {} is not supported", enumerant_name(Enum::Dim, dim));
  }
  // clang-format on
}

// Whether it holds depths, and its format, make no difference: the descriptor has the format.
Type image_type(Context& context, Instruction instruction) {
  constexpr uint32_t kWithoutSampler = 2;
  const Type& texel = part_type(context, instruction[2]);
  const bool is_real = texel.numeric.base == Base::real;
  if (as_scalar(texel, is_real ? Base::real : Base::integer).bits == 64) {
    unsupported("texels of 64 bits are not supported");
  }
  ImageShape image = {.dimension = dimension_of(instruction[3]),
                      .arrayed = instruction[5] != 0,
                      .multisampled = instruction[6] != 0,
                      .is_attachment = instruction[3] == spv::DimSubpassData};
  if (!is_real) image.texel = texel.is_signed ? nir::Texel::sint : nir::Texel::uint;
  image.is_storage = instruction[7] == kWithoutSampler && !image.is_attachment;
  const bool has_no_layers = instruction[3] == spv::Dim3D || instruction[3] == spv::DimBuffer;
  if ((image.arrayed && has_no_layers) ||
      (image.multisampled && image.dimension != nir::Dimension::d2)) {
    malformed("there is no such image of the dimension {}",
              enumerant_name(Enum::Dim, instruction[3]));
  }
  return handle_type(Kind::image, image);
}

Type sampled_image_type(const Type& image) {
  if (image.kind != Kind::image) malformed("expected an image but found {}", describe(image));
  return handle_type(Kind::sampled_image, image.image);
}

Type integer_type(Context& context, Instruction instruction) {
  Type type = scalar_type(context, Base::integer, instruction[2]);
  type.is_signed = instruction[3] != 0;
  return type;
}

Type read_type(Context& context, Instruction instruction) {
  switch (instruction.opcode()) {
    case spv::OpTypeVoid:
      return {Kind::void_type};
    case spv::OpTypeBool:
      return scalar_type(context, Base::boolean, 1);
    case spv::OpTypeInt:
      return integer_type(context, instruction);
    case spv::OpTypeFloat:
      return scalar_type(context, Base::real, instruction[2]);
    case spv::OpTypeVector:
      return vector_or_matrix_type(Kind::vector, part_type(context, instruction[2]),
                                   instruction[3]);
    case spv::OpTypeMatrix:
      return vector_or_matrix_type(Kind::matrix, part_type(context, instruction[2]),
                                   instruction[3]);
    case spv::OpTypeArray:
      return array_type(context, instruction, array_length(context, instruction[3]));
    case spv::OpTypeRuntimeArray:
      return array_type(context, instruction, 0);
    case spv::OpTypeStruct:
      return structure_type(context, instruction);
    case spv::OpTypePointer:
      return pointer_type(context, instruction, part_type(context, instruction[3]));
    case spv::OpTypeForwardPointer:
      if (instruction[2] != spv::StorageClassPhysicalStorageBuffer) refuse_instruction(instruction);
      return pointer_type(context, instruction, kUnknownPointee);
    case spv::OpTypeFunction:  // A call is checked against the function's own instructions.
      return {Kind::opaque};
    case spv::OpTypeImage:
      return image_type(context, instruction);
    case spv::OpTypeSampler:
      return handle_type(Kind::sampler);
    case spv::OpTypeSampledImage:
      return sampled_image_type(part_type(context, instruction[2]));
    default:
      refuse_instruction(instruction);
  }
}

}  // namespace

void translate_type(Context& context, Instruction instruction) {
  Id& id = context.id(instruction[1]);
  // What OpTypeForwardPointer began is completed in place, since structures already refer to it.
  if (instruction.opcode() == spv::OpTypePointer && id.kind == Id::Kind::type &&
      id.type->element == &kUnknownPointee && id.type->storage_class == instruction[2]) {
    *const_cast<Type*>(id.type) = read_type(context, instruction);
    return;
  }
  context.reserve(instruction[1]);
  id.type = context.arena.create<Type>(read_type(context, instruction));
  id.kind = Id::Kind::type;
  kTypeDepth.check(id.type->depth);
}

}  // namespace scoria::vtn
