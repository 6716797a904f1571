// Commands as PM4. dispatch.cpp has all that a dispatch needs, and encoder.cpp the rest.
#pragma once

#include "adreno/driver/generation.h"
#include "vulkan/command_stream.h"
#include "vulkan/scratch_pool.h"

namespace scoria::adreno {

class Encoder final : public vk::Encoder {
 public:
  Encoder(const Gpu& gpu, vk::CommandStream& stream, vk::ScratchPool& scratch,
          vk::Suballocator& writable_memory)
      : gpu_(gpu),
        ops_(ops_for(gpu)),
        stream_(stream),
        scratch_(scratch),
        writable_memory_(writable_memory) {}
  Encoder(const Encoder&) = delete;
  Encoder& operator=(const Encoder&) = delete;
  ~Encoder() override { writable_memory_.release(workspace_); }

  void dispatch(const vk::BoundState& state, const vk::Grid& grid) override;
  void barrier(const vk::Dependency& dependency) override;
  void fill(uint64_t address, uint64_t size, uint32_t value) override;
  void copy(uint64_t destination, uint64_t source, uint64_t size) override;
  void signal_word(uint64_t address, uint32_t value) override;
  void wait_for_word(uint64_t address, uint32_t value) override;
  void write_timestamp(uint64_t address) override;

 private:
  void emit(const Packets& packets) { stream_.emit(packets.words()); }
  uint64_t workspace();
  void flush(const CacheActions& actions);
  void transfer(Transfer rest);

  PrivateMemory find_private_memory(const ShaderConfig& config);
  void bind_dynamic_buffers(const vk::BoundState& state);
  void load_vector(ConstantRange range, const std::array<uint32_t, 3>& values);
  void load_indirect_count(ConstantRange range, uint64_t address);

  const Gpu& gpu_;
  const GenerationOps& ops_;
  vk::CommandStream& stream_;
  vk::ScratchPool& scratch_;
  vk::Suballocator& writable_memory_;
  vk::Suballocation workspace_;
};

}  // namespace scoria::adreno
