// Which parts of the graphics state a pipeline sets, and which it leaves to commands.
#pragma once

#include <span>

#include "vulkan/graphics_state.h"

namespace scoria::vk {

class StaticState {
 public:
  explicit StaticState(std::span<const VkDynamicState> dynamic_states = {});

  bool is_dynamic(VkDynamicState state) const;
  GraphicsState& values() { return values_; }
  const GraphicsState& values() const { return values_; }
  // Copies the parts that are not dynamic, and notes the groups that this changes.
  void apply(GraphicsState& state) const;

 private:
  GraphicsState values_;
  uint64_t dynamic_fields_ = 0;
  bool has_dynamic_strides_ = false;
};

}  // namespace scoria::vk
