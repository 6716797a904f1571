#include "vulkan/images/host_image.h"

#include <bit>
#include <cmath>
#include <cstring>

#include "util/bits.h"
#include "util/random.h"
#include "util/text.h"

namespace scoria::test {
namespace {

sim::Dimension dimension_of(VkImageViewType type) {
  using enum sim::Dimension;
  return std::array{d1, d2, d3, cube, d1, d2, cube}[type];
}

// The same bits, read as integers, so that a difference counts steps of the format.
sim::Format as_steps(sim::Format format) {
  for (sim::Channel& channel : format.channels) {
    channel.numeric =
        channel.numeric == sim::Numeric::snorm ? sim::Numeric::sint : sim::Numeric::uint;
  }
  format.codec = sim::Codec::plain;
  return format;
}

}  // namespace

HostImage::HostImage(const ImageInfo& info, uint64_t seed, VkImageAspectFlags aspect) {
  const VkImageAspectFlags all = aspects_of(info.format);
  aspect_ = aspect != 0 ? aspect : all & -all;
  format =
      test_format(aspect_ == VK_IMAGE_ASPECT_STENCIL_BIT ? VK_FORMAT_S8_UINT : info.format).layout;
  dimension = dimension_of(info.type);
  width = info.extent.width;
  height = info.extent.height;
  depth = info.extent.depth * info.layers;
  last_level = info.levels - 1;

  size_t size = 0;
  for (uint32_t level = 0; level < info.levels; level++) {
    const auto [x, y, z] = extent(level);
    regions_.push_back({.bufferOffset = size,
                        .imageSubresource = {aspect_, level, 0, info.layers},
                        .imageExtent = {x, y, z / info.layers}});
    size = align_up(offset_of({level, 0, 0, z}), sim::kMaxBlockBytes);
  }
  words_ = random_words(size / sizeof(uint32_t), seed);
  if (format.numeric() == sim::Numeric::floating && !format.compressed()) tame(seed);
}

void HostImage::tame(uint64_t seed) {
  Random random(seed);
  const auto next = [&] { return static_cast<float>(random.below(1024)) / 1024; };
  for (const TexelPlace& place : places())
    store(place, float_texel(next(), next(), next(), next()));
}

size_t HostImage::offset_of(const TexelPlace& place) const {
  const VkBufferImageCopy& region = regions_[place.level];
  const size_t columns = div_round_up(region.imageExtent.width, 1U << format.block_log2());
  const size_t rows = div_round_up(region.imageExtent.height, 1U << format.block_log2());
  return region.bufferOffset +
         (((first_layer_ + place.z) * rows + place.y) * columns + place.x) * format.bytes;
}

void HostImage::read(const TexelPlace& place, std::byte* bytes) const {
  std::memcpy(bytes, reinterpret_cast<const std::byte*>(words_.data()) + offset_of(place),
              format.bytes);
}

std::byte* HostImage::block(const TexelPlace& place) {
  return reinterpret_cast<std::byte*>(words_.data()) + offset_of(place);
}

void HostImage::narrow(const ViewInfo& view) {
  first_level = view.first_level;
  if (view.levels != VK_REMAINING_MIP_LEVELS) last_level = first_level + view.levels - 1;
  first_layer_ = view.first_layer;
  depth = std::min(depth - first_layer_, view.layers);
  if (view.format != VK_FORMAT_UNDEFINED) format = test_format(view.format).layout;
  const auto mapping = std::bit_cast<std::array<VkComponentSwizzle, 4>>(view.swizzle);
  for (unsigned i = 0; i < 4; i++) {
    using enum sim::Select;
    swizzle[i] = std::array{sim::kIdentity[i], zero, one, x, y, z, w}[mapping[i]];
  }
}

std::vector<TexelPlace> HostImage::places() const {
  std::vector<TexelPlace> all;
  for (uint32_t level = first_level; level <= last_level; level++) {
    const auto [x, y, z] = extent(level);
    for (uint32_t i = 0; i < x * y * z; i++) all.push_back({level, i % x, i / x % y, i / x / y});
  }
  return all;
}

HostImage HostImage::download(const Image& image) const {
  HostImage actual(image.info(), 1, aspect_);
  actual.words_ = image.read(Words(words_.size(), kUntouched), regions_);
  return actual;
}

void HostImage::check(const Image& image, double tolerance) const {
  HostImage actual = download(image);
  HostImage expected = actual;
  expected.words_ = words_;
  const bool plain = format.codec == sim::Codec::plain;
  const sim::Format steps =
      plain ? as_steps(format)
            : sim::plain_format(sim::Numeric::uint, 32, format.bytes > 4 ? 32 : 0,
                                format.bytes > 8 ? 32 : 0, format.bytes > 8 ? 32 : 0);
  for (const TexelPlace& place : expected.places()) {
    const unsigned shift = format.block_log2();
    const TexelPlace at = {place.level, place.x >> shift, place.y >> shift, place.z};
    const Texel got = sim::decode(steps, actual.block(at));
    const Texel wanted = sim::decode(steps, expected.block(at));
    for (unsigned i = 0; i < 4; i++) {
      if (std::abs(static_cast<double>(static_cast<int32_t>(got[i] - wanted[i]))) <= tolerance)
        continue;
      FAIL_CHECK(fmt::format("level {} holds {} at ({}, {}, {}), expected {}", place.level,
                             describe(got, true), place.x, place.y, place.z,
                             describe(wanted, true)));
      return;
    }
  }
  SUCCEED();
}

Texel float_texel(float x, float y, float z, float w) {
  return std::bit_cast<Texel>(std::array{x, y, z, w});
}

float as_float(uint32_t bits) { return std::bit_cast<float>(bits); }

bool near(const Texel& actual, const Texel& expected, bool integer, Tolerance tolerance) {
  for (unsigned i = 0; i < 4; i++) {
    if (actual[i] == expected[i]) continue;
    const double wanted = as_float(expected[i]);
    const double allowed = tolerance.absolute + tolerance.relative * std::abs(wanted);
    if (integer || !(std::abs(as_float(actual[i]) - wanted) <= allowed)) return false;
  }
  return true;
}

std::string describe(const Texel& texel, bool integer) {
  if (integer)
    return fmt::format("({:#x}, {:#x}, {:#x}, {:#x})", texel[0], texel[1], texel[2], texel[3]);
  return fmt::format("({}, {}, {}, {})", as_float(texel[0]), as_float(texel[1]), as_float(texel[2]),
                     as_float(texel[3]));
}

}  // namespace scoria::test
