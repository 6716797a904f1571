#include "amd/driver/encoder.h"

#include <algorithm>

#include "amd/driver/shaders.h"
#include "util/bits.h"

namespace scoria::amd {
namespace {

using namespace pm4;

constexpr uint32_t kDmaAlignment = 32;  // Chunks of a long transfer keep the engine at full speed.

// The first of the three user SGPRs that hold the workgroup counts.
std::optional<uint32_t> find_count_sgpr(const ShaderConfig& config) {
  return find_user_sgpr(config, UserSgpr::Kind::workgroup_count);
}

Packets launch(const GenerationOps& ops, const ShaderConfig& config, const vk::Grid& grid,
               vk::QueueKind queue) {
  const bool has_base = grid.base != std::array<uint32_t, 3>{};
  // Order mode lets waves start out of order.
  const ComputeDispatchInitiator initiator{.compute_shader_en = true,
                                           .force_start_at_000 = !has_base,
                                           .order_mode = true,
                                           .tunnel_enable = ops.traits.can_tunnel,
                                           .cs_w32_en = config.wave_size == 32};
  Packets packets;
  if (grid.indirect_address == 0) {
    if (has_base) packets.set(ComputeStart::kAddress, grid.base);
    packets.add(DispatchDirect{.x = grid.base[0] + grid.count[0],
                               .y = grid.base[1] + grid.count[1],
                               .z = grid.base[2] + grid.count[2],
                               .initiator = initiator},
                {.compute = true});
    return packets;
  }
  if (const std::optional<uint32_t> first = find_count_sgpr(config)) {
    const uint32_t first_register = ComputeUserData::kAddress + *first * sizeof(uint32_t);
    packets.append(ops.load_workgroup_count(first_register, grid.indirect_address));
  }
  if (queue == vk::QueueKind::graphics) {
    packets.add(SetBase{.index = BaseIndex::indirect_arguments, .address = grid.indirect_address},
                {.compute = true});
    packets.add(DispatchIndirect{.initiator = initiator}, {.compute = true});
  } else {
    packets.add(DispatchIndirectMec{.address = grid.indirect_address, .initiator = initiator},
                {.compute = true});
  }
  return packets;
}

}  // namespace

void Encoder::dispatch(const vk::BoundState& state, const vk::Grid& grid) {
  const auto& config = *static_cast<const ShaderConfig*>(state.shader->config);
  if (state.changed.shader) {
    emit(bind_compute_shader(info_, state.shader->address, config));
    if (config.scratch_bytes_per_lane != 0) bind_scratch(config);
  }
  user_data_.note(state.changed);
  arguments_.workgroup_count = grid.count;
  if (state.changed.any() || find_count_sgpr(config)) {
    user_data_.write(ComputeUserData::kAddress, config, state, arguments_);
  }
  emit(launch(ops_, config, grid, stream_.queue()));
}

void Encoder::bind_scratch(const ShaderConfig& config) {
  const ScratchSlots slots = scratch_.for_dispatches(config.scratch_bytes_per_wave());
  arguments_.scratch_address = slots.address;
  emit(ops_.bind_dispatch_scratch(info_, slots));
}

void Encoder::barrier(const vk::Dependency& dependency) {
  CacheActions actions = actions_for(dependency, stream_.queue());
  actions.invalidate_l2 |= actions.flush_render_targets && info_.has_uneven_l2;
  emit(ops_.flush(actions, {stream_.queue(), actions.flush_render_targets ? scratch_.fence() : 0}));
}

void Encoder::fill(uint64_t address, uint64_t size, uint32_t value) {
  transfer({.source = DmaSource::data, .source_address = value, .destination_address = address},
           size);
}

void Encoder::copy(uint64_t destination, uint64_t source, uint64_t size) {
  transfer({.source = DmaSource::l2, .source_address = source, .destination_address = destination},
           size);
}

// The command processor waits for the last packet, so no barrier or fence has to.
void Encoder::transfer(DmaData packet, uint64_t size) {
  packet.destination = DmaDestination::l2;
  while (size != 0) {
    packet.bytes = low_word(std::min<uint64_t>(size, ops_.dma_limit - kDmaAlignment));
    size -= packet.bytes;
    packet.sync = size == 0;
    stream_.emit(encode(packet));
    packet.destination_address += packet.bytes;
    if (packet.source != DmaSource::data) packet.source_address += packet.bytes;
  }
}

void Encoder::release(uint64_t address, ReleaseData data, uint32_t value) {
  Packets packets;
  if (ops_.before_release) packets = ops_.before_release({stream_.queue(), scratch_.fence()});
  packets.release(Event::bottom_of_pipe_ts, address, data, value);
  emit(packets);
}

void Encoder::signal_word(uint64_t address, uint32_t value) {
  release(address, ReleaseData::value32, value);
}

void Encoder::write_timestamp(uint64_t address) { release(address, ReleaseData::timestamp, 0); }

void Encoder::wait_for_word(uint64_t address, uint32_t value) {
  Packets packets;
  packets.wait_for_word(address, value);
  emit(packets);
}

void Encoder::write_sample_counts(uint64_t address) {
  emit(ops_.write_sample_counts(info_, address));
}

}  // namespace scoria::amd
