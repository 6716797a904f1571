// Render passes, the transfers that need a graphics queue, and draws that go wrong.
#include <algorithm>
#include <bit>

#include "vulkan/graphics/cover.h"
#include "vulkan/harness/commands.h"

namespace scoria::test {
namespace {

constexpr VkImageLayout kGeneral = VK_IMAGE_LAYOUT_GENERAL;
constexpr VkImageSubresourceLayers kColor = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};

TEST_CASE_METHOD(GraphicsFixture, "each view has its layer", "[passes]") {
  if (!can_draw(device.features().vulkan11.multiview)) return;
  const Canvas canvas(device,
                      {.size = kCoverSize, .colors = {VK_FORMAT_R32_UINT}, .view_mask = 0b1101});
  const HostImage before(canvas.color().info());
  before.upload(canvas.color());
  GraphicsProgram(device, canvas.info(), covering("views")).run(canvas, 3);
  Words expected = before.words();
  for (const uint32_t view : {0, 2, 3}) {
    for (uint32_t i = 0; i < kCoverPixels; i++)
      expected[view * kCoverPixels + i] = 1000 * (view + 1) + i;
  }
  check_words(canvas.read(), expected);
}

TEST_CASE_METHOD(GraphicsFixture, "the scissor outlasts a change of other state", "[passes]") {
  if (!can_draw(device.features().vulkan11.multiview)) return;
  constexpr uint32_t kRows = 5;
  const Canvas canvas(device, {.size = kCoverSize, .colors = {VK_FORMAT_R32_UINT}});
  // A dynamic stride must be set.
  const Buffer unread(device, Words(1), VK_BUFFER_USAGE_VERTEX_BUFFER_BIT);
  GraphicsInfo info = covering("views");
  info.scissor = VkRect2D{{0, 0}, {kCoverSize.width, kRows}};
  info.vertex_buffers = {{.stride = 4}};
  info.dynamic = true;
  const GraphicsProgram program(device, canvas.info(), info);
  const Commands commands(device);
  canvas.begin(commands);
  program.bind(commands, {unread});
  for (const VkCullModeFlags culled : {VK_CULL_MODE_FRONT_AND_BACK, VK_CULL_MODE_NONE}) {
    vkCmdSetCullMode(commands, culled);
    vkCmdDraw(commands, 3, 1, 0, 0);
  }
  vkCmdEndRendering(commands);
  commands.run();
  Words expected(kCoverPixels);
  for (uint32_t i = 0; i < kRows * kCoverSize.width; i++) expected[i] = 1000 + i;
  check_words(canvas.read(), expected);
}

// The first subpass draws on attachment 0, and the second reads it and writes attachment 1.
Owned<VkRenderPass> two_subpasses(const Device& device) {
  VkAttachmentDescription attachments[2] = {};
  attachments[0] = attachments[1] = {.format = VK_FORMAT_R8G8B8A8_UNORM,
                                     .samples = VK_SAMPLE_COUNT_1_BIT,
                                     .initialLayout = kGeneral,
                                     .finalLayout = kGeneral};
  attachments[1].loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR;
  const VkAttachmentReference written[2] = {{0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL},
                                            {1, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL}};
  const VkAttachmentReference read = {0, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
  const VkSubpassDescription subpasses[2] = {
      {.colorAttachmentCount = 1, .pColorAttachments = &written[0]},
      {.inputAttachmentCount = 1,
       .pInputAttachments = &read,
       .colorAttachmentCount = 1,
       .pColorAttachments = &written[1]}};
  const VkSubpassDependency dependency = {0,
                                          1,
                                          VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
                                          VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT,
                                          VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT,
                                          VK_ACCESS_INPUT_ATTACHMENT_READ_BIT,
                                          VK_DEPENDENCY_BY_REGION_BIT};
  return device.create(vkCreateRenderPass, vkDestroyRenderPass,
                       {VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO, nullptr, 0, 2, attachments, 2,
                        subpasses, 1, &dependency});
}

TEST_CASE_METHOD(GraphicsFixture, "a secondary command buffer draws and clears in each view",
                 "[passes]") {
  if (!can_draw(device.features().vulkan11.multiview)) return;
  constexpr VkFormat kFormat = VK_FORMAT_R32_UINT;
  constexpr uint32_t kViews = 0b110;
  const Canvas canvas(device, {.size = kCoverSize, .colors = {kFormat}, .view_mask = kViews});
  const HostImage before(canvas.color().info());
  before.upload(canvas.color());
  const GraphicsProgram program(device, canvas.info(), covering("views"));

  const VkCommandBufferInheritanceRenderingInfo formats{
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_RENDERING_INFO,
      .viewMask = kViews,
      .colorAttachmentCount = 1,
      .pColorAttachmentFormats = &kFormat,
      .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
  const VkCommandBufferInheritanceInfo inherited{VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO,
                                                 &formats};
  const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, nullptr,
                                       VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT |
                                           VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT,
                                       &inherited};
  const VkClearAttachment sevens{VK_IMAGE_ASPECT_COLOR_BIT, 0, {.color = {.uint32 = {7}}}};
  const VkClearRect first_row{{{}, {kCoverSize.width, 1}}, 0, 1};
  const Commands secondary(device, VK_COMMAND_BUFFER_LEVEL_SECONDARY);
  vkEndCommandBuffer(secondary);
  vkBeginCommandBuffer(secondary, &begin);
  program.bind(secondary);
  vkCmdClearAttachments(secondary, 1, &sevens, 1, &first_row);  // The program stays bound.
  vkCmdDraw(secondary, 3, 1, 0, 0);
  vkCmdClearAttachments(secondary, 1, &sevens, 1, &first_row);
  vkEndCommandBuffer(secondary);

  const VkRenderingAttachmentInfo color{.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                        .imageView = canvas.color().view(),
                                        .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
                                        .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR};
  const VkRenderingInfo rendering{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                                  .flags = VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT,
                                  .renderArea = {{}, kCoverSize},
                                  .viewMask = kViews,
                                  .colorAttachmentCount = 1,
                                  .pColorAttachments = &color};
  const Commands primary(device);
  vkCmdBeginRendering(primary, &rendering);
  vkCmdExecuteCommands(primary, 1, secondary.address());
  vkCmdEndRendering(primary);
  primary.run();

  Words expected = before.words();
  for (const uint32_t view : {1, 2}) {
    for (uint32_t i = 0; i < kCoverPixels; i++)
      expected[view * kCoverPixels + i] = i < kCoverSize.width ? 7 : 1000 * (view + 1) + i;
  }
  check_words(canvas.read(), expected);
}

TEST_CASE_METHOD(GraphicsFixture, "a subpass reads what the one before cleared", "[passes]") {
  if (!can_draw()) return;
  const Canvas first(device,
                     {.size = kCoverSize, .more_usage = VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT});
  const Canvas second(device, {.size = kCoverSize});
  const HostImage input(first.color().info(), 1);
  const HostImage output(second.color().info(), 2);
  input.upload(first.color());
  output.upload(second.color());
  const Owned<VkRenderPass> pass = two_subpasses(device);
  const VkImageView views[2] = {first.color().view(), second.color().view()};
  const Owned<VkFramebuffer> framebuffer = device.create(
      vkCreateFramebuffer, vkDestroyFramebuffer,
      {VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO, nullptr, 0, pass, 2, views, 16, 16, 1});
  GraphicsInfo info = covering("input");
  info.bindings = {
      {.type = VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT,
       .images = {{VK_NULL_HANDLE, views[0], VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL}}}};
  info.scissor = {{0, 2}, {12, 12}};
  info.render_pass = pass;
  info.subpass = 1;
  const GraphicsProgram program(device, second.info(), info);

  const Commands commands(device);
  const VkClearValue clears[2] = {{}, {.color = {{0, 0, 1, 0}}}};
  const VkRenderPassBeginInfo begin{VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                    nullptr,
                                    pass,
                                    framebuffer,
                                    {{0, 2}, {16, 12}},
                                    2,
                                    clears};
  vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
  const VkClearAttachment clear{VK_IMAGE_ASPECT_COLOR_BIT, 0, {.color = {{1, 0.2F, 0, 0.4F}}}};
  const VkClearRect area{{{3, 5}, {7, 4}}, 0, 1};
  vkCmdClearAttachments(commands, 1, &clear, 1, &area);
  vkCmdNextSubpass(commands, VK_SUBPASS_CONTENTS_INLINE);
  program.bind(commands);
  vkCmdDraw(commands, 3, 1, 0, 0);
  vkCmdEndRenderPass(commands);
  commands.run();

  Words expected = output.words();
  for (uint32_t i = 2 * 16; i < 14 * 16; i++) {
    const bool cleared = i % 16 >= 3 && i % 16 < 10 && i / 16 >= 5 && i / 16 < 9;
    expected[i] =
        i % 16 >= 12 ? 0x00ff0000 : std::rotr(cleared ? 0x660033ffU : input.words()[i], 8);
  }
  check_words(second.read(), expected);
}

TEST_CASE_METHOD(GraphicsFixture, "samples are fetched and resolved", "[passes]") {
  if (!can_draw()) return;
  const Canvas drawn(device, {.size = kCoverSize,
                              .samples = VK_SAMPLE_COUNT_4_BIT,
                              .clear_color = {{0.8F, 0, 0, 0}},
                              .more_usage = VK_IMAGE_USAGE_SAMPLED_BIT});
  // Samples 1 and 2 take the texture's red.
  const Image source(device, {.extent = {64, 32, 1}});
  HostImage red(source.info());
  for (const TexelPlace& place : red.places()) red.store(place, float_texel(0.4F));
  red.upload(source);
  const Owned<VkSampler> sampler = create_sampler(device);
  GraphicsInfo first = covering("textures");
  first.vertex = shader("graphics/textures.vert");
  first.bindings = {{.type = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                     .images = {{sampler, source.view(), kGeneral}}}};
  first.push_constants = {0, 0};
  first.sample_mask = 0b0110;
  GraphicsProgram(device, drawn.info(), first).run(drawn, 3);

  const Canvas shown(device, {.size = kCoverSize});
  GraphicsInfo second = covering("samples");
  second.bindings = first.bindings;
  second.bindings[0].images[0].imageView = drawn.multisampled().view();
  GraphicsProgram(device, shown.info(), second).run(shown, 3);
  Words expected(kCoverPixels, 0xcc6666cc);
  check_words(shown.read(), expected);

  const Commands commands(device);
  const VkImageResolve region{kColor, {1, 2, 0}, kColor, {0, 4, 0}, {15, 1, 1}};
  vkCmdResolveImage(commands, drawn.multisampled(), kGeneral, shown.color(), kGeneral, 1, &region);
  commands.run();
  std::fill_n(&expected[size_t{4} * 16], 15, 0x99);
  check_words(shown.read(), expected);
}

TEST_CASE_METHOD(GraphicsFixture, "a blit scales, mirrors and converts", "[passes]") {
  if (!can_draw()) return;
  const VkFilter filter = GENERATE(VK_FILTER_NEAREST, VK_FILTER_LINEAR);
  CAPTURE(filter);
  const Image from(
      device,
      {.format = VK_FORMAT_R16G16B16A16_SFLOAT, .extent = {24, 10, 1}, .levels = 2, .usage = 0});
  const Image to(device, {.format = VK_FORMAT_B8G8R8A8_UNORM, .extent = {21, 13, 1}, .usage = 0});
  HostImage source(from.info(), 1);
  HostImage target(to.info(), 2);
  source.upload(from);
  target.upload(to);
  const Commands commands(device);
  const VkImageBlit region{{VK_IMAGE_ASPECT_COLOR_BIT, 1, 0, 1},
                           {{2, 1, 0}, {10, 4, 1}},
                           kColor,
                           {{19, 1, 0}, {3, 13, 1}}};
  vkCmdBlitImage(commands, from, kGeneral, to, kGeneral, 1, &region, filter);
  commands.run();

  source.narrow({.first_level = 1});
  const sim::Sampler sampler{.magnify = static_cast<sim::Filter>(filter), .unnormalized = true};
  for (uint32_t i = 0; i < 16 * 12; i++) {
    const TexelPlace place = {0, 3 + i % 16, 1 + i / 16};
    const sim::Vector3 where = {2 + (18.5F - static_cast<float>(place.x)) / 2,
                                1 + (static_cast<float>(place.y) - 0.5F) / 4};
    target.store(place, sim::sample(source, sampler, {where}));
  }
  target.check(to, 2);
}

TEST_CASE_METHOD(GraphicsFixture, "clearing depth and stencil apart", "[passes]") {
  if (!can_draw()) return;
  const Image image(
      device, {.format = depth_stencil_format(), .extent = {19, 9, 1}, .levels = 2, .usage = 0});
  HostImage depth(image.info(), 1, VK_IMAGE_ASPECT_DEPTH_BIT);
  HostImage stencil(image.info(), 2, VK_IMAGE_ASPECT_STENCIL_BIT);
  depth.upload(image);
  stencil.upload(image);
  const Commands commands(device);
  const VkClearDepthStencilValue value{0.375, 0x5a};
  const VkImageSubresourceRange ranges[2] = {{VK_IMAGE_ASPECT_DEPTH_BIT, 0, 1, 0, 1},
                                             {VK_IMAGE_ASPECT_STENCIL_BIT, 1, 1, 0, 1}};
  vkCmdClearDepthStencilImage(commands, image, kGeneral, &value, 2, ranges);
  commands.run();
  for (const TexelPlace& place : depth.places()) {
    if (place.level == 0) depth.store(place, float_texel(value.depth));
    if (place.level == 1) stencil.store(place, {value.stencil});
  }
  depth.check(image, 1);
  stencil.check(image);
}

// What the test below runs, each in a process of its own.

TEST_CASE_METHOD(GraphicsFixture, "child: an endless fragment shader", "[.]") {
  const Buffer flag(device, {0});
  GraphicsInfo info = covering("endless");
  info.bindings = storage_bindings({flag});
  const Canvas canvas(device, {.size = kCoverSize, .colors = {}});
  CHECK_THROWS_WITH(GraphicsProgram(device, canvas.info(), info).run(canvas, 3),
                    contains("VkResult -4"));
  log.take();
}

TEST_CASE_METHOD(GraphicsFixture, "child: an unmapped vertex buffer", "[.]") {
  const Buffer results(device, Words(8));
  const Canvas canvas(device, {.size = {1, 1}, .colors = {}});
  const GraphicsProgram program(
      device, canvas.info(),
      {.vertex = shader("graphics/attributes.vert"),
       .bindings = storage_bindings({results}),
       .vertex_buffers = {{0, 16}},
       .attributes = {{0, 0, VK_FORMAT_R32_SFLOAT}, {3, 0, VK_FORMAT_R32_UINT}},
       .topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST});
  const Commands commands(device);
  {
    const Buffer freed(device, Words(16), VK_BUFFER_USAGE_VERTEX_BUFFER_BIT);
    canvas.begin(commands);
    program.bind(commands, {freed});
    vkCmdDraw(commands, 1, 1, 0, 0);
    vkCmdEndRendering(commands);
    commands.end();
  }
  CHECK_THROWS_WITH(commands.submit(), contains("VkResult -4"));
  log.take();
}

TEST_CASE_METHOD(GraphicsFixture, "a bad draw loses the device with a report", "[.][scoria]") {
  if (!can_draw()) return;
  CHECK_THAT(run_child("SCORIA_SIM=budget=200000", "child: an endless fragment shader"),
             contains("watchdog check") && contains("the pixel wave from (0, 0), at offset") &&
                 contains("in dword ") && contains("in submission ") && contains("\n  > 0x") &&
                 contains("the registers of lane 0, pixel=0:0"));
  CHECK_THAT(run_child("", "child: an unmapped vertex buffer"),
             contains("which is not mapped") && contains("the vertex wave from index 0"));
}

TEST_CASE_METHOD(GraphicsFixture, "child: a covering triangle", "[.]") {
  const Buffer flag(device, {0x3fc00000});
  GraphicsInfo info = covering("endless");
  info.bindings = storage_bindings({flag});
  const Canvas canvas(device, {.size = kCoverSize, .colors = {}});
  GraphicsProgram(device, canvas.info(), info).run(canvas, 3);
  CHECK(flag.read() == Words{2});
}

TEST_CASE_METHOD(GraphicsFixture, "one vertex or pixel can be traced", "[.][scoria]") {
  if (!can_draw()) return;
  const auto trace = [](const std::string& setting) {
    return run_child("SCORIA_SIM=" + setting, "child: a covering triangle");
  };
  CHECK_THAT(trace("vertex=2"), contains("lane 2, vertex=2:0, starts with") &&
                                    contains("trace 1 lane 2: 0x0000") &&
                                    contains("=0xbf800000(-1)") && !contains("trace 2"));
  CHECK_THAT(trace("pixel=3:1"), contains("pixel=3:1, starts with") &&
                                     contains("=0x3fc00000(1.5)") && !contains("trace 2"));
  CHECK_THAT(trace("pixel=16:0,vertex=2:1"), !contains("trace"));
}

}  // namespace
}  // namespace scoria::test
