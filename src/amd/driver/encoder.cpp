#include "amd/driver/encoder.h"

#include <algorithm>

#include "util/bits.h"

namespace scoria::amd {
namespace {

using namespace pm4;

// The first of the three user SGPRs that hold the workgroup counts.
std::optional<uint32_t> find_count_sgpr(const ShaderConfig& config) {
  return find_user_sgpr(config, UserSgpr::Kind::workgroup_count);
}

Packets launch(const ShaderConfig& config, const vk::Grid& grid, vk::QueueKind queue) {
  const bool has_base = grid.base != std::array<uint32_t, 3>{};
  // Order mode lets waves start out of order.
  const ComputeDispatchInitiator initiator{.compute_shader_en = true,
                                           .force_start_at_000 = !has_base,
                                           .order_mode = true,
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
    packets.add(LoadShRegIndex{.address = grid.indirect_address,
                               .offset = kShSpace.offset_of(ComputeUserData::kAddress) + *first,
                               .dwords = 3});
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
    emit(ops_.bind_compute_shader(info_, state.shader->address, config));
    if (config.scratch_bytes_per_lane != 0) bind_scratch(config);
  }
  user_data_.note(state.changed);
  arguments_.workgroup_count = grid.count;
  if (state.changed.any() || find_count_sgpr(config)) {
    user_data_.write(ComputeUserData::kAddress, config, state, arguments_);
  }
  emit(launch(config, grid, stream_.queue()));
}

void Encoder::bind_scratch(const ShaderConfig& config) {
  const ScratchLayout layout =
      scratch_.for_dispatches(config.scratch_bytes_per_wave(), arguments_.scratch_address);
  Packets packets;
  packets.set_registers(ComputeTmpringSize{.waves = layout.waves, .wavesize = layout.granules()});
  emit(packets);
}

void Encoder::barrier(const vk::Dependency& dependency) {
  const CacheActions actions = actions_for(dependency, stream_.queue());
  emit(ops_.flush(actions, actions.flush_render_targets ? scratch_.fence() : 0));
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
    packet.bytes = low_word(std::min<uint64_t>(size, ops_.max_dma_bytes));
    size -= packet.bytes;
    packet.sync = size == 0;
    stream_.emit(encode(packet));
    packet.destination_address += packet.bytes;
    if (packet.source != DmaSource::data) packet.source_address += packet.bytes;
  }
}

void Encoder::signal_word(uint64_t address, uint32_t value) {
  Packets packets;
  packets.release(Event::bottom_of_pipe_ts, address, ReleaseData::value32, value);
  emit(packets);
}

void Encoder::write_timestamp(uint64_t address) {
  Packets packets;
  packets.release(Event::bottom_of_pipe_ts, address, ReleaseData::timestamp);
  emit(packets);
}

void Encoder::wait_for_word(uint64_t address, uint32_t value) {
  Packets packets;
  packets.wait_for_word(address, value);
  emit(packets);
}

void Encoder::write_sample_counts(uint64_t address) {
  stream_.emit(encode(EventWriteSample{
      .event = Event::zpass_done, .index = EventIndex::pixel_pipe, .address = address}));
}

}  // namespace scoria::amd
