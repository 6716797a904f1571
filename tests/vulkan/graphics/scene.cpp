#include "vulkan/graphics/scene.h"

#include <bit>
#include <cmath>
#include <cstring>

#include "sim/core/job.h"
#include "sim/core/raster/draw.h"
#include "util/random.h"
#include "util/text.h"
#include "vulkan/harness/commands.h"

namespace scoria::test {
namespace {

// An attachment as the simulator's rasteriser sees it. Its samples are layers.
class HostSurface : public sim::Surface {
 public:
  HostSurface(sim::AddressSpace& space, uint64_t base, const ImageInfo& info,
              VkImageAspectFlags aspect)
      : image(info, base, aspect), base_(base) {
    format = image.format;
    space.map({.address = base, .size = bytes_of(image.words()), .bytes = image.block({})});
  }

  uint64_t address(const sim::SamplePlace& place) const override {
    return base_ + uint64_t{format.bytes} *
                       ((place.sample * image.height + place.y) * image.width + place.x);
  }

  Texel resolved(uint32_t x, uint32_t y) const {
    if (image.depth == 1) return image.load({0, x, y});
    Vector4 sum = {};
    for (uint32_t sample = 0; sample < image.depth; sample++) {
      const Texel texel = image.load({0, x, y, sample});
      for (unsigned i = 0; i < 4; i++)
        sum[i] += as_float(texel[i]) / static_cast<float>(image.depth);
    }
    return std::bit_cast<Texel>(sum);
  }

  HostImage image;

 private:
  uint64_t base_;
};

// scene.vert and scene.frag.
class HostShaders : public sim::Shaders {
 public:
  HostShaders(const Scene& scene, const sim::RasterState& raster)
      : scene_(scene), raster_(raster) {}

  void shade_vertices(sim::VertexBatch& batch) override {
    const int32_t offset =
        scene_.indices.empty() ? static_cast<int32_t>(scene_.first) : scene_.vertex_offset;
    for (size_t i = 0; i < batch.indices.size(); i++) {
      const SceneVertex& from = scene_.vertices.at(batch.indices[i] + offset);
      sim::Vertex& to = batch.vertices[i];
      to = {from.position, {from.clip_distance, from.cull_distance}, from.point_size};
      to.position[0] +=
          from.position[3] * static_cast<float>(scene_.first_instance + batch.instance) / 8;
      std::memcpy(to.varyings.data(), from.color.data(), sizeof from.color);
    }
  }

  void shade_fragments(std::span<sim::Quad> quads) override {
    for (sim::Quad& quad : quads) {
      for (unsigned pixel = 0; pixel < 4; pixel++) {
        const Texel color = std::bit_cast<Texel>(shade(quad, pixel));
        const uint32_t x = quad.x + pixel % 2;
        sim::Fragment& fragment = quad.fragments[pixel];
        fragment.colors = {color, {color[3], color[2], color[1], color[0]}};
        fragment.depth = flat(*quad.primitive)[3];
        if (scene_.variant == "depth") fragment.sample_mask = ~x;
        if (scene_.shading == Shading::discard && (x + quad.y + pixel / 2) % 3 == 0)
          fragment.sample_mask = 0;
      }
    }
  }

 private:
  static Vector4 color_of(const sim::Vertex& vertex) {
    Vector4 color;
    std::memcpy(color.data(), vertex.varyings.data(), sizeof color);
    return color;
  }
  static Vector4 flat(const sim::Primitive& primitive) {
    return color_of(*primitive.vertices[primitive.provoking]);
  }
  static Vector4 mix(const sim::Primitive& primitive, sim::Barycentrics at) {
    Vector4 color = color_of(*primitive.vertices[0]);
    for (unsigned i = 0; i < 4; i++) {
      color[i] += at.i * (color_of(*primitive.vertices[1])[i] - color[i]) +
                  at.j * (color_of(*primitive.vertices[2])[i] - color[i]);
    }
    return color;
  }

  Vector4 shade(const sim::Quad& quad, unsigned pixel) const {
    const sim::Primitive& primitive = *quad.primitive;
    const sim::SamplePosition position =
        scene_.variant == "samples" ? raster_.sample_positions[quad.sample] : sim::SamplePosition{};
    const sim::Point at = quad.at(pixel, position);
    const auto linear = [&](sim::Point point) { return mix(primitive, primitive.linear(point)); };
    const Vector4 own = flat(primitive);
    switch (scene_.shading) {
      case Shading::linear:
        return linear(at);
      case Shading::flat:
        return own;
      case Shading::centroid:
        return mix(primitive, primitive.perspective(quad.centroid(pixel, raster_)));
      case Shading::frag_coord:
        return {at.x / 32, at.y / 32, primitive.depth(at), primitive.reciprocal_w(at) / 2};
      case Shading::facing:
        return primitive.front ? own : Vector4{own[3], own[2], own[1], own[0]};
      case Shading::point_coord:
        return {primitive.linear(at).i, primitive.linear(at).j, own[2], own[3]};
      case Shading::derivatives: {
        const auto slope = [&](sim::Point next, unsigned i) {
          return 0.5F + 2 * (linear(next)[i] - linear(at)[i]);
        };
        return {slope({at.x + 1, at.y}, 0), slope({at.x + 1, at.y}, 1), slope({at.x, at.y + 1}, 0),
                slope({at.x, at.y + 1}, 1)};
      }
      case Shading::sample_values:
        return {static_cast<float>(position.x * position.x) / 256,
                static_cast<float>(position.y * position.y) / 256, quad.sample == 1 ? 1.0F : 0,
                static_cast<float>(quad.coverage[pixel]) / 16};
      case Shading::at_offset:
        return linear(quad.at(pixel, {12, 2}));
      case Shading::at_sample:
        return linear(quad.at(pixel, raster_.sample_positions[2]));
      default:
        return mix(primitive, primitive.perspective(at));
    }
  }

  const Scene& scene_;
  const sim::RasterState& raster_;
};

sim::RasterState raster_state(const Scene& scene, const GraphicsInfo& info) {
  const VkPipelineRasterizationStateCreateInfo& raster = info.raster;
  const VkViewport& view = *info.viewport;
  const auto [corner, size] = *info.scissor;
  const auto whole = [](auto value) { return static_cast<int32_t>(value); };
  const sim::Rectangle area = {whole(view.x), whole(std::min(view.y, view.y + view.height)),
                               whole(view.x + view.width),
                               whole(std::max(view.y, view.y + view.height))};
  const sim::DepthBias bias =
      raster.depthBiasEnable ? sim::DepthBias{raster.depthBiasConstantFactor,
                                              raster.depthBiasSlopeFactor, raster.depthBiasClamp}
                             : sim::DepthBias{};
  return {.discard = raster.rasterizerDiscardEnable == VK_TRUE,
          .clip_near = !raster.depthClampEnable,
          .clip_far = !raster.depthClampEnable,
          .clip_distances = static_cast<uint8_t>(scene.distances ? 1 : 0),
          .cull_distances = static_cast<uint8_t>(scene.distances ? 2 : 0),
          .viewports = {{{{view.width / 2, view.height / 2, view.maxDepth - view.minDepth},
                          {view.x + view.width / 2, view.y + view.height / 2, view.minDepth},
                          intersect(area, {corner.x, corner.y, corner.x + whole(size.width),
                                           corner.y + whole(size.height)}),
                          std::min(view.minDepth, view.maxDepth),
                          std::max(view.minDepth, view.maxDepth)}}},
          .front_clockwise = raster.frontFace == VK_FRONT_FACE_CLOCKWISE,
          .cull_front = (raster.cullMode & VK_CULL_MODE_FRONT_BIT) != 0,
          .cull_back = (raster.cullMode & VK_CULL_MODE_BACK_BIT) != 0,
          .polygon_mode = static_cast<sim::PolygonMode>(raster.polygonMode),
          .front_bias = bias,
          .back_bias = bias,
          .line_width = raster.lineWidth,
          .samples = scene.canvas.samples,
          .sample_positions = sim::standard_sample_positions(scene.canvas.samples),
          .sample_mask = info.sample_mask};
}

sim::DepthStencilState depth_stencil_state(const GraphicsInfo& info) {
  const auto face = [](const VkStencilOpState& state) {
    const auto op = [](VkStencilOp value) { return static_cast<sim::StencilOp>(value); };
    const auto byte = [](uint32_t value) { return static_cast<uint8_t>(value); };
    return sim::StencilFace{static_cast<sim::Compare>(state.compareOp),
                            op(state.failOp),
                            op(state.depthFailOp),
                            op(state.passOp),
                            byte(state.reference),
                            byte(state.compareMask),
                            byte(state.writeMask)};
  };
  const VkPipelineDepthStencilStateCreateInfo& tests = info.depth_stencil;
  return {.depth_test = tests.depthTestEnable == VK_TRUE,
          .depth_write = tests.depthWriteEnable == VK_TRUE,
          .depth_compare = static_cast<sim::Compare>(tests.depthCompareOp),
          .depth_clamp = info.raster.depthClampEnable == VK_TRUE,
          .bounds_test = tests.depthBoundsTestEnable == VK_TRUE,
          .min_bound = tests.minDepthBounds,
          .max_bound = tests.maxDepthBounds,
          .stencil_test = tests.stencilTestEnable == VK_TRUE,
          .front = face(tests.front),
          .back = face(tests.back)};
}

sim::ColorTarget color_target(const GraphicsInfo& info, const sim::Surface& surface) {
  const auto equation = [](VkBlendFactor source, VkBlendFactor target, VkBlendOp op) {
    return sim::BlendEquation{static_cast<sim::BlendFactor>(source),
                              static_cast<sim::BlendFactor>(target), static_cast<sim::BlendOp>(op)};
  };
  // Vulkan's numbers are the same truth tables, read from the other end.
  const unsigned op = info.logic_op.value_or(VK_LOGIC_OP_COPY);
  const VkPipelineColorBlendAttachmentState& blend = info.blend;
  return {&surface,
          static_cast<uint8_t>(blend.colorWriteMask),
          blend.blendEnable == VK_TRUE,
          equation(blend.srcColorBlendFactor, blend.dstColorBlendFactor, blend.colorBlendOp),
          equation(blend.srcAlphaBlendFactor, blend.dstAlphaBlendFactor, blend.alphaBlendOp),
          static_cast<uint8_t>((op & 1) << 3 | (op & 2) << 1 | (op & 4) >> 1 | op >> 3)};
}

Words index_words(const Scene& scene) {
  if (scene.index_type == VK_INDEX_TYPE_UINT32 && !scene.indices.empty()) return scene.indices;
  Words words(scene.indices.size() / 2 + 1);
  for (size_t i = 0; i < scene.indices.size(); i++)
    words[i / 2] |= (scene.indices[i] & 0xffff) << 16 * (i % 2);
  return words;
}

uint32_t element_count(const Scene& scene) {
  return (scene.indices.empty() ? count_of(scene.vertices) : count_of(scene.indices)) - scene.first;
}

// What the canvas ought to hold.
class Reference {
 public:
  // Also gives the canvas its first contents, unless it is to be cleared.
  Reference(const Scene& scene, const Canvas& canvas) : scene_(scene) {
    const CanvasInfo& info = scene.canvas;
    for (size_t i = 0; i < info.colors.size(); i++)
      add(canvas.color(i), VK_IMAGE_ASPECT_COLOR_BIT, std::bit_cast<Texel>(info.clear_color));
    const VkImageAspectFlags aspects = aspects_of(info.depth);
    if (aspects & VK_IMAGE_ASPECT_DEPTH_BIT)
      depth_ = &add(canvas.depth(), VK_IMAGE_ASPECT_DEPTH_BIT, float_texel(info.clear_depth.depth));
    if (aspects & VK_IMAGE_ASPECT_STENCIL_BIT)
      stencil_ = &add(canvas.depth(), VK_IMAGE_ASPECT_STENCIL_BIT, {info.clear_depth.stencil});
  }

  uint64_t draw(const GraphicsInfo& info) {
    sim::DrawState state{
        .raster = raster_state(scene_, info),
        .shader = {.enabled = scene_.variant != "none",
                   .early_tests = scene_.variant == "early",
                   .writes_depth = scene_.variant == "depth",
                   .shaded_samples =
                       scene_.variant == "samples" ? scene_.canvas.samples : VK_SAMPLE_COUNT_1_BIT},
        .depth_stencil = depth_stencil_state(info),
        .color = {.constant = info.blend_constant, .alpha_to_coverage = info.alpha_to_coverage}};
    state.depth_stencil.depth = depth_;
    state.depth_stencil.stencil = stencil_;
    for (size_t i = 0; i < scene_.canvas.colors.size(); i++)
      state.color.targets[i] = color_target(info, surfaces_[i]);

    sim::DrawCall call{static_cast<sim::Topology>(info.topology), element_count(scene_),
                       scene_.instances};
    Words indices = index_words(scene_);
    if (!scene_.indices.empty()) {
      space_.map({.address = kSpacing / 2,
                  .size = bytes_of(indices),
                  .bytes = reinterpret_cast<std::byte*>(indices.data())});
      call.index_bytes = scene_.index_type == VK_INDEX_TYPE_UINT32 ? 4 : 2;
      call.index_address = kSpacing / 2 + uint64_t{scene_.first} * call.index_bytes;
      if (info.restart) call.restart = ~0U;
    }
    sim::Job job(space_);
    HostShaders shaders(scene_, state.raster);
    return sim::draw(job, state, call, shaders);
  }

  void check() const {
    for (size_t i = 0; i < surfaces_.size(); i++) {
      if (images_[i]->info().samples == VK_SAMPLE_COUNT_1_BIT) check(surfaces_[i], *images_[i]);
    }
  }

 private:
  static constexpr uint64_t kSpacing = 1 << 24;

  HostSurface& add(const Image& image, VkImageAspectFlags aspect, const Texel& clear) {
    images_.push_back(&image);
    ImageInfo info = image.info();
    info.layers = scene_.canvas.samples;
    HostSurface& surface = surfaces_.emplace_back(space_, images_.size() * kSpacing, info, aspect);
    if (scene_.canvas.load == VK_ATTACHMENT_LOAD_OP_LOAD) {
      surface.image.upload(image);
    } else {
      for (const TexelPlace& place : surface.image.places()) surface.image.store(place, clear);
    }
    return surface;
  }

  void check(const HostSurface& expected, const Image& image) const {
    const HostImage actual = HostImage(image.info(), 1, expected.image.aspect()).download(image);
    const bool integer = actual.format.integer();
    const Tolerance tolerance = {actual.aspect() == VK_IMAGE_ASPECT_DEPTH_BIT ? 2e-4
                                                                              : scene_.tolerance};
    unsigned misses = 0;
    std::string first;
    for (const TexelPlace& place : actual.places()) {
      const Texel wanted = expected.resolved(place.x, place.y);
      if (near(actual.load(place), wanted, integer, tolerance) || misses++ != 0) continue;
      first =
          fmt::format("in aspect {}, ({}, {}) is {}, expected {}", actual.aspect(), place.x,
                      place.y, describe(actual.load(place), integer), describe(wanted, integer));
    }
    INFO(first);
    CHECK(misses <= scene_.misses);
  }

  const Scene& scene_;
  sim::AddressSpace space_;
  std::deque<HostSurface> surfaces_;  // The colours come first.
  std::vector<const Image*> images_;
  const sim::Surface* depth_ = nullptr;
  const sim::Surface* stencil_ = nullptr;
};

GraphicsInfo pipeline_of(const Scene& scene) {
  GraphicsInfo info = scene.state;
  info.vertex = shader(scene.distances ? "graphics/scene_distances.vert" : "graphics/scene.vert");
  if (scene.variant != "none")
    info.fragment = shader(scene.variant.empty() ? "graphics/scene.frag"
                                                 : "graphics/scene_" + scene.variant + ".frag");
  info.constants = {{0, static_cast<uint32_t>(scene.shading)}};
  info.vertex_buffers = {{0, sizeof(SceneVertex)}};
  info.attributes = {{0, 0, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(SceneVertex, position)},
                     {1, 0, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(SceneVertex, color)},
                     {2, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(SceneVertex, point_size)}};
  return info;
}

// Returns the result of an occlusion query.
uint64_t draw_on_device(const Device& device, const Scene& scene, const Canvas& canvas,
                        const GraphicsProgram& program) {
  Words words(bytes_of(scene.vertices) / sizeof(uint32_t));
  std::memcpy(words.data(), scene.vertices.data(), bytes_of(scene.vertices));
  const Buffer vertices(device, words, VK_BUFFER_USAGE_VERTEX_BUFFER_BIT);
  const Buffer indices(device, index_words(scene), VK_BUFFER_USAGE_INDEX_BUFFER_BIT);
  const bool indexed = !scene.indices.empty();
  const uint32_t count = element_count(scene);
  const Buffer arguments(
      device, {kUntouched, count, scene.instances, scene.first,
               indexed ? static_cast<uint32_t>(scene.vertex_offset) : scene.first_instance,
               scene.first_instance});
  const Owned<VkQueryPool> query = device.create(vkCreateQueryPool, vkDestroyQueryPool,
                                                 {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                                  .queryType = VK_QUERY_TYPE_OCCLUSION,
                                                  .queryCount = 1});

  const Commands commands(device);
  vkCmdResetQueryPool(commands, query, 0, 1);
  canvas.begin(commands);
  program.bind(commands, {vertices});
  vkCmdBeginQuery(
      commands, query, 0,
      device.features().core.features.occlusionQueryPrecise ? VK_QUERY_CONTROL_PRECISE_BIT : 0);
  if (indexed) vkCmdBindIndexBuffer(commands, indices, 0, scene.index_type);
  if (scene.indirect) {
    (indexed ? vkCmdDrawIndexedIndirect : vkCmdDrawIndirect)(commands, arguments, sizeof(uint32_t),
                                                             1, 0);
  } else if (indexed) {
    vkCmdDrawIndexed(commands, count, scene.instances, scene.first, scene.vertex_offset,
                     scene.first_instance);
  } else {
    vkCmdDraw(commands, count, scene.instances, scene.first, scene.first_instance);
  }
  vkCmdEndQuery(commands, query, 0);
  vkCmdEndRendering(commands);
  commands.run();

  uint64_t samples = 0;
  check(vkGetQueryPoolResults(device, query, 0, 1, sizeof samples, &samples, sizeof samples,
                              VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
        "vkGetQueryPoolResults");
  return samples;
}

}  // namespace

std::vector<SceneVertex> random_vertices(size_t count, uint64_t seed) {
  Random random(seed);
  const auto fraction = [&](uint32_t steps) {
    return static_cast<float>(random.below(steps)) / static_cast<float>(steps);
  };
  std::vector<SceneVertex> vertices(count);
  for (SceneVertex& vertex : vertices) {
    const float w = std::ldexp(0.5F, static_cast<int>(random.below(3)));
    vertex.position = {(2 * fraction(128) - 1) * w, (2 * fraction(128) - 1) * w, fraction(1000) * w,
                       w};
    vertex.color = {fraction(1000), fraction(1000), fraction(1000), fraction(1000)};
  }
  return vertices;
}

bool GraphicsFixture::is_turnip() const {
  VkPhysicalDeviceDriverProperties driver{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
  VkPhysicalDeviceProperties2 properties{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &driver};
  vkGetPhysicalDeviceProperties2(device.physical(), &properties);
  return driver.driverID == VK_DRIVER_ID_MESA_TURNIP;
}

VkFormat GraphicsFixture::depth_stencil_format() const {
  return supports(VK_FORMAT_D24_UNORM_S8_UINT, VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT)
             ? VK_FORMAT_D24_UNORM_S8_UINT
             : VK_FORMAT_D32_SFLOAT_S8_UINT;
}

void GraphicsFixture::check_scene(const Scene& scene) const {
  INFO((scene.state.dynamic ? "dynamic state" : "static state"));
  const Canvas canvas(device, scene.canvas);
  const GraphicsProgram program(device, scene.canvas, pipeline_of(scene));
  Reference reference(scene, canvas);
  const uint64_t expected = reference.draw(program.info());
  const uint64_t samples = draw_on_device(device, scene, canvas, program);
  reference.check();
  if (scene.misses != 0) return;
  if (features().occlusionQueryPrecise) {
    CHECK(samples == expected);
  } else {
    CHECK((samples != 0) == (expected != 0));
  }
}

}  // namespace scoria::test
