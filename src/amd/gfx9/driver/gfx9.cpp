// Vega's cache control and dispatches.
#include "amd/gfx9/driver/gfx9.h"

#include "amd/driver/flushes.h"
#include "amd/driver/render_targets.h"
#include "amd/driver/shaders.h"

namespace scoria::amd {
namespace gfx9 {
namespace {

Packets initial_compute_state(const DeviceInfo& /*info*/) {
  Packets packets;
  packets.set_registers(own::CpCoherStartDelay{});
  return packets;
}

// The graphics ring may hang on an event for the end of the pipe, unless the depth block has just
// been asked for its counts.
Packets before_release(const Ring& ring) {
  Packets packets;
  if (ring.queue != vk::QueueKind::graphics) return packets;
  packets.write_sample_counts(pm4::Event::zpass_done, ring.fence + kUnreadCountsOffset);
  return packets;
}

// One packet cannot both write L2 back, without invalidating it, and invalidate the vector caches.
std::array<own::CoherenceControl, 2> cache_controls(const CacheActions& actions) {
  const own::CoherenceControl near = {.tcl1_action = actions.invalidate_shader_data,
                                      .sh_kcache_action = actions.invalidate_shader_data,
                                      .sh_icache_action = actions.invalidate_instructions};
  // Shaders and render back ends keep multisampled and stencil surfaces in different places of L2.
  if (actions.invalidate_l2 || actions.flush_render_targets) {
    own::CoherenceControl all = near;
    all.tc_action = all.tc_wb_action = all.tcl1_action = true;
    return {all};
  }
  return {{{.tc_nc_action = actions.write_back_l2, .tc_wb_action = actions.write_back_l2}, near}};
}

Packets flush(const CacheActions& actions, const Ring& ring) {
  const bool is_graphics = ring.queue == vk::QueueKind::graphics;
  const auto controls = cache_controls(actions);
  const bool acquires = controls[0].word() != 0 || controls[1].word() != 0;
  Packets packets = actions.flush_render_targets ? flush_targets_with_fence(kGfx9Ops, ring)
                                                 : wait_for_shaders(actions);
  // It is the prefetching processor that acts on the caches, and it has not waited so far.
  if (is_graphics && (acquires || actions.stall_prefetch)) packets.add(own::PfpSyncMe{});
  for (const own::CoherenceControl& caches : controls) {
    if (caches.word() == 0) continue;
    packets.add(
        own::AcquireMem{
            .caches = caches, .size = low_mask(56), .poll_interval = kAcquirePollInterval},
        {.compute = !is_graphics});
  }
  return packets;
}

// LOAD_SH_REG_INDEX would hang a compute ring.
Packets copy_workgroup_count(uint32_t first_register, uint64_t address) {
  Packets packets;
  for (uint32_t axis = 0; axis < 3; ++axis) {
    packets.add(own::CopyData{.source = pm4::Source::memory,
                              .destination = pm4::Destination::reg,
                              .source_address = address + axis * sizeof(uint32_t),
                              .destination_address = first_register / sizeof(uint32_t) + axis});
  }
  return packets;
}

}  // namespace
}  // namespace gfx9

const GenerationOps kGfx9Ops = {
    .traits = {.needs_wave_limit = true,
               .must_disable_counting = true,
               .loses_scissor = true,
               .constant_blend_factor = static_cast<uint32_t>(pm4::BlendFactor::constant_color),
               .output_primitive_register = pm4::VgtGsOutPrimType::kAddress,
               .vertex_user_data = pm4::SpiShaderUserDataVs::kAddress},
    .pack_buffer = gfx9::pack_buffer,
    .pack_image = gfx9::pack_image,
    .pack_sampler = gfx9::pack_sampler,
    .initial_compute_state = gfx9::initial_compute_state,
    .flush = gfx9::flush,
    .before_release = gfx9::before_release,
    .bind_dispatch_scratch = dispatch_scratch_size,
    .load_workgroup_count = gfx9::copy_workgroup_count,
    .dma_limit = 1 << 26,
    .initial_graphics_state = gfx9::initial_graphics_state,
    .bind_draw_scratch = draw_scratch_size,
    .bind_vertex_shader = bind_legacy_vertex_shader,
    .restart_registers = gfx9::restart_registers,
    .bind_color_target = gfx9::bind_color_target,
    .bind_depth_target = gfx9::bind_depth_target,
    .write_sample_counts = write_zpass_counts,
    .color_block_resolves = true};

}  // namespace scoria::amd
