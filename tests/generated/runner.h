// The scene on a Vulkan device. It is set up once, so that a shader costs one submission.
#pragma once

#include <deque>
#include <optional>

#include "generated/scene.h"
#include "vulkan/harness/commands.h"
#include "vulkan/harness/descriptors.h"
#include "vulkan/harness/image.h"

namespace scoria::test {

// A compute shader, or a vertex and a fragment shader.
struct Job {
  std::vector<Words> modules;
  Inputs inputs;
  bool uses_storage_image = false;
  bool is_for_scoria_only = false;
  bool sees_lanes = false;  // Its results depend on the size of a subgroup.
  bool flips_size = false;  // It asks for the device's other size, if there is one.
};

// What is left in a pipeline after optimisation.
struct Remains {
  bool loop = false;
  bool divergent_branch = false;
  bool spill = false;
};

class Runner {
 public:
  explicit Runner(VkPhysicalDevice physical);

  const Device& device() const { return device_; }
  std::string_view name() const { return device_.properties().deviceName; }
  bool is_scoria() const { return name().ends_with("(simulated)"); }
  bool can_run(const Job& job) const;
  uint32_t subgroup_size(const Job& job) const;

  // Throws std::runtime_error, after which the device may be lost. `remains` needs Scoria.
  Memory run(const Job& job, Remains* remains);

 private:
  void add_textures(std::vector<Binding>& bindings);
  VkBufferView texel_view(Area area);
  Owned<VkPipeline> compute_pipeline(const Job& job, VkPipelineCreateFlags flags) const;
  Owned<VkPipeline> graphics_pipeline(const Job& job, VkPipelineCreateFlags flags) const;
  void bind(VkPipelineBindPoint point, VkPipeline pipeline, const Inputs& inputs) const;
  void draw() const;
  void read_back(const Image& image, Area area) const;

  Device device_;
  VkPhysicalDeviceVulkan12Properties properties12_;
  VkPhysicalDeviceVulkan13Properties properties13_;
  std::deque<Buffer> buffers_;  // By Area.
  std::vector<Owned<VkBufferView>> texel_views_;
  std::deque<Image> textures_;
  std::array<Owned<VkSampler>, 2> samplers_;  // The second compares.
  Image storage_image_;
  std::array<Image, 2> targets_;
  std::array<VkImageView, 2> target_views_;
  std::optional<Descriptors> descriptors_;
  Commands commands_;
};

}  // namespace scoria::test
