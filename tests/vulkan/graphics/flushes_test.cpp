// The flushes and waits that the driver adds of its own accord, where the simulator would not miss
// them: they guard against an earlier read, a part of a line, or the submission before. So this
// looks for them in the trace of packets.
#include <algorithm>
#include <sstream>

#include "util/text.h"
#include "vulkan/graphics/scene.h"

namespace scoria::test {
namespace {

constexpr VkImageLayout kLayout = VK_IMAGE_LAYOUT_GENERAL;
constexpr VkImageSubresourceLayers kColor = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
constexpr VkExtent3D kExtent = {16, 16, 1};

// Each records its commands, and runs them with no barrier of its own.
using Scenario = void (*)(const GraphicsFixture& fixture, const Commands& commands);

void finish(const Commands& commands) {
  check(vkEndCommandBuffer(commands), "vkEndCommandBuffer");
  commands.submit();
}

void fill_a_word(const GraphicsFixture& fixture, const Commands& commands) {
  const Buffer buffer(fixture.device, Words(1));
  vkCmdFillBuffer(commands, buffer, 0, sizeof(uint32_t), 0);
  finish(commands);
}

void dispatch_unaligned(const GraphicsFixture& fixture, const Commands& commands) {
  const Buffer counts(fixture.device, {0, 0, 0, 0});
  const Program program(fixture.device, {.code = shader("built_ins"),
                                         .bindings = storage_bindings({counts}),
                                         .push_constants = {1, 1, 1}});
  program.bind(commands);
  vkCmdDispatchIndirect(commands, counts, sizeof(uint32_t));
  finish(commands);
}

void copy_an_image(const GraphicsFixture& fixture, const Commands& commands) {
  const Image from(fixture.device, {.extent = kExtent});
  const Image to(fixture.device, {.extent = kExtent});
  const VkImageCopy region = {kColor, {}, kColor, {}, kExtent};
  vkCmdCopyImage(commands, from, kLayout, to, kLayout, 1, &region);
  finish(commands);
}

void blit_an_image(const GraphicsFixture& fixture, const Commands& commands) {
  const Image from(fixture.device, {});
  const Image to(fixture.device, {});
  const VkImageBlit region = {kColor, {{}, {1, 1, 1}}, kColor, {{}, {1, 1, 1}}};
  vkCmdBlitImage(commands, from, kLayout, to, kLayout, 1, &region, VK_FILTER_NEAREST);
  finish(commands);
}

void resolve_an_image(const GraphicsFixture& fixture, const Commands& commands) {
  const Image from(fixture.device, {.samples = VK_SAMPLE_COUNT_4_BIT});
  const Image to(fixture.device, {});
  const VkImageResolve region = {kColor, {}, kColor, {}, {1, 1, 1}};
  vkCmdResolveImage(commands, from, kLayout, to, kLayout, 1, &region);
  finish(commands);
}

void clear_packed_depth(const GraphicsFixture& fixture, const Commands& commands) {
  const Image image(fixture.device, {.format = VK_FORMAT_D24_UNORM_S8_UINT});
  const VkImageSubresourceRange depth = {VK_IMAGE_ASPECT_DEPTH_BIT, 0, 1, 0, 1};
  const VkClearDepthStencilValue value = {};
  vkCmdClearDepthStencilImage(commands, image, kLayout, &value, 1, &depth);
  finish(commands);
}

void use_a_query(const GraphicsFixture& fixture, const Commands& commands) {
  const Buffer results(fixture.device, Words(1));
  const Owned<VkQueryPool> pool =
      fixture.device.create(vkCreateQueryPool, vkDestroyQueryPool,
                            {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                             .queryType = VK_QUERY_TYPE_TIMESTAMP,
                             .queryCount = 1});
  vkCmdResetQueryPool(commands, pool, 0, 1);
  vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool, 0);
  vkCmdCopyQueryPoolResults(commands, pool, 0, 1, results, 0, 0, 0);
  finish(commands);
}

// Depth is resolved into attachment 1, whose stencil is cleared.
Owned<VkRenderPass> resolving_pass(const Device& device, VkFormat format) {
  VkAttachmentDescription2 attachments[2];
  attachments[0] = attachments[1] = {.sType = VK_STRUCTURE_TYPE_ATTACHMENT_DESCRIPTION_2,
                                     .format = format,
                                     .samples = VK_SAMPLE_COUNT_1_BIT,
                                     .initialLayout = kLayout,
                                     .finalLayout = kLayout};
  attachments[0].samples = VK_SAMPLE_COUNT_4_BIT;
  attachments[1].stencilLoadOp = VK_ATTACHMENT_LOAD_OP_CLEAR;
  const VkAttachmentReference2 used[] = {
      {VK_STRUCTURE_TYPE_ATTACHMENT_REFERENCE_2, nullptr, 0, kLayout},
      {VK_STRUCTURE_TYPE_ATTACHMENT_REFERENCE_2, nullptr, 1, kLayout}};
  const VkSubpassDescriptionDepthStencilResolve resolve = {
      .sType = VK_STRUCTURE_TYPE_SUBPASS_DESCRIPTION_DEPTH_STENCIL_RESOLVE,
      .depthResolveMode = VK_RESOLVE_MODE_SAMPLE_ZERO_BIT,
      .pDepthStencilResolveAttachment = &used[1]};
  const VkSubpassDescription2 subpass = {.sType = VK_STRUCTURE_TYPE_SUBPASS_DESCRIPTION_2,
                                         .pNext = &resolve,
                                         .pDepthStencilAttachment = &used[0]};
  return device.create(vkCreateRenderPass2, vkDestroyRenderPass,
                       {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO_2,
                        .attachmentCount = 2,
                        .pAttachments = attachments,
                        .subpassCount = 1,
                        .pSubpasses = &subpass});
}

void clear_beside_a_resolve(const GraphicsFixture& fixture, const Commands& commands) {
  ImageInfo info = {.format = fixture.depth_stencil_format(),
                    .usage = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT};
  const Image resolved(fixture.device, info);
  info.samples = VK_SAMPLE_COUNT_4_BIT;
  const Image drawn(fixture.device, info);
  const Owned<VkRenderPass> pass = resolving_pass(fixture.device, info.format);
  const VkImageView views[] = {drawn.view(), resolved.view()};
  const Owned<VkFramebuffer> framebuffer = fixture.device.create(
      vkCreateFramebuffer, vkDestroyFramebuffer,
      {VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO, nullptr, 0, pass, 2, views, 1, 1, 1});
  const VkClearValue values[2] = {};
  const VkRenderPassBeginInfo begin = {VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                       nullptr,
                                       pass,
                                       framebuffer,
                                       {{}, {1, 1}},
                                       2,
                                       values};
  vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
  vkCmdEndRenderPass(commands);
  finish(commands);
}

struct Expectation {
  std::string_view gpu;
  Scenario scenario;
  std::string packets;  // Neighbours in the outline.
};

std::vector<Expectation> expectations() {
  const std::string amd = " cache_flush_and_inv_ts WAIT_REG_MEM gl2_inv ";  // Full barriers.
  const std::string adreno = " cache_invalidate CP_WAIT_FOR_IDLE CP_WAIT_FOR_ME ";
  const std::string blit = "pc_ccu_invalidate_color CP_WAIT_FOR_IDLE CP_BLIT pc_ccu_flush_color_ts";
  return {
      {"gfx1030", fill_a_word, "ps_partial_flush cs_partial_flush gl2_inv DMA_DATA"},
      {"gfx1030", blit_an_image, amd + "sq_non_event DRAW_INDEX_AUTO" + amd},
      {"gfx1030", resolve_an_image, amd + "sq_non_event DRAW_INDEX_AUTO" + amd},
      {"gfx1030", use_a_query, amd + "DMA_DATA" + amd},
      {"gfx1030", use_a_query, amd + "DISPATCH_DIRECT"},
      {"gfx1030", clear_beside_a_resolve,
       amd + "DISPATCH_DIRECT" + amd +
           "cache_flush_and_inv_ts WAIT_REG_MEM gl2_inv DISPATCH_DIRECT"},
      {"gfx1031", blit_an_image, "WAIT_REG_MEM gl2_inv vgt_flush"},
      {"a660", fill_a_word, blit},
      {"a660", copy_an_image, blit},
      {"a660", dispatch_unaligned, "CP_WAIT_FOR_IDLE CP_WAIT_FOR_IDLE CP_MEM_TO_MEM"},
      {"a660", use_a_query, "CP_WAIT_FOR_IDLE CP_REG_TO_MEM CP_WAIT_MEM_WRITES"},
      {"a660", clear_packed_depth, adreno + "CP_EXEC_CS pc_ccu_flush_color_ts"},
  };
}

// A word for each packet that waits, flushes or does work.
std::string outline(const std::string& trace) {
  constexpr std::string_view kKept[] = {"ACQUIRE_MEM",   "WAIT_",        "DMA_",    "DISPATCH_",
                                        "DRAW_",         "CP_WAIT_",     "CP_BLIT", "CP_EXEC_CS",
                                        "CP_MEM_TO_MEM", "CP_REG_TO_MEM"};
  const auto word_after = [](std::string_view line, size_t at) {
    return line.substr(at, line.find(' ', at) - at);
  };
  std::string words = " ";
  std::istringstream lines(trace);
  for (std::string line; std::getline(lines, line);) {
    const std::string_view name = word_after(line, std::min(line.rfind(": ") + 2, line.size()));
    if (const size_t event = line.find(" event="); event != std::string::npos) {
      append(words, "{} ", word_after(line, line.find('=', event) + 1));
    } else if (name == "ACQUIRE_MEM" && line.find("gl2_inv") != std::string::npos) {
      words += "gl2_inv ";
    } else if (std::ranges::any_of(kKept, [&](auto kept) { return name.starts_with(kept); })) {
      append(words, "{} ", name);
    }
  }
  return words;
}

TEST_CASE_METHOD(GraphicsFixture, "child: one scenario of flushes", "[.][child]") {
  const std::vector<Expectation> all = expectations();
  REQUIRE_NOTHROW(
      all[index_from_environment("SCENARIO", all.size(), 0)].scenario(*this, Commands(device)));
}

TEST_CASE("each flush that the driver adds is there", "[.][flushes]") {
  const std::vector<Expectation> all = expectations();
  for (size_t index = 0; index < all.size(); ++index) {
    const std::string settings =
        fmt::format("SCORIA_GPU={} SCORIA_SIM=trace SCENARIO={}", all[index].gpu, index);
    CHECK_THAT(outline(run_child(settings, "child: one scenario of flushes")),
               contains(all[index].packets));
  }
}

}  // namespace
}  // namespace scoria::test
