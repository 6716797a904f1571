#include "compiler/vtn/handles.h"

#include <algorithm>

#include "compiler/vtn/non_uniform.h"
#include "compiler/vtn/placement.h"

namespace scoria::vtn {
namespace {

using ResourceKind = nir::Resource::Kind;

// The first word of a handle.
struct Name {
  uint32_t resource : 23;
  uint32_t non_uniform : 1;
  uint32_t qualifiers : 8;
};

ResourceKind resource_kind(ImageShape shape) {
  if (shape.dimension == nir::Dimension::buffer) {
    return shape.is_storage ? ResourceKind::storage_texel_buffer
                            : ResourceKind::uniform_texel_buffer;
  }
  return shape.is_storage ? ResourceKind::storage_image : ResourceKind::sampled_image;
}

Name name_in(const Context& context, Value word) {
  const std::optional<uint64_t> bits = context.constant(word);
  if (!bits) unsupported("an image or sampler cannot be chosen among variables at run time");
  return std::bit_cast<Name>(static_cast<uint32_t>(*bits));
}

Handle decode(Context& context, const Value* words, ResourceKind kind, bool non_uniform) {
  const Name name = name_in(context, words[0]);
  const Vec<nir::Resource>& resources = context.shader.interface.resources;
  if (name.resource >= resources.size() || resources[name.resource].kind != kind) {
    malformed("the image or sampler does not come from a variable of its type");
  }
  return {name.resource, words[1], static_cast<Qualifiers>(name.qualifiers),
          (non_uniform || name.non_uniform) && !context.constant(words[1])};
}

Operand handle_operand(Context& context, uint32_t id, Type::Kind kind) {
  const Operand operand = context.parts(id);
  if (operand.type->kind != kind) {
    malformed("expected {} but found {}", describe(Type{kind}), describe(*operand.type));
  }
  return operand;
}

// Front ends differ in which of the ids on the way to its use they decorate as NonUniform.
void copy_handle(Context& context, uint32_t id, Type::Kind kind, Value* words) {
  std::copy_n(handle_operand(context, id, kind).values, kHandleWords, words);
  if (!context.id(id).non_uniform) return;
  Name name = name_in(context, words[0]);
  name.non_uniform = true;
  words[0] = context.builder.u32(std::bit_cast<uint32_t>(name));
}

Value descriptor_of(Context& context, const Handle& handle) {
  if (!handle.element) return kNoValue;
  return context.builder.descriptor(nir::kWord, context.visible(handle.element), handle.resource);
}

void qualify(nir::ImageOperation& operation, Qualifiers qualifiers) {
  if (operation.op != nir::Op::image_load && operation.op != nir::Op::image_store) return;
  nir::ImageAccess& access = operation.access;
  access.is_volatile = (qualifiers & kVolatile) != 0;
  access.coherent = (qualifiers & (kCoherent | kVolatile)) != 0;
  access.nontemporal = (qualifiers & kNontemporal) != 0;
  access.read_only =
      operation.op == nir::Op::image_load && (qualifiers & ~kNontemporal) == kNonWritable;
}

}  // namespace

void load_handle(Context& context, const Pointer& pointer, Value* values) {
  Builder& builder = context.builder;
  const Type& type = *pointer.pointee;
  const auto add = [&](ResourceKind kind) {
    const Name name = {context.placement->resource_of(*pointer.storage, kind), pointer.non_uniform,
                       pointer.qualifiers};
    *values++ = builder.u32(std::bit_cast<uint32_t>(name));
    *values++ = pointer.descriptor_element ? pointer.descriptor_element : builder.u32(0);
  };
  if (type.kind != Type::Kind::sampler) add(resource_kind(type.image));
  if (type.kind != Type::Kind::image) add(ResourceKind::sampler);
}

void translate_handle_instruction(Context& context, Instruction instruction) {
  const bool joins = instruction.opcode() == spv::OpSampledImage;
  const Type& type = context.type(instruction[1]);
  if (type.kind != (joins ? Type::Kind::sampled_image : Type::Kind::image)) {
    malformed("the result cannot be {}", describe(type));
  }
  Value* words = context.allocate(type);
  copy_handle(context, instruction[3], joins ? Type::Kind::image : Type::Kind::sampled_image,
              words);
  if (joins) copy_handle(context, instruction[4], Type::Kind::sampler, words + kHandleWords);
  context.define(instruction[2], type, words);
}

ImageHandles read_handles(Context& context, uint32_t id, Type::Kind kind) {
  const Operand operand = handle_operand(context, id, kind);
  const bool non_uniform = context.id(id).non_uniform;
  ImageHandles handles = {operand.type->image};
  handles.image = decode(context, operand.values, resource_kind(handles.shape), non_uniform);
  if (kind == Type::Kind::sampled_image) {
    handles.sampler =
        decode(context, operand.values + kHandleWords, ResourceKind::sampler, non_uniform);
  }
  return handles;
}

ImageHandles handles_behind(Context& context, const Pointer& pointer) {
  if (pointer.space() != Space::handle || pointer.pointee->kind != Type::Kind::image) {
    malformed("expected a pointer to an image variable");
  }
  Value words[kHandleWords] = {};
  load_handle(context, pointer, words);
  const ImageShape shape = pointer.pointee->image;
  return {shape, decode(context, words, resource_kind(shape), false)};
}

void emit_image_op(Context& context, ImageHandles handles, nir::ImageOperation operation,
                   Value* results) {
  operation.access.dimension = handles.shape.dimension;
  operation.access.arrayed = handles.shape.arrayed;
  operation.access.multisampled = handles.shape.multisampled;
  operation.access.texel = handles.shape.texel;
  qualify(operation, handles.image.qualifiers);
  const unsigned count = operation.type.components();
  const auto emit = [&] {
    operation.image = descriptor_of(context, handles.image);
    operation.sampler = descriptor_of(context, handles.sampler);
    const Value result = operation.emit(context.builder);
    for (unsigned i = 0; i < count; ++i) results[i] = context.builder.extract(result, i);
  };
  if (!handles.is_non_uniform()) return emit();
  Value* const elements[] = {&handles.image.element, &handles.sampler.element};
  const std::span<Value* const> varying(elements + !handles.image.non_uniform,
                                        elements + 1 + handles.sampler.non_uniform);
  serve_in_turns(context, varying, {results, count}, emit);
}

}  // namespace scoria::vtn
