// What only a6xx does in drawing.
#include "adreno/driver/generation.h"

namespace scoria::adreno::a6xx {
namespace {

using namespace pm4;

constexpr uint32_t kPollDelayCycles = 16;

template <typename Register>
void set_tracked(Packets& packets, const Gpu& gpu, Tracker tracker, Register value) {
  if (gpu.can.has_cp_reg_write) {
    packets.add(CpRegWrite{tracker, Register::kAddress, value.word()});
  } else {
    packets.set(value);
  }
}

Packets start_up(const Gpu& gpu) {
  auto bins = bin_control<GrasBinControl>(gpu);
  bins.buffers = BufferPlace::system;
  Packets packets;
  packets.set_with_copies<RbBinControl>(bins).set(VpcUnknown9210{}, VpcUnknown9210{});
  set_tracked(packets, gpu, Tracker::render_control,
              RbRenderCntl{.cache_line_size = packets::kCacheLineSize});
  set_tracked(packets, gpu, Tracker::label_if_off, PcMultiviewCntl{});
  if (!gpu.can.has_shading_rate) return packets;
  for (uint32_t index = 0; index < RbUnknown8a00::kCount; ++index) {
    packets.set_at(index, RbUnknown8a00{});
  }
  return packets;
}

void prepare_fragment_waves(Packets& packets, const FragmentConfig& config,
                            uint32_t prefetch_count) {
  packets.set(SpFsPrefetchCntl{prefetch_count, config.barycentrics[0] == kUnusedRegister});
}

uint32_t prefetch_command(const Prefetch& prefetch) {
  return as_register<SpFsPrefetchCmd>(prefetch).word();
}

void set_depth_format(Packets& packets, DepthFormat format, bool has_separate_stencil) {
  packets.set(RbDepthBufferInfo{format}).set(RbStencilInfo{has_separate_stencil});
}

void set_raster_modes(Packets& packets, PcPolygonMode mode, bool discards) {
  packets.set_with_copies<VpcPolygonMode>(mode)
      .set(PcRasterCntl{.discard = discards})
      .set(VpcUnknown9107{discards});
}

void set_assembly(Packets& packets, PcPrimitiveCntl0 control) { packets.set(control); }

// Nothing says when the event has written, so it has to replace an upper word that no count has.
Packets write_sample_count(uint64_t address) {
  const uint64_t upper = address + sizeof(uint32_t);
  return Packets()
      .add(CpMemWrite{upper}, std::array{UINT32_MAX})
      .add(CpWaitMemWrites{})
      .set(RbSampleCountControl{.copy = true})
      .set_address<RbSampleCountAddr>(address)
      .add(CpEventWrite{Event::zpass_done})
      .add(CpWaitRegMem{Compare::not_equal, Poll::memory, upper, UINT32_MAX, UINT32_MAX,
                        kPollDelayCycles});
}

}  // namespace

const GraphicsOps kGraphicsOps = {.start_up = start_up,
                                  .prepare_fragment_waves = prepare_fragment_waves,
                                  .prefetch_command = prefetch_command,
                                  .set_depth_format = set_depth_format,
                                  .set_raster_modes = set_raster_modes,
                                  .set_assembly = set_assembly,
                                  .write_sample_count = write_sample_count,
                                  .leaves_depth_unclamped = false};

}  // namespace scoria::adreno::a6xx
