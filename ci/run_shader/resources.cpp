#include "resources.h"

#include <filesystem>
#include <fstream>

#include "vulkan/harness/descriptors.h"
#include "vulkan/harness/program.h"

namespace scoria::test {
namespace {

constexpr uint32_t kTextureSize = 16;
constexpr uint32_t kLayers = 6;  // Of whatever is not a 2D image; a cube needs as many.
constexpr uint32_t kWordsBetweenTextures = 37;

std::vector<VkBufferImageCopy> whole_image(const ImageInfo& info) {
  return {{.imageSubresource = {aspects_of(info.format), 0, 0, info.layers},
           .imageExtent = info.extent}};
}

void write_words(const std::string& path, std::span<const uint32_t> words) {
  std::ofstream file(path, std::ios::binary);
  file.write(reinterpret_cast<const char*>(words.data()),
             static_cast<std::streamsize>(words.size_bytes()));
  if (!file.flush()) throw std::runtime_error("cannot write " + path);
}

std::optional<VkImageViewType> view_at(std::span<const pipestat::Shader> shaders, uint32_t set,
                                       uint32_t binding) {
  for (const pipestat::Shader& shader : shaders) {
    for (const pipestat::Descriptor& descriptor : shader.reflection.descriptors) {
      if (descriptor.set == set && descriptor.binding == binding && descriptor.color_view) {
        return descriptor.color_view;
      }
    }
  }
  return std::nullopt;
}

}  // namespace

Resources::Resources(const Device& device, std::string inputs)
    : device_(device),
      inputs_(std::move(inputs)),
      sampler_(
          create_sampler(device, {.magFilter = VK_FILTER_LINEAR, .minFilter = VK_FILTER_LINEAR})) {}

bool Resources::has_input(const std::string& name) const {
  return std::filesystem::exists(inputs_ + "/" + name);
}

Words Resources::read_input(const std::string& name) const {
  return read_words(inputs_ + "/" + name);
}

const Buffer& Resources::add_buffer(const std::string& name) {
  return buffers_.try_emplace(name, device_, read_input(name), VK_BUFFER_USAGE_VERTEX_BUFFER_BIT)
      .first->second;
}

const Image& Resources::add_image(const ImageInfo& info, const Words& texels,
                                  const std::string& name) {
  NamedImage& added = images_.emplace_back(device_, info);
  added.name = name;
  added.words = texels.size();
  added.image.write(texels, whole_image(info));
  return added.image;
}

VkImageView Resources::add_texture(VkImageViewType type, bool storage, const std::string& name) {
  const uint32_t size = storage ? kImageSize : kTextureSize;
  const uint32_t slices = type == VK_IMAGE_VIEW_TYPE_2D ? 1 : kLayers;
  const bool deep = type == VK_IMAGE_VIEW_TYPE_3D;
  const ImageInfo info{.type = type,
                       .extent = {size, size, deep ? slices : 1},
                       .layers = deep ? 1 : slices,
                       .usage = storage ? VK_IMAGE_USAGE_STORAGE_BIT : VK_IMAGE_USAGE_SAMPLED_BIT};
  const Words seeded = read_input("texels");
  Words texels(size_t{size} * size * slices);
  const size_t first = storage ? 0 : images_.size() * kWordsBetweenTextures;
  for (size_t i = 0; i < texels.size(); i++) texels[i] = seeded[(first + i) % seeded.size()];
  return add_image(info, texels, storage ? name : "").view();
}

void Resources::fill_binding(VkDescriptorSet set, const VkDescriptorSetLayoutBinding& binding,
                             const std::string& name, std::optional<VkImageViewType> view) {
  const VkDescriptorType type = binding.descriptorType;
  for (uint32_t element = 0; element < binding.descriptorCount; element++) {
    VkDescriptorBufferInfo buffer{};
    VkDescriptorImageInfo image{sampler_, VK_NULL_HANDLE, VK_IMAGE_LAYOUT_GENERAL};
    if (type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER || type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER) {
      buffer = add_buffer(name).range();
    } else if (view) {
      image.imageView = add_texture(*view, type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
                                    "image" + name + "." + std::to_string(element));
    } else if (type != VK_DESCRIPTOR_TYPE_SAMPLER) {
      throw pipestat::Rejection("skipped", "it needs more than buffers and images of RGBA8");
    }
    const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .dstSet = set,
                                     .dstBinding = binding.binding,
                                     .dstArrayElement = element,
                                     .descriptorCount = 1,
                                     .descriptorType = type,
                                     .pImageInfo = &image,
                                     .pBufferInfo = &buffer};
    vkUpdateDescriptorSets(device_, 1, &write, 0, nullptr);
  }
}

std::vector<VkDescriptorSet> Resources::add_sets(const pipestat::Layout& layout,
                                                 std::span<const pipestat::Shader> shaders) {
  std::vector<VkDescriptorSet> sets(layout.bindings().size());
  std::vector<VkDescriptorPoolSize> sizes;
  for (const pipestat::SetBindings& set : layout.bindings()) {
    for (const auto& [number, binding] : set) {
      sizes.push_back({binding.descriptorType, binding.descriptorCount});
    }
  }
  if (sets.empty()) return sets;
  pool_ = device_.create(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                         {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                          .maxSets = count_of(sets),
                          .poolSizeCount = count_of(sizes),
                          .pPoolSizes = sizes.data()});
  for (uint32_t set = 0; set < sets.size(); set++) {
    VkDescriptorSetLayout set_layout = layout.set(set);
    const VkDescriptorSetAllocateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                           .descriptorPool = pool_,
                                           .descriptorSetCount = 1,
                                           .pSetLayouts = &set_layout};
    check(vkAllocateDescriptorSets(device_, &info, &sets[set]), "vkAllocateDescriptorSets");
    for (const auto& [number, binding] : layout.bindings()[set]) {
      fill_binding(sets[set], binding, std::to_string(set) + "." + std::to_string(number),
                   view_at(shaders, set, number));
    }
  }
  return sets;
}

void Resources::write_outputs(const std::string& folder) const {
  std::filesystem::create_directories(folder);
  const std::string prefix = folder + "/";
  for (const auto& [name, buffer] : buffers_) {
    if (buffer.read() != read_input(name)) write_words(prefix + name, buffer.words());
  }
  for (const auto& [image, name, words] : images_) {
    if (name.empty()) continue;
    write_words(prefix + name, image.read(Words(words), whole_image(image.info())));
  }
}

}  // namespace scoria::test
