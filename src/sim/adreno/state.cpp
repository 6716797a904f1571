// The packets that set registers, and that load constants, descriptors and instructions.
#include "sim/adreno/packets.h"

namespace scoria::sim::adreno {
namespace {

using pm4::StateBlock;
using pm4::StateSource;
using pm4::StateType;
using LoadState = pm4::CpLoadState6Frag;

constexpr uint32_t kSharedConstantDwords = 32;
constexpr uint32_t kUniformBufferSlots = 32;
// What lies between loaded constants. It is a NaN, and no use as a size or an offset.
constexpr uint32_t kNeverLoaded = 0x7fdead00;

template <typename Register>
bool is_part_of(uint32_t address) {
  return address - Register::kAddress < Register::kCount;
}

void invalidate(LoadedState& loaded, const pm4::HlsqInvalidateCmd& command) {
  if (command.cs_state) {
    loaded.constants.clear();
    loaded.uniform_buffers.clear();
  }
  if (command.cs_shared_const) loaded.shared_constants.clear();
}

// A part of the loaded state, as CP_LOAD_STATE6 counts it.
template <typename T>
struct Bank {
  std::vector<T>& items;
  uint32_t items_per_unit;
  uint32_t units;
  T filler;
};

template <typename T>
void load(RingState& state, const LoadState& packet, std::span<const uint32_t> data,
          const Bank<T>& bank) {
  if (packet.first + packet.units > bank.units) {
    return state.job.report(Check::packet, "it loads up to unit {}, and there are {}",
                            packet.first + packet.units, bank.units);
  }
  const size_t first = size_t{packet.first} * bank.items_per_unit;
  const size_t count = size_t{packet.units} * bank.items_per_unit;
  if (packet.source == StateSource::direct && data.size_bytes() != count * sizeof(T)) {
    return state.job.report(Check::packet, "it carries {} bytes for units that take {}",
                            data.size_bytes(), count * sizeof(T));
  }
  bank.items.resize(std::max(bank.items.size(), first + count), bank.filler);
  if (packet.source == StateSource::direct) {
    std::memcpy(&bank.items[first], data.data(), data.size_bytes());
  } else {
    state.check_alignment(packet.address, pm4::kVec4Bytes);
    state.job.read(Cache::l2, packet.address, &bank.items[first], count * sizeof(T));
  }
}

// A prefetch only warms a cache, but it faults like any other read.
void prefetch(RingState& state, Cache cache, uint64_t address, uint32_t units, uint32_t unit_size) {
  state.check_alignment(address, unit_size);
  for (uint64_t i = 0; i < units; ++i) state.job.load<uint32_t>(cache, address + i * unit_size);
}

void prefetch_descriptors(RingState& state, const LoadState& packet) {
  const auto source = pm4::BindlessSource::from_word(low_word(packet.address));
  if (source.base >= pm4::kBindlessBaseCount) {
    return state.job.report(Check::packet, "there is no bindless base {}", source.base);
  }
  const uint64_t first = bindless_base(state, source.base) + uint64_t{source.offset_in_dwords} * 4;
  prefetch(state, Cache::l2, first, packet.units, pm4::kBindlessDescriptorBytes);
}

void prefetch_instructions(RingState& state, const LoadState& packet) {
  const uint32_t lines = state.hardware.gpu.instruction_cache_lines;
  if (packet.units > lines) {
    state.job.report(Check::packet, "preloading more than {} lines of instructions hangs", lines);
  }
  prefetch(state, Cache::instruction, packet.address, packet.units, pm4::kInstructionLineBytes);
}

}  // namespace

void set_registers(RingState& state, uint32_t address, std::span<const uint32_t> values) {
  for (const uint32_t value : values) {
    if (is_part_of<pm4::RbbmPrimctr>(address) || is_part_of<pm4::CpAlwaysOnCounter>(address)) {
      state.job.report(Check::reg, "{} can only be read", pm4::register_table().name(address));
    }
    state.registers.write(address, value);
    if (address++ == pm4::HlsqInvalidateCmd::kAddress) {
      invalidate(state.loaded, pm4::HlsqInvalidateCmd::from_word(value));
    }
  }
}

uint64_t bindless_base(const RingState& state, uint32_t index) {
  using Sp = pm4::SpCsBindlessBase;
  using Hlsq = pm4::HlsqCsBindlessBase;
  const uint32_t low = index * pm4::BindlessBase::kDwords;
  if (!state.registers.find(Sp::kAddress + low) && !state.registers.find(Hlsq::kAddress + low)) {
    return 0;
  }
  const std::array words = {state.mirrored<Sp, Hlsq>(low).value,
                            state.mirrored<Sp, Hlsq>(low + 1).value};
  const auto base = pm4::BindlessBase::unpack(words.data());
  const uint64_t address = base.address_in_dwords * 4;
  if (address != 0 && base.descriptor_size != pm4::DescriptorSize::bytes_64) {
    state.job.report(Check::reg, "bindless base {} does not have descriptors of 64 bytes", index);
  }
  state.check_alignment(address, pm4::kBindlessDescriptorBytes);
  return address;
}

void execute(RingState& state, const LoadState& packet, std::span<const uint32_t> data) {
  if (packet.units == 0) return state.job.report(Check::packet, "it loads nothing");
  if (packet.source != StateSource::direct && !data.empty()) {
    return state.job.report(Check::packet, "it carries data, and its source is not direct");
  }
  LoadedState& loaded = state.loaded;
  const auto is = [&](StateBlock block, StateType type) {
    return packet.block == block && packet.type == type;
  };
  if (packet.source == StateSource::bindless) {
    prefetch_descriptors(state, packet);
  } else if (is(StateBlock::cs_shader, StateType::constants)) {
    const uint32_t vec4s = state.hardware.gpu.compute_constant_vec4s;
    load<uint32_t>(state, packet, data, {loaded.constants, 4, vec4s, kNeverLoaded});
  } else if (is(StateBlock::ibo, StateType::ubo)) {
    load<uint32_t>(state, packet, data,
                   {loaded.shared_constants, 1, kSharedConstantDwords, kNeverLoaded});
  } else if (is(StateBlock::cs_shader, StateType::ubo)) {
    load<uint64_t>(state, packet, data, {loaded.uniform_buffers, 1, kUniformBufferSlots, 0});
  } else if (is(StateBlock::cs_shader, StateType::shader) &&
             packet.source == StateSource::indirect) {
    prefetch_instructions(state, packet);
  } else {
    state.job.report(Check::packet, "loading this kind of state is not simulated");
  }
}

}  // namespace scoria::sim::adreno
