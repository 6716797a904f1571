#include "amd/driver/draws.h"

#include <algorithm>
#include <utility>

#include "amd/driver/descriptors.h"
#include "amd/driver/fixed_function.h"
#include "amd/driver/shaders.h"

namespace scoria::amd {
namespace {

using namespace pm4;
using enum vk::StateGroup;

// The index of SET_UCONFIG_REG_INDEX that has the command processor track VGT_INDEX_TYPE.
constexpr uint32_t kIndexTypeIndex = 2;

DrawInitiator initiator(const vk::Draw& draw) {
  return {.source = draw.indexed ? IndexSource::buffer : IndexSource::counter};
}

uint32_t index_capacity(const vk::IndexBuffer& buffer) {
  return low_word(std::min<uint64_t>(buffer.range.size / buffer.index_bytes, UINT32_MAX));
}

Packets index_buffer_packets(const vk::IndexBuffer& buffer) {
  const IndexType narrow = buffer.index_bytes == 1 ? IndexType::uint8 : IndexType::uint16;
  Packets packets;
  packets.set_tracked(VgtIndexType{.type = buffer.index_bytes == 4 ? IndexType::uint32 : narrow},
                      kIndexTypeIndex);
  return packets;
}

Packets direct_draw(const vk::Draw& draw, const vk::IndexBuffer& indices) {
  Packets packets;
  packets.add(NumInstances{.count = draw.instance_count});
  if (!draw.indexed) {
    packets.add(DrawIndexAuto{.count = draw.count, .initiator = initiator(draw)});
    return packets;
  }
  const uint32_t capacity = index_capacity(indices);
  packets.add(
      DrawIndex2{.max_indices = capacity - std::min(draw.first, capacity),
                 .address = indices.range.address + uint64_t{draw.first} * indices.index_bytes,
                 .count = draw.count,
                 .initiator = initiator(draw)});
  return packets;
}

// The command processor itself puts each draw's arguments into the shader's user SGPRs.
template <typename Packet>
Packet indirect_packet(const vk::Draw& draw, const ShaderConfig& vertex, uint32_t user_data) {
  const auto register_of = [&](UserSgpr::Kind kind) {
    const std::optional<uint32_t> sgpr = find_user_sgpr(vertex, kind);
    return sgpr ? kShSpace.offset_of(user_data) + *sgpr : 0;
  };
  const uint32_t draw_register = register_of(UserSgpr::Kind::draw_index);
  return {.vertex_register = register_of(UserSgpr::Kind::base_vertex),
          .instance_register = register_of(UserSgpr::Kind::base_instance),
          .draw_register = draw_register,
          .count_indirect = draw.indirect.count_address != 0,
          .draw_index_enable = draw_register != 0,
          .count = draw.indirect.draw_count,
          .count_address = draw.indirect.count_address,
          .stride = draw.indirect.stride,
          .initiator = initiator(draw)};
}

Packets indirect_draw(const vk::Draw& draw, const vk::IndexBuffer& indices,
                      const ShaderConfig& vertex, uint32_t user_data) {
  Packets packets;
  packets.add(SetBase{.index = BaseIndex::indirect_arguments, .address = draw.indirect.address});
  if (draw.indexed) {
    packets.add(IndexBase{.address = indices.range.address});
    packets.add(IndexBufferSize{.max_indices = index_capacity(indices)});
    packets.add(indirect_packet<DrawIndexIndirectMulti>(draw, vertex, user_data));
  } else {
    packets.add(indirect_packet<DrawIndirectMulti>(draw, vertex, user_data));
  }
  return packets;
}

}  // namespace

void DrawEncoder::begin_rendering(const vk::RenderTargets& targets) {
  for (uint32_t index = 0; index < targets.colors.size(); ++index) {
    emit(ops_.bind_color_target(index, targets.colors[index]));
  }
  emit(ops_.bind_depth_target(info_, targets.depth_stencil));
  emit(render_area_registers(targets.area));
}

void DrawEncoder::draw(const vk::BoundState& bound, const vk::GraphicsState& state,
                       const vk::Draw& draw) {
  const auto& config = *static_cast<const GraphicsConfig*>(bound.shader->config);
  if (bound.changed.shader) bind_shaders(bound.shader->address, config);
  write_state(state, config.fragment.pixel, bound.changed.shader);
  write_restart(state, draw);
  write_arguments(bound, state, draw);
  // A draw without indices overwrites their type.
  if (draw.indexed) emit(index_buffer_packets(state.index_buffer));
  if (draw.indirect.address == 0) {
    emit(direct_draw(draw, state.index_buffer));
  } else {
    emit(indirect_draw(draw, state.index_buffer, config.vertex, ops_.traits.vertex_user_data));
    written_.reset();
  }
}

void DrawEncoder::bind_shaders(uint64_t address, const GraphicsConfig& config) {
  emit(ops_.bind_vertex_shader(*info_.gpu, address, config.vertex));
  emit(bind_pixel_shader(*info_.gpu, address + config.fragment_offset, config.fragment));
  if (ops_.attribute_ring_descriptor) {
    if (attribute_ring_ == 0) attribute_ring_ = scratch_.attribute_ring();
    arguments_.attribute_ring =
        ops_.attribute_ring_descriptor(info_, attribute_ring_, config.vertex.vertex.parameters);
  }
  const uint32_t bytes =
      std::max(config.vertex.scratch_bytes_per_wave(), config.fragment.scratch_bytes_per_wave());
  if (bytes == 0) return;
  const ScratchSlots slots = scratch_.for_draws(bytes);
  arguments_.scratch_address = slots.address;
  emit(ops_.bind_draw_scratch(info_, slots));
}

// The scissor comes after all other context registers.
void DrawEncoder::write_state(const vk::GraphicsState& state, const PixelConfig& pixel,
                              bool is_new_shader) {
  const RegisterTraits& traits = ops_.traits;
  const vk::StateGroups changed = state.changed;
  const size_t words_before = stream_.word_count();
  if (changed.has_any(input_assembly)) emit(topology_registers(traits, state.input_assembly));
  if (changed.has_any(viewports, rasterizer, input_assembly)) emit(viewport_registers(state));
  if (changed.has_any(rasterizer, formats)) emit(rasterizer_registers(traits, state));
  if (changed.has_any(depth_stencil)) emit(depth_stencil_registers(state.depth_stencil));
  if (changed.has_any(counts_samples, formats)) emit(sample_count_registers(traits, state));
  if (is_new_shader || changed.has_any(multisample, formats)) {
    emit(multisample_registers(traits, state, pixel));
  }
  if (is_new_shader || changed.has_any(blend, formats)) emit(blend_registers(traits, state, pixel));
  const bool has_lost_scissor = traits.loses_scissor && stream_.word_count() != words_before;
  if (changed.has_any(viewports) || has_lost_scissor) emit(scissor_registers(state.viewports));
}

// The hardware would also restart at a vertex number that it counted itself.
void DrawEncoder::write_restart(const vk::GraphicsState& state, const vk::Draw& draw) {
  const bool restarts = draw.indexed && state.input_assembly.primitive_restart;
  if (restarts == restarts_ && !state.changed.has_any(input_assembly)) return;
  restarts_ = restarts;
  emit(ops_.restart_registers(info_, state.input_assembly.topology, restarts));
}

// Each attribute has a descriptor of its own, so that the bounds are exact.
uint64_t DrawEncoder::upload_vertex_buffers(const vk::GraphicsState& state,
                                            uint32_t attribute_mask) {
  std::array<BufferDescriptorWords, kMaxVertexAttributes> table = {};
  size_t count = 0;
  for_each_bit(attribute_mask, [&](unsigned location) {
    const vk::VertexInput::Attribute& attribute = state.vertex_input.attributes[location];
    table[count++] = attribute_descriptor(ops_, attribute, state.vertex_buffers[attribute.binding]);
  });
  return count == 0 ? 0 : stream_.upload(std::as_bytes(std::span(table).first(count)));
}

void DrawEncoder::write_arguments(const vk::BoundState& bound, const vk::GraphicsState& state,
                                  const vk::Draw& draw) {
  const auto& config = *static_cast<const GraphicsConfig*>(bound.shader->config);
  user_data_.note(bound.changed);
  if (bound.changed.shader || state.changed.has_any(vertex_input, vertex_buffers)) {
    arguments_.vertex_buffer_table =
        upload_vertex_buffers(state, config.vertex.vertex.attribute_mask);
  }
  const bool is_new_view = std::exchange(arguments_.view_index, draw.view_index) != draw.view_index;
  arguments_.base_vertex = draw.indexed ? draw.vertex_offset : draw.first;
  arguments_.base_instance = draw.first_instance;
  if (bound.changed.any() || written_ != arguments_) {
    user_data_.write(ops_.traits.vertex_user_data, config.vertex, bound, arguments_);
    written_ = arguments_;
  }
  if (bound.changed.any() || is_new_view) {
    user_data_.write(SpiShaderUserDataPs::kAddress, config.fragment, bound, arguments_);
  }
}

}  // namespace scoria::amd
