// Draws as PM4: what has changed of the state, and then the packet that starts them.
#pragma once

#include "amd/driver/scratch.h"
#include "amd/driver/user_data.h"

namespace scoria::amd {

class DrawEncoder {
 public:
  DrawEncoder(const DeviceInfo& info, vk::CommandStream& stream, QueueScratch& scratch)
      : info_(info),
        ops_(ops_for(*info.gpu)),
        stream_(stream),
        scratch_(scratch),
        user_data_(ops_, stream) {}

  void begin_rendering(const vk::RenderTargets& targets);
  void draw(const vk::BoundState& bound, const vk::GraphicsState& state, const vk::Draw& draw);

 private:
  void emit(const Packets& packets) { stream_.emit(packets.words()); }
  void bind_shaders(uint64_t address, const GraphicsConfig& config);
  void write_state(const vk::GraphicsState& state, const PixelConfig& pixel, bool is_new_shader);
  void write_restart(const vk::GraphicsState& state, const vk::Draw& draw);
  uint64_t upload_vertex_buffers(const vk::GraphicsState& state, uint32_t attribute_mask);
  void write_arguments(const vk::BoundState& bound, const vk::GraphicsState& state,
                       const vk::Draw& draw);

  const DeviceInfo& info_;
  const GenerationOps& ops_;
  vk::CommandStream& stream_;
  QueueScratch& scratch_;
  UserData user_data_;
  LaunchArguments arguments_;
  std::optional<LaunchArguments> written_;  // What the vertex shader's user SGPRs hold, if known.
  uint64_t attribute_ring_ = 0;
  bool restarts_ = false;
};

}  // namespace scoria::amd
