// Dynamic state.
#include <algorithm>

#include "vulkan/api.h"
#include "vulkan/command_buffer.h"

namespace scoria::vk {
namespace {

GraphicsState& change(VkCommandBuffer handle, StateGroup group) {
  GraphicsState& state = CommandBuffer::from(handle)->rendering().state();
  state.changed.add(group);
  return state;
}

InputAssembly& input_assembly(VkCommandBuffer handle) {
  return change(handle, StateGroup::input_assembly).input_assembly;
}

Viewports& viewports(VkCommandBuffer handle) {
  return change(handle, StateGroup::viewports).viewports;
}

Rasterizer& rasterizer(VkCommandBuffer handle) {
  return change(handle, StateGroup::rasterizer).rasterizer;
}

DepthStencil& depth_stencil(VkCommandBuffer handle) {
  return change(handle, StateGroup::depth_stencil).depth_stencil;
}

Blend& blend(VkCommandBuffer handle) { return change(handle, StateGroup::blend).blend; }

template <typename Set>
void set_faces(VkCommandBuffer handle, VkStencilFaceFlags faces, const Set& set) {
  if (faces & VK_STENCIL_FACE_FRONT_BIT) set(depth_stencil(handle).front);
  if (faces & VK_STENCIL_FACE_BACK_BIT) set(depth_stencil(handle).back);
}

template <typename T>
void set_range(std::array<T, kMaxViewports>& items, uint32_t first, uint32_t count,
               const T* values) {
  if (uint64_t{first} + count <= items.size()) std::copy_n(values, count, items.begin() + first);
}

}  // namespace

void api::CmdSetPrimitiveTopology(VkCommandBuffer handle, VkPrimitiveTopology topology) {
  input_assembly(handle).topology = topology;
}

void api::CmdSetPrimitiveRestartEnable(VkCommandBuffer handle, VkBool32 enable) {
  input_assembly(handle).primitive_restart = enable != VK_FALSE;
}

// No device has tessellation, nor offers this state.
void api::CmdSetPatchControlPointsEXT(VkCommandBuffer, uint32_t) {}

void api::CmdSetViewport(VkCommandBuffer handle, uint32_t first, uint32_t count,
                         const VkViewport* values) {
  set_range(viewports(handle).viewports, first, count, values);
}

void api::CmdSetViewportWithCount(VkCommandBuffer handle, uint32_t count,
                                  const VkViewport* values) {
  viewports(handle).count = std::min(count, kMaxViewports);
  CmdSetViewport(handle, 0, count, values);
}

void api::CmdSetScissor(VkCommandBuffer handle, uint32_t first, uint32_t count,
                        const VkRect2D* values) {
  set_range(viewports(handle).scissors, first, count, values);
}

void api::CmdSetScissorWithCount(VkCommandBuffer handle, uint32_t count, const VkRect2D* values) {
  CmdSetScissor(handle, 0, count, values);
}

void api::CmdSetRasterizerDiscardEnable(VkCommandBuffer handle, VkBool32 enable) {
  rasterizer(handle).discard = enable != VK_FALSE;
}

void api::CmdSetCullMode(VkCommandBuffer handle, VkCullModeFlags mode) {
  rasterizer(handle).cull_mode = mode;
}

void api::CmdSetFrontFace(VkCommandBuffer handle, VkFrontFace face) {
  rasterizer(handle).front_face = face;
}

void api::CmdSetLineWidth(VkCommandBuffer handle, float width) {
  rasterizer(handle).line_width = width;
}

void api::CmdSetDepthBiasEnable(VkCommandBuffer handle, VkBool32 enable) {
  rasterizer(handle).depth_bias = enable != VK_FALSE;
}

void api::CmdSetDepthBias(VkCommandBuffer handle, float constant, float clamp, float slope) {
  Rasterizer& state = rasterizer(handle);
  state.depth_bias_constant = constant;
  state.depth_bias_clamp = clamp;
  state.depth_bias_slope = slope;
}

void api::CmdSetDepthTestEnable(VkCommandBuffer handle, VkBool32 enable) {
  depth_stencil(handle).depth_test = enable != VK_FALSE;
}

void api::CmdSetDepthWriteEnable(VkCommandBuffer handle, VkBool32 enable) {
  depth_stencil(handle).depth_write = enable != VK_FALSE;
}

void api::CmdSetDepthCompareOp(VkCommandBuffer handle, VkCompareOp op) {
  depth_stencil(handle).depth_compare = op;
}

void api::CmdSetDepthBoundsTestEnable(VkCommandBuffer handle, VkBool32 enable) {
  depth_stencil(handle).bounds_test = enable != VK_FALSE;
}

void api::CmdSetDepthBounds(VkCommandBuffer handle, float min, float max) {
  depth_stencil(handle).min_bound = min;
  depth_stencil(handle).max_bound = max;
}

void api::CmdSetStencilTestEnable(VkCommandBuffer handle, VkBool32 enable) {
  depth_stencil(handle).stencil_test = enable != VK_FALSE;
}

void api::CmdSetStencilOp(VkCommandBuffer handle, VkStencilFaceFlags faces, VkStencilOp fail,
                          VkStencilOp pass, VkStencilOp depth_fail, VkCompareOp compare) {
  set_faces(handle, faces, [&](VkStencilOpState& face) {
    face.failOp = fail;
    face.passOp = pass;
    face.depthFailOp = depth_fail;
    face.compareOp = compare;
  });
}

void api::CmdSetStencilCompareMask(VkCommandBuffer handle, VkStencilFaceFlags faces,
                                   uint32_t mask) {
  set_faces(handle, faces, [&](VkStencilOpState& face) { face.compareMask = mask; });
}

void api::CmdSetStencilWriteMask(VkCommandBuffer handle, VkStencilFaceFlags faces, uint32_t mask) {
  set_faces(handle, faces, [&](VkStencilOpState& face) { face.writeMask = mask; });
}

void api::CmdSetStencilReference(VkCommandBuffer handle, VkStencilFaceFlags faces, uint32_t value) {
  set_faces(handle, faces, [&](VkStencilOpState& face) { face.reference = value; });
}

void api::CmdSetLogicOpEXT(VkCommandBuffer handle, VkLogicOp op) { blend(handle).logic_op = op; }

void api::CmdSetBlendConstants(VkCommandBuffer handle, const float values[4]) {
  blend(handle).constants = {values[0], values[1], values[2], values[3]};
}

}  // namespace scoria::vk
