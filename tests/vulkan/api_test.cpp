// Timestamps, the shapes of descriptor sets, format queries and swapchains.
#include <array>

#include "vulkan/fixture.h"
#include "vulkan/harness/image.h"

namespace scoria::test {
namespace {

struct Vulkan13Fixture : Fixture {
  Vulkan13Fixture()
      : Fixture({.extensions = {VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME}, .vulkan13 = true}) {}

  Owned<VkDescriptorSetLayout> set_layout(std::span<const VkDescriptorSetLayoutBinding> bindings,
                                          VkDescriptorSetLayoutCreateFlags flags,
                                          const void* chain = nullptr) const {
    return device.create(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                         {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, chain, flags,
                          static_cast<uint32_t>(bindings.size()), bindings.data()});
  }

  // With two words of push constants.
  void create_pipeline(const char* name, VkDescriptorSetLayout set) {
    const VkPushConstantRange constants{VK_SHADER_STAGE_COMPUTE_BIT, 0, 8};
    layout = device.create(
        vkCreatePipelineLayout, vkDestroyPipelineLayout,
        {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 1, &set, 1, &constants});
    const Words code = shader(name);
    const auto module = device.create(
        vkCreateShaderModule, vkDestroyShaderModule,
        {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0, code.size() * 4, code.data()});
    const VkComputePipelineCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr, 0,
                  VK_SHADER_STAGE_COMPUTE_BIT, module, "main"},
        .layout = layout};
    VkPipeline handle = VK_NULL_HANDLE;
    check(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, nullptr, &handle), name);
    pipeline = {device, handle, vkDestroyPipeline, nullptr};
  }

  Owned<VkPipelineLayout> layout;
  Owned<VkPipeline> pipeline;
};

TEST_CASE_METHOD(Fixture, "timestamps are ordered, and read alike by the host and by a copy",
                 "[.][driver]") {
  const auto pool = device.create(vkCreateQueryPool, vkDestroyQueryPool,
                                  {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                   .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                   .queryCount = 3});
  constexpr VkQueryResultFlags kFlags =
      VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WITH_AVAILABILITY_BIT;
  const Buffer data(device, Words(kScaleWorkgroupSize));
  const Buffer wide(device, Words(12, kUntouched));
  const Buffer narrow(device, Words(4, kUntouched));
  const Program program = scale_program(device, data, 1, 1);
  const Commands commands(device);
  vkCmdResetQueryPool(commands, pool, 0, 3);
  vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, pool, 0);
  program.bind(commands);
  vkCmdDispatch(commands, 1, 1, 1);
  vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool, 1);
  vkCmdCopyQueryPoolResults(commands, pool, 0, 2, narrow, 4, 8, VK_QUERY_RESULT_WAIT_BIT);
  vkCmdCopyQueryPoolResults(commands, pool, 0, 3, wide, 0, 16, kFlags);
  commands.run();

  Words read(12, kUntouched);
  CHECK(vkGetQueryPoolResults(device, pool, 0, 3, 48, read.data(), 16, kFlags) == VK_NOT_READY);
  check_words(wide.read(), read);
  check_words(narrow.read(), {kUntouched, read[0], kUntouched, read[4]});
  check_words({read[2], read[6], read[8], read[10]}, {1, 1, kUntouched, 0});
  const auto time = [&](size_t at) { return uint64_t{read[at + 1]} << 32 | read[at]; };
  CHECK(time(0) < time(4));

  vkResetQueryPool(device, pool, 1, 1);
  CHECK(vkGetQueryPoolResults(device, pool, 0, 1, 4, read.data(), 4, 0) == VK_SUCCESS);
  CHECK(vkGetQueryPoolResults(device, pool, 1, 1, 4, read.data(), 4, 0) == VK_NOT_READY);
}

TEST_CASE_METHOD(Vulkan13Fixture, "an inline block, an immutable sampler and a variable count",
                 "[.][driver]") {
  constexpr VkShaderStageFlags kStage = VK_SHADER_STAGE_COMPUTE_BIT;
  constexpr VkSamplerAddressMode kClamp = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
  const auto clamping = create_sampler(device, {.addressModeU = kClamp});
  const auto repeating = create_sampler(device);
  const std::array<VkDescriptorSetLayoutBinding, 3> bindings = {
      {{2, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1000, kStage},
       {0, VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK, 20, kStage},
       {1, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1, kStage, clamping.address()}}};
  const std::array<VkDescriptorBindingFlags, 3> flags = {
      VK_DESCRIPTOR_BINDING_VARIABLE_DESCRIPTOR_COUNT_BIT |
      VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT | VK_DESCRIPTOR_BINDING_UPDATE_AFTER_BIND_BIT};
  const VkDescriptorSetLayoutBindingFlagsCreateInfo flag_info{
      VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO, nullptr, 3, flags.data()};
  const auto shape =
      set_layout(bindings, VK_DESCRIPTOR_SET_LAYOUT_CREATE_UPDATE_AFTER_BIND_POOL_BIT, &flag_info);
  create_pipeline("set_shapes", shape);

  // The pool has room for the count that is asked for, not for the layout's.
  const uint32_t count = 3;
  const std::array<VkDescriptorPoolSize, 3> sizes = {{{bindings[0].descriptorType, count},
                                                      {bindings[1].descriptorType, 20},
                                                      {bindings[2].descriptorType, 1}}};
  const VkDescriptorPoolInlineUniformBlockCreateInfo blocks{
      VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_INLINE_UNIFORM_BLOCK_CREATE_INFO, nullptr, 1};
  const auto pool =
      device.create(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                    {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, &blocks,
                     VK_DESCRIPTOR_POOL_CREATE_UPDATE_AFTER_BIND_BIT, 1, 3, sizes.data()});
  const VkDescriptorSetVariableDescriptorCountAllocateInfo variable{
      VK_STRUCTURE_TYPE_DESCRIPTOR_SET_VARIABLE_DESCRIPTOR_COUNT_ALLOCATE_INFO, nullptr, 1, &count};
  const VkDescriptorSetAllocateInfo allocation{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                               &variable, pool, 1, shape.address()};
  VkDescriptorSet set = VK_NULL_HANDLE;
  REQUIRE(vkAllocateDescriptorSets(device, &allocation, &set) == VK_SUCCESS);

  const Image image(device, {.format = VK_FORMAT_R32_UINT, .extent = {2, 1, 1}});
  image.write({70, 71}, {{.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                          .imageExtent = {2, 1, 1}}});
  const Words values = {11, 12, 13, 14};
  const VkWriteDescriptorSetInlineUniformBlock block{
      VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_INLINE_UNIFORM_BLOCK, nullptr, 16, values.data()};
  const VkDescriptorImageInfo picture{repeating, image.view(), VK_IMAGE_LAYOUT_GENERAL};
  const Buffer out(device, Words(3, kUntouched));
  const VkDescriptorBufferInfo range = out.range();
  constexpr VkStructureType kWrite = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET;
  const std::array<VkWriteDescriptorSet, 3> writes = {
      {{kWrite, &block, set, 0, 4, 16, bindings[1].descriptorType},
       {kWrite, nullptr, set, 1, 0, 1, bindings[2].descriptorType, &picture},
       {kWrite, nullptr, set, 2, 2, 1, bindings[0].descriptorType, nullptr, &range}}};
  vkUpdateDescriptorSets(device, 2, writes.data(), 0, nullptr);

  const Commands commands(device);
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
  vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &set, 0, nullptr);
  vkCmdDispatch(commands, 1, 1, 1);
  vkUpdateDescriptorSets(device, 1, &writes[2], 0, nullptr);
  commands.run();
  check_words(out.read(), {11, 14, 71});
}

TEST_CASE_METHOD(Vulkan13Fixture, "pushed descriptors and constants outlast a clear of an image",
                 "[.][driver]") {
  const VkDescriptorSetLayoutBinding binding{0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1,
                                             VK_SHADER_STAGE_COMPUTE_BIT};
  create_pipeline(
      "scale", set_layout({&binding, 1}, VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR));
  const auto push = reinterpret_cast<PFN_vkCmdPushDescriptorSetKHR>(
      vkGetDeviceProcAddr(device, "vkCmdPushDescriptorSetKHR"));
  const Buffer first(device, Words(kScaleWorkgroupSize, 1));
  const Buffer second(device, Words(kScaleWorkgroupSize, 2));
  const Image image(device, {});
  const VkImageSubresourceRange whole = image.whole();
  const VkClearColorValue black{};
  const std::array constants = {10U, 3U};

  const Commands commands(device);
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
  vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, 8, constants.data());
  for (const VkDescriptorBufferInfo range : {first.range(), second.range()}) {
    const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .descriptorCount = 1,
                                     .descriptorType = binding.descriptorType,
                                     .pBufferInfo = &range};
    push(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &write);
    vkCmdDispatch(commands, 1, 1, 1);
  }
  vkCmdClearColorImage(commands, image, VK_IMAGE_LAYOUT_GENERAL, &black, 1, &whole);
  commands.barrier();
  vkCmdDispatch(commands, 1, 1, 1);
  commands.run();
  check_words(first.read(), Words(kScaleWorkgroupSize, 13));
  check_words(second.read(), Words(kScaleWorkgroupSize, 233));
}

TEST_CASE_METHOD(Fixture, "an image can be made just where its format says so", "[.][driver]") {
  VkImageCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                         .imageType = VK_IMAGE_TYPE_2D,
                         .extent = {64, 32, 1},
                         .mipLevels = 2,
                         .arrayLayers = 3,
                         .samples = VK_SAMPLE_COUNT_1_BIT,
                         .usage = VK_IMAGE_USAGE_TRANSFER_DST_BIT};
  for (int format = 0; format <= VK_FORMAT_ASTC_12x12_SRGB_BLOCK; ++format) {
    INFO("format " << format);
    info.format = static_cast<VkFormat>(format);
    const bool offered = device.format_properties(info.format).optimalTilingFeatures != 0;
    const VkResult expected = offered ? VK_SUCCESS : VK_ERROR_FORMAT_NOT_SUPPORTED;
    VkImageFormatProperties limits{};
    CHECK(vkGetPhysicalDeviceImageFormatProperties(device.physical(), info.format, info.imageType,
                                                   info.tiling, info.usage, 0,
                                                   &limits) == expected);
    VkImage image = VK_NULL_HANDLE;
    CHECK(vkCreateImage(device, &info, nullptr, &image) == expected);
    CHECK(log.take().size() == (offered ? 0 : 1));
    vkDestroyImage(device, image, nullptr);
  }

  info.format = VK_FORMAT_B8G8R8A8_UNORM;
  info.mipLevels = 8;
  VkImage image = VK_NULL_HANDLE;
  CHECK(vkCreateImage(device, &info, nullptr, &image) == VK_ERROR_FORMAT_NOT_SUPPORTED);
  CHECK_THAT(log.take().at(0), contains("out of range"));
}

TEST_CASE("a headless swapchain lends each image until it is presented", "[.][driver]") {
  const Instance instance(nullptr, nullptr,
                          {VK_KHR_SURFACE_EXTENSION_NAME, VK_EXT_HEADLESS_SURFACE_EXTENSION_NAME});
  const Device device(instance.chosen_device(), {.extensions = {VK_KHR_SWAPCHAIN_EXTENSION_NAME}});
  const VkHeadlessSurfaceCreateInfoEXT headless{VK_STRUCTURE_TYPE_HEADLESS_SURFACE_CREATE_INFO_EXT};
  VkSurfaceKHR surface = VK_NULL_HANDLE;
  REQUIRE(vkCreateHeadlessSurfaceEXT(instance, &headless, nullptr, &surface) == VK_SUCCESS);
  {
    VkSwapchainCreateInfoKHR info{.sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
                                  .surface = surface,
                                  .minImageCount = 2,
                                  .imageFormat = VK_FORMAT_B8G8R8A8_UNORM,
                                  .imageExtent = {16, 8},
                                  .imageArrayLayers = 1,
                                  .imageUsage = VK_IMAGE_USAGE_TRANSFER_DST_BIT,
                                  .preTransform = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR,
                                  .compositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
                                  .presentMode = VK_PRESENT_MODE_FIFO_KHR};
    const auto swapchain = device.create(vkCreateSwapchainKHR, vkDestroySwapchainKHR, info);
    const auto semaphore = device.create(vkCreateSemaphore, vkDestroySemaphore,
                                         {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO});
    const auto fence = device.create_fence();
    const auto acquire = [&](VkSemaphore signaled, VkFence also_signaled, uint32_t& index) {
      return vkAcquireNextImageKHR(device, swapchain, 0, signaled, also_signaled, &index);
    };
    uint32_t first = 0;
    uint32_t second = 0;
    uint32_t third = 0;
    CHECK(acquire(semaphore, VK_NULL_HANDLE, first) == VK_SUCCESS);
    CHECK(acquire(VK_NULL_HANDLE, fence, second) == VK_SUCCESS);
    CHECK(first != second);
    CHECK(vkWaitForFences(device, 1, fence.address(), VK_TRUE, kTimeoutNanoseconds) == VK_SUCCESS);
    vkResetFences(device, 1, fence.address());
    CHECK(acquire(VK_NULL_HANDLE, fence, third) == VK_NOT_READY);

    const VkPresentInfoKHR present{VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                                   nullptr,
                                   1,
                                   semaphore.address(),
                                   1,
                                   swapchain.address(),
                                   &second};
    CHECK(vkQueuePresentKHR(device.queue(), &present) == VK_SUCCESS);
    CHECK(acquire(semaphore, VK_NULL_HANDLE, third) == VK_SUCCESS);
    CHECK(third == second);

    info.oldSwapchain = swapchain;
    const auto successor = device.create(vkCreateSwapchainKHR, vkDestroySwapchainKHR, info);
    CHECK(acquire(VK_NULL_HANDLE, fence, third) == VK_ERROR_OUT_OF_DATE_KHR);
  }
  vkDestroySurfaceKHR(instance, surface, nullptr);
}

}  // namespace
}  // namespace scoria::test
