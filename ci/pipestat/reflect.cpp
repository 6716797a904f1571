#include "reflect.h"

#include <algorithm>

#include "result.h"
#include "spirv_index.h"

namespace scoria::pipestat {
namespace {

constexpr uint32_t kRuntimeArrayDescriptors = 256;
constexpr uint32_t kMaxLocations = 64;
constexpr uint32_t kImageIsStorage = 2;  // OpTypeImage's "Sampled" operand

VkShaderStageFlagBits stage_of(uint32_t execution_model) {
  switch (execution_model) {
    case spv::ExecutionModelVertex:
      return VK_SHADER_STAGE_VERTEX_BIT;
    case spv::ExecutionModelFragment:
      return VK_SHADER_STAGE_FRAGMENT_BIT;
    case spv::ExecutionModelGLCompute:
      return VK_SHADER_STAGE_COMPUTE_BIT;
    default:
      throw Rejection("skipped", "not a vertex, fragment or compute shader");
  }
}

NumericKind kind_of(const Instruction& scalar) {
  if (scalar.opcode != spv::OpTypeInt) return NumericKind::floating;
  return scalar[2] ? NumericKind::signed_integer : NumericKind::unsigned_integer;
}

// Extent of a type that has an explicit layout.
uint32_t byte_size(const SpirvIndex& index, uint32_t type_id) {
  const Instruction& type = index.definition(type_id);
  switch (type.opcode) {
    case spv::OpTypeInt:
    case spv::OpTypeFloat:
      return type[1] / 8;
    case spv::OpTypePointer:
      return sizeof(VkDeviceAddress);
    case spv::OpTypeVector:
      return type[2] * byte_size(index, type[1]);
    case spv::OpTypeArray:
      return index.constant(type[2]) *
             index.decoration(type_id, spv::DecorationArrayStride).value_or(0);
    case spv::OpTypeStruct:
      break;
    default:
      throw Rejection("invalid", "unexpected type in push constants");
  }

  uint32_t end = 0;
  for (uint32_t member = 0; member + 1 < type.operands.size(); ++member) {
    const auto decoration = [&](spv::Decoration kind) {
      return index.decoration(type_id, kind, member);
    };
    const Instruction& field = index.definition(type[member + 1]);
    uint32_t size = 0;
    if (field.opcode == spv::OpTypeMatrix) {
      const uint32_t rows = index.definition(field[1])[2];
      const uint32_t vectors = decoration(spv::DecorationRowMajor) ? rows : field[2];
      size = vectors * decoration(spv::DecorationMatrixStride).value_or(0);
    } else {
      size = byte_size(index, field[0]);
    }
    end = std::max(end, decoration(spv::DecorationOffset).value_or(0) + size);
  }
  return end;
}

// Records the locations that a type occupies and returns the next free one.
uint32_t add_slots(const SpirvIndex& index, uint32_t type_id, uint32_t location,
                   uint32_t first_component, std::map<uint32_t, Slot>& slots) {
  if (location >= kMaxLocations) throw Rejection("invalid", "location out of range");
  const Instruction& type = index.definition(type_id);
  if (type.opcode == spv::OpTypeArray || type.opcode == spv::OpTypeMatrix) {
    const uint32_t count = type.opcode == spv::OpTypeArray ? index.constant(type[2]) : type[2];
    for (uint32_t i = 0; i < count; ++i) {
      location = add_slots(index, type[1], location, first_component, slots);
    }
    return location;
  }

  const bool is_vector = type.opcode == spv::OpTypeVector;
  const Instruction& scalar = is_vector ? index.definition(type[1]) : type;
  if (scalar.opcode == spv::OpTypeStruct || scalar[1] > 32) {
    throw Rejection("skipped", "structure or 64-bit attribute");
  }
  const uint32_t components = first_component + (is_vector ? type[2] : 1);
  if (components == 0 || components > 4) throw Rejection("invalid", "component out of range");
  Slot& slot = slots[location];
  slot = {kind_of(scalar), std::max(slot.components, components)};
  return location + 1;
}

VkDescriptorType image_descriptor_type(const Instruction& image) {
  const bool storage = image[6] == kImageIsStorage;
  switch (image[2]) {
    case spv::DimSubpassData:
      return VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT;
    case spv::DimBuffer:
      return storage ? VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER
                     : VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER;
    default:
      return storage ? VK_DESCRIPTOR_TYPE_STORAGE_IMAGE : VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
  }
}

VkDescriptorType descriptor_type(const SpirvIndex& index, const Instruction& type,
                                 uint32_t storage_class) {
  switch (type.opcode) {
    case spv::OpTypeSampler:
      return VK_DESCRIPTOR_TYPE_SAMPLER;
    case spv::OpTypeImage:
      return image_descriptor_type(type);
    case spv::OpTypeSampledImage:
      return index.definition(type[1])[2] == spv::DimBuffer
                 ? VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER
                 : VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    case spv::OpTypeAccelerationStructureKHR:
      return VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR;
    case spv::OpTypeStruct:
      return storage_class == spv::StorageClassStorageBuffer ||
                     index.decoration(type[0], spv::DecorationBufferBlock)
                 ? VK_DESCRIPTOR_TYPE_STORAGE_BUFFER
                 : VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    default:
      throw Rejection("invalid", "uniform outside a block");
  }
}

std::optional<VkImageViewType> color_view(const SpirvIndex& index, const Instruction& type) {
  const Instruction& image =
      type.opcode == spv::OpTypeSampledImage ? index.definition(type[1]) : type;
  if (image.opcode != spv::OpTypeImage) return std::nullopt;
  const bool depth = image[3] == 1, arrayed = image[4], multisampled = image[5];
  const bool rgba8 = image[7] == spv::ImageFormatUnknown || image[7] == spv::ImageFormatRgba8;
  if (depth || multisampled || !rgba8 ||
      kind_of(index.definition(image[1])) != NumericKind::floating) {
    return std::nullopt;
  }
  switch (image[2]) {
    case spv::Dim2D:
      return arrayed ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D;
    case spv::DimCube:
      return arrayed ? VK_IMAGE_VIEW_TYPE_CUBE_ARRAY : VK_IMAGE_VIEW_TYPE_CUBE;
    case spv::Dim3D:
      return VK_IMAGE_VIEW_TYPE_3D;
    default:
      return std::nullopt;
  }
}

void add_descriptor(const SpirvIndex& index, uint32_t variable, uint32_t type_id,
                    uint32_t storage_class, Reflection& out) {
  const Instruction* type = &index.definition(type_id);
  uint32_t count = 1;
  while (type->opcode == spv::OpTypeArray || type->opcode == spv::OpTypeRuntimeArray) {
    const bool sized = type->opcode == spv::OpTypeArray;
    count *= sized ? index.constant((*type)[2]) : kRuntimeArrayDescriptors;
    type = &index.definition((*type)[1]);
  }
  out.descriptors.push_back({index.decoration(variable, spv::DecorationDescriptorSet).value_or(0),
                             index.decoration(variable, spv::DecorationBinding).value_or(0),
                             descriptor_type(index, *type, storage_class), count,
                             color_view(index, *type)});

  if (const auto first = index.decoration(variable, spv::DecorationInputAttachmentIndex)) {
    for (uint32_t i = 0; i < count; ++i) {
      out.input_attachments[*first + i] = {kind_of(index.definition((*type)[1])), 4};
    }
  }
}

void add_variable(const SpirvIndex& index, const Instruction& variable, Reflection& out) {
  const uint32_t id = variable[1];
  const uint32_t storage_class = variable[2];
  const uint32_t type_id = index.definition(variable[0])[2];
  const auto add_locations = [&](std::map<uint32_t, Slot>& slots) {
    if (const auto location = index.decoration(id, spv::DecorationLocation)) {
      const uint32_t component = index.decoration(id, spv::DecorationComponent).value_or(0);
      add_slots(index, type_id, *location, component, slots);
    }
  };

  switch (storage_class) {
    case spv::StorageClassUniformConstant:
    case spv::StorageClassUniform:
    case spv::StorageClassStorageBuffer:
      if (index.is_used_by_code(id)) add_descriptor(index, id, type_id, storage_class, out);
      break;
    case spv::StorageClassPushConstant:
      out.push_constant_bytes = std::max(out.push_constant_bytes, byte_size(index, type_id));
      break;
    case spv::StorageClassInput:
      if (out.stage == VK_SHADER_STAGE_VERTEX_BIT) add_locations(out.vertex_inputs);
      break;
    case spv::StorageClassOutput:
      if (out.stage == VK_SHADER_STAGE_FRAGMENT_BIT) add_locations(out.color_outputs);
      out.dual_source_output |= index.decoration(id, spv::DecorationIndex) == 1u;
      break;
  }
}

}  // namespace

Reflection reflect(const SpirvModule& module) {
  const SpirvIndex index(module);
  Reflection out;
  for (const Instruction& inst : module.instructions()) {
    if (inst.opcode == spv::OpCapability) {
      out.capabilities.insert(spv::Capability(inst[0]));
    } else if (inst.opcode == spv::OpEntryPoint && !out.stage) {
      out.stage = stage_of(inst[0]);
      out.entry_point = inst.string_at(2);
    } else if (inst.opcode == spv::OpVariable) {
      add_variable(index, inst, out);
    }
  }
  if (!out.stage) throw Rejection("invalid", "no entry point");
  out.specialization = choose_specialization(module, index);
  return out;
}

std::vector<Shader> load_shaders(std::span<const std::filesystem::path> files) {
  std::vector<Shader> shaders;
  for (const auto& file : files) {
    SpirvModule module(file);
    Reflection reflection = reflect(module);
    shaders.push_back({std::move(module), std::move(reflection)});
  }
  return shaders;
}

}  // namespace scoria::pipestat
