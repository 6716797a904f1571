// Images and samplers as values, which calls, copies and composites pass on like any other.
//
// A handle is two words: a constant that names its variable, and the element of that variable's
// array. A sampled image is the handle of the image and then that of the sampler.
#pragma once

#include "compiler/nir/image.h"
#include "compiler/vtn/pointers.h"

namespace scoria::vtn {

constexpr uint32_t kHandleWords = 2;

// A handle where it is used.
struct Handle {
  uint32_t resource = 0;
  Value element = kNoValue;  // kNoValue for no handle.
  Qualifiers qualifiers = 0;
  bool non_uniform = false;
};

// The operand of an image instruction.
struct ImageHandles {
  ImageShape shape;
  Handle image;
  Handle sampler;

  bool is_non_uniform() const { return image.non_uniform || sampler.non_uniform; }
};

// The pointee is one image, sampler or sampled image.
void load_handle(Context& context, const Pointer& pointer, Value* values);

// OpSampledImage and OpImage.
void translate_handle_instruction(Context& context, Instruction instruction);

// `kind` is that of an image or a sampled image.
ImageHandles read_handles(Context& context, uint32_t id, Type::Kind kind);
ImageHandles handles_behind(Context& context, const Pointer& pointer);

// Completes the op with its descriptors and with what the handles say of the image, and emits it.
// `results` gets each component.
void emit_image_op(Context& context, ImageHandles handles, nir::ImageOperation operation,
                   Value* results);

}  // namespace scoria::vtn
