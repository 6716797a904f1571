// Sampled images, samplers and uniform texel buffers.
#include <bit>
#include <cmath>

#include "util/random.h"
#include "vulkan/images/probes.h"

namespace scoria::test {
namespace {

enum Read : uint32_t {
  fetch,
  size,
  fetch_offset,
  lod,
  lod_offset,
  grad,
  grad_offset,
  gather_red,
  gather_alpha,
  gather_offset,
  gather_offsets,
  projected
};

// As in sampled.comp.
constexpr std::array<int32_t, 3> kOffset = {-8, 7, 3};
constexpr std::array<int32_t, 3> kOffsets[4] = {{-1, 2}, {3, 0}, {-8, -5}, {7, 1}};

constexpr VkImageUsageFlags kSampled = VK_IMAGE_USAGE_SAMPLED_BIT;
constexpr VkFormat kHalves = VK_FORMAT_R16G16B16A16_SFLOAT;
constexpr Tolerance kFilterTolerance = {0.02};

VkSamplerCreateInfo sampler_info(VkFilter filter,
                                 VkSamplerAddressMode wrap = VK_SAMPLER_ADDRESS_MODE_REPEAT) {
  return {.magFilter = filter,
          .minFilter = filter,
          .mipmapMode = static_cast<VkSamplerMipmapMode>(filter),
          .addressModeU = wrap,
          .addressModeV = wrap,
          .addressModeW = wrap,
          .maxLod = VK_LOD_CLAMP_NONE};
}

sim::Sampler reference_sampler(const VkSamplerCreateInfo& info, uint32_t one) {
  const auto wrap = [](VkSamplerAddressMode mode) { return static_cast<sim::Wrap>(mode); };
  const auto* reduction = static_cast<const VkSamplerReductionModeCreateInfo*>(info.pNext);
  const uint32_t gray = info.borderColor >= VK_BORDER_COLOR_FLOAT_OPAQUE_WHITE ? one : 0;
  return {.wrap = {wrap(info.addressModeU), wrap(info.addressModeV), wrap(info.addressModeW)},
          .magnify = static_cast<sim::Filter>(info.magFilter),
          .minify = static_cast<sim::Filter>(info.minFilter),
          .mip = info.mipmapMode == VK_SAMPLER_MIPMAP_MODE_LINEAR ? sim::MipFilter::linear
                                                                  : sim::MipFilter::nearest,
          .reduction = static_cast<sim::Reduction>(reduction ? reduction->reductionMode : 0),
          .compare = static_cast<sim::Compare>(info.compareOp),
          .unnormalized = info.unnormalizedCoordinates == VK_TRUE,
          .bias = info.mipLodBias,
          .min_lod = info.minLod,
          .max_lod = info.maxLod,
          .border = {gray, gray, gray,
                     info.borderColor >= VK_BORDER_COLOR_FLOAT_OPAQUE_BLACK ? one : 0}};
}

// Random lookups of one kind, and what they should give.
class Lookups {
 public:
  Lookups(const Subject& subject, Read read, const VkSamplerCreateInfo& info)
      : subject_(subject),
        read_(read),
        info_(info),
        sampler_(reference_sampler(info, subject.host.format.one())),
        axes_(subject.host.dimension == sim::Dimension::d1   ? 1
              : subject.host.dimension == sim::Dimension::d2 ? 2
                                                             : 3),
        random_(read + 1) {}

  void check(const Device& device) {
    INFO(subject_.shape.name << ", read " << read_);
    const bool integer = subject_.host.format.integer();
    std::vector<Probe> probes;
    std::vector<Texel> expected;
    while (probes.size() < 96) {
      const Probe probe = random_probe();
      const Texel value = reference(probe, 0);
      // Near the edge of a texel, either neighbour is right.
      const float doubt =
          sampler_.unnormalized ? 0.01F : 0.01F / static_cast<float>(subject_.host.width);
      if (!near(reference(probe, doubt), value, integer, kFilterTolerance) ||
          !near(reference(probe, -doubt), value, integer, kFilterTolerance))
        continue;
      probes.push_back(probe);
      expected.push_back(value);
    }
    const Owned<VkSampler> sampler = create_sampler(device, info_);
    const char* kind = info_.compareEnable ? "shadow" : sampler_.unnormalized ? "unnormalized" : "";
    check_results(probes, subject_.run("sampled", read_, probes, sampler, kind), expected, integer,
                  kFilterTolerance);
  }

 private:
  // An odd multiple of 1/128, so that it is exact and never lies on a tie.
  float between(float low, float high) {
    return low +
           (static_cast<float>(random_.below(static_cast<uint32_t>((high - low) * 64))) + 0.5F) /
               64;
  }

  Probe random_probe() {
    const bool cube = subject_.shape.is_cube();
    std::array<float, 4> where = {};
    for (unsigned i = 0; i < axes_; i++)
      where[i] = cube                    ? between(-1, 1)
                 : sampler_.unnormalized ? between(-3, 24)
                                         : between(-1.25, 2.25) + between(0, 1) / 64;
    if (subject_.shape.is_array()) where[axes_] = between(-1, 4);
    Probe probe{.coordinates = std::bit_cast<Texel>(where),
                .offset = {static_cast<int32_t>(random_.below(16)) - 8,
                           static_cast<int32_t>(random_.below(16)) - 8},
                .lod = sampler_.unnormalized ? 0 : std::floor(between(-1, 5) * 4) / 4 + 0.125F,
                .reference = between(0, 1)};
    add_gradients(probe, where);
    return probe;
  }

  // Along one axis each and a power of two of texels long, where all approximations agree.
  void add_gradients(Probe& probe, const std::array<float, 4>& where) {
    const auto extent = subject_.host.extent(subject_.host.first_level);
    const float texels = std::ldexp(1.0F, static_cast<int>(random_.below(4)));
    unsigned axis = random_.below(axes_);
    float length = texels / static_cast<float>(extent[axis]);
    if (subject_.shape.is_cube()) {
      const auto shorter = [](float a, float b) { return std::abs(a) < std::abs(b); };
      const auto* major = std::max_element(where.begin(), where.begin() + 3, shorter);
      axis = (major - where.begin() + 1 + axis % 2) % 3;
      length = 2 * std::abs(*major) * texels / static_cast<float>(extent[0]);
    }
    const bool x_is_longer = random_.below(2) == 0;
    probe.dx[axis] = x_is_longer ? length : length / 4;
    probe.dy[axis] = x_is_longer ? -length / 2 : -length;
  }

  sim::Lookup lookup_of(const Probe& probe, float nudge) const {
    const auto where = std::bit_cast<std::array<float, 4>>(probe.coordinates);
    sim::Lookup lookup{
        .coordinates = {where[0] + nudge, where[1] + 2 * nudge, where[2] + 3 * nudge},
        .layer = subject_.shape.is_array() ? static_cast<int32_t>(std::lrint(where[axes_])) : 0};
    if (read_ == grad || read_ == grad_offset) {
      lookup.gradients = {{probe.dx[0], probe.dx[1], probe.dx[2]},
                          {probe.dy[0], probe.dy[1], probe.dy[2]}};
    } else {
      lookup.lod = probe.lod;
    }
    if (read_ == lod_offset || read_ == grad_offset) lookup.offset = kOffset;
    if (read_ == gather_offset) lookup.offset = {probe.offset[0], probe.offset[1]};
    if (info_.compareEnable) lookup.reference = probe.reference;
    if (subject_.shape.is_cube()) sim::project_onto_cube(lookup);
    return lookup;
  }

  Texel reference(const Probe& probe, float nudge) const {
    sim::Lookup lookup = lookup_of(probe, nudge);
    const sim::Texture& texture = subject_.host;
    if (read_ == gather_offsets) {
      Texel texel = {};
      for (unsigned i = 0; i < 4; i++) {
        lookup.offset = kOffsets[i];
        texel[i] = sim::gather(texture, sampler_, lookup, 2)[3];
      }
      return texel;
    }
    if (read_ >= gather_red && read_ <= gather_offset) {
      return sim::gather(texture, sampler_, lookup, std::array{0, 3, 1}[read_ - gather_red]);
    }
    const Texel texel = sim::sample(texture, sampler_, lookup);
    return info_.compareEnable ? Texel{texel[0]} : texel;
  }

  const Subject& subject_;
  Read read_;
  VkSamplerCreateInfo info_;
  sim::Sampler sampler_;
  unsigned axes_;
  Random random_;
};

struct SampledFixture : ImageFixture {
  bool has_images(const Shape& of = shape("2D")) const {
    return ImageFixture::has_images(of) &&
           has_features(device.features().core.features.shaderImageGatherExtended);
  }

  void check_lookups(const Subject& subject, Read read, const VkSamplerCreateInfo& info) const {
    Lookups(subject, read, info).check(device);
  }

  void check_fetches(const Subject& subject, Read read = fetch) const {
    const HostImage& host = subject.host;
    std::vector<Probe> probes;
    std::vector<Texel> expected;
    for (const TexelPlace& place : host.places()) {
      TexelPlace moved = place;
      if (read == fetch_offset) {
        moved.x -= kOffset[0];
        moved.y -= kOffset[1];
        if (host.dimension == sim::Dimension::d3) moved.z -= kOffset[2];
      }
      probes.push_back({.coordinates = subject.shape.coordinates(moved),
                        .lod = static_cast<float>(place.level - host.first_level)});
      expected.push_back(sim::swizzled(host.load(place), host.swizzle, host.format.one()));
    }
    check_results(probes, subject.run("sampled", read, probes, create_sampler(device)), expected,
                  host.format.integer(), read_tolerance(host.format));
  }
};

TEST_CASE_METHOD(SampledFixture, "fetching from every format", "[sampled]") {
  const Shape& used = shape(GENERATE("2D", "Buffer"));
  if (!has_images()) return;
  for (const TestFormat& format : test_formats()) {
    const bool supported = used.is_buffer()
                               ? device.format_properties(format.vulkan).bufferFeatures &
                                     VK_FORMAT_FEATURE_UNIFORM_TEXEL_BUFFER_BIT
                               : supports(format.vulkan, VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT);
    if (!supported) continue;
    INFO(used.name << " " << format.name);
    check_fetches(Subject(device, used, format.vulkan, kSampled,
                          format.layout.compressed() ? ViewInfo{} : used.part));
    if (std::popcount(aspects_of(format.vulkan)) == 1) continue;
    INFO("stencil");
    check_fetches(
        Subject(device, used, format.vulkan, kSampled, {.aspects = VK_IMAGE_ASPECT_STENCIL_BIT}));
  }
}

// Halving the blocks of level 0 gives too few for some of the others.
TEST_CASE_METHOD(SampledFixture, "fetching from every level of compressed blocks", "[sampled]") {
  const Shape used = GENERATE(Shape{"2DArray", VK_IMAGE_VIEW_TYPE_2D_ARRAY, {190, 22, 1}, 8, 2},
                              Shape{"3D", VK_IMAGE_VIEW_TYPE_3D, {190, 6, 18}, 8});
  constexpr VkFormat kFormat = VK_FORMAT_BC3_UNORM_BLOCK;
  if (!has_images() || !supports(kFormat, VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT)) return;
  INFO(used.name);
  const Subject subject(device, used, kFormat, kSampled);
  check_fetches(subject);
  subject.check_contents();
}

TEST_CASE_METHOD(SampledFixture, "sizes of every shape, and fetches", "[sampled]") {
  const Shape& used =
      shape(GENERATE("1D", "1DArray", "2D", "2DArray", "3D", "Cube", "CubeArray", "Buffer"));
  if (!has_images(used)) return;
  INFO(used.name);
  const Subject subject(device, used, kHalves, kSampled, used.part);
  const HostImage& host = subject.host;
  std::vector<Probe> probes;
  std::vector<Texel> expected;
  for (uint32_t level = host.first_level; level <= host.last_level; level++) {
    Texel sizes = used.size(host, level);
    sizes[3] = used.is_buffer() ? 0 : used.part.levels;
    // Lavapipe takes the level of the first invocation for its neighbours too.
    probes.insert(probes.end(), 16, {.lod = static_cast<float>(level - host.first_level)});
    expected.insert(expected.end(), 16, sizes);
  }
  check_results(probes, subject.run("sampled", size, probes, create_sampler(device)), expected,
                true);
  if (used.is_cube() || used.is_buffer()) return;
  check_fetches(subject);
  check_fetches(subject, fetch_offset);
}

TEST_CASE_METHOD(SampledFixture, "fetching out of bounds", "[sampled]") {
  if (!has_images() || !has_features(device.features().vulkan13.robustImageAccess)) return;
  const Subject subject(device, shape("2DArray"), kHalves, kSampled, shape("2DArray").part);
  const auto [x, y, z] = subject.host.extent(subject.host.first_level);
  const std::vector<Probe> probes = {{{x, 0, 0}},   {{0, y, 0}},
                                     {{0, 0, z}},   {{~0U, 0, 0}},
                                     {{0, 0, ~0U}}, {.coordinates = {x / 2, 0, 0}, .lod = 1}};
  for (const Texel& texel : subject.run("sampled", fetch, probes, create_sampler(device))) {
    CHECK((texel == Texel{} || texel == float_texel(0, 0, 0, 1)));
  }
}

TEST_CASE_METHOD(SampledFixture, "swizzles", "[sampled]") {
  if (!has_images()) return;
  const ViewInfo view = {.first_level = 1,
                         .swizzle = {VK_COMPONENT_SWIZZLE_B, VK_COMPONENT_SWIZZLE_A,
                                     VK_COMPONENT_SWIZZLE_ZERO, VK_COMPONENT_SWIZZLE_ONE}};
  for (VkFormat format :
       {VK_FORMAT_B8G8R8A8_UNORM, VK_FORMAT_R8G8B8A8_SINT, VK_FORMAT_R16G16_UINT}) {
    INFO(test_format(format).name);
    const Subject subject(device, shape("2D"), format, kSampled, view);
    check_fetches(subject);
    for (const Read read : {gather_red, gather_alpha})
      check_lookups(subject, read, sampler_info(VK_FILTER_NEAREST));
  }
}

TEST_CASE_METHOD(SampledFixture, "filters, levels and gradients in every shape", "[sampled]") {
  const Shape& used = shape(GENERATE("1D", "1DArray", "2D", "2DArray", "3D", "Cube", "CubeArray"));
  if (!has_images(used)) return;
  const Subject subject(device, used, kHalves, kSampled, used.part);
  for (const VkFilter filter : {VK_FILTER_NEAREST, VK_FILTER_LINEAR}) {
    CAPTURE(filter);
    check_lookups(subject, lod, sampler_info(filter));
    check_lookups(subject, grad, sampler_info(filter));
  }
  if (used.is_cube()) return;
  check_lookups(subject, lod_offset, sampler_info(VK_FILTER_LINEAR));
  check_lookups(subject, grad_offset, sampler_info(VK_FILTER_NEAREST));
  if (used.name == "2D") check_lookups(subject, projected, sampler_info(VK_FILTER_LINEAR));
}

TEST_CASE_METHOD(SampledFixture, "wrap modes", "[sampled]") {
  if (!has_images()) return;
  const uint32_t modes = device.features().vulkan12.samplerMirrorClampToEdge ? 5 : 4;
  const Subject subject(device, shape("3D"), kHalves, kSampled);
  for (uint32_t i = 0; i < 2 * modes; i++) {
    CAPTURE(i);
    VkSamplerCreateInfo info = sampler_info(static_cast<VkFilter>(i / modes));
    info.addressModeU = static_cast<VkSamplerAddressMode>(i % modes);
    info.addressModeV = static_cast<VkSamplerAddressMode>((i + 1) % modes);
    info.addressModeW = static_cast<VkSamplerAddressMode>((i + 3) % modes);
    check_lookups(subject, lod, info);
  }
}

TEST_CASE_METHOD(SampledFixture, "border colours", "[sampled]") {
  if (!has_images()) return;
  for (VkFormat format :
       {VK_FORMAT_B8G8R8A8_UNORM, VK_FORMAT_R16_SFLOAT, VK_FORMAT_R8G8B8A8_UINT}) {
    const Subject subject(device, shape("2D"), format, kSampled, shape("2D").part);
    const bool integer = subject.host.format.integer();
    VkSamplerCreateInfo info = sampler_info(integer ? VK_FILTER_NEAREST : VK_FILTER_LINEAR,
                                            VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER);
    for (int color = integer ? 1 : 0; color <= VK_BORDER_COLOR_INT_OPAQUE_WHITE; color += 2) {
      INFO(test_format(format).name << ", colour " << color);
      info.borderColor = static_cast<VkBorderColor>(color);
      check_lookups(subject, lod, info);
    }
  }
}

TEST_CASE_METHOD(SampledFixture, "the settings of a sampler", "[sampled]") {
  if (!has_images()) return;
  VkSamplerCreateInfo info = sampler_info(VK_FILTER_LINEAR, VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE);
  ViewInfo view;
  Read read = lod;
  VkFormat format = kHalves;
  SECTION("two filters") { info.magFilter = VK_FILTER_NEAREST; }
  SECTION("the nearest level") { info.mipmapMode = VK_SAMPLER_MIPMAP_MODE_NEAREST; }
  SECTION("sRGB is decoded before the filter") { format = VK_FORMAT_R8G8B8A8_SRGB; }
  SECTION("bounds on the level") {
    info.minLod = 0.75;
    info.maxLod = 2.25;
  }
  SECTION("bias") {
    info.mipLodBias = -0.75;
    read = GENERATE(lod, grad);
  }
  SECTION("unnormalized coordinates") {
    info.mipmapMode = VK_SAMPLER_MIPMAP_MODE_NEAREST;
    info.maxLod = 0;
    info.unnormalizedCoordinates = VK_TRUE;
    view.levels = 1;
  }
  const Subject subject(device, shape("2D"), format, kSampled, view);
  check_lookups(subject, read, info);
}

TEST_CASE_METHOD(SampledFixture, "minimum and maximum filters", "[sampled]") {
  if (!has_images() || !has_features(device.features().vulkan12.samplerFilterMinmax)) return;
  const Subject subject(device, shape("2D"), VK_FORMAT_R16_SFLOAT, kSampled);
  for (const auto mode : {VK_SAMPLER_REDUCTION_MODE_MIN, VK_SAMPLER_REDUCTION_MODE_MAX}) {
    const VkSamplerReductionModeCreateInfo reduction{
        VK_STRUCTURE_TYPE_SAMPLER_REDUCTION_MODE_CREATE_INFO, nullptr, mode};
    VkSamplerCreateInfo info = sampler_info(VK_FILTER_LINEAR);
    info.mipmapMode = VK_SAMPLER_MIPMAP_MODE_NEAREST;
    info.pNext = &reduction;
    check_lookups(subject, lod, info);
  }
}

TEST_CASE_METHOD(SampledFixture, "gathers", "[sampled]") {
  const auto [name, format] =
      GENERATE(table<std::string, VkFormat>({{"2D", kHalves},
                                             {"2D", VK_FORMAT_R32G32B32A32_UINT},
                                             {"2DArray", kHalves},
                                             {"Cube", kHalves},
                                             {"CubeArray", kHalves}}));
  const Shape& used = shape(name);
  if (!has_images(used)) return;
  const Subject subject(device, used, format, kSampled, used.part);
  const VkFilter filter = used.is_cube() ? VK_FILTER_LINEAR : VK_FILTER_NEAREST;
  for (uint32_t read = gather_red; read <= (used.is_cube() ? gather_alpha : gather_offsets);
       read++) {
    check_lookups(subject, static_cast<Read>(read), sampler_info(filter));
  }
}

TEST_CASE_METHOD(SampledFixture, "every comparison", "[sampled]") {
  if (!has_images()) return;
  const Subject subject(device, shape("2D"), VK_FORMAT_D32_SFLOAT, kSampled, shape("2D").part);
  VkSamplerCreateInfo info = sampler_info(VK_FILTER_NEAREST);
  info.compareEnable = VK_TRUE;
  for (int compare = VK_COMPARE_OP_NEVER; compare <= VK_COMPARE_OP_ALWAYS; compare++) {
    CAPTURE(compare);
    info.compareOp = static_cast<VkCompareOp>(compare);
    check_lookups(subject, lod, info);
  }
}

TEST_CASE_METHOD(SampledFixture, "comparisons in every shape", "[sampled]") {
  const auto [name, read] = GENERATE(table<std::string, Read>({{"1D", lod},
                                                               {"2D", lod_offset},
                                                               {"2D", grad},
                                                               {"2D", gather_red},
                                                               {"2DArray", grad},
                                                               {"2DArray", gather_red},
                                                               {"Cube", grad}}));
  if (!has_images()) return;
  const Subject subject(device, shape(name), VK_FORMAT_D16_UNORM, kSampled, shape(name).part);
  const bool linear =
      supports(VK_FORMAT_D16_UNORM, VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT);
  VkSamplerCreateInfo info = sampler_info(linear ? VK_FILTER_LINEAR : VK_FILTER_NEAREST);
  info.compareEnable = VK_TRUE;
  info.compareOp = VK_COMPARE_OP_LESS;
  check_lookups(subject, read, info);
}

}  // namespace
}  // namespace scoria::test
