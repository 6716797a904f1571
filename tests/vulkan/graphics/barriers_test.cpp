// Each way to write a value, then the narrowest barrier that Vulkan allows, then each way to read
// it. The reader has also run just before the writer, so its caches hold the old value. On silicon
// a missing flush gives that value, and on the simulator it loses the device.
#include <algorithm>
#include <functional>

#include "vulkan/graphics/scene.h"

namespace scoria::test {
namespace {

constexpr uint32_t kOld = 1;
constexpr uint32_t kNew = 2;
constexpr uint32_t kDataWords = 4;
constexpr VkImageLayout kLayout = VK_IMAGE_LAYOUT_GENERAL;

// What relay.glsl does.
enum Action : uint32_t {
  nothing,
  store_words,
  store_texel,
  note_storage,
  note_uniform,
  note_color,
  note_depth,
  note_value,
  note_count,
  note_index,
  note_attribute
};

enum class Subject : uint8_t { buffer, color, depth };

struct Drawing {
  Action vertex = nothing;
  Action fragment = nothing;
  std::optional<Subject> target = {};
  bool writes =
      false;  // Otherwise it tests depth for equality, or blends so as to keep the colour.
};

// The buffer and the images that hold the value, and commands on them. A reader leaves what it
// finds in `seen`, at the index of the value that it should find.
struct Bench : GraphicsFixture {
  static ImageInfo image_info(Subject subject) {
    if (subject == Subject::depth) {
      return {.format = VK_FORMAT_D16_UNORM,
              .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT};
    }
    return {.usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT |
                     VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT};
  }
  static VkImageSubresourceLayers layers(const Image& image) {
    return {image.whole().aspectMask, 0, 0, 1};
  }
  static VkBufferImageCopy texel(const Image& image, uint32_t word = 0) {
    return {word * sizeof(uint32_t), 0, 0, layers(image), {}, {1, 1, 1}};
  }

  void reset() {
    for (const Image* image : {&color, &depth, &spare}) image->write({kOld}, {texel(*image)});
    fresh.write({kNew}, {texel(fresh)});
    std::ranges::fill(data.words().first(kDataWords), kOld);
    std::ranges::fill(seen.words(), 0);
    value = kOld;
  }

  // An image is bound only for the action that uses it, as it may be an attachment otherwise.
  std::vector<Binding> bindings(Action action) const {
    const Image& sampled = action == note_color ? color : action == note_depth ? depth : fresh;
    const Image& stored = action == store_texel ? color : spare;
    std::vector<Binding> all = storage_bindings({data, seen});
    all.push_back({0, 2, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, {data.range()}});
    all.push_back({0,
                   3,
                   VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                   {},
                   {{sampler, sampled.view(), kLayout}}});
    all.push_back({0, 4, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, {}, {{{}, stored.view(), kLayout}}});
    return all;
  }

  void bind_compute(Action action) {
    programs
        .emplace_back(device, ProgramInfo{.code = shader("graphics/relay.comp"),
                                          .bindings = bindings(action),
                                          .constants = {{0, action}},
                                          .push_constants = {value}})
        .bind(commands);
  }

  void dispatch(Action action) {
    bind_compute(action);
    vkCmdDispatch(commands, 1, 1, 1);
  }

  void dispatch_indirect(VkDeviceSize offset) {
    bind_compute(note_count);
    vkCmdDispatchIndirect(commands, data, offset);
  }

  void bind_graphics(const Drawing& drawing) {
    CanvasInfo canvas = {.size = {1, 1}};
    if (drawing.target != Subject::color) canvas.colors = {};
    if (drawing.target == Subject::depth) canvas.depth = VK_FORMAT_D16_UNORM;
    GraphicsInfo info = {.vertex = shader("graphics/relay.vert"),
                         .fragment = shader("graphics/relay.frag"),
                         .bindings = bindings(std::max(drawing.vertex, drawing.fragment)),
                         .constants = {{0, drawing.vertex}, {1, drawing.fragment}},
                         .push_constants = {value},
                         .vertex_buffers = {{0, 0, VK_VERTEX_INPUT_RATE_VERTEX}},
                         .attributes = {{0, 0, VK_FORMAT_R32_UINT, 0}},
                         .topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST};
    info.depth_stencil = {
        .depthTestEnable = drawing.target == Subject::depth,
        .depthWriteEnable = drawing.writes,
        .depthCompareOp = drawing.writes ? VK_COMPARE_OP_ALWAYS : VK_COMPARE_OP_EQUAL};
    info.blend = {.blendEnable = !drawing.writes,
                  .srcColorBlendFactor = VK_BLEND_FACTOR_ZERO,
                  .dstColorBlendFactor = VK_BLEND_FACTOR_ONE,
                  .srcAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
                  .colorWriteMask = kRgba};
    pipelines.emplace_back(device, canvas, info)
        .bind(commands, {drawing.vertex == note_attribute ? data : source});
  }

  void draw(const Drawing& drawing, const std::function<void()>& command = {}) {
    const bool has_depth = drawing.target == Subject::depth;
    const VkRenderingAttachmentInfo attachment = {
        .sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
        .imageView = (has_depth ? depth : color).view(),
        .imageLayout = kLayout,
        .storeOp = has_depth && !drawing.writes ? VK_ATTACHMENT_STORE_OP_NONE
                                                : VK_ATTACHMENT_STORE_OP_STORE};
    const VkRenderingInfo rendering = {.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                                       .renderArea = {{}, {1, 1}},
                                       .layerCount = 1,
                                       .colorAttachmentCount = drawing.target == Subject::color,
                                       .pColorAttachments = &attachment,
                                       .pDepthAttachment = has_depth ? &attachment : nullptr};
    vkCmdBeginRendering(commands, &rendering);
    bind_graphics(drawing);
    command ? command() : vkCmdDraw(commands, 1, 1, 0, 0);
    vkCmdEndRendering(commands);
  }

  void copy(VkBuffer from, VkBuffer to, uint32_t first_word, uint32_t words) const {
    const VkBufferCopy region = {0, first_word * sizeof(uint32_t), words * sizeof(uint32_t)};
    vkCmdCopyBuffer(commands, from, to, 1, &region);
  }

  void upload(const Image& image) const {
    const VkBufferImageCopy region = texel(image);
    vkCmdCopyBufferToImage(commands, source, image, kLayout, 1, &region);
  }

  void download(const Image& image) const {
    const VkBufferImageCopy region = texel(image, value);
    vkCmdCopyImageToBuffer(commands, image, kLayout, seen, 1, &region);
  }

  void blit(const Image& from, const Image& to) const {
    const VkImageBlit region = {layers(from), {{}, {1, 1, 1}}, layers(to), {{}, {1, 1, 1}}};
    vkCmdBlitImage(commands, from, kLayout, to, kLayout, 1, &region, VK_FILTER_NEAREST);
  }

  void barrier(VkPipelineStageFlags from, VkAccessFlags written, VkPipelineStageFlags to,
               VkAccessFlags accessed) const {
    const VkMemoryBarrier memory = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, written, accessed};
    vkCmdPipelineBarrier(commands, from, to, 0, written != 0, &memory, 0, nullptr, 0, nullptr);
  }

  const Buffer data = Buffer(device, Words(kDataWords + 1),
                             VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT);
  const Buffer source = Buffer(device, Words(kDataWords, kNew), VK_BUFFER_USAGE_VERTEX_BUFFER_BIT);
  const Buffer draws = Buffer(device, {1, kOld, 0, 0, 1, kNew, 0, 0});
  const Buffer seen = Buffer(device, Words(kNew + 1));
  const Image color = Image(device, image_info(Subject::color));
  const Image depth = Image(device, image_info(Subject::depth));
  const Image fresh = Image(device, image_info(Subject::color));
  const Image spare = Image(device, image_info(Subject::color));
  const Owned<VkSampler> sampler = create_sampler(device);
  std::deque<Program> programs;
  std::deque<GraphicsProgram> pipelines;
  const Commands commands = Commands(device);
  uint32_t value = kOld;
};

struct Way {
  std::string_view name;
  Subject subject;
  VkPipelineStageFlags stages;
  VkAccessFlags access;
  void (*record)(Bench& bench);
  // A reader that is an attachment or writes an image: that access, and the image to look in.
  VkAccessFlags writes = 0;
  const Image Bench::*result = nullptr;
};

constexpr VkPipelineStageFlags kTransfer = VK_PIPELINE_STAGE_TRANSFER_BIT;
constexpr VkPipelineStageFlags kCompute = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
constexpr VkPipelineStageFlags kIndirect = VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT;
constexpr VkPipelineStageFlags kInput = VK_PIPELINE_STAGE_VERTEX_INPUT_BIT;
constexpr VkPipelineStageFlags kVertex = VK_PIPELINE_STAGE_VERTEX_SHADER_BIT;
constexpr VkPipelineStageFlags kFragment = VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT;
constexpr VkPipelineStageFlags kOutput = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;
constexpr VkPipelineStageFlags kTests =
    VK_PIPELINE_STAGE_EARLY_FRAGMENT_TESTS_BIT | VK_PIPELINE_STAGE_LATE_FRAGMENT_TESTS_BIT;
constexpr VkAccessFlags kTransferRead = VK_ACCESS_TRANSFER_READ_BIT;
constexpr VkAccessFlags kTransferWrite = VK_ACCESS_TRANSFER_WRITE_BIT;
constexpr VkAccessFlags kShaderRead = VK_ACCESS_SHADER_READ_BIT;
constexpr VkAccessFlags kShaderWrite = VK_ACCESS_SHADER_WRITE_BIT;
constexpr VkAccessFlags kArguments = VK_ACCESS_INDIRECT_COMMAND_READ_BIT;
constexpr VkAccessFlags kColorWrite = VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT;
constexpr std::string_view kAlignedDispatch = "an indirect dispatch";
using enum Subject;

constexpr Way kWriters[] = {
    {"a fill", buffer, kTransfer, kTransferWrite,
     [](Bench& b) { vkCmdFillBuffer(b.commands, b.data, 0, kDataWords * sizeof(uint32_t), kNew); }},
    {"a copy", buffer, kTransfer, kTransferWrite,
     [](Bench& b) { b.copy(b.source, b.data, 0, kDataWords); }},
    {"a dispatch", buffer, kCompute, kShaderWrite, [](Bench& b) { b.dispatch(store_words); }},
    {"a vertex shader", buffer, kVertex, kShaderWrite, [](Bench& b) { b.draw({store_words}); }},
    {"a fragment shader", buffer, kFragment, kShaderWrite,
     [](Bench& b) { b.draw({.fragment = store_words}); }},
    {"a copy", color, kTransfer, kTransferWrite, [](Bench& b) { b.upload(b.color); }},
    {"a blit", color, kTransfer, kTransferWrite, [](Bench& b) { b.blit(b.fresh, b.color); }},
    {"a dispatch", color, kCompute, kShaderWrite, [](Bench& b) { b.dispatch(store_texel); }},
    {"a draw", color, kOutput, kColorWrite,
     [](Bench& b) { b.draw({.target = color, .writes = true}); }},
    {"a copy", depth, kTransfer, kTransferWrite, [](Bench& b) { b.upload(b.depth); }},
    {"a draw", depth, kTests, VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT,
     [](Bench& b) { b.draw({.target = depth, .writes = true}); }},
};

constexpr Way kReaders[] = {
    {"a copy", buffer, kTransfer, kTransferRead,
     [](Bench& b) { b.copy(b.data, b.seen, b.value, 1); }},
    {"a dispatch", buffer, kCompute, kShaderRead, [](Bench& b) { b.dispatch(note_storage); }},
    {"uniforms", buffer, kCompute, VK_ACCESS_UNIFORM_READ_BIT,
     [](Bench& b) { b.dispatch(note_uniform); }},
    {"a vertex shader", buffer, kVertex, kShaderRead, [](Bench& b) { b.draw({note_storage}); }},
    {"a fragment shader", buffer, kFragment, kShaderRead,
     [](Bench& b) { b.draw({.fragment = note_storage}); }},
    {"an attribute", buffer, kInput, VK_ACCESS_VERTEX_ATTRIBUTE_READ_BIT,
     [](Bench& b) { b.draw({note_attribute}); }},
    {"an index", buffer, kInput, VK_ACCESS_INDEX_READ_BIT,
     [](Bench& b) {
       vkCmdBindIndexBuffer(b.commands, b.data, 0, VK_INDEX_TYPE_UINT32);
       b.draw({note_index}, [&] { vkCmdDrawIndexed(b.commands, 1, 1, 0, 0, 0); });
     }},
    {kAlignedDispatch, buffer, kIndirect, kArguments, [](Bench& b) { b.dispatch_indirect(0); }},
    {"an unaligned indirect dispatch", buffer, kIndirect, kArguments,
     [](Bench& b) { b.dispatch_indirect(sizeof(uint32_t)); }},
    {"an indirect draw", buffer, kIndirect, kArguments,
     [](Bench& b) {
       b.draw({note_count}, [&] { vkCmdDrawIndirect(b.commands, b.data, sizeof(uint32_t), 1, 0); });
     }},
    {"a count of draws", buffer, kIndirect, kArguments,
     [](Bench& b) {
       b.draw({note_count}, [&] {
         vkCmdDrawIndirectCount(b.commands, b.draws, 0, b.data, 0, kNew,
                                sizeof(VkDrawIndirectCommand));
       });
     }},
    {"a copy", color, kTransfer, kTransferRead, [](Bench& b) { b.download(b.color); }},
    {"a blit", color, kTransfer, kTransferRead, [](Bench& b) { b.blit(b.color, b.spare); },
     kTransferWrite, &Bench::spare},
    {"a dispatch", color, kCompute, kShaderRead, [](Bench& b) { b.dispatch(note_color); }},
    {"a fragment shader", color, kFragment, kShaderRead,
     [](Bench& b) { b.draw({.fragment = note_color}); }},
    {"blending", color, kOutput, VK_ACCESS_COLOR_ATTACHMENT_READ_BIT,
     [](Bench& b) { b.draw({.target = color}); }, kColorWrite, &Bench::color},
    {"a copy", depth, kTransfer, kTransferRead, [](Bench& b) { b.download(b.depth); }},
    {"a dispatch", depth, kCompute, kShaderRead, [](Bench& b) { b.dispatch(note_depth); }},
    {"the depth test", depth, kTests, VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_READ_BIT,
     [](Bench& b) { b.draw({.fragment = note_value, .target = depth}); }},
};

const Way& find(std::span<const Way> ways, std::string_view name, Subject subject) {
  return *std::ranges::find_if(
      ways, [&](const Way& way) { return way.name == name && way.subject == subject; });
}

void record(Bench& bench, const Way& writer, const Way& reader, bool with_barrier) {
  reader.record(bench);
  bench.barrier(reader.stages, reader.writes, writer.stages | reader.stages,
                writer.access | reader.writes);
  bench.value = kNew;
  writer.record(bench);
  if (with_barrier) {
    bench.barrier(writer.stages, writer.access, reader.stages, reader.access | reader.writes);
  }
  reader.record(bench);
}

bool can_relay(const GraphicsFixture& fixture) {
  const VkPhysicalDeviceFeatures& features = fixture.features();
  return fixture.can_draw(features.vertexPipelineStoresAndAtomics &&
                          features.fragmentStoresAndAtomics);
}

TEST_CASE("the narrowest barrier shows each write to each reader", "[barriers]") {
  const Way& writer = kWriters[GENERATE(range(size_t{0}, std::size(kWriters)))];
  Bench bench;
  if (!can_relay(bench)) return;
  for (const Way& reader : kReaders) {
    if (reader.subject != writer.subject) continue;
    // Turnip 25.0 loads gl_NumWorkGroups through UCHE, which it invalidates only for its own copy
    // of an unaligned count.
    if (bench.is_turnip() && writer.stages == kTransfer && reader.name == kAlignedDispatch)
      continue;
    INFO(writer.name << " before " << reader.name << ", subject " << int(writer.subject));
    bench.reset();
    record(bench, writer, reader, true);
    bench.commands.run();
    bench.commands.begin();
    if (reader.result) {
      const Image& image = bench.*reader.result;
      CHECK(image.read({0}, {Bench::texel(image)}) == Words{kNew});
    } else {
      CHECK(bench.seen.read() == Words{0, kOld, kNew});
    }
  }
}

TEST_CASE("each write is there for the next submission, without a barrier", "[barriers]") {
  Bench bench;
  if (!can_relay(bench)) return;
  for (const Way& writer : kWriters) {
    INFO(writer.name << ", subject " << int(writer.subject));
    bench.reset();
    bench.value = kNew;
    writer.record(bench);
    check(vkEndCommandBuffer(bench.commands), "vkEndCommandBuffer");
    bench.commands.submit();
    bench.commands.begin();
    find(kReaders, "a copy", writer.subject).record(bench);
    bench.commands.run();
    bench.commands.begin();
    CHECK(bench.seen.read()[kNew] == kNew);
  }
}

TEST_CASE("child: no barrier", "[.][child]") {
  for (const auto& [subject, writer, reader] :
       {std::tuple(buffer, "a dispatch", "uniforms"), {color, "a draw", "a dispatch"}}) {
    Bench bench;
    bench.reset();
    record(bench, find(kWriters, writer, subject), find(kReaders, reader, subject), false);
    CHECK_THROWS(bench.commands.run());
    bench.log.take();
  }
}

TEST_CASE("without a barrier the simulator reports a stale read", "[.][scoria]") {
  CHECK_THAT(run_child("", "child: no barrier"), contains("stale check: a read at") &&
                                                     contains("what a dispatch wrote") &&
                                                     contains("what a draw wrote"));
}

}  // namespace
}  // namespace scoria::test
