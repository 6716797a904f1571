#include "vulkan/meta/spirv_writer.h"

#include <algorithm>
#include <array>
#include <bit>

#include "compiler/request.h"
#include "vulkan/structs.h"

namespace scoria::vk::meta {
namespace {

constexpr uint32_t kVersion = 0x10300;
constexpr uint32_t kMain = 0x6e69616d;  // "main", which a word of zeros ends.
constexpr uint32_t kWordBytes = sizeof(uint32_t);

constexpr uint32_t word(auto enumerator) { return static_cast<uint32_t>(enumerator); }

}  // namespace

SpirvWriter::SpirvWriter(spv::ExecutionModel model, const Allocator& allocator)
    : model_(model),
      capabilities_(allocator),
      interface_(allocator),
      modes_(allocator),
      decorations_(allocator),
      globals_(allocator),
      body_(allocator) {
  require(spv::CapabilityShader);
  if (model == spv::ExecutionModelFragment) set_mode(spv::ExecutionModeOriginUpperLeft);
  const Id nothing = type(spv::OpTypeVoid, {});
  statement(spv::OpFunction, {nothing, main_, 0, type(spv::OpTypeFunction, {nothing})});
  statement(spv::OpLabel, {bound_++});
}

void SpirvWriter::emit(Section& section, spv::Op opcode, Operands head,
                       std::span<const uint32_t> tail) {
  const uint32_t count = 1 + head.size() + tail.size();
  if (status_ == VK_SUCCESS) status_ = section.reserve(section.size() + count);
  if (status_ != VK_SUCCESS) return;
  section.push_reserved(count << spv::WordCountShift | opcode);
  for (const uint32_t operand : head) section.push_reserved(operand);
  for (const uint32_t operand : tail) section.push_reserved(operand);
}

// `type` is 0 for an instruction that has none.
Id SpirvWriter::declare(spv::Op opcode, Id type, Operands operands) {
  const size_t result = type ? 2 : 1;
  const uint32_t header = (result + 1 + operands.size()) << spv::WordCountShift | opcode;
  for (size_t at = 0; at < globals_.size(); at += globals_[at] >> spv::WordCountShift) {
    if (globals_[at] == header && (!type || globals_[at + 1] == type) &&
        std::equal(operands.begin(), operands.end(), globals_.data() + at + result + 1)) {
      return globals_[at + result];
    }
  }
  const Id id = bound_++;
  if (type) {
    emit(globals_, opcode, {type, id}, operands);
  } else {
    emit(globals_, opcode, {id}, operands);
  }
  return id;
}

Id SpirvWriter::type(spv::Op opcode, Operands operands) { return declare(opcode, 0, operands); }

Value SpirvWriter::constant(uint32_t value) {
  return {declare(spv::OpConstant, uint_type(), {value}), uint_type()};
}

Value SpirvWriter::float_constant(float value) {
  return {declare(spv::OpConstant, float_type(), {std::bit_cast<uint32_t>(value)}), float_type()};
}

void SpirvWriter::require(spv::Capability capability) {
  emit(capabilities_, spv::OpCapability, {word(capability)});
}

void SpirvWriter::set_mode(spv::ExecutionMode mode, Operands operands) {
  emit(modes_, spv::OpExecutionMode, {main_, word(mode)}, operands);
}

Id SpirvWriter::variable(spv::StorageClass storage, Id pointee) {
  const Id pointer = type(spv::OpTypePointer, {word(storage), pointee});
  const Id id = bound_++;
  emit(globals_, spv::OpVariable, {pointer, id, word(storage)});
  const bool of_interface = storage == spv::StorageClassInput || storage == spv::StorageClassOutput;
  if (of_interface && status_ == VK_SUCCESS) status_ = interface_.push_back(id);
  return id;
}

Id SpirvWriter::descriptor(spv::StorageClass storage, Id pointee, uint32_t binding) {
  const Id id = variable(storage, pointee);
  emit(decorations_, spv::OpDecorate, {id, spv::DecorationDescriptorSet, 0});
  emit(decorations_, spv::OpDecorate, {id, spv::DecorationBinding, binding});
  return id;
}

Value SpirvWriter::load_built_in(spv::BuiltIn built_in, Id type) {
  const Id id = variable(spv::StorageClassInput, type);
  emit(decorations_, spv::OpDecorate, {id, spv::DecorationBuiltIn, word(built_in)});
  return op(spv::OpLoad, type, {id});
}

void SpirvWriter::store_built_in(spv::BuiltIn built_in, Value value) {
  const Id id = variable(spv::StorageClassOutput, value.type);
  emit(decorations_, spv::OpDecorate, {id, spv::DecorationBuiltIn, word(built_in)});
  statement(spv::OpStore, {id, value});
}

void SpirvWriter::store_color(uint32_t location, Value value) {
  const Id id = variable(spv::StorageClassOutput, value.type);
  emit(decorations_, spv::OpDecorate, {id, spv::DecorationLocation, location});
  statement(spv::OpStore, {id, value});
}

Id SpirvWriter::image_type(const ImageType& image) {
  if (image.dimension == spv::Dim1D) {
    require(image.storage ? spv::CapabilityImage1D : spv::CapabilitySampled1D);
  }
  if (image.dimension == spv::DimBuffer) {
    require(image.storage ? spv::CapabilityImageBuffer : spv::CapabilitySampledBuffer);
  }
  if (image.storage) require(spv::CapabilityStorageImageWriteWithoutFormat);
  if (image.storage && image.multisampled) {
    require(spv::CapabilityStorageImageMultisample);
    require(spv::CapabilityImageMSArray);
  }
  return type(spv::OpTypeImage,
              {image.texel, word(image.dimension), 0, word(image.arrayed), word(image.multisampled),
               image.storage ? 2U : 1U, spv::ImageFormatUnknown});
}

Value SpirvWriter::load_image(uint32_t binding, const ImageType& image) {
  const Id loaded = image_type(image);
  return op(spv::OpLoad, loaded, {descriptor(spv::StorageClassUniformConstant, loaded, binding)});
}

Value SpirvWriter::load_sampled_image(uint32_t binding, const ImageType& image) {
  const Id loaded = type(spv::OpTypeSampledImage, {image_type(image)});
  return op(spv::OpLoad, loaded, {descriptor(spv::StorageClassUniformConstant, loaded, binding)});
}

Id SpirvWriter::block_of(Id array) {
  const Id block = type(spv::OpTypeStruct, {array});
  emit(decorations_, spv::OpDecorate, {array, spv::DecorationArrayStride, kWordBytes});
  emit(decorations_, spv::OpDecorate, {block, spv::DecorationBlock});
  emit(decorations_, spv::OpMemberDecorate, {block, 0, spv::DecorationOffset, 0});
  return block;
}

Id SpirvWriter::word_pointer(spv::StorageClass storage, Id block, Value index) {
  const Id pointer = type(spv::OpTypePointer, {word(storage), uint_type()});
  return op(spv::OpAccessChain, pointer, {block, constant(0), index});
}

Id SpirvWriter::word_buffer(uint32_t binding) {
  if (!word_block_) word_block_ = block_of(type(spv::OpTypeRuntimeArray, {uint_type()}));
  return descriptor(spv::StorageClassStorageBuffer, word_block_, binding);
}

Value SpirvWriter::parameter(size_t offset) {
  if (!parameters_) {
    const Id words =
        type(spv::OpTypeArray, {uint_type(), constant(kMaxPushConstantBytes / kWordBytes)});
    parameters_ = variable(spv::StorageClassPushConstant, block_of(words));
  }
  const Value index = constant(offset / kWordBytes);
  return op(spv::OpLoad, uint_type(),
            {word_pointer(spv::StorageClassPushConstant, parameters_, index)});
}

Value SpirvWriter::load_word(Id buffer, Value index) {
  return op(spv::OpLoad, uint_type(),
            {word_pointer(spv::StorageClassStorageBuffer, buffer, index)});
}

void SpirvWriter::store_word(Id buffer, Value index, Value value) {
  statement(spv::OpStore, {word_pointer(spv::StorageClassStorageBuffer, buffer, index), value});
}

Value SpirvWriter::op(spv::Op opcode, Id type, Operands operands) {
  const Id id = bound_++;
  emit(body_, opcode, {type, id}, operands);
  return {id, type};
}

void SpirvWriter::statement(spv::Op opcode, Operands operands) { emit(body_, opcode, operands); }

Value SpirvWriter::vector(std::span<const Value> components) {
  if (components.size() == 1) return components.front();
  std::array<uint32_t, 4> ids = {};
  std::copy(components.begin(), components.end(), ids.begin());
  const Value result{bound_++, vector_type(components.front().type, components.size())};
  emit(body_, spv::OpCompositeConstruct, {result.type, result.id},
       std::span(ids).first(components.size()));
  return result;
}

Id SpirvWriter::begin_if(Value condition) {
  const Id taken = bound_++;
  const Id merge = bound_++;
  statement(spv::OpSelectionMerge, {merge, spv::SelectionControlMaskNone});
  statement(spv::OpBranchConditional, {condition, taken, merge});
  statement(spv::OpLabel, {taken});
  return merge;
}

void SpirvWriter::end_if(Id merge) {
  statement(spv::OpBranch, {merge});
  statement(spv::OpLabel, {merge});
}

void SpirvWriter::kill_if(Value condition) {
  const Id merge = begin_if(condition);
  statement(spv::OpKill, {});
  statement(spv::OpLabel, {merge});
}

VkResult SpirvWriter::finish(HostVec<uint32_t>& words) {
  statement(spv::OpReturn, {});
  statement(spv::OpFunctionEnd, {});
  emit(capabilities_, spv::OpMemoryModel, {spv::AddressingModelLogical, spv::MemoryModelGLSL450});
  emit(capabilities_, spv::OpEntryPoint, {word(model_), main_, kMain, 0}, interface_.span());
  SCORIA_TRY(status_);
  SCORIA_TRY(words.append(std::array{spv::MagicNumber, kVersion, 0U, bound_, 0U}));
  for (const Section* section : {&capabilities_, &modes_, &decorations_, &globals_, &body_}) {
    SCORIA_TRY(words.append(section->span()));
  }
  return VK_SUCCESS;
}

}  // namespace scoria::vk::meta
