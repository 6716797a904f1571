// The members of kGfx11Ops that have files of their own. GenerationOps says what each does.
#pragma once

#include "amd/driver/generation.h"
#include "amd/gfx11/hw/layouts.h"

namespace scoria::amd::gfx11 {

namespace own = pm4::gfx11;

// gfx11.cpp. Holds a stage of the command processor until the event has reached the end of the
// pipe, and then acts on the caches.
Packets wait_for_event(pm4::Event event, own::WaitStage stage, pm4::CacheControl caches = {});

// descriptors.cpp
BufferDescriptorWords pack_buffer(const pm4::BufferDescriptor& descriptor);
ImageDescriptorWords pack_image(const pm4::ImageDescriptor& descriptor, uint32_t chain_pitch);
SamplerDescriptorWords pack_sampler(const pm4::SamplerDescriptor& descriptor);
BufferDescriptorWords attribute_ring_descriptor(const DeviceInfo& info, uint64_t address,
                                                uint32_t parameters);

// graphics.cpp
Packets initial_graphics_state(const DeviceInfo& info, uint64_t attribute_ring);
Packets bind_vertex_shader(const Gpu& gpu, uint64_t address, const ShaderConfig& config);
Packets restart_registers(const DeviceInfo& info, VkPrimitiveTopology topology, bool restarts);
Packets bind_color_target(uint32_t index, const vk::ImageViewDescription& view);
Packets bind_depth_target(const DeviceInfo& info, const vk::ImageViewDescription& view);
Packets write_sample_counts(const DeviceInfo& info, uint64_t address);

}  // namespace scoria::amd::gfx11
