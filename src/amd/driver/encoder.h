// Commands as PM4 for a compute ring.
#pragma once

#include "amd/driver/generation.h"
#include "vulkan/command_stream.h"
#include "vulkan/encoder.h"
#include "vulkan/scratch_pool.h"

namespace scoria::amd {

class Encoder final : public vk::Encoder {
 public:
  Encoder(const DeviceInfo& info, vk::CommandStream& stream, vk::ScratchPool& scratch)
      : info_(info), ops_(ops_for(*info.gpu)), stream_(stream), scratch_(scratch) {}

  void dispatch(const vk::BoundState& state, const vk::Grid& grid) override;
  void barrier(const vk::Dependency& dependency) override;
  void fill(uint64_t address, uint64_t size, uint32_t value) override;
  void copy(uint64_t destination, uint64_t source, uint64_t size) override;
  void signal_word(uint64_t address, uint32_t value) override;
  void wait_for_word(uint64_t address, uint32_t value) override;
  void write_timestamp(uint64_t address) override;

 private:
  void emit(const Packets& packets) { stream_.emit(packets.words()); }
  void bind_scratch(const ShaderConfig& config);
  void set_user_sgprs(const vk::BoundState& state, const ShaderConfig& config,
                      const vk::Grid& grid);
  uint32_t user_sgpr_value(UserSgpr sgpr, const vk::BoundState& state, const vk::Grid& grid);
  uint64_t upload_dynamic_buffers(const vk::BoundState& state);
  void write_at_end_of_pipe(uint64_t address, pm4::ReleaseData data, uint32_t value = 0);
  void transfer(pm4::DmaData packet, uint64_t size);

  const DeviceInfo& info_;
  const GenerationOps& ops_;
  vk::CommandStream& stream_;
  vk::ScratchPool& scratch_;

  uint64_t scratch_address_ = 0;
  // These are uploaded when a shader first needs them, and 0 while they are stale.
  uint64_t push_constant_table_ = 0;
  uint64_t dynamic_buffer_table_ = 0;
};

}  // namespace scoria::amd
