// scoria-scene FOLDER: renders a lit, textured scene on every device that the Vulkan loader offers,
// and writes a PNG for each. If lavapipe is among them, the others must agree with it.
#include <png.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>
#include <numbers>
#include <stdexcept>

#include "util/text.h"
#include "vulkan/harness/commands.h"
#include "vulkan/harness/graphics.h"

// They define kSceneVert and kSceneFrag.
#include "scene_frag.h"
#include "scene_vert.h"

namespace scoria::test {
namespace {

constexpr VkExtent2D kSize = {480, 300};
constexpr uint32_t kTextureLevels = 7;
constexpr uint32_t kTextureSize = 1 << (kTextureLevels - 1);
// Drivers may choose levels of detail a little differently, which shows along the texture's lines.
constexpr int kNoticeableDifference = 12;
constexpr double kMostNoticeablePercent = 0.5;

struct Vertex {
  glm::vec3 position;
  glm::vec3 normal;
  glm::vec2 coordinates;
  glm::vec3 tint;
};

template <typename Item>
Words as_words(const std::vector<Item>& items) {
  Words words(bytes_of(items) / sizeof(uint32_t));
  std::memcpy(words.data(), items.data(), bytes_of(items));
  return words;
}

struct Mesh {
  // `vertex` takes two numbers from 0 to 1.
  void add_grid(uint32_t columns, uint32_t rows, Vertex (*vertex)(float, float)) {
    for (uint32_t y = 0; y <= rows; y++) {
      for (uint32_t x = 0; x <= columns; x++) {
        if (y < rows)
          indices.insert(indices.end(), {count_of(vertices), count_of(vertices) + columns + 1});
        vertices.push_back(vertex(static_cast<float>(x) / static_cast<float>(columns),
                                  static_cast<float>(y) / static_cast<float>(rows)));
      }
      indices.push_back(~0U);
    }
  }

  std::vector<Vertex> vertices;
  Words indices;  // Strips, with restarts.
};

Vertex on_torus(float u, float v) {
  constexpr float kTurn = 2 * std::numbers::pi_v<float>;
  const glm::vec3 outward = {std::cos(u * kTurn), 0, std::sin(u * kTurn)};
  const glm::vec3 normal = outward * std::cos(v * kTurn) + glm::vec3(0, std::sin(v * kTurn), 0);
  const glm::mat3 tilt = glm::rotate(glm::mat4(1), 0.7F, glm::vec3(1, 0, 0.5F));
  return {tilt * (outward + 0.42F * normal) + glm::vec3(0, 1.07F, 0),
          tilt * normal,
          {9 * u, 4 * v},
          {1, 0.3F, 0.1F}};
}

Vertex on_floor(float u, float v) {
  return {{32 * u - 16, 0, 32 * v - 16}, {0, 1, 0}, {20 * u, 20 * v}, {0.45F, 0.5F, 0.55F}};
}

// Light and dark tiles with joints between them. Each level averages the texels of the first.
void fill_with_tiles(const Image& image) {
  const auto shade = [](uint32_t x, uint32_t y) -> uint32_t {
    constexpr uint32_t kTile = kTextureSize / 2;
    return x % kTile < 2 || y % kTile < 2 ? 50 : x / kTile == y / kTile ? 240 : 140;
  };
  for (uint32_t level = 0; level < kTextureLevels; level++) {
    const uint32_t size = kTextureSize >> level;
    Words texels(size_t{size} * size);
    for (uint32_t y = 0; y < kTextureSize; y++) {
      for (uint32_t x = 0; x < kTextureSize; x++)
        texels[(y >> level) * size + (x >> level)] += shade(x, y);
    }
    for (uint32_t& texel : texels) texel = (texel >> 2 * level) * 0x01010101;
    image.write(texels, {{.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, level, 0, 1},
                          .imageExtent = {size, size, 1}}});
  }
}

GraphicsInfo pipeline_info(VkSampler sampler, VkImageView texture) {
  const float aspect = static_cast<float>(kSize.width) / kSize.height;
  const glm::mat4 flip = glm::scale(glm::mat4(1), {1, -1, 1});
  const glm::mat4 view = glm::lookAt(glm::vec3(0, 2.2F, 4.4F), {0, 0.95F, 0}, {0, 1, 0});
  return {.vertex = {std::begin(kSceneVert), std::end(kSceneVert)},
          .fragment = {std::begin(kSceneFrag), std::end(kSceneFrag)},
          .bindings = {{.type = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                        .images = {{sampler, texture, VK_IMAGE_LAYOUT_GENERAL}}}},
          .push_constants =
              as_words(std::vector{flip * glm::perspectiveRH_ZO(0.7F, aspect, 0.5F, 30.0F) * view}),
          .vertex_buffers = {{0, sizeof(Vertex)}},
          .attributes = {{0, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(Vertex, position)},
                         {1, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(Vertex, normal)},
                         {2, 0, VK_FORMAT_R32G32_SFLOAT, offsetof(Vertex, coordinates)},
                         {3, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(Vertex, tint)}},
          .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP,
          .restart = true,
          .depth_stencil = {.depthTestEnable = VK_TRUE,
                            .depthWriteEnable = VK_TRUE,
                            .depthCompareOp = VK_COMPARE_OP_LESS}};
}

Words render(const Device& device) {
  Mesh mesh;
  mesh.add_grid(48, 24, on_torus);
  mesh.add_grid(8, 8, on_floor);
  const Buffer vertices(device, as_words(mesh.vertices), VK_BUFFER_USAGE_VERTEX_BUFFER_BIT);
  const Buffer indices(device, mesh.indices, VK_BUFFER_USAGE_INDEX_BUFFER_BIT);
  const Image texture(device,
                      {.extent = {kTextureSize, kTextureSize, 1}, .levels = kTextureLevels});
  fill_with_tiles(texture);
  const Owned<VkSampler> sampler =
      create_sampler(device, {.magFilter = VK_FILTER_LINEAR,
                              .minFilter = VK_FILTER_LINEAR,
                              .mipmapMode = VK_SAMPLER_MIPMAP_MODE_LINEAR,
                              .maxLod = VK_LOD_CLAMP_NONE});
  const Canvas canvas(device, {.size = kSize,
                               .colors = {VK_FORMAT_R8G8B8A8_SRGB},
                               .depth = VK_FORMAT_D32_SFLOAT,
                               .samples = VK_SAMPLE_COUNT_4_BIT,
                               .clear_color = {{0.01F, 0.012F, 0.02F, 1}}});
  const GraphicsProgram program(device, canvas.info(), pipeline_info(sampler, texture.view()));

  const Commands commands(device);
  canvas.begin(commands);
  program.bind(commands, {vertices});
  vkCmdBindIndexBuffer(commands, indices, 0, VK_INDEX_TYPE_UINT32);
  vkCmdDrawIndexed(commands, count_of(mesh.indices), 1, 0, 0, 0);
  vkCmdEndRendering(commands);
  commands.run();
  return canvas.read();
}

struct Picture {
  std::string device;
  Words pixels;

  void save(const std::string& folder) const {
    std::string name = device.substr(0, device.find(" ("));
    for (char& letter : name)
      letter = std::isalnum(static_cast<unsigned char>(letter)) ? letter : '-';
    const std::string path = fmt::format("{}/{}.png", folder, name);
    png_image png{.version = PNG_IMAGE_VERSION,
                  .width = kSize.width,
                  .height = kSize.height,
                  .format = PNG_FORMAT_RGBA};
    if (!png_image_write_to_file(&png, path.c_str(), 0, pixels.data(), 0, nullptr)) {
      throw std::runtime_error(fmt::format("cannot write {}: {}", path, png.message));
    }
    fmt::print("{}: rendered {}\n", device, path);
  }

  bool agrees_with(const Picture& other) const {
    size_t noticeable = 0;
    for (size_t i = 0; i < pixels.size(); i++) {
      const auto differs = [&](int shift) {
        return std::abs(static_cast<int>(pixels[i] >> shift & 0xff) -
                        static_cast<int>(other.pixels[i] >> shift & 0xff)) > kNoticeableDifference;
      };
      noticeable += differs(0) || differs(8) || differs(16) || differs(24);
    }
    const double percent =
        100 * static_cast<double>(noticeable) / static_cast<double>(pixels.size());
    fmt::print("{}: {:.2f}% of the pixels differ from lavapipe's by more than {} of 255\n", device,
               percent, kNoticeableDifference);
    return percent <= kMostNoticeablePercent;
  }
};

constexpr int kSkipped = 77;  // To Meson.

int render_everywhere(const std::string& folder) {
  const Instance instance;
  std::vector<Picture> pictures;
  std::optional<Picture> lavapipe;
  for (VkPhysicalDevice physical : instance.physical_devices()) {
    const Device device(physical, {.vulkan13 = true});
    const std::string name = device.properties().deviceName;
    if (!device.can_draw()) {
      fmt::print("{}: cannot draw\n", name);
      continue;
    }
    (name.starts_with("llvmpipe") ? lavapipe.emplace() : pictures.emplace_back()) = {
        name, render(device)};
  }
  if (lavapipe) lavapipe->save(folder);
  bool agree = true;
  for (const Picture& picture : pictures) {
    picture.save(folder);
    if (lavapipe) agree &= picture.agrees_with(*lavapipe);
  }
  return pictures.empty() ? kSkipped : agree ? EXIT_SUCCESS : EXIT_FAILURE;
}

}  // namespace
}  // namespace scoria::test

int main(int argc, char** argv) {
  try {
    if (argc != 2) throw std::runtime_error("usage: scoria-scene FOLDER");
    return scoria::test::render_everywhere(argv[1]);
  } catch (const std::exception& error) {
    fmt::print(stderr, "scoria-scene: {}\n", error.what());
    return EXIT_FAILURE;
  }
}
