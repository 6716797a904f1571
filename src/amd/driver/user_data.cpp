#include "amd/driver/user_data.h"

#include "amd/driver/descriptors.h"
#include "util/bits.h"

namespace scoria::amd {

std::optional<uint32_t> find_user_sgpr(const ShaderConfig& config, UserSgpr::Kind kind) {
  for (uint32_t i = 0; i < config.user_sgpr_count; ++i) {
    if (config.user_sgprs[i].kind == kind) return i;
  }
  return std::nullopt;
}

void UserData::note(const vk::Changes& changes) {
  if (changes.push_constants) push_constant_table_ = 0;
  if (changes.dynamic_buffers || changes.shader) dynamic_buffer_table_ = 0;
}

void UserData::write(uint32_t first_register, const ShaderConfig& config,
                     const vk::BoundState& state, const LaunchArguments& arguments) {
  if (config.user_sgpr_count == 0) return;
  std::array<uint32_t, kMaxUserSgprs> values = {};
  for (uint32_t i = 0; i < config.user_sgpr_count; ++i) {
    values[i] = value_of(config.user_sgprs[i], state, arguments);
  }
  Packets packets;
  packets.set(first_register, std::span(values).first(config.user_sgpr_count));
  stream_.emit(packets.words());
}

uint32_t UserData::value_of(UserSgpr sgpr, const vk::BoundState& state,
                            const LaunchArguments& arguments) {
  switch (sgpr.kind) {
    case UserSgpr::Kind::scratch_address:
      return low_word(arguments.scratch_address >> sgpr.index * 32);
    case UserSgpr::Kind::descriptor_set:
      return low_word(state.set_addresses[sgpr.index]);
    case UserSgpr::Kind::dynamic_buffer_table:
      if (!dynamic_buffer_table_) dynamic_buffer_table_ = upload_dynamic_buffers(state);
      return low_word(dynamic_buffer_table_);
    case UserSgpr::Kind::push_constant_table:
      if (!push_constant_table_) {
        push_constant_table_ = stream_.upload(std::as_bytes(std::span(state.push_constants)));
      }
      return low_word(push_constant_table_);
    case UserSgpr::Kind::push_constant_word:
      return state.push_constants[sgpr.index];
    case UserSgpr::Kind::workgroup_count:
      return arguments.workgroup_count[sgpr.index];
    case UserSgpr::Kind::vertex_buffer_table:
      return low_word(arguments.vertex_buffer_table);
    case UserSgpr::Kind::base_vertex:
      return arguments.base_vertex;
    case UserSgpr::Kind::base_instance:
      return arguments.base_instance;
    case UserSgpr::Kind::view_index:
      return arguments.view_index;
    case UserSgpr::Kind::attribute_ring:
      return arguments.attribute_ring[sgpr.index];
    case UserSgpr::Kind::draw_index:  // Only an indirect draw has another.
      break;
  }
  return 0;
}

uint64_t UserData::upload_dynamic_buffers(const vk::BoundState& state) {
  std::array<BufferDescriptorWords, vk::kMaxDynamicBuffers> table = {};
  const uint32_t count = state.shader->dynamic_buffer_count;
  for (uint32_t i = 0; i < count; ++i) {
    table[i] = buffer_descriptor(ops_, state.dynamic_buffers[i].range);
  }
  return stream_.upload(std::as_bytes(std::span(table).first(count)));
}

}  // namespace scoria::amd
