// Commands as PM4. dispatch.cpp, draw.cpp and rectangle_copy.cpp have what those need, and
// encoder.cpp the rest.
#pragma once

#include "adreno/driver/generation.h"
#include "vulkan/command_stream.h"
#include "vulkan/scratch_pool.h"

namespace scoria::adreno {

class Encoder final : public vk::Encoder {
 public:
  Encoder(const Gpu& gpu, vk::CommandStream& stream, vk::ScratchPool& scratch,
          vk::Suballocator& writable_memory)
      : gpu_(gpu), stream_(stream), scratch_(scratch), writable_memory_(writable_memory) {}
  Encoder(const Encoder&) = delete;
  Encoder& operator=(const Encoder&) = delete;
  ~Encoder() override { writable_memory_.release(workspace_); }

  void dispatch(const vk::BoundState& state, const vk::Grid& grid) override;
  void barrier(const vk::Dependency& dependency) override;
  void fill(uint64_t address, uint64_t size, uint32_t value) override;
  void copy(uint64_t destination, uint64_t source, uint64_t size) override;
  bool copy_rectangle(const vk::RectangleCopy& copy) override;
  void signal_word(uint64_t address, uint32_t value) override;
  void wait_for_word(uint64_t address, uint32_t value) override;
  void write_timestamp(uint64_t address) override;
  void begin_rendering(const vk::RenderTargets& targets) override;
  void end_rendering() override;
  void draw(const vk::BoundState& bound, const vk::GraphicsState& state,
            const vk::Draw& draw) override;
  void write_sample_counts(uint64_t address) override;

 private:
  void emit(const Packets& packets) {
    if (!packets.words().empty()) stream_.emit(packets.words());
  }
  uint64_t workspace();
  void flush(const CacheActions& actions);
  void transfer(Transfer rest);

  PrivateMemory find_private_memory(const ShaderConfig& config);
  uint64_t upload_dynamic_buffers(const vk::BoundState& state);
  void share_push_constants(const vk::BoundState& state, uint32_t vec4s);
  // Each goes to the range or to the buffer, whichever the shader reads.
  void load_vector(pm4::StateBlock stage, const ShaderConfig& config, PlainBuffer buffer,
                   ConstantRange range, const std::array<uint32_t, 3>& values);
  void load_indirect_count(const ShaderConfig& config, uint64_t address);

  void load_draw_parameters(ConstantRange range, const vk::Draw& draw);
  void bind_stages(const GraphicsConfig& config, uint64_t address);
  void bind_empty_fragment_shader();
  void bind_graphics_resources(const GraphicsConfig& config, const vk::BoundState& bound);
  void bind_vertex_buffers(const VertexConfig& config, const vk::GraphicsState& state);
  void set_state(const GraphicsConfig& config, const vk::GraphicsState& state, bool new_shaders);

  const Gpu& gpu_;
  vk::CommandStream& stream_;
  vk::ScratchPool& scratch_;
  vk::Suballocator& writable_memory_;
  vk::Suballocation workspace_;
  bool has_drawn_ = false;  // Since the last dispatch, whose stage shares memory with fragments.
};

}  // namespace scoria::adreno
