#include "vulkan/faults/scenario.h"

#include <stdexcept>

#include "vulkan/cached_pipelines.h"
#include "vulkan/harness/executable.h"
#include "vulkan/harness/graphics.h"

namespace scoria::test {
namespace {

void expect(bool holds, const char* what) {
  if (!holds) throw std::logic_error(what);
}

// Lets nothing that was made before it be destroyed while it is pending.
struct IdleAtExit {
  ~IdleAtExit() { vkDeviceWaitIdle(device); }
  VkDevice device;
};

Owned<VkRenderPass> create_render_pass(const Device& device) {
  const VkAttachmentDescription attachment{.format = VK_FORMAT_R32_UINT,
                                           .samples = VK_SAMPLE_COUNT_1_BIT,
                                           .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                           .finalLayout = VK_IMAGE_LAYOUT_GENERAL};
  const VkAttachmentReference color{0, VK_IMAGE_LAYOUT_GENERAL};
  const VkSubpassDescription subpass{.colorAttachmentCount = 1, .pColorAttachments = &color};
  const VkSubpassDescription subpasses[] = {subpass, subpass};
  return device.create(
      vkCreateRenderPass, vkDestroyRenderPass,
      {VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO, nullptr, 0, 1, &attachment, 2, subpasses});
}

class Scenario {
 public:
  Scenario(const Host& host, const Device& device, std::vector<VkResult>& errors)
      : host_(host), device_(device), errors_(errors) {}

  void use_caches() const {
    const Pipelines pipelines(device_);
    const Owned<VkPipelineCache> filled = create_cache(device_);
    pipelines.create(filled);
    const Owned<VkPipelineCache> loaded = create_cache(device_, data_of(device_, filled));
    const Owned<VkPipelineCache> merged = create_cache(device_);
    check(vkMergePipelineCaches(device_, merged, 1, loaded.address()), "vkMergePipelineCaches");
    expect(pipelines.create(merged).hit(), "the cache lost its entry");
  }

  // Three dispatches: one at once, and two in a batch that the driver has to hold back.
  void compute() const {
    const Buffer data(device_, Words(kScaleWorkgroupSize, 4));
    const Program program = scale_program(device_, data, 10, 2);
    const Commands secondary(device_, VK_COMMAND_BUFFER_LEVEL_SECONDARY);
    program.bind(secondary);
    vkCmdDispatch(secondary, 1, 1, 1);
    secondary.end();
    const Commands primary(device_);
    vkCmdExecuteCommands(primary, 1, secondary.address());
    primary.end();

    const Owned<VkSemaphore> go = create_semaphore(device_, VK_SEMAPHORE_TYPE_TIMELINE);
    const Owned<VkSemaphore> baton = create_semaphore(device_, VK_SEMAPHORE_TYPE_BINARY);
    const Owned<VkFence> fence = device_.create_fence();
    const IdleAtExit idle{device_};
    insist([&] { return submit(device_, {{nullptr, primary, baton}}); });
    insist([&] {
      return submit(device_, {{baton, primary, baton}, {go, primary, nullptr}}, fence);
    });
    insist([&] { return signal_timeline(device_, go); });
    insist([&] { return vkWaitForFences(device_, 1, fence.address(), VK_TRUE, UINT64_MAX); });
    uint64_t value = 0;
    insist([&] { return vkGetSemaphoreCounterValue(device_, go, &value); });
    expect(value == 1 && data.read() == Words(kScaleWorkgroupSize, 4222), "wrong sums");
  }

  // The clear and the copy are shaders of the driver's own.
  void draw() const {
    const Canvas canvas(device_, {.size = {2, 2}, .colors = {VK_FORMAT_R32_UINT}});
    const GraphicsProgram program(device_, canvas.info(),
                                  {.vertex = shader("graphics/cover.vert"),
                                   .fragment = shader("graphics/views.frag"),
                                   .viewport = VkViewport{0, 0, 16, 16, 0, 1}});
    program.run(canvas, 3);
    expect(canvas.read() == Words{1000, 1001, 1016, 1017}, "wrong pixels");
  }

  // Commands go on being recorded after one has failed, even the one that begins the render pass.
  void record_without_running() const {
    const Canvas canvas(device_, {.size = {2, 2}, .colors = {VK_FORMAT_R32_UINT}});
    const Owned<VkRenderPass> pass = create_render_pass(device_);
    VkImageView view = canvas.color().view();
    const auto framebuffer = device_.create(
        vkCreateFramebuffer, vkDestroyFramebuffer,
        {VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO, nullptr, 0, pass, 1, &view, 2, 2, 1});
    const GraphicsProgram painter(device_, canvas.info(),
                                  {.vertex = shader("graphics/cover.vert"), .render_pass = pass});
    const Buffer data(device_, Words(1));
    // Its text takes thousands of strings from the C++ heap, too many to fail one by one.
    const VkPipelineCreateFlags flags = device_.allocator() ? kCaptureFlags : 0;
    const Program with_scratch(
        device_,
        {.code = shader("faults/scratch"), .bindings = storage_bindings({data}), .flags = flags});

    const Commands commands(device_);
    const VkClearAttachment clear{VK_IMAGE_ASPECT_COLOR_BIT};
    const VkClearRect rect{{{}, {2, 2}}, 0, 1};
    const VkRenderPassBeginInfo begin{VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                      nullptr,
                                      pass,
                                      framebuffer,
                                      rect.rect,
                                      1,
                                      &clear.clearValue};
    vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    painter.bind(commands);
    vkCmdDraw(commands, 3, 1, 0, 0);
    vkCmdNextSubpass(commands, VK_SUBPASS_CONTENTS_INLINE);
    vkCmdClearAttachments(commands, 1, &clear, 1, &rect);
    vkCmdEndRenderPass(commands);
    const VkImageSubresourceLayers layer{VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
    const VkImageBlit blit{layer, {{0, 0, 0}, {1, 1, 1}}, layer, {{1, 0, 0}, {2, 2, 1}}};
    vkCmdBlitImage(commands, canvas.color(), VK_IMAGE_LAYOUT_GENERAL, canvas.color(),
                   VK_IMAGE_LAYOUT_GENERAL, 1, &blit, VK_FILTER_NEAREST);
    with_scratch.bind(commands);
    vkCmdDispatch(commands, 1, 1, 1);
    commands.end();
  }

  void query() const {
    const auto pool = device_.create(vkCreateQueryPool, vkDestroyQueryPool,
                                     {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                      .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                      .queryCount = 1});
    const Commands commands(device_);
    vkCmdResetQueryPool(commands, pool, 0, 1);
    vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool, 0);
    commands.end();
    const IdleAtExit idle{device_};
    insist([&] { return submit(device_, {{nullptr, commands, nullptr}}); });
    uint64_t time = 0;
    check(vkGetQueryPoolResults(device_, pool, 0, 1, sizeof time, &time, sizeof time,
                                VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
          "vkGetQueryPoolResults");
    expect(time != 0, "no timestamp");
  }

  // It takes both images, so that one which a failed call kept would be missed.
  void present() const {
    const auto swapchain = device_.create(vkCreateSwapchainKHR, vkDestroySwapchainKHR,
                                          {.sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
                                           .surface = host_.surface,
                                           .minImageCount = 2,
                                           .imageFormat = VK_FORMAT_B8G8R8A8_UNORM,
                                           .imageExtent = {2, 2},
                                           .imageArrayLayers = 1,
                                           .imageUsage = VK_IMAGE_USAGE_TRANSFER_DST_BIT});
    const Owned<VkSemaphore> ready = create_semaphore(device_, VK_SEMAPHORE_TYPE_BINARY);
    const Owned<VkFence> fence = device_.create_fence();
    const IdleAtExit idle{device_};
    uint32_t index = 0;
    insist([&] { return vkAcquireNextImageKHR(device_, swapchain, 0, ready, nullptr, &index); });
    insist([&] { return vkAcquireNextImageKHR(device_, swapchain, 0, nullptr, fence, &index); });
    const VkPresentInfoKHR info{.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                                .waitSemaphoreCount = 1,
                                .pWaitSemaphores = ready.address(),
                                .swapchainCount = 1,
                                .pSwapchains = swapchain.address(),
                                .pImageIndices = &index};
    insist([&] { return vkQueuePresentKHR(device_.queue(), &info); });
  }

 private:
  template <typename Call>
  void insist(const Call& call) const {
    VkResult result = call();
    if (result == VK_ERROR_OUT_OF_HOST_MEMORY) errors_.push_back(std::exchange(result, call()));
    check(result, "a call that was repeated");
  }

  const Host& host_;
  const Device& device_;
  std::vector<VkResult>& errors_;
};

}  // namespace

Host::Host()
    : instance(&log, nullptr,
               {VK_KHR_SURFACE_EXTENSION_NAME, VK_EXT_HEADLESS_SURFACE_EXTENSION_NAME}) {
  const VkHeadlessSurfaceCreateInfoEXT info{VK_STRUCTURE_TYPE_HEADLESS_SURFACE_CREATE_INFO_EXT};
  check(vkCreateHeadlessSurfaceEXT(instance, &info, nullptr, &surface), "creating a surface");
}

DeviceOptions scenario_options(const VkAllocationCallbacks* allocator) {
  return {
      .allocator = allocator, .extensions = {VK_KHR_SWAPCHAIN_EXTENSION_NAME}, .vulkan13 = true};
}

VkResult result_in(const std::exception& error) {
  const std::string text = error.what();
  if (text.find("VkResult") == std::string::npos) throw std::logic_error(text);
  return static_cast<VkResult>(std::stoi(text.substr(text.rfind(' '))));
}

std::vector<VkResult> run_scenario(const Host& host, const Device& device) {
  std::vector<VkResult> errors;
  const Scenario scenario(host, device, errors);
  try {
    scenario.use_caches();
    scenario.compute();
    scenario.draw();
    scenario.record_without_running();
    scenario.query();
    scenario.present();
  } catch (const std::runtime_error& error) {
    errors.push_back(result_in(error));
  }
  return errors;
}

Owned<VkSemaphore> create_semaphore(const Device& device, VkSemaphoreType type) {
  const VkSemaphoreTypeCreateInfo info{VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO, nullptr, type};
  return device.create(vkCreateSemaphore, vkDestroySemaphore,
                       {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &info});
}

Step::Step(VkSemaphore wait, VkCommandBuffer commands, VkSemaphore signal)
    : wait{VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO, nullptr, wait, 1,
           VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT},
      commands{VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO, nullptr, commands},
      signal{VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO, nullptr, signal, 1,
             VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT} {}

VkSubmitInfo2 Step::info() const {
  return {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO_2,
          .waitSemaphoreInfoCount = wait.semaphore ? 1U : 0U,
          .pWaitSemaphoreInfos = &wait,
          .commandBufferInfoCount = commands.commandBuffer ? 1U : 0U,
          .pCommandBufferInfos = &commands,
          .signalSemaphoreInfoCount = signal.semaphore ? 1U : 0U,
          .pSignalSemaphoreInfos = &signal};
}

VkResult submit(const Device& device, const std::vector<Step>& steps, VkFence fence) {
  std::vector<VkSubmitInfo2> infos;
  infos.reserve(steps.size());
  for (const Step& step : steps) infos.push_back(step.info());
  return vkQueueSubmit2(device.queue(), count_of(infos), infos.data(), fence);
}

VkResult signal_timeline(const Device& device, VkSemaphore timeline) {
  const VkSemaphoreSignalInfo info{VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, nullptr, timeline, 1};
  return vkSignalSemaphore(device, &info);
}

}  // namespace scoria::test
