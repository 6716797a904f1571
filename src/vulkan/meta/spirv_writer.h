// Writes the driver's own shaders as SPIR-V, which keeps a GLSL compiler out of the build.
#pragma once

#include <initializer_list>
#include <span>
#include <spirv/unified1/spirv.hpp>

#include "vulkan/host_memory.h"

namespace scoria::vk::meta {

using Id = uint32_t;
using Operands = std::initializer_list<uint32_t>;

struct Value {
  Id id = 0;
  Id type = 0;

  operator Id() const { return id; }  // NOLINT(google-explicit-constructor): to be an operand.
};

struct ImageType {
  Id texel = 0;  // The type of a component.
  spv::Dim dimension = spv::Dim2D;
  bool arrayed = false;
  bool multisampled = false;
  bool storage = false;
};

// A module of one function, `main`. Descriptors are in set 0. After a failure writes are dropped,
// and finish() returns it.
class SpirvWriter {
 public:
  SpirvWriter(spv::ExecutionModel model, const Allocator& allocator);

  // Types and constants are declared once, however often they are asked for.
  Id type(spv::Op opcode, Operands operands);
  Id uint_type(uint32_t bits = 32) { return type(spv::OpTypeInt, {bits, 0}); }
  Id int_type() { return type(spv::OpTypeInt, {32, 1}); }
  Id float_type() { return type(spv::OpTypeFloat, {32}); }
  Id vector_type(Id component, uint32_t count) {
    return type(spv::OpTypeVector, {component, count});
  }
  Value constant(uint32_t value);
  Value float_constant(float value);

  void require(spv::Capability capability);
  void set_mode(spv::ExecutionMode mode, Operands operands = {});

  // Each call declares a variable.
  Value load_built_in(spv::BuiltIn built_in, Id type);
  void store_built_in(spv::BuiltIn built_in, Value value);
  void store_color(uint32_t location, Value value);
  Value load_image(uint32_t binding, const ImageType& image);
  Value load_sampled_image(uint32_t binding, const ImageType& image);
  Id word_buffer(uint32_t binding);

  // A word of the push constants, by its offset in bytes.
  Value parameter(size_t offset);
  Value float_parameter(size_t offset) {
    return op(spv::OpBitcast, float_type(), {parameter(offset)});
  }
  Value load_word(Id buffer, Value index);
  void store_word(Id buffer, Value index, Value value);

  Value op(spv::Op opcode, Id type, Operands operands);
  void statement(spv::Op opcode, Operands operands);
  Value binary(spv::Op opcode, Value a, Value b) { return op(opcode, a.type, {a, b}); }
  Value test(spv::Op opcode, Value a, Value b) {
    return op(opcode, type(spv::OpTypeBool, {}), {a, b});
  }
  Value add(Value a, Value b) { return binary(spv::OpIAdd, a, b); }
  Value multiply(Value a, Value b) { return binary(spv::OpIMul, a, b); }
  Value select(Value condition, Value a, Value b) {
    return op(spv::OpSelect, a.type, {condition, a, b});
  }
  // A single component stays a scalar.
  Value vector(std::span<const Value> components);
  Value extract(Value vector, Id component_type, uint32_t index) {
    return op(spv::OpCompositeExtract, component_type, {vector, index});
  }

  // What is written until end_if() runs where the condition holds.
  Id begin_if(Value condition);
  void end_if(Id merge);
  void kill_if(Value condition);

  VkResult finish(HostVec<uint32_t>& words);

 private:
  using Section = HostVec<uint32_t>;

  void emit(Section& section, spv::Op opcode, Operands head, std::span<const uint32_t> tail = {});
  Id declare(spv::Op opcode, Id type, Operands operands);
  Id variable(spv::StorageClass storage, Id pointee);
  Id descriptor(spv::StorageClass storage, Id pointee, uint32_t binding);
  Id image_type(const ImageType& image);
  Id block_of(Id array);
  Id word_pointer(spv::StorageClass storage, Id block, Value index);

  spv::ExecutionModel model_;
  Section capabilities_;
  Section interface_;
  Section modes_;
  Section decorations_;
  Section globals_;
  Section body_;
  Id bound_ = 1;
  Id main_ = bound_++;
  Id parameters_ = 0;
  Id word_block_ = 0;
  VkResult status_ = VK_SUCCESS;
};

}  // namespace scoria::vk::meta
