#include "vulkan/images/probes.h"

#include <cstring>
#include <spirv/unified1/spirv.hpp>

#include "util/bits.h"
#include "util/text.h"

namespace scoria::test {
namespace {

constexpr uint32_t kWorkgroupSize = 32;
// A texel buffer has this many words of its buffer before it and after it.
constexpr size_t kMarginWords = 64;

// GLSL cannot leave the format of a storage image open until the test runs.
Words with_image_format(Words code, uint32_t format) {
  constexpr size_t kHeaderWords = 5;
  constexpr size_t kFormatOperand = 8;
  for (size_t at = kHeaderWords; at < code.size(); at += code[at] >> spv::WordCountShift) {
    if ((code[at] & spv::OpCodeMask) == spv::OpTypeImage) code[at + kFormatOperand] = format;
  }
  const auto require = [&](spv::Capability capability) {
    code.insert(code.begin() + kHeaderWords,
                {2 << spv::WordCountShift | spv::OpCapability, capability});
  };
  require(spv::CapabilityStorageImageExtendedFormats);
  if (format == spv::ImageFormatUnknown) {
    require(spv::CapabilityStorageImageReadWithoutFormat);
    require(spv::CapabilityStorageImageWriteWithoutFormat);
  }
  return code;
}

const char* kind_of(const sim::Format& format) {
  return !format.integer() ? "float" : format.numeric() == sim::Numeric::uint ? "uint" : "int";
}

Words with_margins(Words words) {
  words.insert(words.begin(), kMarginWords, kUntouched);
  words.insert(words.end(), kMarginWords, kUntouched);
  return words;
}

}  // namespace

const Shape& shape(const std::string& name) {
  static const Shape kShapes[] = {
      {"1D", VK_IMAGE_VIEW_TYPE_1D, {45, 1, 1}, 5, 1, {1, 3}},
      {"1DArray", VK_IMAGE_VIEW_TYPE_1D_ARRAY, {27, 1, 1}, 4, 5, {1, 3, 1, 3}},
      {"2D", VK_IMAGE_VIEW_TYPE_2D, {37, 21, 1}, 6, 1, {1, 4}},
      {"2DArray", VK_IMAGE_VIEW_TYPE_2D_ARRAY, {19, 13, 1}, 4, 4, {1, 3, 1, 2}},
      {"3D", VK_IMAGE_VIEW_TYPE_3D, {18, 11, 7}, 4, 1, {1, 3}},
      {"Cube", VK_IMAGE_VIEW_TYPE_CUBE, {10, 10, 1}, 4, 8, {1, 3, 2, 6}},
      {"CubeArray", VK_IMAGE_VIEW_TYPE_CUBE_ARRAY, {12, 12, 1}, 3, 18, {1, 2, 6, 12}},
      {"Buffer", VK_IMAGE_VIEW_TYPE_1D, {80, 1, 1}},
  };
  for (const Shape& each : kShapes) {
    if (each.name == name) return each;
  }
  throw std::logic_error("no shape is called " + name);
}

Texel Shape::coordinates(const TexelPlace& place) const {
  return {place.x, type == VK_IMAGE_VIEW_TYPE_1D_ARRAY ? place.z : place.y, place.z};
}

Texel Shape::size(const sim::Texture& texture, uint32_t level) const {
  const auto [x, y, z] = texture.extent(level);
  if (texture.dimension == sim::Dimension::d1) return {x, is_array() ? z : 0};
  if (is_cube()) return {x, y, is_array() ? z / 6 : 0};
  return {x, y, type == VK_IMAGE_VIEW_TYPE_2D ? 0 : z};
}

// Vulkan 1.3 gives a compute queue no way to fill a depth or stencil image, yet such a queue
// samples them, and the drivers that are tested here can copy to them on it.
ImageFixture::~ImageFixture() {
  for (std::string& message : log.take()) {
    const bool about_the_queue =
        message.find("vkCmdCopyBufferToImage-commandBuffer-04477") != std::string::npos ||
        message.find("vkCmdCopyBufferToImage-commandBuffer-07739") != std::string::npos;
    if (!about_the_queue) log.add(std::move(message));
  }
}

bool ImageFixture::supports(VkFormat format, VkFormatFeatureFlags features) const {
  return (device.format_properties(format).optimalTilingFeatures & features) == features;
}

bool ImageFixture::has_images(const Shape& of) const {
  const bool has_shape =
      of.type != VK_IMAGE_VIEW_TYPE_CUBE_ARRAY || device.features().core.features.imageCubeArray;
  return has_features(has_shape &&
                      supports(VK_FORMAT_R32_UINT, VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT));
}

Subject::Subject(const Device& device, const Shape& shape, VkFormat format, VkImageUsageFlags usage,
                 const ViewInfo& view)
    : shape(shape),
      host(shape.info(format, usage), 1, view.aspects),
      declared_format(test_format(view.format ? view.format : format).storage),
      device_(device) {
  if (shape.is_buffer()) {
    buffer_.emplace(device, with_margins(host.words()),
                    usage == VK_IMAGE_USAGE_STORAGE_BIT ? VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT
                                                        : VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT);
    buffer_view_ = device.create(vkCreateBufferView, vkDestroyBufferView,
                                 {.sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
                                  .buffer = *buffer_,
                                  .format = format,
                                  .offset = kMarginWords * sizeof(uint32_t),
                                  .range = VkDeviceSize{host.width} * host.format.bytes});
    return;
  }
  ImageInfo info = shape.info(format, usage);
  if (view.format != VK_FORMAT_UNDEFINED) info.flags = VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT;
  image_.emplace(device, info);
  host.upload(*image_);
  ViewInfo one_aspect = view;
  one_aspect.aspects = host.aspect();
  view_ = image_->view(one_aspect);
  host.narrow(view);
}

Binding Subject::binding(VkSampler sampler) const {
  if (shape.is_buffer()) {
    return {.set = 1,
            .type = sampler ? VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER
                            : VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER,
            .texel_buffers = {buffer_view_}};
  }
  return {.set = 1,
          .type = sampler ? VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER
                          : VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
          .images = {{sampler, view_, VK_IMAGE_LAYOUT_GENERAL}}};
}

std::vector<Texel> Subject::run(const std::string& name, uint32_t operation,
                                std::vector<Probe> probes, VkSampler sampler,
                                const std::string& kind) const {
  std::vector<Texel> results(probes.size());
  probes.resize(align_up(probes.size(), kWorkgroupSize), probes.back());
  Words words(bytes_of(probes) / sizeof(uint32_t));
  std::memcpy(words.data(), probes.data(), bytes_of(probes));
  const Buffer input(device_, words);
  const Buffer output(device_, Words(4 * probes.size(), kUntouched));

  Words code = shader(
      fmt::format("images/{}_{}_{}", name, shape.name, kind.empty() ? kind_of(host.format) : kind));
  if (!sampler) code = with_image_format(code, declared_format);
  std::vector<Binding> bindings = storage_bindings({input, output});
  bindings.push_back(binding(sampler));
  Program(device_, {.code = code, .bindings = bindings, .constants = {{0, operation}}})
      .run(count_of(probes) / kWorkgroupSize);
  std::memcpy(results.data(), output.words().data(), bytes_of(results));
  return results;
}

void Subject::check_contents(double tolerance) const {
  if (image_) {
    host.check(*image_, tolerance);
  } else {
    check_words(buffer_->read(), with_margins(host.words()));
  }
}

void check_results(const std::vector<Probe>& probes, const std::vector<Texel>& actual,
                   const std::vector<Texel>& expected, bool integer, Tolerance tolerance) {
  REQUIRE(actual.size() == expected.size());
  for (size_t i = 0; i < actual.size(); i++) {
    if (near(actual[i], expected[i], integer, tolerance)) continue;
    const Texel& where = probes[i].coordinates;
    FAIL_CHECK(fmt::format("probe {} at {}, level {}, gave {}, expected {}", i,
                           describe(where, where[0] < 0x10000), probes[i].lod,
                           describe(actual[i], integer), describe(expected[i], integer)));
    return;
  }
}

Tolerance read_tolerance(const sim::Format& format) {
  // The precision of these codecs' interpolation is left to the implementation.
  if (format.codec >= sim::Codec::bc1 && format.codec <= sim::Codec::bc5) return {0.02};
  if (format.numeric() == sim::Numeric::srgb) return {0.003};
  if (format.numeric() == sim::Numeric::floating) return {};
  return {format.compressed() ? 0.001 : format.channels[0].bits < 8 ? 0.004 : 1e-6};
}

}  // namespace scoria::test
