// What only a7xx does in drawing. VPC has its own copy of much that PC has.
#include <algorithm>

#include "adreno/a7xx/hw/layouts.h"
#include "adreno/driver/generation.h"

namespace scoria::adreno::a7xx {
namespace {

namespace regs = pm4::a7xx;

constexpr uint32_t kAllAttachments = 0x3ff;
constexpr uint32_t kNoConstantSlot = 0x1ff;

void disable_shading_rates(Packets& packets) {
  packets.set(regs::GrasFsrConfig{}, regs::GrasFsrBufferDesc{}, regs::GrasFsrBufferSize{})
      .set_address<regs::GrasFsrBufferBase>(0)
      .set(regs::GrasFsrBufferPitch{})
      .set(regs::RbFsrConfig{})
      .set(regs::SpFsrConfig{});
}

Packets start_up(const Gpu& gpu) {
  Packets packets;
  disable_shading_rates(packets);
  return packets.set_with_copies<regs::RbBinControl>(bin_control<regs::GrasBinControl>(gpu))
      .set(regs::RbBufferCntl{kAllAttachments})
      .set(regs::RbBlitClearMode{regs::ClearPlace::system})
      .set(regs::RbRenderCntl{})
      .set(pm4::GrasSuRenderCntl{})
      .set(pm4::GrasUnknown8110{2})
      .set(regs::GrasLrzCntl2{})
      .set(regs::GrasLrzDepthBufferInfo{})
      .set(pm4::PcMultiviewCntl{})
      .set(regs::VpcMultiviewMask{}, regs::VpcMultiviewCntl{})
      .set(regs::SpDitherCntl{})
      .set(regs::HlsqFsUnknownA9aa{})
      .set(regs::SpPsAliasedComponentsControl{}, regs::SpPsAliasedComponents{});
}

uint32_t count_input_registers(const FragmentConfig& config) {
  const auto is_used = [](uint8_t first) { return first != kUnusedRegister; };
  const std::array singles = {config.face, config.sample_id, config.sample_mask, config.center_rhw};
  return 2 * std::ranges::count_if(config.barycentrics, is_used) +
         std::ranges::count_if(singles, is_used) + (is_used(config.frag_coord.first) ? 4 : 0);
}

void prepare_fragment_waves(Packets& packets, const FragmentConfig& config,
                            uint32_t prefetch_count) {
  packets
      .set(regs::SpFsPrefetchCntl{.count = prefetch_count,
                                  .no_barycentrics = config.barycentrics[0] == kUnusedRegister,
                                  .constant_slot = kNoConstantSlot,
                                  .coordinate_slot = kNoConstantSlot})
      .set(regs::HlsqFsSysvalCntl{count_input_registers(config), true, true});
}

uint32_t prefetch_command(const Prefetch& prefetch) {
  return as_register<regs::SpFsPrefetchCmd>(prefetch).word();
}

void set_depth_format(Packets& packets, pm4::DepthFormat format, bool has_separate_stencil) {
  const auto tiled_if = [](bool exists) {
    return exists ? pm4::TileMode::tiled : pm4::TileMode::linear;
  };
  packets.set(regs::RbDepthBufferInfo{format, tiled_if(format != pm4::DepthFormat::none)})
      .set(regs::RbStencilInfo{has_separate_stencil, tiled_if(has_separate_stencil)});
}

void set_raster_modes(Packets& packets, pm4::PcPolygonMode mode, bool discards) {
  packets
      .set_with_copies<pm4::VpcPolygonMode, regs::VpcPolygonMode2>(regs::PcPolygonMode{mode.mode})
      .set_with_copies<regs::PcRasterCntlV2>(regs::PcRasterCntl{.discard = discards});
}

void set_assembly(Packets& packets, pm4::PcPrimitiveCntl0 control) {
  packets.set_with_copies<regs::VpcPrimitiveCntl0>(control);
}

Packets write_sample_count(uint64_t address) {
  return Packets()
      .set(pm4::RbSampleCountControl{.copy = true})
      .add(regs::CpEventWrite7Address{
          .event = regs::Event::zpass_done, .sample_count = true, .address = address})
      .add(pm4::CpWaitForIdle{});
}

}  // namespace

const GraphicsOps kGraphicsOps = {.start_up = start_up,
                                  .prepare_fragment_waves = prepare_fragment_waves,
                                  .prefetch_command = prefetch_command,
                                  .set_depth_format = set_depth_format,
                                  .set_raster_modes = set_raster_modes,
                                  .set_assembly = set_assembly,
                                  .write_sample_count = write_sample_count,
                                  .leaves_depth_unclamped = true};

}  // namespace scoria::adreno::a7xx
