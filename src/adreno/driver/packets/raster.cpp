// Viewports, clipping and rasterisation.
#include <algorithm>
#include <cmath>

#include "adreno/driver/generation.h"
#include "adreno/driver/images.h"

namespace scoria::adreno::packets {
namespace {

using namespace pm4;

constexpr int64_t kLastPixel = (1 << 14) - 1;
constexpr uint32_t kViewportWords = 6;

// How many half viewports from the centre the rasteriser's coordinates reach, as a float with 3
// bits of exponent and 6 of fraction. Only what goes beyond is clipped.
uint32_t guard_band(float start, float size) {
  constexpr float kReach = 32767;
  constexpr uint32_t kWidest = 511;
  constexpr unsigned kDroppedBits = 17;
  const float band = (kReach - std::abs(start + size / 2)) / std::abs(size / 2);
  if (!(band >= 1)) return 0;
  return std::min((float_word(band) - float_word(1)) >> kDroppedBits, kWidest);
}

// Points and lines that the guard band lets through must still end at the viewport.
VkRect2D pixels_of(const VkViewport& viewport) {
  const auto left = static_cast<int32_t>(std::floor(viewport.x));
  const auto top = static_cast<int32_t>(std::floor(viewport.y + std::min(viewport.height, 0.0F)));
  const auto right = static_cast<int32_t>(std::ceil(viewport.x + viewport.width));
  const auto bottom = static_cast<int32_t>(std::ceil(viewport.y + std::max(viewport.height, 0.0F)));
  return {{left, top}, {static_cast<uint32_t>(right - left), static_cast<uint32_t>(bottom - top)}};
}

// Where a GPU has to clamp although the pipeline does not, this keeps depth between 0 and 1.
std::array<uint32_t, 2> depth_range(const Gpu& gpu, const vk::GraphicsState& state,
                                    uint32_t index) {
  if (clamps_depth(gpu, state) && !state.rasterizer.depth_clamp)
    return {float_word(0), float_word(1)};
  const VkViewport& viewport = state.viewports.viewports[index];
  return {float_word(std::min(viewport.minDepth, viewport.maxDepth)),
          float_word(std::max(viewport.minDepth, viewport.maxDepth))};
}

void set_clipping(Packets& packets, const Gpu& gpu, const vk::GraphicsState& state) {
  GrasClGuardbandClipAdj band = {UINT32_MAX, UINT32_MAX};
  for (uint32_t index = 0; index < std::max(state.viewports.count, 1U); ++index) {
    const VkViewport& viewport = state.viewports.viewports[index];
    band.horizontal = std::min(band.horizontal, guard_band(viewport.x, viewport.width));
    band.vertical = std::min(band.vertical, guard_band(viewport.y, viewport.height));
  }
  const vk::Rasterizer& rasterizer = state.rasterizer;
  packets.set(band)
      .set(GrasClCntl{.no_near_clip = !rasterizer.depth_clip,
                      .no_far_clip = !rasterizer.depth_clip,
                      .clamp_depth = clamps_depth(gpu, state),
                      .depth_from_zero = !rasterizer.depth_from_minus_one,
                      .ignore_clip_codes = true})
      .set_words(RbZClamp::kAddress, depth_range(gpu, state, 0));
}

void set_samples(Packets& packets, uint32_t count) {
  const Samples samples = sample_count(count);
  packets.set_with_copies<RbRasMsaaCntl, SpTpRasMsaaCntl>(GrasRasMsaaCntl{samples})
      .set_with_copies<RbDestMsaaCntl, SpTpDestMsaaCntl>(GrasDestMsaaCntl{samples, count == 1});
}

}  // namespace

std::array<uint32_t, 2> corners_of(const VkRect2D& area) {
  const int64_t left = std::max(area.offset.x, 0);
  const int64_t top = std::max(area.offset.y, 0);
  const int64_t right = std::min(area.offset.x + int64_t{area.extent.width} - 1, kLastPixel);
  const int64_t bottom = std::min(area.offset.y + int64_t{area.extent.height} - 1, kLastPixel);
  const auto corner = [](int64_t x, int64_t y) {
    return GrasScScreenScissor{low_word(x), low_word(y)}.word();
  };
  if (left > right || top > bottom) return {corner(1, 1), corner(0, 0)};
  return {corner(left, top), corner(right, bottom)};
}

bool clamps_depth(const Gpu& gpu, const vk::GraphicsState& state) {
  return state.rasterizer.depth_clamp || ops_for(gpu).graphics.leaves_depth_unclamped;
}

Packets set_viewport(const Gpu& gpu, const vk::GraphicsState& state, uint32_t index) {
  const VkViewport& viewport = state.viewports.viewports[index];
  const float half_width = viewport.width / 2;
  const float half_height = viewport.height / 2;
  const bool is_centered = state.rasterizer.depth_from_minus_one;
  const float depth_scale = (viewport.maxDepth - viewport.minDepth) / (is_centered ? 2.0F : 1.0F);
  return Packets()
      .set_words(GrasClVport::kAddress + index * kViewportWords,
                 std::array{float_word(viewport.x + half_width), float_word(half_width),
                            float_word(viewport.y + half_height), float_word(half_height),
                            float_word(viewport.minDepth + (is_centered ? depth_scale : 0)),
                            float_word(depth_scale)})
      .set_words(GrasClZClamp::kAddress + 2 * index, depth_range(gpu, state, index))
      .set_words(GrasScViewportScissor::kAddress + 2 * index, corners_of(pixels_of(viewport)))
      .set_words(GrasScScreenScissor::kAddress + 2 * index,
                 corners_of(state.viewports.scissors[index]));
}

Packets set_rasterizer(const Gpu& gpu, const vk::GraphicsState& state) {
  constexpr PolygonMode kModes[] = {PolygonMode::triangles, PolygonMode::lines,
                                    PolygonMode::points};
  constexpr uint32_t kHalfWidthOfOnePixel = 2;
  const vk::Rasterizer& rasterizer = state.rasterizer;
  Packets packets;
  set_clipping(packets, gpu, state);
  set_samples(packets, state.formats.samples);
  ops_for(gpu).graphics.set_raster_modes(packets, {kModes[rasterizer.polygon_mode]},
                                         rasterizer.discard);
  return packets
      .set(GrasSuCntl{.cull_front = (rasterizer.cull_mode & VK_CULL_MODE_FRONT_BIT) != 0,
                      .cull_back = (rasterizer.cull_mode & VK_CULL_MODE_BACK_BIT) != 0,
                      .front_clockwise = rasterizer.front_face == VK_FRONT_FACE_CLOCKWISE,
                      .line_half_width = kHalfWidthOfOnePixel,
                      .depth_bias = rasterizer.depth_bias,
                      .line_mode = LineMode::rectangular})
      .set(GrasSuPolyOffsetScale{float_word(rasterizer.depth_bias_slope)},
           GrasSuPolyOffsetOffset{float_word(rasterizer.depth_bias_constant)},
           GrasSuPolyOffsetOffsetClamp{float_word(rasterizer.depth_bias_clamp)});
}

}  // namespace scoria::adreno::packets
