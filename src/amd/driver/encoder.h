// Commands as PM4 for a graphics or a compute ring.
#pragma once

#include "amd/driver/draws.h"

namespace scoria::amd {

class Encoder final : public vk::Encoder {
 public:
  Encoder(const DeviceInfo& info, vk::CommandStream& stream, vk::ScratchPool& scratch)
      : info_(info),
        ops_(ops_for(*info.gpu)),
        stream_(stream),
        scratch_(info, scratch, stream),
        user_data_(ops_, stream),
        draws_(info, stream, scratch_) {}

  void dispatch(const vk::BoundState& state, const vk::Grid& grid) override;
  void barrier(const vk::Dependency& dependency) override;
  void fill(uint64_t address, uint64_t size, uint32_t value) override;
  void copy(uint64_t destination, uint64_t source, uint64_t size) override;
  void signal_word(uint64_t address, uint32_t value) override;
  void wait_for_word(uint64_t address, uint32_t value) override;
  void write_timestamp(uint64_t address) override;

  void begin_rendering(const vk::RenderTargets& targets) override {
    draws_.begin_rendering(targets);
  }
  void end_rendering() override {}
  void draw(const vk::BoundState& bound, const vk::GraphicsState& state,
            const vk::Draw& draw) override {
    draws_.draw(bound, state, draw);
  }
  void write_sample_counts(uint64_t address) override;

 private:
  void emit(const Packets& packets) { stream_.emit(packets.words()); }
  void bind_scratch(const ShaderConfig& config);
  void transfer(pm4::DmaData packet, uint64_t size);
  void release(uint64_t address, pm4::ReleaseData data, uint32_t value);

  const DeviceInfo& info_;
  const GenerationOps& ops_;
  vk::CommandStream& stream_;
  QueueScratch scratch_;
  UserData user_data_;
  LaunchArguments arguments_;
  DrawEncoder draws_;
};

}  // namespace scoria::amd
