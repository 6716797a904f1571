// Which registers a wave starts with, and what is in them.
//
// The user SGPRs come first, but for the eight that the hardware gives an NGG shader: any scratch
// address or attribute ring, the sets in use, the table of dynamic buffers, what the dispatch or
// the draw gives, and the push constants. After them the hardware puts the workgroup ids in use and
// the wave's place in its group, or a pixel shader's primitives, and then any scratch offset. The
// first VGPRs hold local ids, vertex and instance ids, or PixelInputs.
#pragma once

#include <array>
#include <cstdint>

#include "amd/lower/compile.h"
#include "compiler/nir/builder.h"
#include "compiler/nir/io.h"

namespace scoria::amd {

// What a shader with control flow loads before any of it, as far as the registers set aside for
// that go. The builder merges later loads with these, so arms and loops need not wait for them.
// Attributes come first in any vertex shader. Flat inputs do where they would otherwise be loaded
// one at a time: see lds_param_load in docs/aco.md.
struct EarlyLoads {
  static constexpr unsigned kSgprs = 40;
  static constexpr unsigned kVgprs = 24;

  struct Descriptor {
    uint32_t resource;
    uint32_t element;
  };

  uint64_t push_constants = 0;  // A bit for each word.
  uint32_t attributes = 0;      // And for each location.
  nir::IoSlots flat_inputs;
  bool has_flat_inputs = false;
  uint32_t descriptor_count = 0;
  std::array<Descriptor, kSgprs / 4> descriptors = {};
};

// SGPR numbers. Those of things that the shader does not use mean nothing.
struct Abi {
  uint8_t first_user_sgpr = 0;
  std::array<uint8_t, kMaxDescriptorSets> sets = {};
  uint8_t dynamic_buffer_table = 0;
  uint8_t workgroup_count = 0;
  bool has_push_constant_table = false;
  uint8_t push_constant_table = 0;
  uint8_t first_push_constant = 0;
  uint64_t inline_push_constants = 0;  // A bit for each word that has an SGPR.
  std::array<uint8_t, 3> workgroup_id = {};
  uint8_t workgroup_info = 0;
  uint8_t scratch_offset = 0;

  uint8_t vertex_buffer_table = 0;
  uint8_t base_vertex = 0;
  uint8_t base_instance = 0;
  uint8_t draw_index = 0;
  uint8_t view_index = 0;
  uint8_t primitives = 0;
  nir::IoSlots inputs;  // The attributes or varyings that are read.
  nir::IoSlots outputs;
  EarlyLoads early;
};

constexpr nir::Type kBufferDescriptorType(32, kBufferDescriptorBytes / 4);

nir::Type descriptor_type(nir::Resource::Kind kind);

// The address that a user SGPR holds the low word of.
nir::Value table_pointer(nir::Builder& builder, unsigned sgpr);

PixelInput weights_input(nir::Weights weights);
constexpr PixelInput position_input(unsigned component) {
  return static_cast<PixelInput>(static_cast<unsigned>(PixelInput::x) + component);
}

// The words that some bytes of a load of push constants lie in. Those out of range are left out:
// a valid shader has them once a loop is unrolled, in the trips that never run.
uint64_t push_constant_words(uint64_t offset, unsigned first, unsigned count);

// Studies a shader that is not lowered yet, and sets what `config` says of a wave's start. The wave
// size must be chosen.
Abi lay_out_arguments(const Gpu& gpu, const nir::Shader& shader, const PipelineKey& key,
                      ShaderConfig& config);

}  // namespace scoria::amd
