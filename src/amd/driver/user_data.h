// The values of the user SGPRs, and the tables that they point at.
#pragma once

#include "amd/driver/generation.h"
#include "vulkan/command_stream.h"

namespace scoria::amd {

// What a dispatch or a draw gives its shaders, beside the bound state.
struct LaunchArguments {
  uint64_t scratch_address = 0;
  std::array<uint32_t, 3> workgroup_count = {};
  uint64_t vertex_buffer_table = 0;
  uint32_t base_vertex = 0;
  uint32_t base_instance = 0;
  uint32_t view_index = 0;
  BufferDescriptorWords attribute_ring = {};

  bool operator==(const LaunchArguments&) const = default;
};

// The first user SGPR of that kind.
std::optional<uint32_t> find_user_sgpr(const ShaderConfig& config, UserSgpr::Kind kind);

// For one bind point.
class UserData {
 public:
  UserData(const GenerationOps& ops, vk::CommandStream& stream) : ops_(ops), stream_(stream) {}

  // Forgets the tables that are stale.
  void note(const vk::Changes& changes);
  // Sets the registers from `first_register` on.
  void write(uint32_t first_register, const ShaderConfig& config, const vk::BoundState& state,
             const LaunchArguments& arguments);

 private:
  uint32_t value_of(UserSgpr sgpr, const vk::BoundState& state, const LaunchArguments& arguments);
  uint64_t upload_dynamic_buffers(const vk::BoundState& state);

  const GenerationOps& ops_;
  vk::CommandStream& stream_;
  // These are uploaded when a shader first needs them, and 0 while they are stale.
  uint64_t push_constant_table_ = 0;
  uint64_t dynamic_buffer_table_ = 0;
};

}  // namespace scoria::amd
