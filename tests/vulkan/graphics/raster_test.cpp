// The fixed functions of a draw.
#include "vulkan/graphics/scene.h"

namespace scoria::test {
namespace {

constexpr VkPipelineDepthStencilStateCreateInfo kDepthLess = {
    .depthTestEnable = VK_TRUE, .depthWriteEnable = VK_TRUE, .depthCompareOp = VK_COMPARE_OP_LESS};

Scene triangles(uint64_t seed = 1, size_t count = 8) {
  return {.vertices = random_vertices(3 * count, seed)};
}

Scene with_depth(VkFormat format, uint64_t seed = 1) {
  Scene scene = triangles(seed);
  scene.canvas.depth = format;
  scene.state.depth_stencil = kDepthLess;
  return scene;
}

// Each triangle lies at one of three depths, around that of the clear.
Scene in_layers(VkFormat format) {
  Scene scene = with_depth(format, 5);
  scene.canvas.clear_depth.depth = 0.375;
  for (size_t i = 0; i < scene.vertices.size(); i++) {
    Vector4& position = scene.vertices[i].position;
    position[2] = position[3] * static_cast<float>(2 + i / 3 % 3) / 8;
  }
  return scene;
}

TEST_CASE_METHOD(GraphicsFixture, "a triangle", "[raster]") {
  if (can_draw()) check_scene(triangles(2, 1));
}

TEST_CASE_METHOD(GraphicsFixture, "the inputs of a fragment shader", "[raster]") {
  if (!can_draw()) return;
  for (const Shading shading :
       {Shading::smooth, Shading::linear, Shading::flat, Shading::centroid, Shading::frag_coord,
        Shading::facing, Shading::derivatives, Shading::discard}) {
    CAPTURE(shading);
    Scene scene = triangles();
    scene.shading = shading;
    check_scene(scene);
  }
}

TEST_CASE_METHOD(GraphicsFixture, "many small triangles in one wave", "[raster]") {
  if (!can_draw()) return;
  Scene scene = triangles(3, 150);
  scene.shading = Shading::facing;
  for (size_t i = 0; i < scene.vertices.size(); i++) {
    const Vector4 first = scene.vertices[i - i % 3].position;
    const float side = first[3] * (i / 3 % 2 == 0 ? 0.125F : -0.125F);
    if (i % 3 != 0)
      scene.vertices[i].position = {first[0] + (i % 3 == 1 ? side : 0),
                                    first[1] + (i % 3 == 2 ? first[3] / 8 : 0), first[2], first[3]};
  }
  check_scene(scene);
}

TEST_CASE_METHOD(GraphicsFixture, "strips and fans, with restarts", "[raster]") {
  if (!can_draw()) return;
  Scene scene = triangles(4);
  scene.shading = Shading::facing;
  for (const auto topology :
       {VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP, VK_PRIMITIVE_TOPOLOGY_TRIANGLE_FAN}) {
    CAPTURE(topology);
    scene.state = {.topology = topology};
    scene.indices = {};
    check_scene(scene);
    scene.state.restart = true;
    scene.indices = {5, 2, 7, 1, 9, ~0U, 3, 4, ~0U, ~0U, 11, 12, 13, 14, 0, 20, ~0U, 8, 6, 10};
    for (const auto type : {VK_INDEX_TYPE_UINT16, VK_INDEX_TYPE_UINT32}) {
      scene.index_type = type;
      scene.state.dynamic = type == VK_INDEX_TYPE_UINT32;
      check_scene(scene);
    }
  }
}

TEST_CASE_METHOD(GraphicsFixture, "the arguments of a draw", "[raster]") {
  if (!can_draw()) return;
  for (const bool indexed : {false, true}) {
    for (const bool indirect : {false, true}) {
      CAPTURE(indexed, indirect);
      Scene scene = triangles(6, 4);
      // The instances move to the right, and are to stay in view.
      for (SceneVertex& vertex : scene.vertices)
        vertex.position[0] = (vertex.position[0] - vertex.position[3]) / 2;
      if (indexed) scene.indices = {0, 0, 4, 9, 3, 7, 7, 5, 13, 6, 8, 10, 12};
      scene.first = 2;
      scene.vertex_offset = -2;
      scene.instances = 3;
      scene.first_instance = indirect && !features().drawIndirectFirstInstance ? 0 : 2;
      scene.indirect = indirect;
      check_scene(scene);
    }
  }
}

TEST_CASE_METHOD(GraphicsFixture, "culling", "[raster]") {
  if (!can_draw()) return;
  Scene scene = triangles();
  scene.shading = Shading::facing;
  for (uint32_t i = 0; i < 8; i++) {
    CAPTURE(i);
    scene.state.raster.cullMode = i % 4;
    scene.state.raster.frontFace = static_cast<VkFrontFace>(i / 4);
    scene.state.dynamic = i % 3 == 1;
    check_scene(scene);
  }
  scene.state.raster = {.rasterizerDiscardEnable = VK_TRUE, .lineWidth = 1};
  check_scene(scene);
}

TEST_CASE_METHOD(GraphicsFixture, "the viewport and the scissor", "[raster]") {
  if (!can_draw()) return;
  Scene scene = with_depth(VK_FORMAT_D32_SFLOAT);
  scene.shading = Shading::facing;
  scene.canvas.size = {45, 27};
  scene.state.viewport = {3, 22, 32, -16, 0.75, 0.25};
  scene.state.scissor = {{5, 7}, {27, 19}};
  scene.state.dynamic = GENERATE(false, true);
  check_scene(scene);
}

TEST_CASE_METHOD(GraphicsFixture, "clipping", "[raster]") {
  if (!can_draw()) return;
  Scene scene = with_depth(VK_FORMAT_D32_SFLOAT, 7);
  // The corners that clipping makes are snapped.
  scene.misses = 4;
  scene.shading = GENERATE(Shading::smooth, Shading::flat);
  for (SceneVertex& vertex : scene.vertices) {
    const auto [x, y, z, w] = vertex.position;
    vertex.position = {3 * x, 2 * y, 3 * z - w, w};
  }
  SECTION("to the view volume") { scene.vertices[4].position[3] = -0.25; }
  SECTION("with depths clamped instead") {
    if (!has_features(features().depthClamp)) return;
    scene.state.raster.depthClampEnable = VK_TRUE;
    scene.state.viewport = {0, 0, 32, 32, 0.25, 0.75};
  }
  SECTION("by distances") {
    if (!has_features(features().shaderClipDistance && features().shaderCullDistance)) return;
    scene.distances = true;
    for (SceneVertex& vertex : scene.vertices) {
      vertex.clip_distance = vertex.color[0] - 0.3F;
      vertex.cull_distance = vertex.color[1] - 0.6F;
    }
  }
  check_scene(scene);
}

TEST_CASE_METHOD(GraphicsFixture, "points", "[raster]") {
  if (!can_draw()) return;
  Scene scene = triangles();
  scene.state.topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST;
  scene.shading = Shading::point_coord;
  for (size_t i = 0; i < scene.vertices.size(); i++) {
    SceneVertex& vertex = scene.vertices[i];
    // Off the edges of pixels.
    for (const size_t axis : {0, 1}) vertex.position[axis] += vertex.position[3] / 128;
    vertex.point_size = features().largePoints ? static_cast<float>(1 + i % 6) : 1;
  }
  check_scene(scene);
}

// Along the axes and from the edge of one pixel to another's, where all of Vulkan's algorithms
// agree but for the ends.
TEST_CASE_METHOD(GraphicsFixture, "lines", "[raster]") {
  if (!can_draw()) return;
  Scene scene = {.vertices = random_vertices(4)};
  const float corners[4][2] = {{3, 4.5}, {28, 4.5}, {25.5, 9}, {25.5, 30}};
  for (size_t i = 0; i < 4; i++) {
    Vector4& position = scene.vertices[i].position;
    for (const size_t axis : {0, 1}) position[axis] = (corners[i][axis] / 16 - 1) * position[3];
  }
  scene.state.topology = VK_PRIMITIVE_TOPOLOGY_LINE_LIST;
  scene.misses = 2;
  SECTION("a list") {}
  SECTION("a strip") {
    scene.state.topology = VK_PRIMITIVE_TOPOLOGY_LINE_STRIP;
    scene.state.restart = true;
    scene.indices = {1, 0, 1, ~0U, 3, 2};
    scene.shading = Shading::flat;
  }
  SECTION("wide") {
    if (!has_features(features().wideLines)) return;
    scene.state.raster.lineWidth = 3;
    scene.state.dynamic = true;
    scene.misses = 6;
  }
  check_scene(scene);
}

TEST_CASE_METHOD(GraphicsFixture, "every depth format", "[raster]") {
  if (!can_draw()) return;
  for (const VkFormat format :
       {VK_FORMAT_D16_UNORM, VK_FORMAT_X8_D24_UNORM_PACK32, VK_FORMAT_D32_SFLOAT,
        VK_FORMAT_D24_UNORM_S8_UINT, VK_FORMAT_D32_SFLOAT_S8_UINT}) {
    if (!supports(format, VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT)) continue;
    INFO(test_format(format).name);
    Scene scene = with_depth(format);
    scene.canvas.load = VK_ATTACHMENT_LOAD_OP_LOAD;
    scene.misses = 1;
    check_scene(scene);
  }
}

TEST_CASE_METHOD(GraphicsFixture, "every depth comparison", "[raster]") {
  if (!can_draw()) return;
  Scene scene = in_layers(VK_FORMAT_D16_UNORM);
  for (int compare = VK_COMPARE_OP_NEVER; compare <= VK_COMPARE_OP_ALWAYS; compare++) {
    CAPTURE(compare);
    scene.state.depth_stencil.depthCompareOp = static_cast<VkCompareOp>(compare);
    scene.state.depth_stencil.depthWriteEnable = compare % 3 != 0;
    scene.state.dynamic = compare % 2 == 0;
    check_scene(scene);
  }
}

TEST_CASE_METHOD(GraphicsFixture, "depth bias and bounds", "[raster]") {
  if (!can_draw()) return;
  Scene scene = with_depth(VK_FORMAT_D16_UNORM);
  scene.state.dynamic = GENERATE(false, true);
  scene.misses = 1;
  VkPipelineRasterizationStateCreateInfo& raster = scene.state.raster;
  SECTION("bias") {
    raster.depthBiasEnable = VK_TRUE;
    raster.depthBiasConstantFactor = 3;
    raster.depthBiasSlopeFactor = 1.5;
    raster.depthBiasClamp = features().depthBiasClamp ? 0.04F : 0;
  }
  SECTION("bounds") {
    if (!has_features(features().depthBounds)) return;
    scene.canvas.load = VK_ATTACHMENT_LOAD_OP_LOAD;
    scene.state.depth_stencil.depthBoundsTestEnable = VK_TRUE;
    scene.state.depth_stencil.minDepthBounds = 0.25;
    scene.state.depth_stencil.maxDepthBounds = 0.75;
  }
  check_scene(scene);
}

TEST_CASE_METHOD(GraphicsFixture, "the depth test and the shader", "[raster]") {
  if (!can_draw()) return;
  Scene scene = with_depth(VK_FORMAT_D32_SFLOAT);
  scene.variant = GENERATE(as<std::string>(), "", "early", "depth", "none");
  CAPTURE(scene.variant);
  scene.shading = Shading::discard;
  if (scene.variant == "none") scene.canvas.colors = {};
  // Whether early tests count the samples that are then discarded is left open.
  scene.misses = scene.variant == "early" ? 1 : 0;
  check_scene(scene);
}

TEST_CASE_METHOD(GraphicsFixture, "every stencil operation", "[raster]") {
  if (!can_draw()) return;
  Scene scene = in_layers(depth_stencil_format());
  scene.canvas.load = VK_ATTACHMENT_LOAD_OP_LOAD;
  scene.state.depth_stencil.stencilTestEnable = VK_TRUE;
  scene.misses = scene.canvas.depth == VK_FORMAT_D32_SFLOAT_S8_UINT ? 0 : 1;
  for (uint32_t i = 0; i < 8; i++) {
    CAPTURE(i);
    const auto op = [i](uint32_t shift) { return static_cast<VkStencilOp>((i + shift) % 8); };
    scene.state.depth_stencil.front = {op(0), op(1), op(3), static_cast<VkCompareOp>(i),
                                       0x13,  0xff,  0xf2};
    scene.state.depth_stencil.back = {op(5), op(2), op(7), static_cast<VkCompareOp>(7 - i),
                                      0xc1,  0x7e,  0x41};
    scene.state.dynamic = i % 2 == 0;
    check_scene(scene);
  }
}

// Few triangles, since each one over another adds to the error.
Scene blended(VkFormat format = VK_FORMAT_R8G8B8A8_UNORM) {
  Scene scene = triangles(1, 3);
  scene.canvas.colors = {format};
  scene.canvas.load = VK_ATTACHMENT_LOAD_OP_LOAD;
  scene.state.blend = {VK_TRUE,
                       VK_BLEND_FACTOR_SRC_ALPHA,
                       VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
                       VK_BLEND_OP_ADD,
                       VK_BLEND_FACTOR_ONE_MINUS_DST_ALPHA,
                       VK_BLEND_FACTOR_SRC_ALPHA,
                       VK_BLEND_OP_ADD,
                       kRgba};
  scene.state.blend_constant = {0.2F, 0.9F, 0.5F, 0.7F};
  scene.tolerance = 0.02;
  return scene;
}

TEST_CASE_METHOD(GraphicsFixture, "every blend factor and operation", "[raster]") {
  if (!can_draw()) return;
  Scene scene = blended();
  const uint32_t factors = features().dualSrcBlend ? 19 : 15;
  for (uint32_t i = 0; i < factors; i++) {
    CAPTURE(i);
    const auto factor = [&](uint32_t shift) {
      return static_cast<VkBlendFactor>((i + shift) % factors);
    };
    scene.state.blend = {VK_TRUE,
                         factor(0),
                         factor(5),
                         static_cast<VkBlendOp>(i % 3),
                         factor(2),
                         factor(11),
                         static_cast<VkBlendOp>(i % 5),
                         kRgba};
    scene.variant =
        std::max({factor(0), factor(5), factor(2), factor(11)}) >= VK_BLEND_FACTOR_SRC1_COLOR
            ? "dual"
            : "";
    scene.state.dynamic = i % 2 == 0;
    check_scene(scene);
  }
}

TEST_CASE_METHOD(GraphicsFixture, "blending in every format", "[raster]") {
  if (!can_draw()) return;
  for (const TestFormat& format : test_formats()) {
    if (!supports(format.vulkan, VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BLEND_BIT) ||
        format.layout.codec != sim::Codec::plain || format.layout.integer() ||
        aspects_of(format.vulkan) != VK_IMAGE_ASPECT_COLOR_BIT)
      continue;
    INFO(format.name);
    Scene scene = blended(format.vulkan);
    // A blender may round a source to the format first, even to its one or two bits of alpha.
    const uint8_t alpha_bits = format.layout.channels[3].bits;
    if (alpha_bits == 1 || alpha_bits == 2)
      scene.state.blend = {VK_TRUE,
                           VK_BLEND_FACTOR_CONSTANT_COLOR,
                           VK_BLEND_FACTOR_ONE_MINUS_CONSTANT_COLOR,
                           VK_BLEND_OP_ADD,
                           VK_BLEND_FACTOR_ZERO,
                           VK_BLEND_FACTOR_ONE,
                           VK_BLEND_OP_ADD,
                           kRgba};
    scene.tolerance = format.layout.channels[0].bits < 8 ? 0.14 : 0.04;
    check_scene(scene);
  }
}

TEST_CASE_METHOD(GraphicsFixture, "two targets, and write masks", "[raster]") {
  if (!can_draw()) return;
  Scene scene = blended();
  scene.canvas.colors = {VK_FORMAT_B8G8R8A8_UNORM, VK_FORMAT_R16G16B16A16_SFLOAT};
  scene.state.blend = {.colorWriteMask = GENERATE(0xfU, 0x1U, 0xaU, 0U)};
  check_scene(scene);
}

TEST_CASE_METHOD(GraphicsFixture, "every logic operation", "[raster]") {
  if (!can_draw(features().logicOp)) return;
  Scene scene = blended();
  scene.shading = Shading::flat;
  scene.state.blend = {.colorWriteMask = kRgba};
  for (SceneVertex& vertex : scene.vertices) {
    for (float& value : vertex.color)
      value = static_cast<float>(static_cast<int>(value * 255)) / 255;
  }
  for (int op = VK_LOGIC_OP_CLEAR; op <= VK_LOGIC_OP_SET; op++) {
    CAPTURE(op);
    scene.state.logic_op = static_cast<VkLogicOp>(op);
    check_scene(scene);
  }
}

TEST_CASE_METHOD(GraphicsFixture, "four samples", "[raster]") {
  if (!can_draw()) return;
  Scene scene = with_depth(VK_FORMAT_D32_SFLOAT, 9);
  scene.canvas.samples = VK_SAMPLE_COUNT_4_BIT;
  scene.canvas.clear_color = {{0.25, 0.5, 0, 1}};
  scene.shading = Shading::flat;
  SECTION("coverage and depth") {}
  SECTION("the pipeline's mask") { scene.state.sample_mask = 0b1001; }
  SECTION("the shader's mask") { scene.variant = "depth"; }
  SECTION("alpha to coverage") {
    scene.state.alpha_to_coverage = true;
    for (size_t i = 0; i < scene.vertices.size(); i++)
      scene.vertices[i].color[3] = static_cast<float>(i % 2);
  }
  SECTION("shading each") {
    if (!has_features(features().sampleRateShading)) return;
    scene.variant = "samples";
    scene.shading =
        GENERATE(Shading::smooth, Shading::sample_values, Shading::at_offset, Shading::at_sample);
    // Lavapipe corrects for perspective at the pixel's centre.
    for (SceneVertex& vertex : scene.vertices) {
      for (float& coordinate : vertex.position) coordinate /= vertex.position[3];
    }
  }
  CAPTURE(scene.shading);
  check_scene(scene);
}

}  // namespace
}  // namespace scoria::test
