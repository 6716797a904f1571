// Works out from a module what a pipeline must declare in order to use it.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include <vulkan/vulkan_core.h>

#include "specialization.h"
#include "spirv_module.h"

namespace scoria::pipestat {

enum class NumericKind { floating, signed_integer, unsigned_integer };

// What one vertex attribute or attachment holds.
struct Slot {
  NumericKind kind;
  uint32_t components;
};

struct Descriptor {
  uint32_t set;
  uint32_t binding;
  VkDescriptorType type;
  uint32_t count;
  // Of an image that RGBA8 UNORM can stand for: one of floats, with one sample and no comparison.
  std::optional<VkImageViewType> color_view;
};

struct Reflection {
  VkShaderStageFlagBits stage{};
  std::string entry_point;
  std::set<spv::Capability> capabilities;
  Specialization specialization;
  std::vector<Descriptor> descriptors;
  uint32_t push_constant_bytes = 0;
  std::map<uint32_t, Slot> vertex_inputs;      // by location
  std::map<uint32_t, Slot> color_outputs;      // by location
  std::map<uint32_t, Slot> input_attachments;  // by input attachment index
  bool dual_source_output = false;
};

struct Shader {
  SpirvModule module;
  Reflection reflection;
};

// Describes the module's first entry point. Throws Rejection.
Reflection reflect(const SpirvModule& module);

std::vector<Shader> load_shaders(std::span<const std::filesystem::path> files);

}  // namespace scoria::pipestat
