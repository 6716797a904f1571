// What the driver leaves to a generation's folder.
#pragma once

#include <array>
#include <cstdint>

#include "amd/driver/cache_actions.h"
#include "amd/driver/packets.h"
#include "amd/driver/scratch.h"
#include "amd/lower/compile.h"
#include "amd/winsys/amdgpu_info.h"

namespace scoria::amd {

using BufferDescriptorWords = std::array<uint32_t, kBufferDescriptorBytes / sizeof(uint32_t)>;
using ImageDescriptorWords = std::array<uint32_t, kImageDescriptorBytes / sizeof(uint32_t)>;
using SamplerDescriptorWords = std::array<uint32_t, kSamplerDescriptorBytes / sizeof(uint32_t)>;

// The config of a graphics pipeline's binary, which starts with the vertex shader.
struct GraphicsConfig {
  ShaderConfig vertex;
  ShaderConfig fragment;
  uint32_t fragment_offset = 0;  // In bytes.
};

// How the registers that all generations have differ.
struct RegisterTraits {
  bool has_compute_rsrc3;
  bool can_tunnel;  // A dispatch of a high priority may overtake others, if the kernel agrees.
  bool needs_wave_limit;  // Without one, dispatches of a higher priority cannot get in.
  bool can_omit_exports;  // Of parameters, and of a pixel shader that does not kill.
  bool sends_distances_by_side_bus;
  bool can_keep_polygons_together;
  bool can_center_covered_centroid;
  bool has_conservative_counts;
  bool has_dual_quads;
  bool must_disable_counting;
  // Any write to a context register may corrupt the scissor, unless that is written after it.
  bool loses_scissor;
  uint32_t constant_blend_factor;        // Its number. The factors after it follow without a gap.
  uint32_t single_sample_blend_control;  // Bits of DB_SHADER_CONTROL.
  uint32_t output_primitive_register;
  uint32_t vertex_user_data;  // The address of the vertex shader's first user SGPR.
};

// What a packet for the end of the pipe needs to know of its ring.
struct Ring {
  vk::QueueKind queue = vk::QueueKind::compute;
  uint64_t fence = 0;  // QueueScratch::fence(), where such a packet is for a graphics ring.
};

struct GenerationOps {
  RegisterTraits traits;

  BufferDescriptorWords (*pack_buffer)(const pm4::BufferDescriptor& descriptor);
  ImageDescriptorWords (*pack_image)(const pm4::ImageDescriptor& descriptor, uint32_t chain_pitch);
  SamplerDescriptorWords (*pack_sampler)(const pm4::SamplerDescriptor& descriptor);

  // The registers that no command buffer sets, beside those of initial_state.h.
  Packets (*initial_compute_state)(const DeviceInfo& info);
  Packets (*flush)(const CacheActions& actions, const Ring& ring);
  // What must come just before a RELEASE_MEM, if anything.
  Packets (*before_release)(const Ring& ring) = nullptr;
  Packets (*bind_dispatch_scratch)(const DeviceInfo& info, const ScratchSlots& slots);
  // Fills three SH registers from memory.
  Packets (*load_workgroup_count)(uint32_t first_register, uint64_t address);
  uint32_t dma_limit;  // One packet moves fewer bytes than this.

  // The address is that of QueueScratch::attribute_ring().
  Packets (*initial_graphics_state)(const DeviceInfo& info, uint64_t attribute_ring);
  Packets (*bind_draw_scratch)(const DeviceInfo& info, const ScratchSlots& slots);
  Packets (*bind_vertex_shader)(const Gpu& gpu, uint64_t address, const ShaderConfig& config);
  // Where there is such a ring.
  BufferDescriptorWords (*attribute_ring_descriptor)(const DeviceInfo& info, uint64_t address,
                                                     uint32_t parameters) = nullptr;
  Packets (*restart_registers)(const DeviceInfo& info, VkPrimitiveTopology topology, bool restarts);
  Packets (*bind_color_target)(uint32_t index, const vk::ImageViewDescription& view);
  Packets (*bind_depth_target)(const DeviceInfo& info, const vk::ImageViewDescription& view);
  Packets (*write_sample_counts)(const DeviceInfo& info, uint64_t address);
  bool color_block_resolves;
};

extern const GenerationOps kGfx103Ops;
extern const GenerationOps kGfx9Ops;
extern const GenerationOps kGfx11Ops;

inline const GenerationOps& ops_for(const Gpu& gpu) {
  static constexpr const GenerationOps* kByGeneration[kGenerationCount] = {&kGfx103Ops, &kGfx9Ops,
                                                                           &kGfx11Ops};
  return *kByGeneration[static_cast<size_t>(gpu.generation)];
}

}  // namespace scoria::amd
