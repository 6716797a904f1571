// The buffers and images of one run: filled from files, and written back to files.
#pragma once

#include <deque>
#include <string>

#include "pipestat/layout.h"
#include "vulkan/harness/image.h"

namespace scoria::test {

constexpr uint32_t kImageSize = 32;

class Resources {
 public:
  // `inputs` is the folder of the files.
  Resources(const Device& device, std::string inputs);

  bool has_input(const std::string& name) const;
  Words read_input(const std::string& name) const;

  // These keep what they make. What has a name is among the outputs.
  const Buffer& add_buffer(const std::string& name);
  const Image& add_image(const ImageInfo& info, const Words& texels, const std::string& name);

  // A buffer is the file SET.BINDING, and each image is another part of the file `texels`. Throws a
  // "skipped" Rejection for any other kind of descriptor.
  std::vector<VkDescriptorSet> add_sets(const pipestat::Layout& layout,
                                        std::span<const pipestat::Shader> shaders);

  void write_outputs(const std::string& folder) const;

 private:
  struct NamedImage {
    NamedImage(const Device& device, const ImageInfo& info) : image(device, info) {}

    Image image;
    std::string name;
    size_t words = 0;
  };

  VkImageView add_texture(VkImageViewType type, bool storage, const std::string& name);
  void fill_binding(VkDescriptorSet set, const VkDescriptorSetLayoutBinding& binding,
                    const std::string& name, std::optional<VkImageViewType> view);

  const Device& device_;
  std::string inputs_;
  Owned<VkSampler> sampler_;
  std::map<std::string, Buffer> buffers_;
  std::deque<NamedImage> images_;
  Owned<VkDescriptorPool> pool_;
};

}  // namespace scoria::test
