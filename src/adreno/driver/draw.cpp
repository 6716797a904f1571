// Writes the state that has changed, gives the stages what compile_graphics.h promises them, and
// draws. Both CCUs are invalidated when rendering begins and cleaned when it ends.
#include <algorithm>

#include "adreno/driver/encoder.h"
#include "adreno/hw/isa/instruction.h"
#include "util/bits.h"

namespace scoria::adreno {
namespace {

constexpr pm4::StateBlock kVertexStage = pm4::StateBlock::vs_shader;
constexpr pm4::StateBlock kFragmentStage = pm4::StateBlock::fs_shader;

}  // namespace

void Encoder::begin_rendering(const vk::RenderTargets& targets) {
  flush({.invalidate_ccu = true, .invalidate_depth_ccu = true, .wait_for_idle = true});
  emit(packets::begin_rendering(gpu_, targets));
  for (uint32_t index = 0; index < kMaxColorTargets; ++index) {
    emit(packets::set_color_target(index, targets.colors[index]));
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
  const StageConfig& vertex = config.vertex.stage;
  const StageConfig& fragment = config.fragment.stage;
  load_vector(kVertexStage, vertex.shader, PlainBuffer::view_index, vertex.view_index,
              {draw.view_index});
  load_vector(kFragmentStage, fragment.shader, PlainBuffer::view_index, fragment.view_index,
              {draw.view_index});
  if (draw.indirect.address == 0) load_draw_parameters(config.vertex.draw_parameters, draw);
  emit(packets::draw(gpu_, config.vertex, state, draw));
}

// These never come through the preamble, as an indirect draw puts them into the constant file. A
// GPU that wants all else that way is known to take them only from memory.
void Encoder::load_draw_parameters(ConstantRange range, const vk::Draw& draw) {
  if (range.vec4s == 0) return;
  const std::array words = packets::draw_parameters(draw);
  emit(gpu_.can.loads_constants_in_preamble
           ? packets::load_constants(kVertexStage, range, {},
                                     stream_.upload(std::as_bytes(std::span(words))))
           : packets::load_constants(kVertexStage, range, words));
}

void Encoder::write_sample_counts(uint64_t address) {
  emit(ops_for(gpu_).graphics.write_sample_count(address));
}

void Encoder::bind_stages(const GraphicsConfig& config, uint64_t address) {
  const StageConfig& vertex = config.vertex.stage;
  const StageConfig& fragment = config.fragment.stage;
  emit(packets::bind_vertex_shader(gpu_, address + vertex.code_offset, config.vertex,
                                   find_private_memory(vertex.shader)));
  if (config.fragment.exists) {
    emit(packets::bind_fragment_shader(gpu_, address + fragment.code_offset, config.fragment,
                                       find_private_memory(fragment.shader)));
  } else {
    bind_empty_fragment_shader();
  }
  emit(packets::connect_stages(config));
}

// No driver is known to draw with the stage switched off, except while binning.
void Encoder::bind_empty_fragment_shader() {
  const std::array<uint64_t, pm4::kInstructionLineBytes / sizeof(uint64_t)> code = {
      isa::encode(gpu_.generation, {.opcode = isa::Opcode::end})};
  FragmentConfig config;
  config.stage.shader = {
      .constant_vec4s = gpu_.can.needs_fragment_constants ? pm4::kConstantLengthVec4s : 0,
      .instruction_bytes = sizeof(code)};
  const uint64_t address = stream_.upload(std::as_bytes(std::span(code)), sizeof(code));
  emit(packets::bind_fragment_shader(gpu_, address, config, {}));
}

void Encoder::bind_graphics_resources(const GraphicsConfig& config, const vk::BoundState& bound) {
  const ShaderConfig& vertex = config.vertex.stage.shader;
  const ShaderConfig& fragment = config.fragment.stage.shader;
  const vk::Changes& changed = bound.changed;
  if (changed.sets) {
    emit(packets::set_bindless_bases(gpu_, Pipe::graphics, 0,
                                     std::span(bound.set_addresses).first(kMaxBoundSets)));
  }
  if ((changed.shader || changed.dynamic_buffers) &&
      ((vertex.bindless_bases | fragment.bindless_bases) & 1 << kDynamicBufferBase)) {
    const uint64_t table = upload_dynamic_buffers(bound);
    emit(packets::set_bindless_bases(gpu_, Pipe::graphics, kDynamicBufferBase, {&table, 1}));
  }
  if (!changed.shader && !changed.push_constants) return;
  if (gpu_.can.loads_constants_in_preamble) {
    share_push_constants(bound,
                         std::max(vertex.push_constants.vec4s, fragment.push_constants.vec4s));
  } else {
    emit(packets::load_constants(kVertexStage, vertex.push_constants, bound.push_constants));
    emit(packets::load_constants(kFragmentStage, fragment.push_constants, bound.push_constants));
  }
}

void Encoder::bind_vertex_buffers(const VertexConfig& config, const vk::GraphicsState& state) {
  uint32_t bindings = 0;
  for (uint32_t location = 0; location < kMaxVertexAttributes; ++location) {
    if (config.attributes[location].mask == 0) continue;
    bindings |= 1U << state.vertex_input.attributes[location].binding;
  }
  for_each_bit(bindings, [&](unsigned binding) {
    emit(packets::set_vertex_buffer(binding, state.vertex_buffers[binding]));
  });
}

void Encoder::set_state(const GraphicsConfig& config, const vk::GraphicsState& state,
                        bool new_shaders) {
  using enum vk::StateGroup;
  const vk::StateGroups changed = state.changed;
  if (new_shaders || changed.has_any(vertex_input)) {
    emit(packets::set_attributes(config.vertex, state.vertex_input));
  }
  if (new_shaders || changed.has_any(vertex_input, vertex_buffers)) {
    bind_vertex_buffers(config.vertex, state);
  }
  if (changed.has_any(viewports, rasterizer, formats)) {
    for (uint32_t index = 0; index < state.viewports.count; ++index) {
      emit(packets::set_viewport(gpu_, state, index));
    }
    emit(packets::set_rasterizer(gpu_, state));
  }
  if (new_shaders ||
      changed.has_any(depth_stencil, rasterizer, multisample, formats, counts_samples)) {
    emit(packets::set_depth_stencil(gpu_, config.fragment, state));
  }
  if (new_shaders || changed.has_any(blend, multisample, formats)) {
    emit(packets::set_blending(config.fragment, state));
  }
}

}  // namespace scoria::adreno
