// The packets that set registers, and that load constants, descriptors and instructions.
#include <utility>

#include "sim/adreno/stages.h"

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
  if (command.cs_state) loaded.of(Stage::Kind::compute) = {};
  if (command.vs_state) loaded.of(Stage::Kind::vertex) = {};
  if (command.fs_state) loaded.of(Stage::Kind::fragment) = {};
  if (command.cs_shared_const) loaded.compute_shared_constants.clear();
  if (command.gfx_shared_const) loaded.graphics_shared_constants.clear();
}

// 0 if it is not set.
uint64_t bindless_base(const RingState& state, bool compute, uint32_t index) {
  const uint32_t first = index * pm4::BindlessBase::kDwords;
  const auto low = state.variant.bindless_word(state, compute, first);
  const auto high = state.variant.bindless_word(state, compute, first + 1);
  if (low.has_value() != high.has_value())
    state.job.report(Check::reg, "half of bindless base {} has not been set", index);
  const std::array words = {low.value_or(0), high.value_or(0)};
  const auto base = pm4::BindlessBase::unpack(words.data());
  const uint64_t address = base.address_in_dwords * 4;
  if (address != 0 && base.descriptor_size != pm4::DescriptorSize::bytes_64) {
    state.job.report(Check::reg, "bindless base {} does not have descriptors of 64 bytes", index);
  }
  state.check_alignment(address, pm4::kBindlessDescriptorBytes);
  return address;
}

void check_write(const RingState& state, uint32_t address, uint32_t value) {
  const RegisterFile& registers = state.registers;
  if (is_part_of<pm4::RbbmPrimctr>(address) || is_part_of<pm4::CpAlwaysOnCounter>(address))
    state.job.report(Check::reg, "{} can only be read", registers.name(address));
  if (state.variant.lacks(state.hardware.gpu, address))
    state.job.report(Check::reg, "this GPU does not have {}", registers.name(address));
  // These take effect at once, and not in step with the work.
  const bool is_global =
      address == pm4::RbCcuCntl::kAddress || address == pm4::RbDbgEcoCntl::kAddress;
  if (is_global && state.is_busy && registers.find(address).value_or(value) != value)
    state.job.report(Check::reg, "{} changes without a CP_WAIT_FOR_IDLE", registers.name(address));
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
  // With seven descriptor sets, Turnip sends two vec4s of constants without their last word.
  const bool lacks_word = bank.items_per_unit > 1 && data.size() + 1 == count;
  if (packet.source == StateSource::direct && data.size_bytes() != count * sizeof(T) &&
      !lacks_word) {
    return state.job.report(Check::packet, "it carries {} bytes for units that take {}",
                            data.size_bytes(), count * sizeof(T));
  }
  bank.items.resize(std::max(bank.items.size(), first + count), bank.filler);
  if (packet.source == StateSource::direct) {
    bank.items[first + count - 1] = bank.filler;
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
  if (source.base >= state.hardware.gpu.bindless_bases) {
    return state.job.report(Check::packet, "there is no bindless base {}", source.base);
  }
  const bool compute = packet.block == StateBlock::cs_shader || packet.block == StateBlock::cs_tex;
  const uint64_t first =
      bindless_base(state, compute, source.base) + uint64_t{source.offset_in_dwords} * 4;
  prefetch(state, Cache::l2, first, packet.units, pm4::kBindlessDescriptorBytes);
}

void prefetch_instructions(RingState& state, const LoadState& packet) {
  const uint32_t lines = state.hardware.gpu.instruction_cache_lines;
  if (packet.units > lines) {
    state.job.report(Check::packet, "preloading more than {} lines of instructions hangs", lines);
  }
  prefetch(state, Cache::instruction, packet.address, packet.units, pm4::kInstructionLineBytes);
}

// These return whether they know the kind of state.
bool load_for_stage(RingState& state, const LoadState& packet, std::span<const uint32_t> data,
                    Stage::Kind kind) {
  LoadedState::OfStage& loaded = state.loaded.of(kind);
  const uint32_t vec4s = kind == Stage::Kind::compute ? state.hardware.gpu.compute_constant_vec4s
                                                      : kGraphicsConstantVec4s;
  if (packet.type == StateType::constants) {
    load<uint32_t>(state, packet, data, {loaded.constants, 4, vec4s, kNeverLoaded});
  } else if (packet.type == StateType::ubo) {
    load<uint64_t>(state, packet, data, {loaded.uniform_buffers, 1, kUniformBufferSlots, 0});
  } else if (packet.type == StateType::shader && packet.source == StateSource::indirect) {
    prefetch_instructions(state, packet);
  } else {
    return false;
  }
  return true;
}

bool load_block(RingState& state, const LoadState& packet, std::span<const uint32_t> data) {
  const bool is_constants = packet.type == StateType::constants;
  switch (packet.block) {
    case StateBlock::cs_shader:
      return load_for_stage(state, packet, data, Stage::Kind::compute);
    case StateBlock::vs_shader:
      return load_for_stage(state, packet, data, Stage::Kind::vertex);
    case StateBlock::fs_shader:
      return load_for_stage(state, packet, data, Stage::Kind::fragment);
    case StateBlock::ibo: {
      if (!is_constants && packet.type != StateType::ubo) return false;
      std::vector<uint32_t>& shared = is_constants ? state.loaded.graphics_shared_constants
                                                   : state.loaded.compute_shared_constants;
      load<uint32_t>(state, packet, data, {shared, 1, kSharedConstantDwords, kNeverLoaded});
      return true;
    }
    case StateBlock::fs_tex: {
      if (packet.source != StateSource::indirect) return false;
      const uint32_t dwords =
          is_constants ? pm4::TextureDescriptor::kDwords : pm4::SamplerDescriptor::kDwords;
      prefetch(state, Cache::l2, packet.address, packet.units, 4 * dwords);
      return true;
    }
    default:
      return false;
  }
}

}  // namespace

void set_registers(RingState& state, uint32_t address, std::span<const uint32_t> values) {
  for (const uint32_t value : values) {
    check_write(state, address, value);
    state.registers.write(address, value);
    state.caches.note_register(address, value);
    if (address++ == state.registers.address_of<pm4::HlsqInvalidateCmd>()) {
      invalidate(state.loaded, pm4::HlsqInvalidateCmd::from_word(value));
    }
  }
}

void decode_common_state(const RingState& state, Stage& stage) {
  if (state.registers.get<pm4::SpFloatCntl>().f16_no_inf) {
    state.job.report(Check::reg, "half floats without infinities are not simulated");
  }
  const scoria::adreno::Gpu& gpu = state.hardware.gpu;
  if (stage.early_preamble && !gpu.can.has_early_preamble)
    state.job.report(Check::reg, "this GPU has no early preambles");
  if (stage.constant_vec4s > kGraphicsConstantVec4s) {
    state.job.report(Check::count, "the constant length is {} vec4s, and the most is {}",
                     stage.constant_vec4s, kGraphicsConstantVec4s);
  }
  stage.constant_demotion = state.registers.get<pm4::SpModeControl>().constant_demotion;
  stage.constants = state.loaded.of(stage.kind).constants;
  stage.uniform_buffers = state.loaded.of(stage.kind).uniform_buffers;
  state.variant.decode_shared_constants(state, stage);
  for (uint32_t index = 0; index < gpu.bindless_bases; ++index)
    stage.bindless_bases[index] = bindless_base(state, stage.kind == Stage::Kind::compute, index);
}

void begin_work(RingState& state) {
  using namespace pm4;
  state.is_busy = true;
  if (std::exchange(state.has_started_up, true)) return;
  state.registers.require<UcheUnknown0e12, UcheClientPf, GrasDbgEcoCntl, RbUnknown8e01,
                          RbDbgEcoCntl, VpcDbgEcoCntl, PcModeCntl, SpDbgEcoCntl, SpChickenBits,
                          SpTpModeCntl, Tpl1DbgEcoCntl>();
  state.variant.require_start_up_values(state);
}

void check_cache_places(const RingState& state) {
  const scoria::adreno::Gpu& gpu = state.hardware.gpu;
  const CachePlaces places = state.variant.decode_cache_places(state);
  const uint32_t depth_end = places.depth + gpu.ccu_count * gpu.depth_cache_bytes;
  const uint32_t color_end = places.color + gpu.ccu_count * kColorCacheBytes;
  if (std::max(depth_end, color_end) > gpu.gmem_bytes ||
      (places.color < depth_end && places.depth < color_end)) {
    state.job.report(Check::reg, "the colour and depth caches overlap, or pass the end of GMEM");
  }
}

void execute(RingState& state, const LoadState& packet, std::span<const uint32_t> data) {
  if (packet.units == 0) return state.job.report(Check::packet, "it loads nothing");
  if (packet.source != StateSource::direct && !data.empty()) {
    return state.job.report(Check::packet, "it carries data, and its source is not direct");
  }
  if (packet.source == StateSource::bindless) {
    prefetch_descriptors(state, packet);
  } else if (!load_block(state, packet, data)) {
    state.job.report(Check::packet, "loading this kind of state is not simulated");
  }
}

}  // namespace scoria::sim::adreno
