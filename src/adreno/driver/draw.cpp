// Writes the state that has changed, gives the stages what compile_graphics.h promises them, and
// draws. Both CCUs are invalidated when rendering begins and cleaned when it ends.
#include "adreno/driver/encoder.h"
#include "util/bits.h"

namespace scoria::adreno {
namespace {

constexpr pm4::StateBlock kVertexStage = pm4::StateBlock::vs_shader;
constexpr pm4::StateBlock kFragmentStage = pm4::StateBlock::fs_shader;

}  // namespace

void Encoder::begin_rendering(const vk::RenderTargets& targets) {
  flush({.invalidate_ccu = true, .invalidate_depth_ccu = true, .wait_for_idle = true});
  emit(graphics_ops_.begin_rendering(targets));
  for (uint32_t index = 0; index < kMaxColorTargets; ++index) {
    emit(graphics_ops_.set_color_target(index, targets.colors[index]));
  }
  has_drawn_ = true;
}

void Encoder::end_rendering() { flush({.clean_ccu = true, .clean_depth_ccu = true}); }

void Encoder::draw(const vk::BoundState& bound, const vk::GraphicsState& state,
                   const vk::Draw& draw) {
  const auto& config = *static_cast<const GraphicsConfig*>(bound.shader->config);
  if (bound.changed.shader) bind_stages(config, bound.shader->address);
  bind_graphics_resources(config, bound);
  set_state(config, state, bound.changed.shader);
  load_vector(kVertexStage, config.vertex.stage.view_index, {draw.view_index});
  load_vector(kFragmentStage, config.fragment.stage.view_index, {draw.view_index});
  emit(graphics_ops_.draw(config.vertex, state, draw));
}

void Encoder::write_sample_counts(uint64_t address) {
  emit(graphics_ops_.write_sample_count(address));
}

void Encoder::bind_stages(const GraphicsConfig& config, uint64_t address) {
  const StageConfig& vertex = config.vertex.stage;
  const StageConfig& fragment = config.fragment.stage;
  emit(graphics_ops_.bind_vertex_shader(gpu_, address + vertex.code_offset, config.vertex,
                                        find_private_memory(vertex.shader)));
  emit(graphics_ops_.bind_fragment_shader(gpu_, address + fragment.code_offset, config.fragment,
                                          find_private_memory(fragment.shader)));
  emit(graphics_ops_.connect_stages(config));
}

void Encoder::bind_graphics_resources(const GraphicsConfig& config, const vk::BoundState& bound) {
  const ShaderConfig& vertex = config.vertex.stage.shader;
  const ShaderConfig& fragment = config.fragment.stage.shader;
  const vk::Changes& changed = bound.changed;
  if (changed.sets) {
    emit(graphics_ops_.set_bindless_bases(0, std::span(bound.set_addresses).first(kMaxBoundSets)));
  }
  if ((changed.shader || changed.dynamic_buffers) &&
      ((vertex.bindless_bases | fragment.bindless_bases) & 1 << kDynamicBufferBase)) {
    const uint64_t table = upload_dynamic_buffers(bound);
    emit(graphics_ops_.set_bindless_bases(kDynamicBufferBase, {&table, 1}));
  }
  if (changed.shader || changed.push_constants) {
    emit(load_constants(kVertexStage, vertex.push_constants, bound.push_constants));
    emit(load_constants(kFragmentStage, fragment.push_constants, bound.push_constants));
  }
}

void Encoder::bind_vertex_buffers(const VertexConfig& config, const vk::GraphicsState& state) {
  uint32_t bindings = 0;
  for (uint32_t location = 0; location < kMaxVertexAttributes; ++location) {
    if (config.attributes[location].mask == 0) continue;
    bindings |= 1U << state.vertex_input.attributes[location].binding;
  }
  for_each_bit(bindings, [&](unsigned binding) {
    emit(graphics_ops_.set_vertex_buffer(binding, state.vertex_buffers[binding]));
  });
}

void Encoder::set_state(const GraphicsConfig& config, const vk::GraphicsState& state,
                        bool new_shaders) {
  using enum vk::StateGroup;
  const vk::StateGroups changed = state.changed;
  if (new_shaders || changed.has_any(vertex_input)) {
    emit(graphics_ops_.set_attributes(config.vertex, state.vertex_input));
  }
  if (new_shaders || changed.has_any(vertex_input, vertex_buffers)) {
    bind_vertex_buffers(config.vertex, state);
  }
  if (changed.has_any(viewports, rasterizer, formats)) {
    for (uint32_t index = 0; index < state.viewports.count; ++index) {
      emit(graphics_ops_.set_viewport(state, index));
    }
    emit(graphics_ops_.set_rasterizer(state));
  }
  if (new_shaders ||
      changed.has_any(depth_stencil, rasterizer, multisample, formats, counts_samples)) {
    emit(graphics_ops_.set_depth_stencil(config.fragment, state));
  }
  if (new_shaders || changed.has_any(blend, multisample, formats)) {
    emit(graphics_ops_.set_blending(config.fragment, state));
  }
}

}  // namespace scoria::adreno
