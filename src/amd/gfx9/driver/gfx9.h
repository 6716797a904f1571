// The members of kGfx9Ops that have files of their own. GenerationOps says what each does.
#pragma once

#include "amd/driver/generation.h"
#include "amd/gfx9/hw/layouts.h"

namespace scoria::amd::gfx9 {

namespace own = pm4::gfx9;

// descriptors.cpp
BufferDescriptorWords pack_buffer(const pm4::BufferDescriptor& descriptor);
ImageDescriptorWords pack_image(const pm4::ImageDescriptor& descriptor, uint32_t chain_pitch);
SamplerDescriptorWords pack_sampler(const pm4::SamplerDescriptor& descriptor);

// graphics.cpp
Packets initial_graphics_state(const DeviceInfo& info, uint64_t attribute_ring);
Packets restart_registers(const DeviceInfo& info, VkPrimitiveTopology topology, bool restarts);
Packets bind_color_target(uint32_t index, const vk::ImageViewDescription& view);
Packets bind_depth_target(const DeviceInfo& info, const vk::ImageViewDescription& view);

}  // namespace scoria::amd::gfx9
