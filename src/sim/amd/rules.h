// How the generations' packets, registers and stages differ. Shared code reads whatever has not
// moved through GFX10.3's structs.
#pragma once

#include "sim/amd/packets.h"
#include "sim/amd/surface.h"

namespace scoria::sim::amd {

// The addresses of the registers of a depth or a stencil surface.
struct DepthRegisters {
  uint32_t info;
  uint32_t read_base;
  uint32_t read_base_high;
  uint32_t write_base;
  uint32_t write_base_high;
  uint32_t chain_pitch = 0;  // If there is one.
};

constexpr DepthRegisters kDepthRegisters = {
    pm4::DbZInfo::kAddress, pm4::DbZReadBase::kAddress, pm4::DbZReadBaseHi::kAddress,
    pm4::DbZWriteBase::kAddress, pm4::DbZWriteBaseHi::kAddress};
constexpr DepthRegisters kStencilRegisters = {
    pm4::DbStencilInfo::kAddress, pm4::DbStencilReadBase::kAddress,
    pm4::DbStencilReadBaseHi::kAddress, pm4::DbStencilWriteBase::kAddress,
    pm4::DbStencilWriteBaseHi::kAddress};

struct ColorView {
  pm4::CbColorView view;
  SurfaceShape shape;  // But for the size of an element.
};

// `Tiling` is the register with the swizzle mode.
template <typename BaseHigh, typename Size, typename Tiling>
SurfaceShape read_color_shape(const RingState& state, unsigned index, uint32_t samples_log2) {
  const auto size = state.registers.get<Size>(index);
  const auto tiling = state.registers.get<Tiling>(index);
  const uint64_t high = state.registers.get<BaseHigh>(index).value;
  return {.address = (high << 32 | state.registers.get<pm4::CbColorBase>(index).value) << 8,
          .mode = tiling.color_sw_mode,
          .is_3d = tiling.resource_type == pm4::ResourceType::d3,
          .samples = 1U << samples_log2,
          .levels = size.max_mip + 1,
          .width = size.mip0_width + 1,
          .height = size.mip0_height + 1,
          .depth = tiling.mip0_depth + 1};
}

template <typename Register>
Register read_register(const Registers& registers, unsigned index) {
  return registers.get<Register>(index);
}

struct ScratchRing {
  uint32_t waves;
  uint32_t granules;  // For each wave.
  uint64_t base = 0;  // Where the hardware sets scratch up.
};

ScratchRing read_scratch_ring(const RingState& state, bool compute);

struct AttributeRing {
  uint64_t address;
  uint64_t bytes_per_engine;
};

// The defaults are GFX10.3's.
struct Rules {
  using Addresses = std::span<const uint32_t>;

  // Sees each packet first. Returns whether it was one of the generation's own, and has run.
  bool (*take_packet)(RingState& state, pm4::Header header,
                      std::span<const uint32_t> body) = nullptr;
  std::span<const pm4::Event> missing_events = {};
  uint32_t pipeline_counters = 11;
  Addresses kept_by_clear_state = {};

  // What must have been set, though no value would change the results here.
  Addresses dispatch_registers = {};
  Addresses draw_registers = {};
  Addresses legacy_vertex_registers = {};
  Addresses ngg_registers = {};
  Addresses pixel_registers = {};

  ScratchRing (*read_scratch)(const RingState& state, bool compute) = read_scratch_ring;
  // Of the register RSRC2 of the legacy vertex stage, or of the pixel stage.
  pm4::SpiShaderPgmRsrc2Ps (*read_resources)(uint32_t word) = pm4::SpiShaderPgmRsrc2Ps::from_word;
  bool has_compute_rsrc3 = true;
  bool gives_wave_id = true;  // In a workgroup's size register, beside the ordered id.

  uint32_t max_vertex_index = pm4::GeMaxVtxIndx::kAddress;
  uint32_t instance_step_rate = 0;  // If there is one, the second VGPR is the instance over it.
  uint32_t ngg_address = pm4::SpiShaderUserDataAddrLoGs::kAddress;
  uint32_t ngg_primitive_type = pm4::VgtGsOutPrimType::kAddress;
  uint32_t layer_bits = 13;
  AttributeRing (*read_attribute_ring)(const Registers& registers) = nullptr;
  bool (*allocates_for_shader)(const Registers& registers) = nullptr;
  bool loses_scissors = false;  // Whenever another context register changes between draws.

  uint32_t pixel_lds_granule = pm4::kLdsGranuleBytes;
  uint32_t lone_alpha_operand = 1;  // Of an export in the format ar32.
  bool pixel_waves_must_export = false;
  bool interleaves_dual_source = false;
  bool covers_by_depth_export = false;  // If there is one, it has the alpha for the coverage.
  void (*check_blending)(const RingState& state) = nullptr;

  DepthRegisters depth = kDepthRegisters;
  DepthRegisters stencil = kStencilRegisters;
  pm4::ColorMode (*read_color_mode)(const Registers& registers) = [](const Registers& registers) {
    return registers.get<pm4::CbColorControl>().mode;
  };
  pm4::CbColorInfo (*read_color_info)(const Registers& registers,
                                      unsigned index) = read_register<pm4::CbColorInfo>;
  pm4::CbBlendControl (*read_blending)(const Registers& registers,
                                       unsigned index) = read_register<pm4::CbBlendControl>;
  ColorView (*read_color_view)(const RingState& state, unsigned index) = nullptr;
};

namespace gfx9 {
extern const Rules kRules;
}
namespace gfx10_3 {
extern const Rules kRules;
}
namespace gfx11 {
extern const Rules kRules;
}

inline const Rules& rules_of(const RingState& state) {
  static constexpr const Rules* kRules[scoria::amd::kGenerationCount] = {
      &gfx10_3::kRules, &gfx9::kRules, &gfx11::kRules};
  return *kRules[static_cast<size_t>(state.generation())];
}

inline void require_registers(const RingState& state, Rules::Addresses addresses) {
  for (const uint32_t address : addresses) state.registers.read(address);
}

}  // namespace scoria::sim::amd
