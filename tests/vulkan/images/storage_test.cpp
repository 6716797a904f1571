// Storage images and storage texel buffers, and arrays of descriptors.
#include <algorithm>
#include <deque>

#include "util/random.h"
#include "vulkan/images/probes.h"

namespace scoria::test {
namespace {

enum Access : uint32_t { load, store, size };
enum Atomic : uint32_t { add, min, max, bit_and, bit_or, bit_xor, exchange, compare_swap };

constexpr VkImageUsageFlags kStorage = VK_IMAGE_USAGE_STORAGE_BIT;

ViewInfo one_level(const Shape& shape) {
  ViewInfo view = shape.part;
  view.levels = 1;
  return view;
}

void check_loads(const Subject& subject) {
  std::vector<Probe> probes;
  std::vector<Texel> expected;
  for (const TexelPlace& place : subject.host.places()) {
    probes.push_back({subject.shape.coordinates(place)});
    expected.push_back(subject.host.load(place));
  }
  const sim::Format& format = subject.host.format;
  check_results(probes, subject.run("storage", load, probes), expected, format.integer(),
                read_tolerance(format));
}

// Writes two texels of every three, with values that the format holds exactly.
void check_stores(Subject& subject) {
  const std::vector<TexelPlace> places = subject.host.places();
  const HostImage before = subject.host;
  std::vector<Probe> probes;
  for (size_t i = 0; i < places.size(); i++) {
    if (i % 3 == 1) continue;
    probes.push_back(
        {subject.shape.coordinates(places[i]), before.load(places[(i + 7) % places.size()])});
    subject.host.store(places[i], probes.back().data);
  }
  subject.run("storage", store, probes);
  subject.check_contents();
}

TEST_CASE_METHOD(ImageFixture, "storage formats", "[storage]") {
  const Shape& used = shape(GENERATE("2D", "Buffer"));
  if (!has_images()) return;
  for (const TestFormat& format : test_formats()) {
    const VkFormatProperties properties = device.format_properties(format.vulkan);
    const bool supported =
        used.is_buffer() ? properties.bufferFeatures & VK_FORMAT_FEATURE_STORAGE_TEXEL_BUFFER_BIT
                         : properties.optimalTilingFeatures & VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT;
    if (format.storage == 0 || !supported) continue;
    INFO(used.name << " " << format.name);
    Subject subject(device, used, format.vulkan, kStorage, one_level(used));
    check_loads(subject);
    check_stores(subject);
  }
}

// The tests that go through all formats pass over those that the device lacks.
TEST_CASE_METHOD(ImageFixture, "the formats that Vulkan requires are there", "[storage]") {
  if (!has_images()) return;
  for (const TestFormat& format : test_formats()) {
    INFO(format.name);
    const sim::Format& layout = format.layout;
    const bool sixteen_bit_norm = layout.channels[0].bits == 16 && !layout.integer() &&
                                  layout.numeric() != sim::Numeric::floating;
    if (format.storage == 0 || sixteen_bit_norm) continue;
    CHECK(supports(format.vulkan, VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT));
    const VkFormatFeatureFlags in_buffers = device.format_properties(format.vulkan).bufferFeatures;
    CHECK((in_buffers & VK_FORMAT_FEATURE_UNIFORM_TEXEL_BUFFER_BIT) != 0);
    if (layout.channels[0].bits != 32 && layout.channels[3].bits < 8) continue;
    CHECK(supports(format.vulkan, VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT));
    CHECK((in_buffers & VK_FORMAT_FEATURE_STORAGE_TEXEL_BUFFER_BIT) != 0);
  }
}

TEST_CASE_METHOD(ImageFixture, "storage without a format", "[storage]") {
  const VkPhysicalDeviceFeatures& features = device.features().core.features;
  if (!has_images() || !has_features(features.shaderStorageImageReadWithoutFormat &&
                                     features.shaderStorageImageWriteWithoutFormat))
    return;
  for (VkFormat format :
       {VK_FORMAT_R8G8B8A8_SNORM, VK_FORMAT_R16G16B16A16_SINT, VK_FORMAT_R32_UINT}) {
    INFO(test_format(format).name);
    Subject subject(device, shape("2D"), format, kStorage, one_level(shape("2D")));
    subject.declared_format = 0;
    check_loads(subject);
    check_stores(subject);
  }
}

TEST_CASE_METHOD(ImageFixture, "storage shapes", "[storage]") {
  const Shape& used =
      shape(GENERATE("1D", "1DArray", "2D", "2DArray", "3D", "Cube", "CubeArray", "Buffer"));
  if (!has_images(used)) return;
  for (const uint32_t level : {0U, used.levels / 2}) {
    INFO(used.name << ", level " << level);
    ViewInfo view = one_level(used);
    view.first_level = level;
    Subject subject(device, used, VK_FORMAT_R16G16B16A16_UINT, kStorage, view);
    CHECK(subject.run("storage", size, {{}})[0] == used.size(subject.host, level));
    check_loads(subject);
    check_stores(subject);
  }
}

TEST_CASE_METHOD(ImageFixture, "a store rounds and clamps", "[storage]") {
  if (!has_images()) return;
  for (VkFormat format :
       {VK_FORMAT_R8G8B8A8_UNORM, VK_FORMAT_R8G8B8A8_SNORM, VK_FORMAT_R16G16B16A16_SFLOAT}) {
    INFO(test_format(format).name);
    Subject subject(device, shape("2D"), format, kStorage, one_level(shape("2D")));
    Random random(3);
    const auto next = [&] { return static_cast<float>(random.below(40'000)) / 10'000 - 2; };
    std::vector<Probe> probes;
    for (const TexelPlace& place : subject.host.places()) {
      probes.push_back({{place.x, place.y}, float_texel(next(), next(), next(), next())});
      subject.host.store(place, probes.back().data);
    }
    subject.run("storage", store, probes);
    subject.check_contents(1);
  }
}

TEST_CASE_METHOD(ImageFixture, "storage in another format than the image's", "[storage]") {
  if (!has_images()) return;
  ViewInfo view = one_level(shape("2D"));
  view.format = VK_FORMAT_R32_UINT;
  Subject subject(device, shape("2D"), VK_FORMAT_R8G8B8A8_UNORM, kStorage, view);
  check_loads(subject);
  check_stores(subject);
}

uint32_t apply(Atomic atomic, bool is_signed, uint32_t old, const Texel& data) {
  const bool less =
      is_signed ? static_cast<int32_t>(data[0]) < static_cast<int32_t>(old) : data[0] < old;
  return std::array{old + data[0],
                    less ? data[0] : old,
                    less ? old : data[0],
                    old & data[0],
                    old | data[0],
                    old ^ data[0],
                    data[0],
                    old == data[0] ? data[1] : old}[atomic];
}

// Each texel is the target of one invocation, which gets its old value.
void check_atomic(Subject& subject, Atomic atomic) {
  INFO("atomic " << atomic);
  constexpr size_t kCount = 64;
  const std::vector<TexelPlace> places = subject.host.places();
  const Words operands = random_words(2 * kCount, atomic + 10);
  std::vector<Probe> probes;
  std::vector<Texel> expected;
  for (size_t i = 0; i < kCount; i++) {
    const TexelPlace& place = places[i * places.size() / kCount];
    const uint32_t old = subject.host.load(place)[0];
    probes.push_back(
        {subject.shape.coordinates(place), {i % 4 == 0 ? old : operands[i], operands[kCount + i]}});
    expected.push_back({old});
    subject.host.store(place, {apply(atomic, subject.host.format.numeric() == sim::Numeric::sint,
                                     old, probes.back().data)});
  }
  check_results(probes, subject.run("atomic", atomic, probes), expected, true);
  subject.check_contents();
}

TEST_CASE_METHOD(ImageFixture, "every image atomic", "[storage]") {
  const auto [name, format] = GENERATE(table<std::string, VkFormat>(
      {{"2D", VK_FORMAT_R32_UINT}, {"2D", VK_FORMAT_R32_SINT}, {"Buffer", VK_FORMAT_R32_UINT}}));
  if (!has_images()) return;
  INFO(name << " " << test_format(format).name);
  Subject subject(device, shape(name), format, kStorage, one_level(shape(name)));
  for (uint32_t atomic = add; atomic <= compare_swap; atomic++)
    check_atomic(subject, static_cast<Atomic>(atomic));
}

TEST_CASE_METHOD(ImageFixture, "image atomics that collide", "[storage]") {
  const Shape& used = shape(GENERATE("1DArray", "3D", "Cube"));
  if (!has_images()) return;
  INFO(used.name);
  Subject subject(device, used, VK_FORMAT_R32_UINT, kStorage, one_level(used));
  const std::vector<TexelPlace> places = subject.host.places();
  std::vector<Probe> probes;
  for (uint32_t i = 0; i < 256; i++) {
    const TexelPlace& place = places[i % 11 * (places.size() - 1) / 10];
    probes.push_back({used.coordinates(place), {i}});
    subject.host.store(place, {subject.host.load(place)[0] + i});
  }
  subject.run("atomic", add, probes);
  subject.check_contents();
}

TEST_CASE_METHOD(ImageFixture, "storage out of bounds", "[storage]") {
  const Shape& used = shape(GENERATE("1DArray", "2D", "3D", "Cube", "Buffer"));
  if (!has_images() || !has_features(device.features().vulkan13.robustImageAccess)) return;
  INFO(used.name);
  Subject subject(device, used, VK_FORMAT_R32_UINT, kStorage, one_level(used));
  const auto [width, height, depth] = subject.host.extent(subject.host.first_level);
  const Texel limits = used.coordinates({0, width, height, depth});
  const unsigned axes = used.is_buffer() ? 1 : used.name == "1DArray" || used.name == "2D" ? 2 : 3;
  std::vector<Probe> probes;
  for (unsigned axis = 0; axis < axes; axis++) {
    for (const uint32_t beyond : {limits[axis], limits[axis] + 1, 0x1000U, ~0U}) {
      probes.push_back({.data = {0x1234}});
      probes.back().coordinates[axis] = beyond;
    }
  }
  for (const Texel& texel : subject.run("storage", load, probes)) {
    CHECK((texel == Texel{} || texel == Texel{0, 0, 0, 1}));
  }
  subject.run("storage", store, probes);
  subject.run("atomic", exchange, probes);
  subject.check_contents();
}

// The resources of nonuniform.comp. Word or texel `i` of resource `n` holds 100 * (n + 1) + i.
struct DescriptorArrays {
  static constexpr uint32_t kCount = 4;

  DescriptorArrays(const Device& device, VkBuffer results) : bindings(storage_bindings({results})) {
    for (const VkDescriptorType type :
         {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
          VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER, VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER,
          VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,
          VK_DESCRIPTOR_TYPE_SAMPLER, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER}) {
      bindings.push_back({.binding = count_of(bindings), .type = type});
    }
    for (uint32_t n = 0; n < kCount; n++) add(device, n);
  }

  void add(const Device& device, uint32_t n) {
    const uint32_t base = 100 * (n + 1);
    const Words words = {base, base + 1, base + 2, base + 3};
    const Buffer& buffer = buffers.emplace_back(
        device, words,
        VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT);
    views.push_back(device.create(vkCreateBufferView, vkDestroyBufferView,
                                  {.sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
                                   .buffer = buffer,
                                   .format = VK_FORMAT_R32_UINT,
                                   .range = VK_WHOLE_SIZE}));
    const Image& image =
        images.emplace_back(device, ImageInfo{.format = VK_FORMAT_R32_UINT,
                                              .extent = {4, 1, 1},
                                              .usage = kStorage | VK_IMAGE_USAGE_SAMPLED_BIT});
    image.write(words, {kRegion});
    samplers.push_back(create_sampler(device, {.addressModeU = static_cast<VkSamplerAddressMode>(n),
                                               .borderColor = VK_BORDER_COLOR_INT_OPAQUE_WHITE}));

    for (const size_t i : {1, 2}) bindings[i].buffers.push_back(buffer.range());
    for (const size_t i : {3, 4}) bindings[i].texel_buffers.push_back(views.back());
    for (const size_t i : {5, 6, 7})
      bindings[i].images.push_back({samplers.back(), image.view(), VK_IMAGE_LAYOUT_GENERAL});
    bindings[8].images.push_back({VK_NULL_HANDLE, image.view(), VK_IMAGE_LAYOUT_GENERAL});
    bindings[8].immutable_samplers.push_back(samplers.back());
  }

  static constexpr VkBufferImageCopy kRegion = {
      .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1}, .imageExtent = {4, 1, 1}};
  std::deque<Buffer> buffers;
  std::deque<Image> images;
  std::vector<Owned<VkBufferView>> views;
  std::vector<Owned<VkSampler>> samplers;
  std::vector<Binding> bindings;
};

TEST_CASE_METHOD(ImageFixture, "NonUniform indices into every type of descriptor", "[storage]") {
  const VkPhysicalDeviceVulkan12Features& has = device.features().vulkan12;
  const bool indexing = has.shaderUniformBufferArrayNonUniformIndexing &&
                        has.shaderStorageBufferArrayNonUniformIndexing &&
                        has.shaderUniformTexelBufferArrayNonUniformIndexing &&
                        has.shaderStorageTexelBufferArrayNonUniformIndexing &&
                        has.shaderStorageImageArrayNonUniformIndexing &&
                        has.shaderSampledImageArrayNonUniformIndexing;
  if (!has_images() || !has_features(indexing)) return;
  constexpr uint32_t kInvocations = 128;
  constexpr uint32_t kCount = DescriptorArrays::kCount;
  Words expected = random_words(size_t{8} * kInvocations);
  const Buffer results(device, expected);
  const DescriptorArrays arrays(device, results);
  Program(device, {.code = shader("images/nonuniform"), .bindings = arrays.bindings})
      .run(kInvocations / 64);

  // Repeat, mirror, edge and border.
  const auto outside = [](uint32_t image, uint32_t sampler) {
    return sampler == 3 ? 1 : 100 * (image + 1) + 2 - sampler;
  };
  Words sums = {103, 203, 303, 403};
  for (uint32_t id = 0; id < kInvocations; id++) {
    uint32_t* row = &expected[size_t{8} * id];
    const uint32_t first = row[0] % kCount;
    const uint32_t second = row[1] % kCount;
    const uint32_t a = 100 * (first + 1);
    const uint32_t b = 100 * (second + 1);
    std::copy_n(
        Words{a, b, a + 1, b + 2, a + 1, outside(first, second), outside(second, second)}.begin(),
        7, row);
    if (id % 3 != 0) sums[second] += id;
  }
  check_words(results.read(), expected);
  for (uint32_t n = 0; n < kCount; n++)
    CHECK(arrays.images[n].read(Words(4), {DescriptorArrays::kRegion})[3] == sums[n]);
}

}  // namespace
}  // namespace scoria::test
