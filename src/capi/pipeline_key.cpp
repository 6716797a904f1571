#include "capi/pipeline_key.h"

#include <algorithm>
#include <bit>
#include <map>

#include "compiler/compile.h"
#include "compiler/nir/analysis/bounds.h"
#include "vulkan/pipeline_state.h"

namespace scoria::capi {
namespace {

constexpr uint32_t kMaxDerivedElements = 256;
constexpr uint32_t kMaxSetElements = 1 << 21;  // Above every device's limit, and far from overflow.
constexpr uint32_t kMaxSamples = 16;

// For each nir::Resource::Kind.
constexpr DescriptorKind kDescriptorKinds[] = {DescriptorKind::uniform_buffer,
                                               DescriptorKind::storage_buffer,
                                               DescriptorKind::sampled_image,
                                               DescriptorKind::storage_image,
                                               DescriptorKind::sampler,
                                               DescriptorKind::uniform_texel_buffer,
                                               DescriptorKind::storage_texel_buffer};

// The key holds these, so the pipeline must.
constexpr std::pair<VkDynamicState, std::string_view> kCompiledStates[] = {
    {VK_DYNAMIC_STATE_VERTEX_INPUT_EXT, "vertex input"},
    {VK_DYNAMIC_STATE_POLYGON_MODE_EXT, "polygon mode"},
    {VK_DYNAMIC_STATE_RASTERIZATION_SAMPLES_EXT, "sample count"},
    {VK_DYNAMIC_STATE_ALPHA_TO_COVERAGE_ENABLE_EXT, "alpha to coverage"},
    {VK_DYNAMIC_STATE_LOGIC_OP_ENABLE_EXT, "logic op enable"},
    {VK_DYNAMIC_STATE_COLOR_BLEND_ENABLE_EXT, "blend enable"},
    {VK_DYNAMIC_STATE_COLOR_BLEND_EQUATION_EXT, "blend equation"},
    {VK_DYNAMIC_STATE_COLOR_WRITE_MASK_EXT, "colour write mask"},
};

// By set and binding.
using Bindings = std::map<std::pair<uint32_t, uint32_t>, capture::Binding>;

bool is_half_of_combined(DescriptorKind kind) {
  return kind == DescriptorKind::sampled_image || kind == DescriptorKind::sampler;
}

void add_bindings(const nir::Shader& shader, Bindings& bindings) {
  const std::span<const nir::Bounds> bounds = nir::analyze_bounds(shader);
  for (const nir::Value value : values(shader)) {
    if (shader.op(value) != nir::Op::descriptor) continue;
    const nir::Resource& resource = shader.interface.resources[shader[value].immediate()];
    const uint32_t highest = std::min(bounds[shader.source(value, 0)].max, kMaxDerivedElements - 1);
    capture::Binding& binding = bindings[{resource.set, resource.binding}];
    const DescriptorKind kind = kDescriptorKinds[static_cast<size_t>(resource.kind)];
    const bool is_combined =
        binding.count != 0 && binding.kind != kind && is_half_of_combined(kind);
    binding = {resource.set, resource.binding,
               is_combined ? DescriptorKind::combined_image_sampler : kind,
               std::max(binding.count, highest + 1)};
  }
}

Bindings sort_bindings(std::span<const capture::Binding> bindings) {
  Bindings sorted;
  std::array<uint64_t, kMaxDescriptorSets> elements = {};
  for (const capture::Binding& binding : bindings) {
    if (binding.count == 0) continue;
    if (binding.set >= kMaxDescriptorSets) {
      fail(ErrorKind::unsupported, "the pipeline uses descriptor set {}, but there are only {}",
           binding.set, kMaxDescriptorSets);
    }
    if ((elements[binding.set] += binding.count) > kMaxSetElements) {
      fail(ErrorKind::unsupported, "set {} has more than {} descriptors", binding.set,
           kMaxSetElements);
    }
    if (!sorted.try_emplace({binding.set, binding.binding}, binding).second) {
      fail(ErrorKind::invalid_input, "set {} has binding {} twice", binding.set, binding.binding);
    }
  }
  return sorted;
}

std::array<SetLayout, kMaxDescriptorSets> place_sets(const Bindings& bindings,
                                                     const vk::DescriptorSizes& sizes,
                                                     Arena& arena) {
  std::array<SetLayout, kMaxDescriptorSets> sets;
  uint32_t dynamic_buffers = 0;
  auto next = bindings.begin();
  for (uint32_t set = 0; next != bindings.end(); ++set) {
    vk::SetPlacer placer(sizes.buffer_alignment);
    Vec<BindingLayout> placed(arena);
    for (; next != bindings.end() && next->second.set == set; ++next) {
      const capture::Binding& row = next->second;
      placed.push_back(placer.place(row.binding, row.kind, row.count, sizes.of(row.kind)));
    }
    sets[set] = {placed, dynamic_buffers};
    dynamic_buffers += placer.dynamic_buffer_count();
  }
  if (dynamic_buffers > vk::kMaxDynamicBuffers) {
    fail(ErrorKind::unsupported, "the layout has more than {} dynamic buffers",
         vk::kMaxDynamicBuffers);
  }
  return sets;
}

void check_format(VkFormat format, std::string_view use, unsigned most_bits) {
  const vk::FormatInfo& info = vk::format_info(format);
  if (info.is_color() && !info.is_compressed() && info.components()[0].bits <= most_bits) return;
  fail(ErrorKind::unsupported, "{} of format {} are not supported", use,
       info.block_bytes ? info.name : std::to_string(format));
}

void check(const capture::Graphics& graphics) {
  for (const auto& [state, name] : kCompiledStates) {
    if (std::count(graphics.dynamic_states.begin(), graphics.dynamic_states.end(), state)) {
      fail(ErrorKind::unsupported, "dynamic {} is not supported", name);
    }
  }
  if (!std::has_single_bit(graphics.samples) || graphics.samples > kMaxSamples) {
    fail(ErrorKind::unsupported, "{} samples are not supported", graphics.samples);
  }
  for (const VkVertexInputAttributeDescription& attribute : graphics.attributes) {
    check_format(attribute.format, "attributes", 64);
    if (attribute.location >= kMaxVertexAttributes || attribute.binding >= vk::kMaxVertexBindings) {
      fail(ErrorKind::unsupported, "there are only {} vertex attributes and {} bindings",
           kMaxVertexAttributes, vk::kMaxVertexBindings);
    }
  }
  for (const VkFormat format : graphics.color_formats) {
    if (format != VK_FORMAT_UNDEFINED) check_format(format, "colour attachments", 32);
  }
}

// Spells the state out again as an application does, for the driver's reader.
vk::PipelineState read_state(const capture::Graphics& graphics) {
  check(graphics);
  std::vector<VkVertexInputBindingDescription> buffers;
  std::vector<VkVertexInputBindingDivisorDescriptionEXT> divisors;
  for (const auto& [description, divisor] : graphics.vertex_buffers) {
    buffers.push_back(description);
    divisors.push_back({description.binding, divisor});
  }
  const VkPipelineVertexInputDivisorStateCreateInfoEXT divisor_state = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_DIVISOR_STATE_CREATE_INFO_EXT,
      .vertexBindingDivisorCount = low_word(divisors.size()),
      .pVertexBindingDivisors = divisors.data()};
  const VkPipelineVertexInputStateCreateInfo input = {
      .pNext = &divisor_state,
      .vertexBindingDescriptionCount = low_word(buffers.size()),
      .pVertexBindingDescriptions = buffers.data(),
      .vertexAttributeDescriptionCount = low_word(graphics.attributes.size()),
      .pVertexAttributeDescriptions = graphics.attributes.data()};
  const VkPipelineInputAssemblyStateCreateInfo assembly = {.topology = graphics.topology};
  const VkPipelineRasterizationStateCreateInfo rasterizer = {
      .rasterizerDiscardEnable = graphics.discards, .polygonMode = graphics.polygon_mode};
  const VkPipelineMultisampleStateCreateInfo multisample = {
      .rasterizationSamples = static_cast<VkSampleCountFlagBits>(graphics.samples),
      .sampleShadingEnable = graphics.min_sample_shading > 0,
      .minSampleShading = graphics.min_sample_shading,
      .alphaToCoverageEnable = graphics.alpha_to_coverage,
      .alphaToOneEnable = graphics.alpha_to_one};
  const VkPipelineColorBlendStateCreateInfo blend = {.logicOpEnable = graphics.has_logic_op,
                                                     .logicOp = graphics.logic_op,
                                                     .attachmentCount = kMaxColorTargets,
                                                     .pAttachments = graphics.blends.data()};
  const VkPipelineDynamicStateCreateInfo dynamic = {
      .dynamicStateCount = low_word(graphics.dynamic_states.size()),
      .pDynamicStates = graphics.dynamic_states.data()};
  const bool has_depth = graphics.depth_format != VK_FORMAT_UNDEFINED;
  return {{.pVertexInputState = &input,
           .pInputAssemblyState = &assembly,
           .pRasterizationState = &rasterizer,
           .pMultisampleState = &multisample,
           .pColorBlendState = &blend,
           .pDynamicState = &dynamic},
          {.colors = graphics.color_formats,
           .depth_stencil = has_depth ? graphics.depth_format : graphics.stencil_format,
           .has_depth = has_depth,
           .has_stencil = graphics.stencil_format != VK_FORMAT_UNDEFINED,
           .samples = graphics.samples},
          graphics.view_mask};
}

uint32_t subgroup_size(uint32_t required, const Target& target, DebugFlags debug) {
  if (required == 0 || !target.is_gpu()) return target.default_subgroup_size(debug);
  const auto [smallest, largest] = target.subgroup_sizes;
  if (required != smallest && required != largest) {
    fail(ErrorKind::unsupported, "the pipeline requires subgroups of {}, and {} has {} and {}",
         required, target.name, smallest, largest);
  }
  return required;
}

}  // namespace

capture::Graphics plain_graphics() {
  constexpr uint32_t kAttributeBytes = 4 * sizeof(float);
  capture::Graphics graphics;
  graphics.vertex_buffers.push_back({{.stride = kMaxVertexAttributes * kAttributeBytes}});
  for (uint32_t i = 0; i < kMaxVertexAttributes; ++i) {
    graphics.attributes.push_back({i, 0, VK_FORMAT_R32G32B32A32_SFLOAT, i * kAttributeBytes});
  }
  graphics.color_formats.fill(VK_FORMAT_R8G8B8A8_UNORM);
  graphics.blends.fill({.colorWriteMask = ColorTarget().write_mask});
  return graphics;
}

std::vector<capture::Binding> derive_bindings(std::span<const StageSource> sources,
                                              DebugFlags debug) {
  const GraphicsKey graphics = read_state(plain_graphics()).key;
  // The compile that follows checks the target's own limits.
  const vtn::Options options = {.max_shared_bytes = UINT32_MAX,
                                .max_workgroup_invocations = UINT32_MAX,
                                .features = vtn::kAllFeatures,
                                .graphics = &graphics};
  const auto find_used = [&](uint64_t rewrites) {
    nir::RewriteGate gate(rewrites);
    Arena arena;
    Bindings found;
    for (const StageSource& source : sources) {
      add_bindings(translate_stage(source, options, {gate, {}}, arena), found);
    }
    return found;
  };
  Bindings used = find_used(nir::RewriteGate::kUnlimited);
  // A compile with fewer rewrites may keep accesses that are dead.
  if (debug.has(DebugFlag::noopt) || debug.has(DebugFlag::limit) || debug.has(DebugFlag::skip)) {
    used.merge(find_used(0));
  }
  std::vector<capture::Binding> bindings;
  for (const auto& entry : used) bindings.push_back(entry.second);
  return bindings;
}

KeyedPipeline make_key(const capture::Pipeline& pipeline, const Target& target, DebugFlags debug,
                       Arena& arena) {
  KeyedPipeline keyed = {
      {.sets = place_sets(sort_bindings(pipeline.bindings), target.descriptor_sizes, arena),
       .robust_buffer_access = pipeline.robust_buffer_access,
       .subgroup_size = target.default_subgroup_size(debug)}};
  if (pipeline.is_compute()) {
    keyed.key.dispatch_base = pipeline.dispatch_base;
    keyed.key.subgroup_size = subgroup_size(pipeline.subgroup_size, target, debug);
    return keyed;
  }
  const vk::PipelineState state = read_state(pipeline.graphics);
  keyed.key.graphics = state.key;
  keyed.rasterizes = state.rasterizes;
  return keyed;
}

}  // namespace scoria::capi
