#include "amd/driver/encoder.h"

#include <algorithm>

#include "amd/driver/scratch.h"
#include "util/bits.h"

namespace scoria::amd {
namespace {

using namespace pm4;

constexpr uint32_t kWaitPollInterval = 4;

// The first of the three user SGPRs that hold the workgroup counts.
std::optional<uint32_t> find_count_sgpr(const ShaderConfig& config) {
  for (uint32_t i = 0; i < config.user_sgpr_count; ++i) {
    if (config.user_sgprs[i].kind == UserSgpr::Kind::workgroup_count) return i;
  }
  return std::nullopt;
}

Packets launch(const ShaderConfig& config, const vk::Grid& grid) {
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
  packets.add(DispatchIndirectMec{.address = grid.indirect_address, .initiator = initiator},
              {.compute = true});
  return packets;
}

}  // namespace

void Encoder::dispatch(const vk::BoundState& state, const vk::Grid& grid) {
  const auto& config = *static_cast<const ShaderConfig*>(state.shader->config);
  if (state.changed.shader) {
    emit(ops_.bind_compute_shader(info_, state.shader->address, config));
    if (config.scratch_bytes_per_lane != 0) bind_scratch(config);
  }
  if (state.changed.push_constants) push_constant_table_ = 0;
  if (state.changed.dynamic_buffers || state.changed.shader) dynamic_buffer_table_ = 0;
  if (state.changed.any() || find_count_sgpr(config)) set_user_sgprs(state, config, grid);
  emit(launch(config, grid));
}

void Encoder::bind_scratch(const ShaderConfig& config) {
  const ScratchLayout layout = scratch_layout(info_, config);
  stream_.fail(scratch_.find(layout.bytes_per_wave, layout.waves, scratch_address_));
  Packets packets;
  packets.set_registers(ComputeTmpringSize{
      .waves = layout.waves, .wavesize = layout.bytes_per_wave / kScratchGranuleBytes});
  emit(packets);
}

void Encoder::set_user_sgprs(const vk::BoundState& state, const ShaderConfig& config,
                             const vk::Grid& grid) {
  if (config.user_sgpr_count == 0) return;
  std::array<uint32_t, kMaxUserSgprs> values = {};
  for (uint32_t i = 0; i < config.user_sgpr_count; ++i) {
    values[i] = user_sgpr_value(config.user_sgprs[i], state, grid);
  }
  Packets packets;
  packets.set(ComputeUserData::kAddress, std::span(values).first(config.user_sgpr_count));
  emit(packets);
}

uint32_t Encoder::user_sgpr_value(UserSgpr sgpr, const vk::BoundState& state,
                                  const vk::Grid& grid) {
  switch (sgpr.kind) {
    case UserSgpr::Kind::scratch_address:
      return sgpr.index == 0 ? low_word(scratch_address_) : high_word(scratch_address_);
    case UserSgpr::Kind::descriptor_set:
      return low_word(state.set_addresses[sgpr.index]);
    case UserSgpr::Kind::dynamic_buffer_table:
      if (!dynamic_buffer_table_) dynamic_buffer_table_ = upload_dynamic_buffers(state);
      return low_word(dynamic_buffer_table_);
    case UserSgpr::Kind::push_constant_table:
      if (!push_constant_table_) {
        push_constant_table_ = stream_.upload(std::as_bytes(std::span(state.push_constants)));
      }
      return low_word(push_constant_table_);
    case UserSgpr::Kind::push_constant_word:
      return state.push_constants[sgpr.index];
    case UserSgpr::Kind::workgroup_count:
      return grid.count[sgpr.index];
    default:
      return 0;
  }
}

uint64_t Encoder::upload_dynamic_buffers(const vk::BoundState& state) {
  std::array<BufferDescriptorWords, vk::kMaxDynamicBuffers> table = {};
  const uint32_t count = state.shader->dynamic_buffer_count;
  for (uint32_t i = 0; i < count; ++i) {
    table[i] = ops_.buffer_descriptor(state.dynamic_buffers[i].range);
  }
  return stream_.upload(std::as_bytes(std::span(table).first(count)));
}

void Encoder::barrier(const vk::Dependency& dependency) {
  emit(ops_.flush(actions_for(dependency)));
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
  write_at_end_of_pipe(address, ReleaseData::value32, value);
}

void Encoder::write_timestamp(uint64_t address) {
  write_at_end_of_pipe(address, ReleaseData::timestamp);
}

void Encoder::write_at_end_of_pipe(uint64_t address, ReleaseData data, uint32_t value) {
  stream_.emit(encode(ReleaseMem{.event = Event::bottom_of_pipe_ts,
                                 .index = EventIndex::end_of_pipe,
                                 .destination = ReleaseDestination::memory,
                                 .interrupt = ReleaseInterrupt::data_after_confirm,
                                 .data = data,
                                 .address = address,
                                 .value = value}));
}

void Encoder::wait_for_word(uint64_t address, uint32_t value) {
  stream_.emit(encode(WaitRegMem{.compare = Compare::equal,
                                 .space = WaitSpace::memory,
                                 .address = address,
                                 .reference = value,
                                 .mask = UINT32_MAX,
                                 .poll_interval = kWaitPollInterval}));
}

}  // namespace scoria::amd
