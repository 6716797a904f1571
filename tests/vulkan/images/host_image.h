// What an image ought to hold, and how to compare texels.
#pragma once

#include "sim/core/sampler.h"
#include "vulkan/fixture.h"
#include "vulkan/harness/image.h"
#include "vulkan/images/formats.h"

namespace scoria::test {

using sim::Texel;
using sim::TexelPlace;

// One aspect of an image: its depth, if it has two and nothing else is said. It starts out random,
// but without NaNs, infinities or denormals, and with depths from 0 to 1.
class HostImage : public sim::Texture {
 public:
  explicit HostImage(const ImageInfo& info, uint64_t seed = 1, VkImageAspectFlags aspect = 0);

  void read(const TexelPlace& place, std::byte* bytes) const override;
  std::byte* block(const TexelPlace& place);
  void store(const TexelPlace& place, const Texel& texel) {
    sim::encode(format, texel, block(place));
  }
  // From now on it is what the view sees. Uploading and comparing still take all of it.
  void narrow(const ViewInfo& view);
  std::vector<TexelPlace> places() const;

  VkImageAspectFlags aspect() const { return aspect_; }
  const Words& words() const { return words_; }
  void upload(const Image& image) const { image.write(words_, regions_); }
  // What the image really holds.
  HostImage download(const Image& image) const;
  // Without a tolerance, in units of a component's last bit, the bits must be equal.
  void check(const Image& image, double tolerance = 0) const;

 private:
  size_t offset_of(const TexelPlace& place) const;
  void tame(uint64_t seed);

  VkImageAspectFlags aspect_;
  uint32_t first_layer_ = 0;
  std::vector<VkBufferImageCopy> regions_;  // By level.
  Words words_;
};

Texel float_texel(float x, float y = 0, float z = 0, float w = 0);
float as_float(uint32_t bits);

// Integers must be equal. A float may be off by `absolute`, and by `relative` times its size.
struct Tolerance {
  double absolute = 0;
  double relative = 0;
};
bool near(const Texel& actual, const Texel& expected, bool integer, Tolerance tolerance);
std::string describe(const Texel& texel, bool integer);

}  // namespace scoria::test
