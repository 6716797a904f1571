// Runs the pipelines that pipestat times, on any driver, with inputs and outputs that are files.
#include <cstdlib>
#include <cstring>
#include <iostream>

#include "pipestat/jobs.h"
#include "pipestat/pipeline_factory.h"
#include "pipestat/render_pass.h"
#include "resources.h"
#include "vulkan/harness/commands.h"
#include "vulkan/harness/descriptors.h"

namespace scoria::test {
namespace {

constexpr const char* kUsage = R"(usage: run_shader INPUTS OUTPUTS SHADER...
Runs each NAME.comp.spv or NAME.frag.spv on the files of INPUTS/NAME.STAGE, which hold words:
  work         the workgroups in x, y and z; or the draws, their vertices and a vertex's bytes
  push         the push constants
  SET.BINDING  a buffer
  addressed    if present, a buffer whose address replaces the first two words of `push`
  texels       what images are cut from
  vertices     of all draws
Writes the buffers that changed, the storage images and the attachments to OUTPUTS/NAME.STAGE.
Says each step on standard error, and stops at the first failure.)";

constexpr uint32_t kFarDepths = ~0U;  // Two texels.
constexpr uint32_t kTexels = kImageSize * kImageSize;

class Run {
 public:
  Run(const Device& device, const pipestat::Job& job, const std::string& inputs)
      : device_(device),
        shaders_(pipestat::load_shaders(job.files)),
        factory_(device, shaders_),
        resources_(device, inputs),
        sets_(resources_.add_sets(factory_.layout(), shaders_)),
        pipeline_(factory_.create(0)),
        commands_(device) {}

  void record() {
    const Words work = resources_.read_input("work");
    if (factory_.render_pass()) {
      draw(work.at(0), work.at(1), work.at(2));
    } else {
      bind(VK_PIPELINE_BIND_POINT_COMPUTE);
      vkCmdDispatch(commands_, work.at(0), work.at(1), work.at(2));
    }
  }
  void submit() const { commands_.run(); }
  const Resources& resources() const { return resources_; }

 private:
  void bind(VkPipelineBindPoint point) {
    const pipestat::Layout& layout = factory_.layout();
    vkCmdBindPipeline(commands_, point, pipeline_.get());
    if (!sets_.empty()) {
      vkCmdBindDescriptorSets(commands_, point, layout.handle(), 0, count_of(sets_), sets_.data(),
                              0, nullptr);
    }
    const VkPushConstantRange& range = layout.push_constants();
    if (range.size == 0) return;
    Words words = resources_.read_input("push");
    if (bytes_of(words) < range.size) throw std::runtime_error("too few push constants");
    if (resources_.has_input("addressed")) {
      const VkDeviceAddress address = resources_.add_buffer("addressed").address();
      std::memcpy(words.data(), &address, sizeof(address));
    }
    vkCmdPushConstants(commands_, layout.handle(), range.stageFlags, 0, range.size, words.data());
  }

  void create_framebuffer() {
    std::vector<VkImageView> views;
    ImageInfo info{.extent = {kImageSize, kImageSize, 1},
                   .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT};
    for (const auto& [location, slot] : shaders_.back().reflection.color_outputs) {
      if (pipestat::attachment_format(slot.kind) != info.format) {
        throw pipestat::Rejection("skipped", "it has an attachment of integers");
      }
      const std::string name = "color" + std::to_string(location);
      views.push_back(resources_.add_image(info, Words(kTexels), name).view());
    }
    info.format = pipestat::kDepthFormat;
    info.usage = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
    views.push_back(resources_.add_image(info, Words(kTexels / 2, kFarDepths), "depth").view());
    framebuffer_ = device_.create(vkCreateFramebuffer, vkDestroyFramebuffer,
                                  {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                   .renderPass = factory_.render_pass(),
                                   .attachmentCount = count_of(views),
                                   .pAttachments = views.data(),
                                   .width = kImageSize,
                                   .height = kImageSize,
                                   .layers = 1});
  }

  void draw(uint32_t draws, uint32_t vertices, uint32_t stride) {
    create_framebuffer();
    const VkRect2D area{.extent = {kImageSize, kImageSize}};
    const VkViewport viewport{.width = kImageSize, .height = kImageSize, .maxDepth = 1};
    const VkRenderPassBeginInfo info{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                     .renderPass = factory_.render_pass(),
                                     .framebuffer = framebuffer_,
                                     .renderArea = area};
    vkCmdBeginRenderPass(commands_, &info, VK_SUBPASS_CONTENTS_INLINE);
    bind(VK_PIPELINE_BIND_POINT_GRAPHICS);
    vkCmdSetViewport(commands_, 0, 1, &viewport);
    vkCmdSetScissor(commands_, 0, 1, &area);
    for (VkDeviceSize index = 0; index < draws; index++) {
      if (stride != 0) {
        VkBuffer buffer = resources_.add_buffer("vertices");
        const VkDeviceSize offset = index * vertices * stride;
        vkCmdBindVertexBuffers(commands_, 0, 1, &buffer, &offset);
      }
      vkCmdDraw(commands_, vertices, 1, 0, 0);
    }
    vkCmdEndRenderPass(commands_);
  }

  const Device& device_;
  std::vector<pipestat::Shader> shaders_;
  pipestat::PipelineFactory factory_;
  Resources resources_;
  std::vector<VkDescriptorSet> sets_;
  pipestat::OwnedPipeline pipeline_;
  Owned<VkFramebuffer> framebuffer_;
  Commands commands_;
};

void say(const std::string& step) { std::cerr << "run_shader: " + step + "\n"; }

void run_all(const std::string& inputs, const std::string& outputs, std::span<char*> files) {
  const Instance instance;
  const Device device(instance.chosen_device(), {.robust_buffer_access = true, .vulkan13 = true});
  const std::vector<std::filesystem::path> paths(files.begin(), files.end());
  for (const pipestat::Job& job : pipestat::find_jobs(paths)) {
    say("preparing " + job.name);
    try {
      Run run(device, job, std::filesystem::path(inputs) / job.name);
      run.record();
      say("running");
      run.submit();
      say("saving");
      run.resources().write_outputs(std::filesystem::path(outputs) / job.name);
      say("done");
    } catch (const pipestat::Rejection& rejection) {
      if (rejection.status != "skipped") throw;
      say(std::string("skipped: ") + rejection.what());
    }
  }
}

}  // namespace
}  // namespace scoria::test

int main(int argc, char** argv) {
  try {
    if (argc < 4) throw std::runtime_error(scoria::test::kUsage);
    scoria::test::run_all(argv[1], argv[2], {argv + 3, argv + argc});
    return EXIT_SUCCESS;
  } catch (const std::exception& error) {
    scoria::test::say(error.what());
    return EXIT_FAILURE;
  }
}
