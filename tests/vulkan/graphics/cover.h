#pragma once

#include "vulkan/graphics/scene.h"

namespace scoria::test {

constexpr VkExtent2D kCoverSize = {16, 16};
constexpr uint32_t kCoverPixels = 256;

// Runs graphics/NAME.frag on each pixel of such a canvas. It takes three vertices. The triangle is
// not clipped and its edges are far away, so no quad has helpers.
inline GraphicsInfo covering(const std::string& name) {
  return {.vertex = shader("graphics/cover.vert"),
          .fragment = shader("graphics/" + name + ".frag"),
          .viewport = VkViewport{0, 0, 128, 128, 0, 1}};
}

}  // namespace scoria::test
