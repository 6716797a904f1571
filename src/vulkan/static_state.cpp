#include "vulkan/static_state.h"

#include <algorithm>
#include <cstddef>
#include <utility>

namespace scoria::vk {
namespace {

constexpr VkDynamicState kNone = VK_DYNAMIC_STATE_MAX_ENUM;

struct Field {
  StateGroup group;
  size_t offset;
  size_t size;
  // Either of these makes it dynamic.
  VkDynamicState dynamic = kNone;
  VkDynamicState also_dynamic = kNone;

  bool is_set_by(VkDynamicState state) const { return state == dynamic || state == also_dynamic; }
};

#define SCORIA_GROUP(group) \
  StateGroup::group, offsetof(GraphicsState, group), sizeof(GraphicsState::group)
#define SCORIA_FIELD(group, member) \
  StateGroup::group, offsetof(GraphicsState, group.member), sizeof(GraphicsState::group.member)
#define SCORIA_STENCIL_FIELDS(face)                                                           \
  {SCORIA_FIELD(depth_stencil, face.failOp), VK_DYNAMIC_STATE_STENCIL_OP},                    \
      {SCORIA_FIELD(depth_stencil, face.passOp), VK_DYNAMIC_STATE_STENCIL_OP},                \
      {SCORIA_FIELD(depth_stencil, face.depthFailOp), VK_DYNAMIC_STATE_STENCIL_OP},           \
      {SCORIA_FIELD(depth_stencil, face.compareOp), VK_DYNAMIC_STATE_STENCIL_OP},             \
      {SCORIA_FIELD(depth_stencil, face.compareMask), VK_DYNAMIC_STATE_STENCIL_COMPARE_MASK}, \
      {SCORIA_FIELD(depth_stencil, face.writeMask), VK_DYNAMIC_STATE_STENCIL_WRITE_MASK}, {   \
    SCORIA_FIELD(depth_stencil, face.reference), VK_DYNAMIC_STATE_STENCIL_REFERENCE           \
  }

// All that a pipeline may set, but for the strides of vertex buffers.
constexpr Field kFields[] = {
    {SCORIA_FIELD(formats, samples)},
    {SCORIA_GROUP(vertex_input)},
    {SCORIA_FIELD(input_assembly, topology), VK_DYNAMIC_STATE_PRIMITIVE_TOPOLOGY},
    {SCORIA_FIELD(input_assembly, primitive_restart), VK_DYNAMIC_STATE_PRIMITIVE_RESTART_ENABLE},
    {SCORIA_FIELD(viewports, count), VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT},
    {SCORIA_FIELD(viewports, viewports), VK_DYNAMIC_STATE_VIEWPORT,
     VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT},
    {SCORIA_FIELD(viewports, scissors), VK_DYNAMIC_STATE_SCISSOR,
     VK_DYNAMIC_STATE_SCISSOR_WITH_COUNT},
    {SCORIA_FIELD(rasterizer, discard), VK_DYNAMIC_STATE_RASTERIZER_DISCARD_ENABLE},
    {SCORIA_FIELD(rasterizer, depth_clamp)},
    {SCORIA_FIELD(rasterizer, depth_clip)},
    {SCORIA_FIELD(rasterizer, depth_from_minus_one)},
    {SCORIA_FIELD(rasterizer, last_vertex_provokes)},
    {SCORIA_FIELD(rasterizer, polygon_mode)},
    {SCORIA_FIELD(rasterizer, cull_mode), VK_DYNAMIC_STATE_CULL_MODE},
    {SCORIA_FIELD(rasterizer, front_face), VK_DYNAMIC_STATE_FRONT_FACE},
    {SCORIA_FIELD(rasterizer, line_width), VK_DYNAMIC_STATE_LINE_WIDTH},
    {SCORIA_FIELD(rasterizer, depth_bias), VK_DYNAMIC_STATE_DEPTH_BIAS_ENABLE},
    {SCORIA_FIELD(rasterizer, depth_bias_constant), VK_DYNAMIC_STATE_DEPTH_BIAS},
    {SCORIA_FIELD(rasterizer, depth_bias_clamp), VK_DYNAMIC_STATE_DEPTH_BIAS},
    {SCORIA_FIELD(rasterizer, depth_bias_slope), VK_DYNAMIC_STATE_DEPTH_BIAS},
    {SCORIA_FIELD(multisample, sample_mask)},
    {SCORIA_FIELD(multisample, alpha_to_coverage)},
    {SCORIA_FIELD(multisample, alpha_to_one)},
    {SCORIA_FIELD(depth_stencil, depth_test), VK_DYNAMIC_STATE_DEPTH_TEST_ENABLE},
    {SCORIA_FIELD(depth_stencil, depth_write), VK_DYNAMIC_STATE_DEPTH_WRITE_ENABLE},
    {SCORIA_FIELD(depth_stencil, depth_compare), VK_DYNAMIC_STATE_DEPTH_COMPARE_OP},
    {SCORIA_FIELD(depth_stencil, bounds_test), VK_DYNAMIC_STATE_DEPTH_BOUNDS_TEST_ENABLE},
    {SCORIA_FIELD(depth_stencil, min_bound), VK_DYNAMIC_STATE_DEPTH_BOUNDS},
    {SCORIA_FIELD(depth_stencil, max_bound), VK_DYNAMIC_STATE_DEPTH_BOUNDS},
    {SCORIA_FIELD(depth_stencil, stencil_test), VK_DYNAMIC_STATE_STENCIL_TEST_ENABLE},
    SCORIA_STENCIL_FIELDS(front),
    SCORIA_STENCIL_FIELDS(back),
    {SCORIA_FIELD(blend, targets)},
    {SCORIA_FIELD(blend, logic_op_enable)},
    {SCORIA_FIELD(blend, logic_op), VK_DYNAMIC_STATE_LOGIC_OP_EXT},
    {SCORIA_FIELD(blend, constants), VK_DYNAMIC_STATE_BLEND_CONSTANTS},
};
static_assert(std::size(kFields) <= 64);

#undef SCORIA_GROUP
#undef SCORIA_FIELD
#undef SCORIA_STENCIL_FIELDS

uint64_t fields_set_by(VkDynamicState state) {
  uint64_t mask = 0;
  for (size_t i = 0; i < std::size(kFields); ++i)
    mask |= uint64_t{kFields[i].is_set_by(state)} << i;
  return mask;
}

}  // namespace

StaticState::StaticState(std::span<const VkDynamicState> dynamic_states) {
  for (const VkDynamicState state : dynamic_states) {
    dynamic_fields_ |= fields_set_by(state);
    has_dynamic_strides_ |= state == VK_DYNAMIC_STATE_VERTEX_INPUT_BINDING_STRIDE;
  }
}

bool StaticState::is_dynamic(VkDynamicState state) const {
  return (dynamic_fields_ & fields_set_by(state)) != 0;
}

void StaticState::apply(GraphicsState& state) const {
  for (size_t i = 0; i < std::size(kFields); ++i) {
    const Field& field = kFields[i];
    const auto* from = reinterpret_cast<const std::byte*>(&values_) + field.offset;
    auto* to = reinterpret_cast<std::byte*>(&state) + field.offset;
    if ((dynamic_fields_ >> i & 1) || std::memcmp(to, from, field.size) == 0) continue;
    std::memcpy(to, from, field.size);
    state.changed.add(field.group);
  }
  for (size_t i = 0; !has_dynamic_strides_ && i < kMaxVertexBindings; ++i) {
    const uint32_t stride = values_.vertex_buffers[i].stride;
    if (std::exchange(state.vertex_buffers[i].stride, stride) != stride) {
      state.changed.add(StateGroup::vertex_buffers);
    }
  }
}

}  // namespace scoria::vk
