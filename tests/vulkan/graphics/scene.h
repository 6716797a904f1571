// Draws on the device and, with the same state, on the simulator's rasteriser, which gives the
// expected values. Lavapipe vouches for those.
#pragma once

#include "vulkan/harness/graphics.h"
#include "vulkan/images/host_image.h"

namespace scoria::test {

using Vector4 = std::array<float, 4>;

struct SceneVertex {
  Vector4 position;
  Vector4 color;
  float point_size = 1;
  float clip_distance = 1;
  float cull_distance = 1;
};

// What scene.frag writes. The last three need its variant "samples".
enum class Shading : uint32_t {
  smooth,
  linear,
  flat,
  centroid,
  frag_coord,
  facing,
  point_coord,
  derivatives,
  discard,
  sample_values,
  at_offset,
  at_sample
};

struct Scene {
  CanvasInfo canvas = {};   // What is loaded starts out random.
  GraphicsInfo state = {};  // Without shaders and vertex input.
  Shading shading = Shading::smooth;
  std::string variant = {};  // Of scene.frag: depth, dual, early or samples; or none for no shader.
  bool distances = false;

  std::vector<SceneVertex> vertices = {};
  Words indices = {};  // ~0 restarts.
  VkIndexType index_type = VK_INDEX_TYPE_UINT16;
  uint32_t first = 0;  // The first index or vertex. The draw goes on to the last.
  int32_t vertex_offset = 0;
  uint32_t first_instance = 0;
  uint32_t instances = 1;
  bool indirect = false;

  double tolerance = 0.01;
  unsigned misses = 0;  // Pixels that may differ, where Vulkan leaves room.
};

// Within the view volume. They fall on quarters of the pixels of the default canvas, so that
// snapping leaves them as they are and many samples lie on edges.
std::vector<SceneVertex> random_vertices(size_t count, uint64_t seed = 1);

struct GraphicsFixture : Fixture {
  GraphicsFixture() : Fixture({.vulkan13 = true}) {}

  const VkPhysicalDeviceFeatures& features() const { return device.features().core.features; }
  // If not, this says so and the test should return.
  bool can_draw(bool has_other_features = true) const {
    return has_features(device.can_draw() && has_other_features);
  }
  bool supports(VkFormat format, VkFormatFeatureFlags wanted) const {
    return (device.format_properties(format).optimalTilingFeatures & wanted) == wanted;
  }
  VkFormat depth_stencil_format() const;
  bool is_turnip() const;

  // Compares all attachments, and the count of samples that passed.
  void check_scene(const Scene& scene) const;
};

}  // namespace scoria::test
