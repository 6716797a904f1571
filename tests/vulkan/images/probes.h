// Runs the shaders that include probe.glsl.
#pragma once

#include <optional>

#include "vulkan/images/host_image.h"

namespace scoria::test {

struct Probe {
  Texel coordinates = {};
  Texel data = {};
  std::array<float, 4> dx = {};
  std::array<float, 4> dy = {};
  std::array<int32_t, 2> offset = {};
  float lod = 0;
  float reference = 0;
};

// A type of image as the shaders name it, with a size that is no multiple of anything.
struct Shape {
  std::string name;
  VkImageViewType type;
  VkExtent3D extent;
  uint32_t levels = 1;
  uint32_t layers = 1;
  ViewInfo part = {};  // A view that leaves out the first level and some layers.

  bool is_buffer() const { return name == "Buffer"; }
  bool is_cube() const { return name.starts_with("Cube"); }
  bool is_array() const { return name.ends_with("Array"); }
  ImageInfo info(VkFormat format, VkImageUsageFlags usage) const {
    return {format, type, extent, levels, layers, usage};
  }
  Texel coordinates(const TexelPlace& place) const;
  // What imageSize and textureSize give.
  Texel size(const sim::Texture& texture, uint32_t level) const;
};

const Shape& shape(const std::string& name);

struct ImageFixture : Fixture {
  ImageFixture() : Fixture({.robust_buffer_access = true, .vulkan13 = true}) {}
  ~ImageFixture();

  bool supports(VkFormat format, VkFormatFeatureFlags features) const;
  // If not, this says so and the test should return.
  bool has_images(const Shape& of = shape("2D")) const;
};

// An image or a texel buffer, with what it ought to hold.
class Subject {
 public:
  Subject(const Device& device, const Shape& shape, VkFormat format, VkImageUsageFlags usage,
          const ViewInfo& view = {});

  // Runs images/NAME_SHAPE_KIND.spv with one invocation for each probe. The image is bound with
  // `sampler` if there is one, and otherwise for storage. `kind` follows from the format if empty.
  std::vector<Texel> run(const std::string& name, uint32_t operation, std::vector<Probe> probes,
                         VkSampler sampler = VK_NULL_HANDLE, const std::string& kind = "") const;
  void check_contents(double tolerance = 0) const;

  const Shape& shape;
  HostImage host;
  // What storage shaders declare. Zero is no format.
  uint32_t declared_format;

 private:
  Binding binding(VkSampler sampler) const;

  const Device& device_;
  std::optional<Image> image_;
  VkImageView view_ = VK_NULL_HANDLE;
  std::optional<Buffer> buffer_;
  Owned<VkBufferView> buffer_view_;
};

// Fails at the first result that is not near enough.
void check_results(const std::vector<Probe>& probes, const std::vector<Texel>& actual,
                   const std::vector<Texel>& expected, bool integer, Tolerance tolerance = {});

// How far a texel of this format may be from the reference when it is read.
Tolerance read_tolerance(const sim::Format& format);

}  // namespace scoria::test
