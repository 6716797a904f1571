#include "generated/runner.h"

#include <algorithm>
#include <cstddef>
#include <spirv/unified1/spirv.hpp>

#include "vulkan/harness/executable.h"
#include "vulkan/harness/program.h"

namespace scoria::test {
namespace {

constexpr VkShaderStageFlags kStages =
    VK_SHADER_STAGE_COMPUTE_BIT | VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT;
constexpr VkFormat kTargetFormats[] = {VK_FORMAT_R32G32B32A32_UINT, VK_FORMAT_R16G16B16A16_SFLOAT};
constexpr VkRect2D kWholeTarget = {.extent = {kTargetSize, kTargetSize}};
constexpr VkVertexInputAttributeDescription kAttributes[] = {
    {0, 0, VK_FORMAT_R32G32_SFLOAT, offsetof(Vertex, position)},
    {1, 0, VK_FORMAT_R32G32B32A32_UINT, offsetof(Vertex, wide)},
    {2, 0, VK_FORMAT_R8G8B8A8_UINT, offsetof(Vertex, narrow)},
    {3, 0, VK_FORMAT_R16G16_SINT, offsetof(Vertex, shorts)},
    {4, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(Vertex, reals)}};

// By Texture::Shape, and by Texture::Texels.
constexpr VkImageViewType kViewTypes[] = {VK_IMAGE_VIEW_TYPE_1D_ARRAY, VK_IMAGE_VIEW_TYPE_2D,
                                          VK_IMAGE_VIEW_TYPE_2D_ARRAY, VK_IMAGE_VIEW_TYPE_3D,
                                          VK_IMAGE_VIEW_TYPE_CUBE_ARRAY};
constexpr VkFormat kTexelFormats[] = {VK_FORMAT_R32G32B32A32_UINT, VK_FORMAT_R32G32B32A32_SINT,
                                      VK_FORMAT_R32G32B32A32_SFLOAT, VK_FORMAT_D32_SFLOAT};

ImageInfo target_info(size_t index) {
  return {.format = kTargetFormats[index],
          .extent = {kTargetSize, kTargetSize, 1},
          .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT};
}

VkExtent3D extent_of(const Texture& texture, uint32_t level) {
  const uint32_t size = texture.size >> level;
  return {size, texture.axes() > 1 ? size : 1, texture.axes() > 2 ? size : 1};
}

void fill(const Image& image, const Texture& texture) {
  Words words;
  std::vector<VkBufferImageCopy> regions;
  for (uint32_t level = 0; level < texture.levels; ++level) {
    const VkExtent3D extent = extent_of(texture, level);
    regions.push_back({.bufferOffset = bytes_of(words),
                       .imageSubresource = {image.whole().aspectMask, level, 0, texture.layers},
                       .imageExtent = extent});
    for (uint32_t i = 0; i < extent.width * extent.height * extent.depth * texture.layers; ++i) {
      for (unsigned c = 0; c < texture.components(); ++c)
        words.push_back(texture.word(level, i, c));
    }
  }
  image.write(words, regions);
}

VkBufferImageCopy all_of(const Image& image) {
  return {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
          .imageExtent = image.info().extent};
}

bool declares(const Words& code, spv::Capability capability) {
  constexpr size_t kHeaderWords = 5;
  for (size_t at = kHeaderWords; (code[at] & spv::OpCodeMask) == spv::OpCapability; at += 2) {
    if (code[at + 1] == capability) return true;
  }
  return false;
}

void add_remains(const Executable& executable, Remains& remains) {
  for (const auto& [name, text] : executable.representations) {
    if (!name.starts_with("Back-end IR")) continue;
    remains.loop |= text.find(" loop_header") != std::string::npos;
    remains.divergent_branch |= text.find("branch=divergent") != std::string::npos;
    remains.spill |= text.find(" reload ") != std::string::npos;
  }
}

}  // namespace

Runner::Runner(VkPhysicalDevice physical)
    : device_(physical, {.vulkan13 = true}),
      properties12_{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES, &properties13_},
      properties13_{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_PROPERTIES},
      samplers_{
          create_sampler(device_, {.maxLod = VK_LOD_CLAMP_NONE}),
          create_sampler(device_, {.compareEnable = VK_TRUE, .compareOp = VK_COMPARE_OP_LESS})},
      storage_image_(device_, {.format = VK_FORMAT_R32_UINT,
                               .extent = {kStorageImageWidth, kStorageImageHeight, 1},
                               .usage = VK_IMAGE_USAGE_STORAGE_BIT}),
      targets_{Image(device_, target_info(0)), Image(device_, target_info(1))},
      target_views_{targets_[0].view(), targets_[1].view()},
      commands_(device_) {
  VkPhysicalDeviceProperties2 all{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &properties12_};
  vkGetPhysicalDeviceProperties2(physical, &all);
  for (const Words& words : generate_inputs(0).memory) {
    buffers_.emplace_back(device_, words,
                          VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT |
                              VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT |
                              VK_BUFFER_USAGE_VERTEX_BUFFER_BIT);
  }
  std::vector<Binding> bindings =
      storage_bindings({buffers_.begin(), buffers_.begin() + kBoundAreas});
  bindings[kUniforms].type = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
  bindings.push_back({.set = 1,
                      .binding = kBanksBinding,
                      .buffers = {buffers_[kInput].range(), buffers_[kUniforms].range()}});
  bindings.push_back({.set = 1,
                      .binding = kStripBinding,
                      .type = VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER,
                      .texel_buffers = {texel_view(kInput)}});
  bindings.push_back({.set = 1,
                      .binding = kOutTexelsBinding,
                      .type = VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER,
                      .texel_buffers = {texel_view(kOutTexels)}});
  bindings.push_back({.set = 1,
                      .binding = kStorageImageBinding,
                      .type = VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
                      .images = {{nullptr, storage_image_.view(), VK_IMAGE_LAYOUT_GENERAL}}});
  add_textures(bindings);
  descriptors_.emplace(device_, kStages, bindings, Words(kPushedWords));
}

VkBufferView Runner::texel_view(Area area) {
  return texel_views_.emplace_back(
      device_.create(vkCreateBufferView, vkDestroyBufferView,
                     {.sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
                      .buffer = buffers_[area],
                      .format = VK_FORMAT_R32G32B32A32_UINT,
                      .range = VK_WHOLE_SIZE}));
}

void Runner::add_textures(std::vector<Binding>& bindings) {
  for (const Texture& texture : kTextures) {
    const Image& image = textures_.emplace_back(
        device_, ImageInfo{.format = kTexelFormats[static_cast<size_t>(texture.texels)],
                           .type = kViewTypes[static_cast<size_t>(texture.shape)],
                           .extent = extent_of(texture, 0),
                           .levels = texture.levels,
                           .layers = texture.layers});
    fill(image, texture);
    if (texture.element == 0) {
      bindings.push_back({1, texture.binding, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER});
    }
    bindings.back().images.push_back({samplers_[texture.texels == Texture::Texels::depths],
                                      image.view(), VK_IMAGE_LAYOUT_GENERAL});
  }
}

bool Runner::can_run(const Job& job) const {
  const ShaderFeatures& features = device_.features();
  const bool draws = job.modules.size() > 1;
  if (job.is_for_scoria_only && !is_scoria()) return false;
  for (const Words& code : job.modules) {
    const VkShaderStageFlags stage = !draws                        ? VK_SHADER_STAGE_COMPUTE_BIT
                                     : &code == job.modules.data() ? VK_SHADER_STAGE_VERTEX_BIT
                                                                   : VK_SHADER_STAGE_FRAGMENT_BIT;
    const std::pair<spv::Capability, bool> optional[] = {
        {spv::CapabilityGroupNonUniform, features.subgroups.supportedStages & stage},
        {spv::CapabilityDenormPreserve, properties12_.shaderDenormPreserveFloat32},
        {spv::CapabilityDenormFlushToZero, properties12_.shaderDenormFlushToZeroFloat32},
        {spv::CapabilityShaderNonUniform, features.vulkan12.descriptorIndexing}};
    for (const auto& [capability, is_offered] : optional) {
      if (!is_offered && declares(code, capability)) return false;
    }
    if (!features.suffice_for(code)) return false;
  }
  return true;
}

uint32_t Runner::subgroup_size(const Job& job) const {
  const uint32_t usual = device_.features().subgroups.subgroupSize;
  if (!job.flips_size) return usual;
  return usual == properties13_.minSubgroupSize ? properties13_.maxSubgroupSize
                                                : properties13_.minSubgroupSize;
}

Owned<VkPipeline> Runner::compute_pipeline(const Job& job, VkPipelineCreateFlags flags) const {
  Stage stage(device_, VK_SHADER_STAGE_COMPUTE_BIT, job.modules[0], {});
  const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo size{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO,
      .requiredSubgroupSize = subgroup_size(job)};
  if (is_scoria() && (job.sees_lanes || job.flips_size)) stage.info.pNext = &size;
  const VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                         .flags = flags,
                                         .stage = stage.info,
                                         .layout = descriptors_->layout()};
  VkPipeline handle = VK_NULL_HANDLE;
  check(vkCreateComputePipelines(device_, VK_NULL_HANDLE, 1, &info, nullptr, &handle),
        "vkCreateComputePipelines");
  return {device_, handle, vkDestroyPipeline, nullptr};
}

Owned<VkPipeline> Runner::graphics_pipeline(const Job& job, VkPipelineCreateFlags flags) const {
  const Stage vertex(device_, VK_SHADER_STAGE_VERTEX_BIT, job.modules[0], {});
  const Stage fragment(device_, VK_SHADER_STAGE_FRAGMENT_BIT, job.modules[1], {});
  const VkPipelineShaderStageCreateInfo stages[] = {vertex.info, fragment.info};
  const VkVertexInputBindingDescription buffer{.stride = sizeof(Vertex)};
  const VkPipelineVertexInputStateCreateInfo input{
      VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
      nullptr,
      0,
      1,
      &buffer,
      std::size(kAttributes),
      kAttributes};
  const VkPipelineInputAssemblyStateCreateInfo assembly{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
  const VkViewport viewport{.width = kTargetSize, .height = kTargetSize, .maxDepth = 1};
  const VkPipelineViewportStateCreateInfo view{
      VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
      nullptr,
      0,
      1,
      &viewport,
      1,
      &kWholeTarget};
  const VkPipelineRasterizationStateCreateInfo raster{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
  const VkPipelineMultisampleStateCreateInfo samples{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
      .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
  const VkPipelineColorBlendAttachmentState writes[] = {{.colorWriteMask = 0xf},
                                                        {.colorWriteMask = 0xf}};
  const VkPipelineColorBlendStateCreateInfo blend{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
      .attachmentCount = std::size(writes),
      .pAttachments = writes};
  const VkPipelineRenderingCreateInfo rendering{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
      .colorAttachmentCount = std::size(kTargetFormats),
      .pColorAttachmentFormats = kTargetFormats};
  const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                          .pNext = &rendering,
                                          .flags = flags,
                                          .stageCount = std::size(stages),
                                          .pStages = stages,
                                          .pVertexInputState = &input,
                                          .pInputAssemblyState = &assembly,
                                          .pViewportState = &view,
                                          .pRasterizationState = &raster,
                                          .pMultisampleState = &samples,
                                          .pColorBlendState = &blend,
                                          .layout = descriptors_->layout()};
  VkPipeline handle = VK_NULL_HANDLE;
  check(vkCreateGraphicsPipelines(device_, VK_NULL_HANDLE, 1, &info, nullptr, &handle),
        "vkCreateGraphicsPipelines");
  return {device_, handle, vkDestroyPipeline, nullptr};
}

void Runner::bind(VkPipelineBindPoint point, VkPipeline pipeline, const Inputs& inputs) const {
  vkCmdBindPipeline(commands_, point, pipeline);
  descriptors_->bind(commands_, point);
  const Words pushed = inputs.pushed_with(buffers_[kAddressed].address());
  vkCmdPushConstants(commands_, descriptors_->layout(), kStages, 0, bytes_of(pushed),
                     pushed.data());
}

void Runner::draw() const {
  std::vector<VkRenderingAttachmentInfo> colors;
  for (VkImageView view : target_views_) {
    colors.push_back({.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                      .imageView = view,
                      .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
                      .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR});
  }
  const VkRenderingInfo rendering{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                                  .renderArea = kWholeTarget,
                                  .layerCount = 1,
                                  .colorAttachmentCount = count_of(colors),
                                  .pColorAttachments = colors.data()};
  vkCmdBeginRendering(commands_, &rendering);
  VkBuffer vertices = buffers_[kVertices];
  const VkDeviceSize offset = 0;
  vkCmdBindVertexBuffers(commands_, 0, 1, &vertices, &offset);
  vkCmdDraw(commands_, 3 * kTriangles, 1, 0, 0);
  vkCmdEndRendering(commands_);
  read_back(targets_[0], kColor);
  read_back(targets_[1], kTint);
}

void Runner::read_back(const Image& image, Area area) const {
  const VkBufferImageCopy region = all_of(image);
  commands_.barrier();
  vkCmdCopyImageToBuffer(commands_, image, VK_IMAGE_LAYOUT_GENERAL, buffers_[area], 1, &region);
}

Memory Runner::run(const Job& job, Remains* remains) {
  const bool draws = job.modules.size() > 1;
  const VkPipelineCreateFlags flags = remains ? kCaptureFlags : 0;
  const Owned<VkPipeline> pipeline =
      draws ? graphics_pipeline(job, flags) : compute_pipeline(job, flags);
  for (uint32_t stage = 0; remains && stage < job.modules.size(); ++stage) {
    add_remains(describe_executable(device_, pipeline, stage), *remains);
  }
  for (size_t area = 0; area < kAreaCount; ++area) {
    std::copy_n(job.inputs.memory[area].data(), job.inputs.memory[area].size(),
                buffers_[area].words().data());
  }

  vkResetCommandBuffer(commands_, 0);
  commands_.begin();
  if (job.uses_storage_image) {
    const VkBufferImageCopy region = all_of(storage_image_);
    vkCmdCopyBufferToImage(commands_, buffers_[kStorageImage], storage_image_,
                           VK_IMAGE_LAYOUT_GENERAL, 1, &region);
    commands_.barrier();
  }
  bind(draws ? VK_PIPELINE_BIND_POINT_GRAPHICS : VK_PIPELINE_BIND_POINT_COMPUTE, pipeline,
       job.inputs);
  if (draws) {
    draw();
  } else {
    vkCmdDispatch(commands_, kGeneratedWorkgroups, 1, 1);
  }
  if (job.uses_storage_image) read_back(storage_image_, kStorageImage);
  commands_.run();

  Memory results;
  for (size_t area = 0; area < kAreaCount; ++area) {
    const std::span<const uint32_t> words = buffers_[area].words();
    results[area].assign(words.data(), words.data() + words.size());
  }
  return results;
}

}  // namespace scoria::test
